"""Regular blocks of rows, through Arrow.

Arrow only cuts fields and parses plain numbers. Every other distinct field must be one whole
token to `Values`, so a block that passes means just what the exact reader would find.
"""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from moabridge.streams import arrow
from moabridge.streams.arff.rows import WEIGHTED, Rows, read_weight
from moabridge.streams.arff.tokens import SPACE, decode
from moabridge.streams.arff.values import Value, Values, string_of
from moabridge.streams.arrow import CODED, NUMBER, Irregular

_MISSING = ["?", " ?", "? ", " ? ", "\t?", "NaN"]
_COMMENT = re.compile(rb"%[^\n]*+")
_COMMENT_LINE = re.compile(rb"\n%[^\n]*+")
_BLANK_LINES = re.compile(rb"\n\n++")
_QUOTE = re.compile(rb"""['"]""")
# No UTF-8 text holds these bytes, so they can stand in for separators within quotes.
_HIDDEN = {",": 0xF8, " ": 0xF9, "\t": 0xFA}
_REVEAL = bytes.maketrans(bytes(_HIDDEN.values()), "".join(_HIDDEN).encode())
_NEXT_ROW = b"\n-1 0\n"


def read_regular(text: bytes, values: Values) -> Rows:
    if any(byte in text for byte in _HIDDEN.values()):
        raise Irregular
    if b"%" in text:
        # Cutting at a quoted % leaves a quote open, and so would always fail.
        comment = _COMMENT_LINE if "%" in values.free_text else _COMMENT
        text = comment.sub(b"", b"\n" + text)
    text = text.lstrip(b"\n")
    return _read_sparse(text, values) if text.startswith(b"{") else _read_dense(text, values)


def _read_dense(text: bytes, values: Values) -> Rows:
    width = len(values.columns)
    if b"}" in text and b"}\n" in text:  # Give the rows with no weight an empty one.
        text = text.replace(b"\n", b",\n").replace(b"},\n", b"}\n")
    first = text[: text.find(b"\n")]
    delimiter = "," if b"," in first or width == 1 else "\t" if b"\t" in first else " "
    if delimiter in values.free_text:
        text = _hide_quoted(text, delimiter)
    # A field more holds the nothing after MOA's last comma, or weights.
    fields = text.count(delimiter.encode(), 0, len(first)) + 1
    if fields not in (width, width + 1):
        raise Irregular
    types = {at: NUMBER if at < width and values.numeric[at] else CODED for at in range(fields)}
    arrays = arrow.split(text, fields, types, delimiter, _MISSING)
    rows = Rows(np.empty((len(arrays[0]), width), order="F"))
    unusual = {}
    for at, array in enumerate(arrays[:width]):
        if values.numeric[at]:
            rows.values[:, at] = numbers = arrow.to_numpy(array)
            if np.count_nonzero(np.isfinite(numbers)) + array.null_count < len(array):
                unusual[at] = pa.binary()
            continue
        codes, texts = arrow.coded(array)
        texts = [text.translate(_REVEAL) for text in texts]
        found = _numbers(rows, [values.of_field(at, text) for text in texts])
        found.take(codes, out=rows.values[:, at], mode="clip")
        if values.columns[at].kind == "string":
            strings = [string_of(decode(text).strip(SPACE)) for text in texts]
            rows.text[at] = np.array(strings, object)[codes]
    if rows.moa_trouble and delimiter != ",":
        raise Irregular  # Only commas can show where an unquoted label ends.
    if unusual:  # Arrow knows more spellings of infinity and NaN than Java does.
        for at, array in zip(unusual, arrow.split(text, fields, unusual, delimiter), strict=True):
            cells = array.take(arrow.from_numpy(np.flatnonzero(~np.isfinite(rows.values[:, at]))))
            _numbers(rows, [values.of_field(at, cell) for cell in cells.unique().to_pylist()])
    if fields > width:
        _read_weights(rows, *arrow.coded(arrays[width]))
    return rows


def _read_weights(rows: Rows, codes: NDArray[np.int32], fields: list[bytes]) -> None:
    texts = [decode(field).strip(SPACE) for field in fields]
    if any(texts):
        if not all(text[0] + text[-1] == "{}" for text in texts if text):
            raise Irregular
        weights = np.array([read_weight(text[1:-1]) if text else 1.0 for text in texts])
        rows.weights = weights[codes] if (weights != 1).any() else None
        rows.moa_trouble = WEIGHTED, None


def _read_sparse(text: bytes, values: Values) -> Rows:
    """Arrow reads a line for each pair, and one of index -1 between rows."""
    text = _hide_quoted(_BLANK_LINES.sub(b"\n", text), ", ")
    count = arrow.count(text, b"\n")
    pairs = text[1:-2].replace(b"}\n{", _NEXT_ROW)
    all_in_braces = text.endswith(b"}\n") and len(pairs) - len(text) == 3 * (count - 2)
    if not all_in_braces or values.strings or b"0x" in text or b"0X" in text:
        raise Irregular  # The last two since Arrow takes an index in hexadecimal.
    pairs = pairs.replace(b", ", b"\n").replace(b",", b"\n")
    index, cells = arrow.split(pairs, 2, {0: pa.int32(), 1: pa.binary()}, " ")
    columns = arrow.to_numpy(index, np.int32)
    ends = np.flatnonzero(columns < 0)
    in_order = (np.diff(columns) > 0) | (columns[1:] < 0)
    if len(ends) != count - 1 or columns.max() >= len(values.columns) or not in_order.all():
        raise Irregular
    numbers = np.full(len(columns), np.nan)
    stored = columns >= 0
    plain = np.flatnonzero(values.numeric[columns] & stored & ~_is_missing(cells))
    try:
        numbers[plain] = arrow.to_numpy(cells.take(arrow.from_numpy(plain)).cast(NUMBER))
    except pa.ArrowInvalid:
        raise Irregular from None
    starts = np.concatenate([[0], ends - np.arange(len(ends)), [len(columns) - len(ends)]])
    rows = Rows(numbers, starts.astype(np.int32), columns[stored])
    others = np.flatnonzero(stored & ~np.isfinite(numbers))
    codes, texts = arrow.coded(cells.take(arrow.from_numpy(others)).dictionary_encode())
    keys, kinds = np.unique(columns[others] * np.int64(len(texts)) + codes, return_inverse=True)
    places = (divmod(key, len(texts)) for key in keys.tolist())
    found = [values.of_field(at, texts[code].translate(_REVEAL), True) for at, code in places]
    numbers[others] = _numbers(rows, found)[kinds]
    rows.values = numbers[stored]
    return rows


def _is_missing(cells: arrow.Array) -> NDArray[np.bool_]:
    _, starts, data = cells.buffers()
    first = np.frombuffer(starts, np.int32, len(cells))
    is_missing: NDArray[np.bool_] = np.frombuffer(bytes(data) + b" ", np.uint8)[first] == ord("?")
    return is_missing


def _numbers(rows: Rows, found: Sequence[Value]) -> NDArray[np.float64]:
    if cause := next((cause for _, cause in found if cause), None):
        rows.moa_trouble = cause, None
    return np.array([number for number, _ in found], np.float64)


def _hide_quoted(text: bytes, separators: str) -> bytes:
    """A wrong guess at what is quoted is safe: it leaves fields that are not whole tokens."""
    if not (b"'" in text or b'"' in text) or not (quote := _QUOTE.search(text)):
        return text
    data = np.frombuffer(text, np.uint8).copy()
    quotes = data == ord(quote[0])
    if b"\\" in text:
        quotes[1:] &= data[:-1] != ord("\\")
    inside = np.logical_xor.accumulate(quotes)
    for separator in separators:
        data[inside & (data == ord(separator))] = _HIDDEN[separator]
    return data.tobytes()
