"""Streams from DataFrames, and back."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from moabridge.errors import DataError
from moabridge.streams import marks
from moabridge.streams.cells import CellReader, label_of
from moabridge.streams.chunk import Chunk, concat, rows_that_fit
from moabridge.streams.schema import (
    Column,
    Key,
    Keys,
    Schema,
    positions,
    require_distinct,
    target_position,
)
from moabridge.streams.stream import Stream
from moabridge.streams.survey import Survey, declared, target_survey

_MAX_DENSE_CELLS = 1 << 24


def from_frame(
    frame: pd.DataFrame,
    target: Key | None,
    classes: Iterable[object] | None,
    regression: bool | None,
    nominal: Keys,
    name: str,
) -> Stream:
    if not isinstance(frame, pd.DataFrame):
        raise DataError(f"expected a pandas DataFrame, not {type(frame).__name__}")
    names = names_of(frame)
    at = find_target(frame, target)
    told = {} if classes is None else {names[at]: declared(names[at], classes)}
    schema = Schema(survey_frames([frame], at, regression, nominal, told), at, name)
    whole = encode_frame(frame, schema.columns)
    source = partial(whole.pieces, rows_that_fit(whole.values))
    return marks.restore_marks(Stream(schema, source, "a DataFrame", len(frame)))


def names_of(frame: pd.DataFrame) -> list[str]:
    names = [str(name) for name in frame.columns]
    require_distinct(names)
    return names


def find_target(frame: pd.DataFrame, target: Key | None) -> int:
    names = names_of(frame)
    if target is None:
        target = marks.last_unmarked(names)
    elif target in frame.columns:
        target = str(target)  # As in pandas, a number that names a column is not a position.
    return target_position(names, target)


def survey_frames(
    frames: Iterable[pd.DataFrame],
    target: int,
    regression: bool | None,
    nominal: Keys,
    told: Mapping[str, Column],
) -> tuple[Column, ...]:
    """The columns of a table that comes in one or more parts. `told` ones are taken as given."""
    surveys: list[Survey] = []
    settled = dict(told)
    categories: dict[str, dict[str, None]] = {}
    for frame in frames:
        if not surveys:
            names = names_of(frame)
            forced = set(positions(names, nominal))
            surveys = [Survey(name, nominal=at in forced) for at, name in enumerate(names)]
            surveys[target] = target_survey(names[target], regression, target in forced)
            if regression:
                settled.setdefault(names[target], Column(names[target]))
        for survey, (_, series) in zip(surveys, frame.items(), strict=True):
            name, dtype = survey.name, series.dtype
            if name in settled:
                continue
            if isinstance(dtype, pd.CategoricalDtype):
                labels = declared(name, dtype.categories).labels
                categories.setdefault(name, {}).update(dict.fromkeys(labels))
            elif dtype.kind == "b":
                settled[name] = declared(name, [False, True])
            elif dtype.kind == "M":
                settled[name] = Column(name, "date")
            elif dtype.kind in "iuf" and survey.takes_as_numbers(_numbers(series)):
                settled[name] = Column(name)
            elif not survey.full:
                codes, texts = _distinct(series)
                survey.add(texts, np.bincount(codes % len(texts), minlength=len(texts)).tolist())
    settled |= {name: declared(name, labels) for name, labels in categories.items()}
    return tuple(settled.get(survey.name) or survey.column() for survey in surveys)


def encode_frame(frame: pd.DataFrame, columns: tuple[Column, ...]) -> Chunk:
    values = np.empty((len(frame), len(columns)), order="F")
    text = {}
    for at, (column, (_, series)) in enumerate(zip(columns, frame.items(), strict=True)):
        if column.kind == "numeric" and series.dtype.kind in "iufb":
            values[:, at] = _numbers(series)
        elif column.kind == "date" and series.dtype.kind == "M":
            moments = pd.to_datetime(series, utc=True).dt.tz_localize(None).to_numpy()
            values[:, at] = (moments - np.datetime64(0, "ms")) / np.timedelta64(1, "ms")
        else:
            codes, texts = _distinct(series)
            try:
                values[:, at] = np.array([*map(CellReader(column), texts)])[codes]
            except DataError as error:
                fix = "" if column.labels else "; correct it, or list the column in nominal="
                raise DataError(error.cause + fix) from None
            if column.kind == "string":
                text[at] = np.array(texts, dtype=object)[codes]
    return Chunk(values, text=text)


def _numbers(series: "pd.Series[Any]") -> NDArray[np.float64]:
    return series.to_numpy(np.float64, na_value=np.nan)


def _distinct(series: "pd.Series[Any]") -> tuple[NDArray[np.intp], list[str | None]]:
    """Each row's code, and each code's text. Missing is code -1, the None at the end."""
    if series.dtype.kind in "cm":
        raise DataError(f"column {series.name!r} holds {series.dtype}; turn it into real numbers")
    try:
        codes, values = pd.factorize(series)
    except (TypeError, NotImplementedError):
        raise DataError(f"column {series.name!r} holds lists or other nested values") from None
    return codes, [*map(label_of, values.tolist()), None]


def to_frame(stream: Stream, with_marks: bool) -> pd.DataFrame:
    columns, chunks = stream.schema.columns, stream.chunks()
    if with_marks:
        columns, chunks = marks.with_mark_columns(stream)
    no_text = {at: np.empty(0, object) for at, c in enumerate(columns) if c.kind == "string"}
    parts = list(chunks) or [Chunk(np.empty((0, len(columns))), text=no_text)]
    whole = concat(parts)
    if isinstance(whole.values, np.ndarray) or len(whole) * len(columns) <= _MAX_DENSE_CELLS:
        # A lone chunk may be the stream's own memory, which edits to the frame must not reach.
        owned = whole.dense().copy("F") if len(parts) == 1 else whole.dense()
        arrays = [_decode(c, owned[:, at], whole.text.get(at)) for at, c in enumerate(columns)]
    else:
        arrays = _sparse_arrays(columns, whole.values.tocsc(), whole.text)
    frame = pd.DataFrame(dict(enumerate(arrays)), copy=False)
    frame.columns = pd.Index([column.name for column in columns])  # A generator's may repeat.
    return frame


def _sparse_arrays(
    columns: tuple[Column, ...], matrix: Any, text: dict[int, NDArray[np.object_]]
) -> list[Any]:
    arrays = []
    for at, column in enumerate(columns):
        array = pd.arrays.SparseArray.from_spmatrix(matrix[:, at : at + 1])  # type: ignore[attr-defined]
        numeric = column.kind == "numeric"
        arrays.append(array if numeric else _decode(column, np.asarray(array), text.get(at)))
    return arrays


def _decode(column: Column, values: NDArray[np.float64], text: NDArray[np.object_] | None) -> Any:
    if column.kind == "nominal":
        codes = np.fmax(values, -1).astype(np.int32)
        return pd.Categorical.from_codes(codes, pd.Index(column.labels))
    if column.kind == "date":
        return np.round(values).astype("datetime64[ms]")
    return values if text is None else text.copy()
