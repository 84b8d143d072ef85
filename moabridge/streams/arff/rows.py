"""The exact reader: any rows, a line at a time. Only it reports what is wrong with one."""

import math
import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from moabridge.errors import DataError
from moabridge.streams.arff.tokens import MARK, QUOTED, SPACE, decode, tokenize
from moabridge.streams.arff.values import Value, Values, string_of
from moabridge.streams.arrow import Block
from moabridge.streams.cells import parse_number
from moabridge.streams.schema import excerpt

WEIGHTED = "a row has a weight (--no-weights)"
_GAP = re.compile(r",[\x00-\x20]*+,(?=[\x00-\x20,]*+[^%])")
_NOT_SYNTAX = re.compile(QUOTED)
_INDEX = re.compile(r"[+-]?[0-9]{1,10}")


@dataclass
class Rows:
    """A block's rows: a matrix, or if `starts` is set, the parts of a CSR one."""

    values: NDArray[np.float64]
    starts: NDArray[Any] | None = None
    columns: NDArray[Any] | None = None
    weights: NDArray[np.float64] | None = None
    text: dict[int, NDArray[np.object_]] = field(default_factory=dict)
    moa_trouble: tuple[str, int | None] | None = None

    def __len__(self) -> int:
        return len(self.values) if self.starts is None else len(self.starts) - 1


@dataclass
class _Row:
    columns: range | list[int]
    values: list[Value]
    tokens: list[str]
    weight: float = 1.0
    trouble: str | None = None


def read_rows(block: Block, values: Values) -> Rows:
    rows, trouble = [], None
    for number, line in enumerate(decode(block.text).split("\n"), block.line):
        try:
            row = _read_line(line, values)
        except DataError as error:
            raise DataError(error.cause, line=number) from None
        if row is not None:
            rows.append(row)
            cause = row.trouble or next((cause for _, cause in row.values if cause), None)
            trouble = trouble or (None if cause is None else (cause, number))
    flat = np.array([value for row in rows for value, _ in row.values], np.float64)
    result = Rows(flat, moa_trouble=trouble)
    if all(isinstance(row.columns, range) for row in rows):
        result.values = flat.reshape(-1, len(values.columns))
    else:
        result.starts = np.cumsum([0, *(len(row.columns) for row in rows)], dtype=np.int32)
        result.columns = np.array([at for row in rows for at in row.columns], np.int32)
    if any(row.weight != 1 for row in rows):
        result.weights = np.array([row.weight for row in rows])
    for at in values.strings:
        tokens = [row.tokens[row.columns.index(at)] if at in row.columns else "''" for row in rows]
        result.text[at] = np.array([*map(string_of, tokens)], object)
    return result


def synthetic_marks(text: bytes) -> tuple[list[bool], bool]:
    """Which rows are marked, and whether a last mark is left for the next block's first row."""
    mark, space = MARK.encode(), SPACE.encode()
    marks, above = [], False
    for line in text.split(b"\n"):
        if line.lstrip(space + b",")[:1] in (b"", b"%"):
            above = above or line.strip(space) == mark
        else:
            marks.append(above or line.rstrip(space).endswith(mark))
            above = False
    return marks, above


def read_weight(text: str) -> float:
    weight = parse_number(text)
    if weight is None or not 0 <= weight < math.inf:
        raise DataError(f"the weight {excerpt(text)} is not a number from 0 up")
    return weight


def _read_line(line: str, values: Values) -> _Row | None:
    try:
        tokens = tokenize(line)
        return _read_tokens(line, tokens, values) if tokens else None
    except DataError:
        if row := _read_spelled_labels(line, values):
            return row
        raise


def _read_tokens(line: str, tokens: list[str], values: Values) -> _Row:
    weight = None
    if len(tokens) > 3 and tokens[-3::2] == ["{", "}"]:
        tokens, weight = tokens[:-3], read_weight(tokens[-2])
    width = len(values.columns)
    if tokens[0] == "{":
        row = _read_sparse(tokens, values)
    elif _GAP.search(f",{line}") and _GAP.search(
        _NOT_SYNTAX.sub("q", f",{line}").partition("%")[0]
    ):
        raise DataError("a value is empty; write ? for a missing one")
    elif len(tokens) != width:
        raise DataError(f"the row has {len(tokens)} values; the header declares {width}")
    else:
        row = _Row(range(width), [*map(values.of_token, range(width), tokens)], tokens)
    if weight is not None:
        row.weight, row.trouble = weight, WEIGHTED
    return row


def _read_sparse(tokens: list[str], values: Values) -> _Row:
    if tokens[-1] != "}" or len(tokens) % 2:
        raise DataError("a sparse row must be {index value, index value, ...}")
    width, cells = len(values.columns), {}
    for index, token in zip(tokens[1:-1:2], tokens[2:-1:2], strict=True):
        if not _INDEX.fullmatch(index) or not 0 <= int(index) < width:
            raise DataError(f"the sparse index {excerpt(index)} is not from 0 to {width - 1}")
        if int(index) in cells:
            raise DataError(f"the sparse index {index} appears twice")
        cells[int(index)] = token
    columns = sorted(cells)
    row = _Row(columns, [values.of_token(at, cells[at], True) for at in columns], [])
    row.tokens = [cells[at] for at in columns]
    if any(first > second for first, second in pairwise(cells)):
        row.trouble = "the indices of a sparse row are out of order"
    return row


def _read_spelled_labels(line: str, values: Values) -> _Row | None:
    fields = line.rstrip(SPACE).removesuffix(",").split(",")
    if len(fields) != len(values.columns):
        return None
    row = _Row(range(len(fields)), [], [text.strip(SPACE) for text in fields])
    for at, (text, token) in enumerate(zip(fields, row.tokens, strict=True)):
        try:
            value = values.of_token(at, token) if tokenize(token) == [token] else None
        except DataError:
            value = None
        if not (value := value or values.of_spelled_label(at, text)):
            return None
        row.values.append(value)
    return row
