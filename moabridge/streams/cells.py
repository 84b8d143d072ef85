"""What a cell of an undeclared table means: a number, a label, a date or nothing."""

import math
import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

import numpy as np

from moabridge.errors import DataError
from moabridge.streams.schema import Column, abridge, excerpt

NOT_A_NUMBER = frozenset(
    ["", "?", "NA", "N/A", "n/a", "na", "#N/A", "<NA>", "NaN", "nan", "null", "NULL", "None"]
)
"""Missing among numbers. Among labels, "NA" or "None" may well be a label."""

_NUMBER = re.compile(
    r"[+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?|inf|infinity|nan)", re.I | re.A
)
GROUPED = re.compile(
    r"[+-]?[1-9][0-9]{0,2}([,.' \xa0\u202f\u2019])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)[.,][0-9]+)?"
)
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_FORMULA = re.compile(r"'*[-=+@\t\r].", re.S)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def parse_number(text: str, decimal: str | None = None) -> float | None:
    """Once the decimal mark is known, thousands may be grouped by any other mark."""
    text = text.replace("\u2212", "-")
    if decimal:
        if (grouped := GROUPED.fullmatch(text)) and grouped[1] != decimal:
            text = text.replace(grouped[1], "")
        if decimal != "." and "." in text:
            return None
        text = text.replace(decimal, ".")
    return float(text) if _NUMBER.fullmatch(text) else None


def parse_iso_date(text: str) -> float | None:
    try:
        return milliseconds(datetime.fromisoformat(text)) if _ISO_DATE.match(text) else None
    except ValueError:
        return None


def as_spreadsheet_text(text: str) -> str:
    """With an apostrophe before it, if a spreadsheet would run it as a formula."""
    return f"'{text}" if _FORMULA.match(text) and parse_number(text) is None else text


def from_spreadsheet_text(text: str) -> str:
    return text[1:] if text[:1] == "'" and as_spreadsheet_text(text[1:]) == text else text


def milliseconds(moment: datetime) -> float:
    """Since 1970; a time with no zone is UTC."""
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) / timedelta(milliseconds=1)


def label_of(value: object) -> str:
    """A value's text as a label, in which 1.0 and 1 are the same."""
    if isinstance(value, float | np.floating) and value.is_integer():
        return str(int(value))
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)


def sort_labels(labels: Iterable[str]) -> tuple[str, ...]:
    """Numbers by value, then text by code point, so that row order never changes a schema."""

    def key(label: str) -> tuple[float, str]:
        number = parse_number(label)
        return (math.inf if number is None or math.isnan(number) else number, label)

    return tuple(sorted(set(labels), key=key))


class CellReader:
    """Turns the text of one column's cells into the numbers that a Chunk holds."""

    def __init__(self, column: Column, decimal: str | None = None) -> None:
        self.column = column
        self.decimal = decimal
        self.codes = {label: float(code) for code, label in enumerate(column.labels)}

    def __call__(self, text: str | None) -> float:
        column = self.column
        if text is None or column.kind == "string":
            return math.nan
        if text in self.codes:
            return self.codes[text]
        if text in NOT_A_NUMBER:
            return math.nan
        value = parse_iso_date(text) if column.kind == "date" else parse_number(text, self.decimal)
        if column.kind == "nominal":
            value = None if value is None else self.codes.get(label_of(value))
        if value is None:
            raise DataError(misfit(text, column))
        return value


def misfit(text: str, column: Column) -> str:
    """Say why `text` cannot be a value of the column."""
    if column.kind == "nominal":
        return f"{excerpt(text)} is not a label of {column.name!r} ({abridge(column.labels, 8)})"
    wanted = "date" if column.kind == "date" else "number"
    return f"{excerpt(text)} in column {column.name!r} is not a {wanted}"
