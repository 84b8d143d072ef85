"""A block of consecutive rows."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True, eq=False)
class Chunk:
    """Rows as MOA holds them. Consumers never write to these arrays.

    `values` has a column for each of the schema's, the target included, in either memory order.
    A nominal is its label's index, a date is milliseconds since 1970 (UTC), and missing is NaN.
    A sparse stream gives a CSR array with sorted indices. A string column's text is in `text`,
    under the column's position.
    """

    values: NDArray[np.float64] | csr_array[np.float64]
    synthetic: NDArray[np.bool_] | None = None
    weights: NDArray[np.float64] | None = None
    text: dict[int, NDArray[np.object_]] = field(default_factory=dict)

    def __len__(self) -> int:
        return int(self.values.shape[0])

    def dense(self) -> NDArray[np.float64]:
        return self.values if isinstance(self.values, np.ndarray) else self.values.toarray()

    def take(self, rows: slice | NDArray[np.intp] | NDArray[np.bool_]) -> Chunk:
        return Chunk(
            self.values[rows],
            None if self.synthetic is None else self.synthetic[rows],
            None if self.weights is None else self.weights[rows],
            {column: text[rows] for column, text in self.text.items()},
        )
