"""Comparing the names of signals and events."""

import re
from collections.abc import Iterable


def plain(name: str) -> str:
    return " ".join(name.casefold().split())


def wildcard(names: Iterable[str]) -> re.Pattern[str]:
    """Matches the `plain` form of any of `names`, in which `*` stands for any text."""
    return re.compile("|".join(re.escape(plain(name)).replace(r"\*", ".*") for name in names))
