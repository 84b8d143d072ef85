"""Cutting CSV text into cells: through Arrow if a block is regular, else through Python's csv."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from moabridge.errors import DataError
from moabridge.streams import arrow
from moabridge.streams.arrow import CODED, NUMBER, Block, Irregular
from moabridge.streams.cells import NOT_A_NUMBER, from_spreadsheet_text
from moabridge.streams.io import MAX_LINE_BYTES, NOT_UTF8

_NOT_TEXT = re.compile("[\0\udc80-\udcff]")
_PERHAPS_BLANK = re.compile(rb"\n[^0-9A-Za-z?\n]++\n")
_NAMES = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}


class Texts(NamedTuple):
    """A column as each row's code and each code's text, which is None if missing."""

    codes: NDArray[np.int32]
    texts: list[str | None]


Cells = NDArray[np.float64] | Texts


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    quote: str = '"'
    width: int = 0
    decimal: str | None = None
    """Unknown, it is a point, and no number may group its thousands."""
    missing: frozenset[str] = frozenset(["", "?"])

    def records(self, block: Block, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
        """The first line and the cells of each row that is not empty."""
        text = block.text.decode(errors="surrogateescape")
        if bad := _NOT_TEXT.search(text):
            raise DataError(NOT_UTF8, line=block.line + text.count("\n", 0, bad.start()))
        lines = io.StringIO(text, newline="\n").readlines()
        if self.delimiter == " ":
            lines = [line.strip() + "\n" for line in lines]
        read = partial(
            csv.reader, delimiter=self.delimiter, quotechar=self.quote, skipinitialspace=True
        )
        reader, line = read(lines), block.line
        try:
            for cells in reader:
                if strict and "\n" in "".join(cells):  # A stray quote must not swallow rows.
                    list(read(lines[line - block.line : reader.line_num], strict=True))
                if any(cells := [cell.strip() for cell in cells]):
                    yield line, cells
                line = block.line + reader.line_num
        except csv.Error as error:
            raise DataError(
                f"a quote is not closed, or is out of place ({error})", line=line
            ) from None

    def whole_rows(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        """The same blocks, joined where one ends inside a quoted cell."""
        quote, delimiter = re.escape(self.quote), re.escape(self.delimiter)
        quoted = rf"(?:^|(?<=[{delimiter}\n])) *+{quote}(?:[^{quote}]++|{quote}{quote})*+(\Z)?"
        held = b""
        for block in blocks:
            held += block
            odd = self.quote.encode() in held and arrow.count(held, self.quote.encode()) % 2
            still_open = odd and any(m[1] is not None for m in re.finditer(quoted.encode(), held))
            if not still_open or len(held) > MAX_LINE_BYTES // 4:
                yield held
                held = b""
        if held:
            yield held

    def exact_cells(self, block: Block, wanted: Iterable[int]) -> tuple[list[int], list[Texts]]:
        """Each row's line, and the wanted columns."""
        lines, rows = [], []
        for line, cells in self.records(block):
            if len(cells) < self.width or any(cells[self.width :]):
                marks = _NAMES.get(self.delimiter, repr(self.delimiter))
                cause = f"the row has {len(cells)} values, not {self.width} (between {marks})"
                raise DataError(cause, line=line)
            lines.append(line)
            rows.append(cells)
        columns = []
        for at in wanted:
            codes: dict[str, int] = {}
            found = np.array([codes.setdefault(row[at], len(codes)) for row in rows], np.int32)
            columns.append(Texts(found, [*map(self._text, codes)]))
        return lines, columns

    def regular_cells(self, block: Block, numeric: Mapping[int, bool]) -> list[Cells]:
        """The wanted columns, as numbers or not. Raises Irregular rather than say what is wrong."""
        text = block.text
        first = next(self.records(Block(text[: text.find(b"\n") + 1], 0), False), (0, []))[1]
        fields = max(self.width, len(first))  # More after a last delimiter.
        wanted = {**numeric, **dict.fromkeys(range(self.width, fields), False)}
        types = {at: NUMBER if is_number else CODED for at, is_number in wanted.items()}
        missing = [*self.missing, *NOT_A_NUMBER]
        arrays = arrow.split(
            text, fields, types, self.delimiter, missing, self.quote, self.decimal or "."
        )
        columns = [arrow.to_numpy(a) if a.type == NUMBER else self._texts(a) for a in arrays]
        blank_row = _missing(columns[0]).any() and _PERHAPS_BLANK.search(b"\n" + text)
        if blank_row or not all(_missing(cells).all() for cells in columns[len(numeric) :]):
            raise Irregular
        return columns[: len(numeric)]

    def _texts(self, array: arrow.Array) -> Texts:
        codes, raw = arrow.coded(array)
        texts = b"\n".join(raw).decode(errors="surrogateescape")
        # Arrow lets an unclosed quote swallow lines, and sees no quote after a space.
        if texts.count("\n") >= len(raw) or _NOT_TEXT.search(texts) or f" {self.quote}" in texts:
            raise Irregular
        return Texts(codes, [self._text(text.strip()) for text in texts.split("\n")])

    def _text(self, cell: str) -> str | None:
        return None if cell in self.missing else from_spreadsheet_text(cell)


def _missing(cells: Cells) -> NDArray[np.bool_]:
    if isinstance(cells, Texts):
        return np.array([text is None for text in cells.texts])[cells.codes]
    return np.isnan(cells)
