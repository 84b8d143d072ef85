"""What the label formats share: lines of text, recording names and a seizure's times."""

import re
from pathlib import Path
from typing import NamedTuple

from moabridge.errors import DataError

MAX_BYTES = 16 << 20
MAX_LINE = 10_000
ROUNDING_SECONDS = 1
"""How far off a time may be for having been written in whole seconds."""
HOW_TO_OVERRIDE = (
    "give this recording's seizures in seconds with overrides={{{name!r}: [(onset, end)]}} "
    "([] for none), or --overrides and a table of file,onset,end"
)


class Seizure(NamedTuple):
    """Seconds from the recording's start, and where they were read."""

    onset: float
    end: float
    file: Path | None = None
    line: int | None = None


class Line(NamedTuple):
    number: int
    text: str


def read_lines(path: Path) -> list[Line]:
    """The lines that are not blank."""
    if path.stat().st_size > MAX_BYTES:
        raise DataError(f"a label file may have at most {MAX_BYTES >> 20} MB", path)
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if "\0" in text:
        raise DataError("not UTF-8 text; save the labels as UTF-8", path)
    lines = [Line(n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    for line in lines:
        if len(line.text) > MAX_LINE:
            raise DataError(f"a line may have at most {MAX_LINE:,} characters", path, line.number)
    return lines


def key_and_value(line: Line) -> tuple[str, str]:
    """A `Key: value` line, with single blanks and the key in lower case."""
    key, _, value = " ".join(line.text.split()).partition(":")
    return key.strip().casefold(), value.strip()


def recording_key(name: str) -> str:
    """A file name without its folder, case or extension."""
    return re.sub(r"\.[eb]df$", "", re.split(r"[/\\]", name.strip().casefold())[-1])


def unusable(cause: str, recording: Path, file: Path | None, line: int | None = None) -> DataError:
    return DataError(f"{cause}; {HOW_TO_OVERRIDE.format(name=recording.name)}", file, line)
