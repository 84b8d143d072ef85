"""What MOA prints or saves, as tables of the cells' own text."""

import csv
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from moabridge.errors import DataError

MAX_BYTES = 256 << 20
PREDICTION_COLUMNS = ["predicted", "true"]
_SEPARATORS = ";\t|,"
_MEASUREMENT = re.compile(r"(\S.*) = (\S.*)")
_PREDICTION = re.compile(r"\d+, *(\d+|\?)\s*")


@dataclass(frozen=True)
class Row:
    cells: list[str]
    lines: list[int]
    """The line of each cell, or one line for them all."""

    def line_of(self, cell: int) -> int:
        return self.lines[min(cell, len(self.lines) - 1)]


@dataclass(frozen=True)
class Table:
    header: list[str]
    header_line: int
    rows: list[Row] = field(default_factory=list)
    is_text: bool = False
    """A text result, held as one row."""


def read(path: Path) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise DataError(f"a saved result may have {MAX_BYTES >> 20} MB at most", path)
    return path.read_text("utf-8-sig", "replace")


def is_predictions(text: str) -> bool:
    """Whether this is what a task's -o option writes."""
    return bool(_PREDICTION.fullmatch(text.lstrip().partition("\n")[0]))


def key(name: str) -> str:
    """A column's name without its case and punctuation."""
    return " ".join(re.findall(r"[^\W_]+", name.casefold()))


def curves(text: str, columns: list[str]) -> list[Table]:
    """One table for each header that names any of `columns`; a dump has one for each run."""
    known, tables, separator = set(map(key, columns)), [], ","
    for number, line in enumerate(text.split("\n"), 1):
        if not line.lstrip('" ')[:1].isdigit():
            splits = {mark: _split(line, mark) for mark in _SEPARATORS}
            hits = {mark: len(known.intersection(map(key, splits[mark]))) for mark in splits}
            if hits[best := max(hits, key=hits.__getitem__)]:
                tables.append(Table(splits[best], number))
                separator = best
                continue
        if tables and re.search(r"\d", line):
            tables[-1].rows.append(Row(_split(line, separator), [number]))
    return tables


def predictions(text: str) -> list[Table]:
    lines = enumerate(text.split("\n"), 1)
    rows = [Row(_split(line, ","), [number]) for number, line in lines if line.strip()]
    return [Table(PREDICTION_COLUMNS, 1, rows)]


def text_result(text: str, first_line: str) -> list[Table]:
    """The lines from the one that begins as `first_line` does: measurements, then any others."""
    opening = key(first_line.partition(" = ")[0].partition(":")[0])
    lines = [(n, line.strip()) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    start = next((i for i, (_, line) in enumerate(lines) if key(line).startswith(opening)), None)
    if start is None:
        return []
    table = Table([], lines[start][0], [Row([], [])], is_text=True)
    seen: Counter[str] = Counter()
    in_description = False
    for number, line in lines[start:]:
        in_description |= line == "Model description:"
        match = None if in_description else _MEASUREMENT.fullmatch(line)
        name, value = match.groups() if match else ("text line", line)
        seen[name] += 1
        table.header.append(name if match and seen[name] == 1 else f"{name} #{seen[name]}")
        table.rows[0].cells.append(value)
        table.rows[0].lines.append(number)
    return [table]


def _split(line: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([line.strip("\r")], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        cells = [line]
    return [cell.strip() for cell in cells]
