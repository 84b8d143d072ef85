"""What a stream's columns are."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["numeric", "nominal", "date", "string"]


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
