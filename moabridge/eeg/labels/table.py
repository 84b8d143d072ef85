"""Tables of intervals: BIDS events.tsv, and plain lists of onset and end."""

import csv
import re
from pathlib import Path
from typing import NamedTuple

from moabridge.eeg.labels.text import Line, recording_key
from moabridge.errors import DataError

# The names that each column goes by, the preferred first.
_COLUMNS = {
    "onset": ("onset", "start", "begin", "seizurestart", "seizureonset"),
    "end": ("end", "stop", "offset", "seizureend"),
    "duration": ("duration",),
    "name": ("eventtype", "trialtype", "event", "type", "label", "class", "description", "value"),
    "file": ("file", "filename", "recording"),
}
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d{1,2})?", re.I)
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
                columns = _find_columns(_cells(line, separator))
                if "onset" in columns and ("end" in columns or "duration" in columns):
                    if "name" not in columns and path.name.lower().endswith("events.tsv"):
                        cause = "no eventType or trial_type column says which events are seizures"
                        raise DataError(cause, path, line.number)
                    width = len(_cells(line, separator))
                    return _events(path, lines[position + 1 :], separator, columns, width)
        for separator in "\t; ,":
            cells = [cell for cell in _cells(lines[0], separator) if cell] if lines else []
            if len(cells) == 2 and all(_is_whole_number(cell) for cell in cells):
                return _events(path, lines, separator, {"onset": 0, "end": 1}, 2)
    except csv.Error as error:
        raise DataError(str(error), path) from None
    raise DataError(
        "not a Siena seizure list, a CHB-MIT summary, or a table with the columns onset and "
        "end (or duration) in seconds",
        path,
    )


def _is_whole_number(cell: str) -> bool:
    """Tells "10," in "10, 20" from a number."""
    return bool(_NUMBER.fullmatch(cell)) and not cell.endswith(",")


def _cells(line: Line, separator: str) -> list[str]:
    text = line.text.strip(" ")
    cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def _find_columns(header: list[str]) -> dict[str, int]:
    """Positions by role. "Start time (s)" is "start"; "onset_ms" is nothing known."""
    names = [
        re.sub(
            r"[\W_]", "", re.sub(r"[\W_]?time\b|_time|[\W_]s(ec(ond)?s?)?\W?$", "", cell.lower())
        )
        for cell in header
    ]
    return {
        role: names.index(found[0])
        for role, choices in _COLUMNS.items()
        if (found := [choice for choice in choices if choice in names])
    }


def _events(
    path: Path, lines: list[Line], separator: str, columns: dict[str, int], width: int
) -> list[Event]:
    events = []
    for line in lines:
        cells = _cells(line, separator)
        if not any(cells) or cells[0].startswith("#"):
            continue
        if len(cells) <= max(columns.values()) or any(cells[width:]):
            raise DataError(f"expected {width} values, found {len(cells)}", path, line.number)
        onset, end, duration = (
            _seconds(cells[columns[role]], path, line) if role in columns else None
            for role in ("onset", "end", "duration")
        )
        if end is None and onset is not None and duration is not None:
            end = onset + duration
        name = cells[columns["name"]] if "name" in columns else None
        recording = recording_key(cells[columns["file"]]) if "file" in columns else None
        if recording == "":
            raise DataError("the row names no file", path, line.number)
        events.append(Event(onset, end, name, line.number, recording))
    return events


def _seconds(cell: str, path: Path, line: Line) -> float | None:
    if cell.lower() in _NOTHING:
        return None
    if not _NUMBER.fullmatch(cell):
        raise DataError(f"{cell!r} is not a number of seconds", path, line.number)
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell):
        cause = f"the comma in {cell!r} may mark thousands or decimals; write it without a comma"
        raise DataError(cause, path, line.number)
    return float(cell.replace(",", "."))
