"""What a stream's columns are."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Literal

from moabridge.errors import DataError

Kind = Literal["numeric", "nominal", "date", "string"]
Key = str | int
"""A column's name, or its position from 0 (negative from the end)."""
Keys = Key | Iterable[Key]


@dataclass(frozen=True)
class Column:
    """One column. A nominal one lists all its labels, in declared order."""

    name: str
    kind: Kind = "numeric"
    labels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Schema:
    """The columns in declared order, and the position of the target among them."""

    columns: tuple[Column, ...]
    target: int
    name: str = "stream"

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def classes(self) -> tuple[str, ...]:
        """The target's labels; empty for a regression target."""
        return self.columns[self.target].labels

    def require_learnable(self) -> None:
        """Raise DataError, naming the columns and the way to drop them, if MOA cannot use all."""
        unusable = [column for column in self.columns if column.kind in ("string", "date")]
        if unusable:
            names = [column.name for column in unusable]
            listed = ", ".join(f"the {column.kind} column {column.name!r}" for column in unusable)
            fix = f"leave out with stream.drop({names!r}), or --drop on the command line"
            if self.columns[self.target] in unusable:
                fix = f"choose another target with target= or --target, and {fix}"
            raise DataError(f"MOA cannot use {listed} of {self.name!r}; {fix}")
        if self.columns[self.target].kind == "nominal" and not self.classes:
            raise DataError(f"the target {self.names[self.target]!r} has no labels")


def positions(names: Sequence[str], keys: Keys) -> list[int]:
    """Find columns by name or position, each once, in the order asked."""
    by_name = {name: at for at, name in enumerate(names)}
    found = []
    for key in [keys] if isinstance(keys, str) or not isinstance(keys, Iterable) else keys:
        if isinstance(key, Integral) and -len(names) <= int(key) < len(names):
            found.append(int(key) % len(names))
        elif isinstance(key, str) and key in by_name:
            found.append(by_name[key])
        elif len(alike := _alike(names, key)) == 1:
            found += alike
        elif isinstance(key, str) and re.fullmatch(r"-?[0-9]{1,9}", key):  # From a command line.
            found += positions(names, int(key))
        else:
            raise DataError(f"there is no column {key!r}; the columns are {abridge(names)}")
    return list(dict.fromkeys(found))


def _alike(names: Sequence[str], key: object) -> list[int]:
    wanted = key.casefold() if isinstance(key, str) else None
    return [at for at, name in enumerate(names) if name.casefold() == wanted]


def target_position(names: Sequence[str], target: Key | None) -> int:
    """The position of the target, which is the last column unless named."""
    return positions(names, [-1 if target is None else target])[0]


def require_distinct(names: Iterable[str], what: str = "column name") -> None:
    seen = set()
    for name in names:
        if name in seen:
            raise DataError(f"the {what} {name!r} appears twice")
        seen.add(name)


def abridge(items: Sequence[str], most: int = 20) -> str:
    """List items for a message, leaving out the middle of a long list."""
    if len(items) <= most:
        return ", ".join(map(excerpt, items))
    return f"{abridge(items[: most - 1], most)}, ..., {excerpt(items[-1])}"


def excerpt(text: str) -> str:
    return repr(text if len(text) <= 60 else text[:57] + "...")
