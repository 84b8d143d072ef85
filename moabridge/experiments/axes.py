"""An axis of a grid, from one value, a list or a dict, as a dict of names."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias, TypeVar, Union

from moabridge.errors import CommandError

T = TypeVar("T")
Axis: TypeAlias = Union[Iterable[T], Mapping[str, T], T]  # noqa: UP007
NONE = "none"


def named(
    axis: str,
    given: Any,
    read: Callable[[Any], T],
    name_of: Callable[[T], str] = str,
) -> dict[str, T]:
    """`read` checks and cleans a value, and `name_of` names one that the user did not name."""
    if isinstance(given, Mapping):
        pairs = [(str(name), read(value)) for name, value in given.items()]
    else:
        several = isinstance(given, Iterable) and not isinstance(given, str)
        values = map(read, given if several else [given])
        pairs = [(NONE if value is None else name_of(value), value) for value in values]
    if not pairs:
        raise CommandError(f"{axis} is empty, so the grid has no run.")
    by_name: dict[str, T] = {}
    for name, value in pairs:
        if name in by_name:
            raise CommandError(
                f"Two {axis} are called {name!r}. Leave one out, or give each a name of its own."
            )
        by_name[name] = value
    return by_name
