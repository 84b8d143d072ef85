"""Streams from CSV and other delimited text."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from moabridge.errors import DataError
from moabridge.streams import marks
from moabridge.streams.arrow import Block
from moabridge.streams.cells import NOT_A_NUMBER, from_spreadsheet_text, label_of, parse_number
from moabridge.streams.delimited.body import Body
from moabridge.streams.delimited.layout import Layout, find_layout
from moabridge.streams.derived import whole_number
from moabridge.streams.io import BLOCK_BYTES, File, Source, located
from moabridge.streams.schema import (
    Column,
    Key,
    Keys,
    Schema,
    excerpt,
    positions,
    require_distinct,
    target_position,
)
from moabridge.streams.stream import Stream
from moabridge.streams.survey import Survey, declared, target_survey


def read_csv(
    file: File,
    target: Key | None = None,
    *,
    header: bool | None = None,
    names: Sequence[str] | None = None,
    classes: Iterable[object] | None = None,
    regression: bool | None = None,
    nominal: Keys = (),
    missing: str | Iterable[object] = (),
    delimiter: str | None = None,
    decimal: str | None = None,
    skip: int = 0,
    encoding: str | None = None,
) -> Stream:
    """A stream over a CSV file, gzipped or not, which is first scanned for its labels.

    target: the last column unless named. One of text or whole numbers is a class unless
        `regression` is true; `classes` fixes its labels and their order.
    header, delimiter, decimal: found from the first rows unless given.
    names: for the columns, in place of the header's or of x1, x2, ..., class.
    nominal: the columns whose numbers are labels.
    missing: what stands for a missing value, besides an empty cell and ?.
    skip: the lines above the table, where they are not found unaided.
    """
    skip = whole_number("skip", skip)
    source = Source.of(file, encoding)
    with located(source.name):
        start = Block(b"".join(islice(source.blocks(skip, BLOCK_BYTES // 2), 2)), skip + 1)
        by_name = isinstance(target, str) and not target.lstrip("-").isdigit()
        named = [str(target)] if by_name and names is None else []
        layout = find_layout(start, header, delimiter, decimal, named)
        words = [missing] if isinstance(missing, str) else map(label_of, missing)
        dialect = replace(layout.dialect, missing=layout.dialect.missing.union(words))
        body = Body(source, dialect, layout.skipped_lines)

        kept = _names(layout, names, target)
        places, found = list(kept), list(kept.values())
        at = target_position(found, marks.last_unmarked(found) if target is None else target)
        forced = set(positions(found, nominal))
        surveys = [
            Survey(name, False, n in forced, dialect.decimal) for n, name in enumerate(found)
        ]
        surveys[at] = target_survey(found[at], regression, at in forced, dialect.decimal)
        settled = {
            place: Column(survey.name)
            for place, survey in zip(places, surveys, strict=True)
            if _plainly_numeric(survey, [row[place] for row in layout.sample], dialect.missing)
        }
        if regression or classes is not None:
            settled[places[at]] = (
                Column(found[at]) if classes is None else declared(found[at], classes)
            )
        open_surveys = {p: s for p, s in zip(places, surveys, strict=True) if p not in settled}
        small = len(list(islice(body.blocks(), 2))) < 2
        rows = body.survey(open_surveys) if open_surveys or small else None
        columns = {place: settled.get(place) or open_surveys[place].column() for place in places}
        for place, survey in open_surveys.items():
            if not survey.nominal:
                _require_clear_labels(columns[place], survey.is_target)
        stream = Stream(
            Schema(tuple(columns.values()), at, source.stem),
            partial(body.chunks, columns),
            source.short_name + (", without its row numbers" if places[0] else ""),
            rows,
            rows_estimate=source.estimate_lines(start.text) if rows is None else None,
        )
        if small:
            list(stream.chunks())  # So that a fault in it is reported at once.
        return marks.restore_marks(stream)


def _names(layout: Layout, given: Sequence[str] | None, target: Key | None) -> dict[int, str]:
    """The columns to keep, by their place in the file."""
    width = layout.dialect.width
    if given is not None and len(given) != width:
        raise DataError(f"there are {len(given)} names for {width} columns")
    told = (
        [*map(from_spreadsheet_text, layout.names or ())] if given is None else [*map(str, given)]
    )
    names = [name or f"x{at + 1}" for at, name in enumerate(told or [""] * width)]
    if not told and target not in names:
        names[target_position(names, None if target == "class" else target)] = "class"
    require_distinct(names)
    kept = dict(enumerate(names))
    # pandas and R write row numbers under no name. In sorted data they would give the class away.
    if width > 1 and told[:1] in ([""], ["Unnamed: 0"]):
        firsts = [row[0] for row in layout.sample]
        if all(map(str.isdigit, firsts)) and len(set(firsts)) == len(firsts):
            del kept[0]
    return kept


def _plainly_numeric(survey: Survey, cells: list[str], missing: frozenset[str]) -> bool:
    present = (cell for cell in cells if cell not in missing and cell not in NOT_A_NUMBER)
    numbers = [parse_number(cell, survey.decimal) for cell in present]
    return bool(numbers) and None not in numbers and survey.takes_as_numbers(np.array(numbers))


def _require_clear_labels(column: Column, is_target: bool) -> None:
    """A stray class would count as the rare one, and so change every figure."""
    keep = f"or say nominal={column.name!r} (--nominal) to keep every label as it is"
    if is_target and (blanks := sorted(NOT_A_NUMBER.intersection(column.labels) - {"None", "na"})):
        raise DataError(
            f"the target {column.name!r} has the label {blanks[0]!r}; if that means missing, say "
            f"missing={blanks[0]!r} (--missing), {keep}"
        )
    seen: dict[str, str] = {}
    for label in column.labels:
        other = seen.setdefault(unicodedata.normalize("NFKC", label).casefold(), label)
        if other != label and len(label) > 1:
            raise DataError(
                f"the labels {excerpt(other)} and {excerpt(label)} of {column.name!r} differ only "
                f"in letter case or form; correct them, {keep}"
            )
