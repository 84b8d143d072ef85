"""One saved table against a fresh one, cell by cell."""

import re
from dataclasses import dataclass, field
from decimal import Decimal

from moabridge.evaluation.crosscheck import figures
from moabridge.evaluation.crosscheck.figures import Precision
from moabridge.evaluation.crosscheck.saved import Table, key

_TIME_OR_MEMORY = re.compile(r"\b(?:time|ram hours|bytes?|memory|speed|per second)\b")
_LOCALE_MARKS = re.compile(r"[\s.,'\u2019]")


@dataclass(frozen=True)
class Difference:
    """A cell that differs. `saved` or `ours` is None where that side lacks it."""

    line: int
    row: int
    column: str
    saved: str | None
    ours: str | None


@dataclass
class Comparison:
    cells: int = 0
    first: Difference | None = None
    differing: int = 0
    differing_columns: set[str] = field(default_factory=set)
    skipped: list[str] = field(default_factory=list)

    def note(self, difference: Difference) -> None:
        self.differing += 1
        self.differing_columns.add(key(difference.column))
        if self.first is None or difference.row < self.first.row:
            self.first = difference


def compare(saved: Table, ours: Table) -> Comparison:
    """1,234 is a thousand in one locale and about one in another; the whole table decides."""
    with_point = _compare(saved, ours, ".")
    if with_point.first is None:
        return with_point
    return min(with_point, _compare(saved, ours, ","), key=lambda each: each.differing)


def _compare(saved: Table, ours: Table, decimal_mark: str) -> Comparison:
    result = Comparison()
    position = {key(name): at for at, name in enumerate(ours.header)}
    header = saved.header
    if header == ours.header[: len(header)]:
        # A dump's header is that of its first row; a learner may add columns later.
        header = ours.header[: max([len(header), *(len(row.cells) for row in saved.rows)])]
    first_row = saved.rows[0].cells if saved.is_text else []
    of_text = Precision.of_text(figures.parse(cell, decimal_mark) for cell in first_row)
    for at, name in enumerate(header):
        # The rows of a dump end early until a column appears; those cells are undefined.
        cells, ours_at = [_cell(row.cells, at) for row in saved.rows], position.get(key(name))
        is_figures = saved.is_text or (name and re.search(r"\d", "".join(cells)))
        if ours_at is None and not is_figures:
            continue  # A spreadsheet's index, remarks, or a clustering's events.
        if _TIME_OR_MEMORY.search(key(name)):
            result.skipped.append(name)
            continue
        numbers = [figures.parse(cell, decimal_mark) for cell in cells]
        precision = of_text if saved.is_text else Precision.of_column(numbers)
        for index, (cell, number, row) in enumerate(zip(cells, numbers, ours.rows, strict=False)):
            result.cells += 1
            our_cell = None if ours_at is None else _cell(row.cells, ours_at)
            if our_cell is None or not _same(cell, number, our_cell, precision):
                line = saved.rows[index].line_of(at)
                result.note(Difference(line, index + 1, name, cell, our_cell))
    _note_missing(result, saved, ours)
    return result


def _cell(cells: list[str], at: int) -> str:
    return cells[at] if at < len(cells) else "?"


def _same(cell: str, number: Decimal | None, our_cell: str, precision: Precision) -> bool:
    our_number = figures.parse(our_cell, ".")
    if our_number is None:
        return _LOCALE_MARKS.sub("", cell) == _LOCALE_MARKS.sub("", our_cell)
    return number is not None and precision.agrees(number, our_number)


def _note_missing(result: Comparison, saved: Table, ours: Table) -> None:
    shared = min(len(saved.rows), len(ours.rows))
    last_line = saved.rows[-1].lines[-1] if saved.rows else saved.header_line
    if saved.is_text and len(saved.header) < len(ours.header):
        at = len(saved.header)
        result.note(Difference(last_line + 1, 1, ours.header[at], None, ours.rows[0].cells[at]))
    elif len(saved.rows) > shared:
        row = saved.rows[shared]
        result.note(Difference(row.lines[0], shared + 1, saved.header[0], row.cells[0], None))
    elif len(ours.rows) > shared:
        cell = ours.rows[shared].cells[0]
        result.note(Difference(last_line + 1, shared + 1, ours.header[0], None, cell))
