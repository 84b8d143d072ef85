"""How a CSV file is laid out, from its first rows. What they leave in doubt is an error."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import islice, takewhile

from moabridge.errors import CommandError, DataError
from moabridge.streams.arrow import Block
from moabridge.streams.cells import GROUPED, NOT_A_NUMBER
from moabridge.streams.delimited.records import Dialect
from moabridge.streams.schema import excerpt
from moabridge.streams.survey import looks_numeric

_SAMPLE_ROWS = 300
_SAMPLE_CELLS = 20_000
_MAX_TITLE_ROWS = 30
_SINGLE_QUOTED = re.compile(rb"(?:^|[,;\t|]) *'[^'\n]*'(?=[,;\t|\n])", re.M)
_FRACTION = re.compile(r"[-+\u2212]?[\d.,' \xa0\u202f\u2019]*([.,])\d+(?:[eE][-+]?\d+)?")
Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Layout:
    dialect: Dialect
    names: list[str] | None
    skipped_lines: int
    sample: list[list[str]]


def find_layout(
    start: Block, header: bool | None, delimiter: str | None, decimal: str | None, named: list[str]
) -> Layout:
    """`named` are the columns that the user asked for by name."""
    if delimiter is not None and (len(delimiter.encode()) != 1 or delimiter in "\"'\r\n\0"):
        raise CommandError(f"the delimiter must be one ASCII character, not {delimiter!r}")
    if decimal not in (None, ".", ","):
        raise CommandError(f"the decimal mark must be '.' or ',', not {decimal!r}")
    quote = "'" if b'"' not in start.text and _SINGLE_QUOTED.search(start.text[:50_000]) else '"'
    dialect = Dialect(delimiter or _delimiter(start, quote), quote)
    rows = _sample(dialect, start)
    if not rows:
        raise DataError("the file is empty")
    width = _usual_width(rows)[0]
    while width > 1 and not any(
        any(cells[width - 1 :]) for _, cells in rows if len(cells) >= width
    ):
        width -= 1  # A delimiter ends each line.
    rows = _below_title(rows, width, named)
    if header is None:
        header = _is_header(rows, width, named)
        if header is None:
            raise DataError(
                "this row may be a header or data; say which with header=True or False "
                "(--header or --no-header)",
                line=rows[0][0],
            )
    body = rows[1:] if header else rows
    dialect = replace(dialect, width=width, decimal=decimal or _decimal(body, dialect.delimiter))
    names = rows[0][1] if header else None
    if names and (len(names) < width or any(names[width:])):
        cause = f"the header has {len(names)} names, but the rows have {width} values"
        raise DataError(cause, line=rows[0][0])
    skipped = body[0][0] - 1 if body else start.line + start.text.count(b"\n")
    sample = [cells for _, cells in body if len(cells) >= width]
    return Layout(dialect, names and names[:width], skipped, sample)


def _sample(dialect: Dialect, start: Block) -> list[Row]:
    rows: list[Row] = []
    cells = 0
    for row in islice(dialect.records(start, strict=False), _SAMPLE_ROWS):
        rows.append(row)
        cells += len(row[1])
        if cells > _SAMPLE_CELLS and len(rows) > _MAX_TITLE_ROWS:
            break
    return rows


def _usual_width(rows: list[Row]) -> tuple[int, float]:
    """And the share of rows that have it. A title does not count against a delimiter."""
    widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
    if not widths or (widths.total() <= len(rows) / 2 and len(rows[-1][1]) == 1):
        return 1, 0
    width, count = widths.most_common(1)[0]
    return width, count / len(rows)


def _delimiter(start: Block, quote: str) -> str:
    # On a tie the comma loses, since it may be a decimal mark.
    present = [mark for mark in "\t;|," if mark.encode() in start.text]
    shares = {mark: _usual_width(_sample(Dialect(mark, quote), start))[1] for mark in present}
    if any(shares.values()):
        return max(shares, key=shares.__getitem__)
    spaced = _sample(Dialect(" ", quote), start)
    return " " if _usual_width(spaced)[1] and any(map(looks_numeric, spaced[-1][1])) else ","


def _below_title(rows: list[Row], width: int, named: list[str]) -> list[Row]:
    def sparse(row: Row) -> bool:
        filled = sum(map(bool, row[1][:width])) + (not row[1][0])
        return len(row[1]) < width or any(row[1][width:]) or filled <= max(width / 2, width > 1)

    def remark(row: Row) -> bool:
        first, *rest = row[1]
        return first.startswith(("#", "sep=")) or not (any(rest) or looks_numeric(first))

    top = rows[: min(_MAX_TITLE_ROWS, len(rows) - 1)]
    # The lowest row that reads as a header is it, if only scraps lie above.
    scraps = len(list(takewhile(lambda row: sparse(row) or row[1][0].startswith("#"), top)))
    if scraps and _is_header(rows[scraps:], width, named):
        return rows[scraps:]
    return rows[len(list(takewhile(remark, top[:scraps]))) :]


def _is_header(rows: list[Row], width: int, named: list[str]) -> bool | None:
    first = rows[0][1][:width]
    below = [cells for _, cells in rows[1:] if len(cells) >= width]
    if not below:
        return not any(map(looks_numeric, first))
    if any(name in first for name in named):
        return True
    over_numbers, recurs, stands_out = [], [], False
    for at, cell in enumerate(first):
        column = [cells[at] for cells in below if cells[at] not in NOT_A_NUMBER]
        if cell in NOT_A_NUMBER or not column:
            continue
        if sum(map(looks_numeric, column[:40])) > len(column[:40]) / 2:
            over_numbers.append(cell)
        else:
            recurs.append(cell in column)
            stands_out |= not recurs[-1] and len(column) >= 20 * len(set(column))
    if not over_numbers:
        return True if not any(recurs) else False if sum(recurs) > len(recurs) / 2 else None
    numbers = [*filter(looks_numeric, over_numbers)]
    if not numbers:
        return True
    # Columns may be named by number, as pandas does: 0, 1, 2.
    counted = len(numbers) > 2 and numbers == [*map(str, range(len(numbers)))]
    doubt = len(numbers) < len(over_numbers) or counted or (stands_out and not any(recurs))
    return None if doubt else False


def _decimal(rows: list[Row], delimiter: str) -> str | None:
    sure: Counter[str] = Counter()
    doubtful = None
    for line, cells in rows:
        for cell in cells:
            if match := _FRACTION.fullmatch(cell):
                grouped = GROUPED.fullmatch(cell)
                if not grouped or grouped[1] != match[1]:
                    sure[match[1]] += cell.count(match[1]) == 1
                elif cell.count(match[1]) > 1:
                    sure[",."[match[1] == ","]] += 1
                elif match[1] == "," or delimiter == ";":
                    doubtful = doubtful or (line, cell)
    if sure.total():
        return sure.most_common(1)[0][0]
    if doubtful:
        raise DataError(
            f"{excerpt(doubtful[1])} may be a fraction or thousands; name the decimal mark with "
            "decimal= or --decimal",
            line=doubtful[0],
        )
    return None
