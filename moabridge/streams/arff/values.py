"""What one token of an ARFF row means, and whether MOA's reader would agree."""

import math
import re
from datetime import datetime
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from moabridge.errors import DataError
from moabridge.streams.arff.dates import strptime_format
from moabridge.streams.arff.header import Header
from moabridge.streams.arff.tokens import QUOTES, SPACE, decode, tokenize, unquote
from moabridge.streams.arrow import Irregular
from moabridge.streams.cells import milliseconds, misfit, parse_number
from moabridge.streams.schema import Column, excerpt

Value = tuple[float, str | None]
"""The number that a Chunk holds, and what MOA would get wrong about it, if anything."""

_JAVA_NUMBER = re.compile(
    r"([+-]?(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?)[dDfF]?|[+-]?(?:NaN|Infinity)", re.A
)
_SYNTAX = re.compile(r"""[%{}'"]""")
_MAX_REMEMBERED = 1 << 18


class Values:
    """Every path through a file asks this, so that they cannot disagree."""

    def __init__(self, header: Header) -> None:
        self._formats = {at: strptime_format(text) for at, text in header.date_patterns.items()}
        # A date that Python cannot parse stays text, so that the other columns can be used.
        self.columns = tuple(
            column if self._formats.get(at, "") is not None else Column(column.name, "string")
            for at, column in enumerate(header.columns)
        )
        self._codes = {
            at: {label: float(code) for code, label in enumerate(column.labels)}
            for at, column in enumerate(self.columns)
            if column.kind == "nominal"
        }
        self._remembered: dict[tuple[int, bytes, bool], Value] = {}

    @cached_property
    def strings(self) -> list[int]:
        return [at for at, column in enumerate(self.columns) if column.kind == "string"]

    @cached_property
    def numeric(self) -> NDArray[np.bool_]:
        return np.array([column.kind == "numeric" for column in self.columns])

    @cached_property
    def free_text(self) -> str:
        """The characters that labels hold; if values may be any text, those that need care."""
        if self.strings or self._formats:
            return ", \t%"
        return "".join({char for codes in self._codes.values() for char in "".join(codes)})

    def of_token(self, at: int, token: str, sparse: bool = False) -> Value:
        if token == "?":
            return math.nan, "a sparse row has a missing value" if sparse else None
        if token in ("{", "}"):
            raise DataError("a brace is out of place")
        text = token if token.isascii() and token[0] not in QUOTES else unquote(token)
        value, trouble = self._of_text(at, text)
        if text == "?" and math.isnan(value) == sparse:
            trouble = "a quoted question mark"
        elif sparse and token[0] == "'" and value != 0:
            trouble = f"a sparse row has a value in single quotes, {excerpt(text)}"
        return value, trouble

    def of_spelled_label(self, at: int, field: str) -> Value | None:
        """MOA's writer leaves a label with spaces unquoted."""
        codes = self._codes.get(at, {})
        code = codes.get(field, codes.get(field.strip(SPACE))) if field.strip(SPACE) else None
        return None if code is None else (code, f"the label {excerpt(field)} needs quotes")

    def of_field(self, at: int, field: bytes, sparse: bool = False) -> Value:
        """For the fast paths: the text between two separators."""
        key = at, field, sparse
        if (value := self._remembered.get(key)) is None:
            text = decode(field)
            tokens = tokenize(text)
            if tokens == [text.strip(SPACE)]:
                value = self.of_token(at, tokens[0], sparse)
            elif len(tokens) > 1 and not sparse and not _SYNTAX.search(text):
                value = self.of_spelled_label(at, text)
            if value is None:
                raise Irregular
            if at in self._codes and len(self._remembered) < _MAX_REMEMBERED:
                self._remembered[key] = value
        return value

    def _of_text(self, at: int, text: str) -> Value:
        column = self.columns[at]
        if column.kind == "numeric":
            if java := _JAVA_NUMBER.fullmatch(text.strip(SPACE)):
                return float(java[1] or java[0]), None
            if (number := parse_number(text)) is not None:
                return number, f"{excerpt(text)} is not how Java spells a number"
        elif column.kind == "nominal":
            if (code := self._codes[at].get(text)) is not None:
                return code, None
        elif column.kind == "string":
            return math.nan, None
        else:
            try:
                return milliseconds(datetime.strptime(text, self._formats[at] or "")), None
            except ValueError:
                pass
        if text == "?":
            return math.nan, None
        raise DataError(misfit(text, column))


def string_of(token: str) -> str | None:
    return None if token == "?" else unquote(token)
