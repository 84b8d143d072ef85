"""The Stream: a schema and a way to read its rows, chunk by chunk, any number of times."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from moabridge.streams.chunk import Chunk
from moabridge.streams.schema import Schema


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

    def chunks(self) -> Iterator[Chunk]:
        return iter(self.source())
