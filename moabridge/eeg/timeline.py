"""Which stretch of which recording each row is, and the Stream that carries this."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from moabridge.streams.chunk import Chunk
from moabridge.streams.schema import Column, Schema
from moabridge.streams.stream import Stream

if TYPE_CHECKING:
    import pandas as pd

SEIZURE = "seizure"
CLASSES = ("background", SEIZURE)


@dataclass(frozen=True)
class Span:
    """The rows of one recording: consecutive windows from its start."""

    name: str
    rows: int
    window: float
    seizures: tuple[tuple[float, float], ...]
    """Onset and end in seconds; in order, and not overlapping."""

    def seizure_rows(self, onset: float, end: float) -> slice:
        """The windows whose middle is in the seizure, or else the one at the seizure's middle."""
        first, stop = (math.ceil(round(time / self.window, 6) - 0.5) for time in (onset, end))
        if first == stop or first >= self.rows:
            first = min(math.floor((onset + end) / 2 / self.window), self.rows - 1)
            stop = first + 1
        return slice(first, min(stop, self.rows))

    def labels(self) -> NDArray[np.bool_]:
        labels = np.zeros(self.rows, np.bool_)
        for seizure in self.seizures:
            labels[self.seizure_rows(*seizure)] = True
        return labels

    def labelled(self, blocks: Iterable[NDArray[np.float64]]) -> Iterator[Chunk]:
        """This recording's feature rows, with the class as a last column."""
        labels, done = self.labels(), 0
        for block in blocks:
            yield Chunk(np.column_stack([block, labels[done : done + len(block)]]))
            done += len(block)


@dataclass(frozen=True, eq=False, repr=False)
class EegStream(Stream):
    """A Stream of time windows. Oversampling or shortening it keeps these fields."""

    spans: tuple[Span, ...] = ()
    notes: tuple[str, ...] = ()
    """What was corrected or left out in reading."""

    def seizures(self) -> pd.DataFrame:
        """Each seizure: its recording, onset and end in seconds, and first and last row as read."""
        import pandas as pd

        found, before = [], 0
        for span in self.spans:
            for onset, end in span.seizures:
                rows = span.seizure_rows(onset, end)
                found.append((span.name, onset, end, before + rows.start + 1, before + rows.stop))
            before += span.rows
        return pd.DataFrame(found, columns=["recording", "onset", "end", "first_row", "last_row"])


def eeg_schema(features: Iterable[str], name: str) -> Schema:
    columns = (*map(Column, features), Column("class", "nominal", CLASSES))
    return Schema(columns, len(columns) - 1, name)
