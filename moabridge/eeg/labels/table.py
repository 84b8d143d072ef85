"""Tables of intervals: BIDS events.tsv, and plain lists of onset and end."""

import csv
import re
from pathlib import Path
from typing import NamedTuple

from moabridge.eeg.labels.text import ROUNDING_SECONDS, Line, recording_key
from moabridge.errors import DataError

# The names that each column goes by, the preferred first.
_COLUMNS = {
    "onset": ("onset", "start", "begin", "seizurestart", "seizureonset"),
    "end": ("end", "stop", "offset", "seizureend", "seizurestop"),
    "duration": ("duration",),
    "name": (
        "eventtype",
        "trialtype",
        "event",
        "type",
        "label",
        "class",
        "annotation",
        "description",
        "value",
    ),
    "file": ("file", "filename", "recording"),
}
_TIMES = "onset", "end", "duration"
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d{1,2})?", re.I)
_REMARKS = r"(note|comment|remark|channel)s?|(seizure)?(id|n|no|number|index)|unnamed0|"
# A spreadsheet's "#N/A" or "#REF!" starts a damaged row, not a comment.
_COMMENT = re.compile(r"\s*#(?!N/A|[A-Z/0]+[!?])")
_NOTHING = ("", "n/a")


class Event(NamedTuple):
    """A row of a table, or an EDF+ annotation. With no name, it is a seizure."""

    onset: float | None
    end: float | None
    name: str | None
    line: int | None = None
    recording: str | None = None


def read_table(path: Path, lines: list[Line]) -> list[Event]:
    try:
        for position, line in enumerate(lines):
            for separator in "\t;, ":
                header = _cells(line, separator)
                columns = _find_columns(header)
                if "onset" in columns and ("end" in columns or "duration" in columns):
                    rows = _rows(path, lines[position + 1 :], separator, columns, len(header))
                    if "name" not in columns:
                        _require_only_seizures(path, line.number, header, columns, rows)
                    return [_event(path, *row, columns) for row in rows.items()]
        first = next((line for line in lines if not _COMMENT.match(line.text)), None)
        for separator in "\t; ,":
            cells = [cell for cell in _cells(first, separator) if cell] if first else []
            if len(cells) == 2 and all(map(_is_just_a_number, cells)):
                columns = {"onset": 0, "end": 1}
                rows = _rows(path, lines, separator, columns, 2)
                return [_event(path, *row, columns) for row in rows.items()]
    except csv.Error as error:
        raise DataError(str(error), path) from None
    raise DataError(
        "not a Siena seizure list, a CHB-MIT summary, or a table with the columns onset and "
        "end (or duration) in seconds",
        path,
    )


def _is_just_a_number(cell: str) -> bool:
    """Tells "10," in "10, 20" from a number."""
    return bool(_NUMBER.fullmatch(cell)) and not cell.endswith(",")


def _cells(line: Line, separator: str) -> list[str]:
    text = line.text.strip(" ")
    cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def _plain(title: str) -> str:
    """Turns "Start time (s)" into "start", but "onset_ms" into "onsetms", which is unknown."""
    without_unit = re.sub(r"[\W_]?time\b|_time|[\W_]s(ec(ond)?s?)?\W?$", "", title.lower())
    return re.sub(r"[\W_]", "", without_unit)


def _find_columns(header: list[str]) -> dict[str, int]:
    names = list(map(_plain, header))
    return {
        role: names.index(found[0])
        for role, choices in _COLUMNS.items()
        if (found := [choice for choice in choices if choice in names])
    }


def _rows(
    path: Path, lines: list[Line], separator: str, columns: dict[str, int], width: int
) -> dict[int, list[str]]:
    """The cells of each row, by line number."""
    rows = {}
    for line in lines:
        cells = _cells(line, separator)
        if any(cells) and not _COMMENT.match(cells[0]):
            if len(cells) <= max(columns.values()) or any(cells[width:]):
                raise DataError(f"expected {width} values, found {len(cells)}", path, line.number)
            rows[line.number] = cells + [""] * (width - len(cells))
    if separator == ";":
        _require_decimal_points(path, rows, [columns[role] for role in _TIMES if role in columns])
    return rows


def _require_decimal_points(path: Path, rows: dict[int, list[str]], times: list[int]) -> None:
    """Where spreadsheets write semicolons, they may also write 1.200 for twelve hundred."""
    pointed = [(row[at], line) for line, row in rows.items() for at in times if "." in row[at]]
    if pointed and all(re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", cell) for cell, _ in pointed):
        cell, line = pointed[0]
        cause = f"the point in {cell!r} may mark thousands or decimals; drop it, or add a last 0"
        raise DataError(cause, path, line)


def _require_only_seizures(
    path: Path, line: int, header: list[str], columns: dict[str, int], rows: dict[int, list[str]]
) -> None:
    """With no column of event names every row is a seizure, so nothing may suggest otherwise."""
    if path.name.lower().endswith("events.tsv"):
        cause = "no eventType or trial_type column says which events are seizures"
        raise DataError(cause, path, line)
    for at, title in enumerate(header):
        cells = [row[at] for row in rows.values()]
        name = _plain(title)
        whose = "file" in columns and re.fullmatch(r"(patient|subject|case)(id)?", name)
        known = at in columns.values() or whose or re.fullmatch(_REMARKS, name)
        counts_rows = cells == [str(n + 1) for n in range(len(cells))]
        if not (known or counts_rows or len(set(cells)) == 1):
            raise DataError(
                f"does the column {title!r} say which rows are seizures, or whose? "
                "Call it 'event' or 'file' if so, and 'notes' if not",
                path,
                line,
            )


def _event(path: Path, line: int, cells: list[str], columns: dict[str, int]) -> Event:
    onset, end, duration = (
        _seconds(cells[columns[role]], path, line) if role in columns else None for role in _TIMES
    )
    if onset is not None and duration is not None:
        if end is not None and abs(onset + duration - end) > ROUNDING_SECONDS:
            raise DataError("the end is not the onset plus the duration", path, line)
        end = onset + duration if end is None else end
    name = cells[columns["name"]] if "name" in columns else None
    recording = recording_key(cells[columns["file"]]) if "file" in columns else None
    if recording == "":
        raise DataError("the row names no file", path, line)
    return Event(onset, end, name, line, recording)


def _seconds(cell: str, path: Path, line: int) -> float | None:
    if cell.lower() in _NOTHING:
        return None
    if not _NUMBER.fullmatch(cell):
        raise DataError(f"{cell!r} is not a number of seconds", path, line)
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell):
        cause = f"the comma in {cell!r} may mark thousands or decimals; write it without a comma"
        raise DataError(cause, path, line)
    return float(cell.replace(",", "."))
