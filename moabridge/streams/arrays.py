"""Streams from a matrix and a target vector."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from moabridge.errors import DataError
from moabridge.streams.cells import CellReader, label_of
from moabridge.streams.chunk import Chunk, rows_that_fit
from moabridge.streams.schema import Column, Keys, Schema, positions, require_distinct
from moabridge.streams.stream import Stream
from moabridge.streams.survey import declared, target_survey


def from_arrays(
    X: Any,
    y: Any,
    names: Sequence[str] | None,
    classes: Iterable[object] | None,
    regression: bool | None,
    nominal: Keys,
    name: str,
) -> Stream:
    matrix, target = checked_pair(X, y)
    all_names = column_names(matrix, y, names)
    if positions(all_names, nominal) or not is_numeric(matrix):
        frame = as_frame(matrix, target, all_names)
        return Stream.from_frame(
            frame, classes=classes, regression=regression, nominal=nominal, name=name
        )
    if classes is None:
        column = _target_column(all_names[-1], target, regression)
    else:
        column = declared(all_names[-1], classes)
    schema = Schema((*map(Column, all_names[:-1]), column), len(all_names) - 1, name)
    source = partial(_chunks, matrix, encode_target(target, column))
    return Stream(schema, source, "arrays", len(target))


def checked_pair(X: Any, y: Any) -> tuple[Any, Any]:
    """X as a DataFrame, CSR or NumPy matrix, and y as a vector of the same length."""
    matrix = X.tocsr() if hasattr(X, "tocsr") else X if hasattr(X, "iloc") else _as_array(X, "X")
    target = y.array if hasattr(y, "array") else y if hasattr(y, "codes") else _as_array(y, "y")
    if target.ndim == 2 and target.shape[1] == 1:
        target = target[:, 0]
    if matrix.ndim != 2 or target.ndim != 1 or matrix.shape[0] != len(target):
        raise DataError(
            "X must be a matrix (rows, features) and y a vector with a value for each row; "
            f"their shapes are {matrix.shape} and {target.shape}"
        )
    return matrix, target


def column_names(matrix: Any, y: Any, names: Sequence[str] | None) -> list[str]:
    """The features' names, then the target's."""
    width = matrix.shape[1]
    given = getattr(matrix, "columns", None) if names is None else names
    found = [f"x{at + 1}" for at in range(width)] if given is None else [*map(str, given)]
    if len(found) == width:
        found.append(y.name if isinstance(getattr(y, "name", None), str) else "class")
    if len(found) != width + 1:
        raise DataError(f"there are {len(found)} names for {width} features")
    require_distinct(found)
    return found


def is_numeric(matrix: Any) -> bool:
    return not hasattr(matrix, "iloc") and matrix.dtype.kind in "iufb"


def as_frame(matrix: Any, target: Any, names: list[str]) -> Any:
    import pandas as pd

    if hasattr(matrix, "tocsr"):
        raise DataError("the features of a sparse matrix cannot be nominal")
    features = pd.DataFrame(matrix).set_axis(names[:-1], axis=1).reset_index(drop=True)
    return pd.concat([features.infer_objects(), pd.Series(target, name=names[-1])], axis=1)


def encode_target(target: Any, column: Column) -> NDArray[np.float64]:
    if not _is_simple(target):
        from moabridge.streams.frames import encode_frame

        return encode_frame(_frame_of(target, column.name), (column,)).dense()[:, 0]
    if column.kind == "numeric" and target.dtype.kind != "U":
        return np.array(target, np.float64)
    distinct, codes = np.unique(target, return_inverse=True)
    return np.array([*map(CellReader(column), _texts(distinct))], np.float64)[codes]


def with_target(matrix: Any, target: NDArray[np.float64]) -> Chunk:
    if isinstance(matrix, np.ndarray):
        return Chunk(np.concatenate([matrix, target[:, None]], axis=1, dtype=np.float64))

    from scipy import sparse

    parts = [sparse.csr_array(matrix), sparse.csr_array(target[:, None])]
    values = sparse.hstack(parts, format="csr", dtype=np.float64)
    values.sum_duplicates()
    return Chunk(values)


def _chunks(matrix: Any, target: NDArray[np.float64]) -> Iterator[Chunk]:
    step = rows_that_fit(matrix)
    for start in range(0, len(target), step):
        yield with_target(matrix[start : start + step], target[start : start + step])


def _as_array(data: Any, name: str) -> NDArray[Any]:
    if isinstance(data, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(data), np.nan, data.data.astype(object))
    try:
        return np.asarray(data)
    except ValueError:
        raise DataError(f"the rows of {name} differ in length") from None


def _target_column(name: str, target: Any, regression: bool | None) -> Column:
    if regression:
        return Column(name)
    if not _is_simple(target):
        from moabridge.streams.frames import survey_frames

        return survey_frames([_frame_of(target, name)], 0, regression, (), {})[0]
    if target.dtype.kind == "b":
        return declared(name, [False, True])
    survey = target_survey(name, regression, nominal=False)
    if target.dtype.kind == "f" and survey.takes_as_numbers(target):
        return Column(name)
    distinct, counts = np.unique(target, return_counts=True)
    survey.add(_texts(distinct), counts.tolist())
    return survey.column()


def _is_simple(target: Any) -> bool:
    return isinstance(target, np.ndarray) and target.dtype.kind in "iufbU"


def _frame_of(target: Any, name: str) -> Any:
    import pandas as pd

    return pd.DataFrame({name: target})


def _texts(distinct: NDArray[Any]) -> list[str | None]:
    return [label_of(value) if value == value else None for value in distinct.tolist()]
