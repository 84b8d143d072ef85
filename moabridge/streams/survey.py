"""Choosing a column's kind and labels from its values, for tables that declare neither."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from moabridge.errors import DataError
from moabridge.streams.cells import (
    NOT_A_NUMBER,
    label_of,
    parse_iso_date,
    parse_number,
    sort_labels,
)
from moabridge.streams.schema import Column, require_distinct

MAX_LABELS = 100_000
MANY_LABELS = 100

# Also "1,234.5", "$5" and "12 %", which are meant as numbers and must never pass for labels.
_NUMBER_LIKE = re.compile(
    r"[-+\u2212($€£\s]{0,3}[.,]?\d[\d.,'\u2019\s]{0,40}(?:[eE][-+]?\d+)?[-%)$€£\s]{0,3}"
)
_ADDRESS = re.compile(r"\d+(?:\.\d+){3}")
_DATE_LIKE = re.compile(
    r"\d{1,4}([-/.])\d\d?\1\d{2,4}\b|\d{4}[/.]\d\d?[/.]\d|\d\d?:\d\d:\d\d"
    r"|(?:\d\d?[- ][A-Za-z]{3,9}\.?|[A-Za-z]{3,9}\.? \d\d?),?[- ]\d{2,4}\b"
)


def looks_numeric(text: str) -> bool:
    if parse_number(text) is not None:
        return True
    return bool(_NUMBER_LIKE.fullmatch(text)) and not (looks_dated(text) or _ADDRESS.match(text))


def looks_dated(text: str) -> bool:
    return bool(_DATE_LIKE.match(text)) and not _ADDRESS.match(text)


def declared(name: str, labels: Iterable[object]) -> Column:
    """A nominal column whose labels, and their order, the user gave."""
    column = Column(name, "nominal", tuple(map(label_of, labels)))
    require_distinct(column.labels, "label")
    return column


@dataclass
class Survey:
    """Counts the values of one column, then says what the column is."""

    name: str
    is_target: bool = False
    nominal: bool = False
    """The user said that the values are labels."""
    decimal: str | None = None
    counts: Counter[str] = field(default_factory=Counter)

    @property
    def full(self) -> bool:
        return len(self.counts) > MAX_LABELS

    def add(self, texts: Iterable[str | None], counts: Iterable[int]) -> None:
        for text, count in zip(texts, counts, strict=True):
            if text is not None and not self.full:
                self.counts[text] += count

    def takes_as_numbers(self, values: NDArray[np.float64]) -> bool:
        """Whether these values settle that the column is numeric, with no need to count them."""
        if self.nominal:
            return False
        return not self.is_target or bool((np.floor(values) < values).any())

    def mostly_numbers(self) -> bool:
        """If so, any other text in the column is a fault to report, not a label."""
        votes = (
            count if looks_numeric(text) else -count
            for text, count in self.counts.items()
            if text not in NOT_A_NUMBER
        )
        return sum(votes) >= 0

    def column(self) -> Column:
        present = [text for text in self.counts if text not in NOT_A_NUMBER]
        if self.nominal or (self.counts and not present and self.is_target):
            return self._nominal(self.counts)
        if self.mostly_numbers():
            return self._numeric_target(present) if self.is_target else Column(self.name)
        if all(parse_iso_date(text) is not None for text in present):
            return Column(self.name, "date")
        # Identifiers and free text: as labels, nearly every row would have its own.
        unique = len(self.counts) > max(MANY_LABELS, self.counts.total() / 2)
        dated = sum(map(looks_dated, present)) > len(present) / 2
        if self.full or unique or dated:
            return Column(self.name, "string")
        return self._nominal(self.counts)

    def _nominal(self, labels: Iterable[str]) -> Column:
        if self.full:
            raise DataError(f"column {self.name!r} has more than {MAX_LABELS:,} labels")
        return Column(self.name, "nominal", sort_labels(labels))

    def _numeric_target(self, present: list[str]) -> Column:
        parsed = [parse_number(text, self.decimal) for text in present]
        numbers = {number for number in parsed if number is not None and not math.isnan(number)}
        if not numbers or not all(number.is_integer() for number in numbers):
            return Column(self.name)
        if len(numbers) > MANY_LABELS:
            raise DataError(
                f"the target {self.name!r} has over {MANY_LABELS} different whole numbers; say "
                "regression=True (--regression) if they are amounts, or regression=False "
                "(--no-regression) if they are classes"
            )
        words = [text for text, number in zip(present, parsed, strict=True) if number is None]
        return self._nominal([*map(label_of, numbers), *words])


def target_survey(
    name: str, regression: bool | None, nominal: bool, decimal: str | None = None
) -> Survey:
    if regression and nominal:
        raise DataError(f"the target {name!r} cannot be both nominal and a regression target")
    return Survey(name, True, nominal or regression is False, decimal)
