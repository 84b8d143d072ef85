"""The Stream: a schema and a way to read its rows, chunk by chunk, any number of times."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from moabridge.streams.chunk import Chunk
from moabridge.streams.schema import Key, Keys, Schema, abridge

if TYPE_CHECKING:
    import pandas as pd

    from moabridge.streams.io import File


@dataclass(frozen=True, eq=False, repr=False)
class Stream:
    """Rows for MOA to learn from. Nothing is read until something iterates `chunks()`."""

    schema: Schema
    source: Callable[[], Iterable[Chunk]]
    """Starts a fresh pass over the rows. Picklable, so that the stream is."""
    origin: str
    """How the stream was made, in words; goes into the header of an exported file."""
    rows: int | None = None
    """The number of real rows, where it is known without reading them."""
    command: str | None = None
    """The MOA stream option whose first `rows` rows are exactly these."""
    arff_file: Path | None = None
    """The ARFF file that holds exactly these columns and rows."""
    drifts: tuple[int, ...] = ()
    """The real-row numbers of the known drifts."""
    drift_width: int = 1
    has_synthetic: bool = False
    """Whether any chunk may mark a row as synthetic."""
    positive: tuple[str, ...] = ()
    """The labels that metrics count as positive; if empty, the rarest class."""
    reseed: Callable[[int], Stream] | None = None
    """Gives this stream for repeat n (0 is the stream itself), if chance has a part in it."""
    rows_estimate: int | None = None
    """Roughly how many rows there are, where `rows` is not known."""

    @property
    def is_generated(self) -> bool:
        """Whether MOA can make exactly these rows itself, from `command`."""
        return self.command is not None and self.rows is not None

    def chunks(self) -> Iterator[Chunk]:
        return iter(self.source())

    @staticmethod
    def from_arrays(
        X: Any,
        y: Any,
        *,
        names: Sequence[str] | None = None,
        classes: Iterable[object] | None = None,
        regression: bool | None = None,
        nominal: Keys = (),
        name: str = "arrays",
    ) -> Stream:
        """Rows from a matrix (NumPy, SciPy sparse or DataFrame) and its target.

        A numeric `X` is not copied, so it may be a memory map; leave it unchanged while in use.
        """
        from moabridge.streams.arrays import from_arrays

        return from_arrays(X, y, names, classes, regression, nominal, name)

    @staticmethod
    def from_frame(
        frame: pd.DataFrame,
        target: Key | None = None,
        *,
        classes: Iterable[object] | None = None,
        regression: bool | None = None,
        nominal: Keys = (),
        name: str = "frame",
    ) -> Stream:
        """Rows from a DataFrame. The target is the last column unless named.

        A target of text or whole numbers is a class unless `regression` is true. `classes` fixes
        its labels and their order. `nominal` names columns whose numbers are labels.
        """
        from moabridge.streams.frames import from_frame

        return from_frame(frame, target, classes, regression, nominal, name)

    @staticmethod
    def from_chunks(
        chunks: Iterable[Any] | Callable[[], Iterable[Any]],
        *,
        classes: Iterable[object] | None = None,
        regression: bool = False,
        target: Key | None = None,
        names: Sequence[str] | None = None,
        labels: Mapping[str, Iterable[object]] | None = None,
        schema: Schema | None = None,
        name: str = "chunks",
    ) -> Stream:
        """Rows from a live or endless source of `(X, y)` pairs or DataFrames.

        MOA fixes all labels before the first row, so give `classes` (or `regression=True`), and
        `labels` for each text column that is not a Categorical; or else a whole `schema`, and
        the source may then yield `Chunk`s too. Without a schema, the first item is read at once.
        An iterator gives one pass; a function that returns a fresh one gives any number.
        """
        from moabridge.streams.live import from_chunks

        return from_chunks(chunks, classes, regression, target, names, labels or {}, schema, name)

    def head(self, rows: int = 5) -> Stream:
        """The stream up to its `rows`-th real row."""
        from moabridge.streams.derived import head

        return head(self, rows)

    def select(self, columns: Keys) -> Stream:
        """Only these columns, in this order; the target comes last unless it is among them."""
        from moabridge.streams.derived import select

        return select(self, columns)

    def drop(self, columns: Keys) -> Stream:
        """All columns but these."""
        from moabridge.streams.derived import drop

        return drop(self, columns)

    def shuffle(self, seed: int = 1) -> Stream:
        """The rows in a random order that `seed` fixes. Each pass holds them all in memory."""
        from moabridge.streams.derived import shuffle

        return shuffle(self, seed)

    def without_weights(self) -> Stream:
        """The same rows, each with a weight of 1."""
        from moabridge.streams.derived import without_weights

        return without_weights(self)

    def to_frame(self, *, marks: bool = False) -> pd.DataFrame:
        """All rows, columns in declared order. `marks` adds synthetic marks and row weights."""
        from moabridge.streams.frames import to_frame

        return to_frame(self, marks)

    def to_arff(self, file: File, *, progress: bool = True) -> None:
        """Write ARFF that MOA reads, atomically; gzipped if the name ends in .gz."""
        from moabridge.streams.arff.writer import write_arff

        write_arff(self, file, progress)

    def to_csv(self, file: File, *, progress: bool = True) -> None:
        """Write CSV with a header, atomically; gzipped if the name ends in .gz."""
        from moabridge.streams.csv_writer import write_csv

        write_csv(self, file, progress)

    def to_parquet(self, file: File, *, progress: bool = True) -> None:
        """Write Parquet, atomically."""
        from moabridge.streams.parquet import write_parquet

        write_parquet(self, file, progress)

    def __repr__(self) -> str:
        schema = self.schema
        target = schema.columns[schema.target]
        kinds = Counter(column.kind for column in schema.columns if column is not target)
        facts = {
            "rows": "not counted" if self.rows is None else f"{self.rows:,}",
            "features": ", ".join(f"{count:,} {kind}" for kind, count in kinds.items()),
            "target": f"{target.name!r} ({abridge(target.labels, 8) or target.kind})",
            "drifts": ", ".join(map(str, self.drifts)),
            "origin": self.origin,
        }
        if self.rows is None and self.rows_estimate:
            facts["rows"] = f"about {int(float(f'{self.rows_estimate:.2g}')):,}"
        if self.has_synthetic:
            facts["rows"] += ", plus synthetic rows"
        lines = [f"  {key:<9}{value}" for key, value in facts.items() if value]
        return "\n".join([f"Stream {schema.name!r}", *lines])
