"""The Siena Scalp EEG Database's Seizures-list-PNxx.txt."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from moabridge.eeg.edf import Recording
from moabridge.eeg.labels.text import Line, Seizure, key_and_value, recording_key, unusable
from moabridge.errors import DataError

_DAY = 86_400
_CLOCK = r"([01]?\d|2[0-3])[.:]([0-5]\d)[.:]([0-5]\d)"

# (recording, listed text) -> the time used, and why. docs/eeg.md has the same table.
_CORRECTIONS = {
    ("pn00-3", "19.29.29"): ("18.29.29", "the listed end is after the recording's"),
    ("pn10-2", "11.41.04 opure 11.40.43"): ("11.40.43", "the earlier of two listed ends"),
    ("pn10-7.8.9", "1 6.49.25"): ("16.49.25", "a stray blank"),
}
# The recordings whose listed start is known to miss the header's, and by how many seconds.
_WRONG_STARTS = {"pn05-3": 10, "pn14-3": 3 * 3600}


@dataclass
class _Entry:
    """What a list says of one recording. Times stay text, so that an override can skip them."""

    name: str
    starts: list[Line] = field(default_factory=list)
    ends: list[Line] = field(default_factory=list)
    seizures: list[tuple[Line, Line]] = field(default_factory=list)


def siena_key(name: str) -> str:
    """PNO6-1 (a letter O) is PN06-1; PN01 and PN11- are PN01-1 and PN11-1."""
    key = re.sub(r"^pno", "pn0", recording_key(name))
    return re.sub(r"^(pn\d\d)-?$", r"\1-1", key)


class SeizureList:
    def __init__(self, path: Path, lines: list[Line]) -> None:
        self.path = path
        self.entries: dict[str, _Entry] = {}
        entry: _Entry | None = None
        heading: Line | None = None
        onset: Line | None = None
        for line in lines:
            key, value = key_and_value(line)
            time = Line(line.number, value)
            is_heading = re.fullmatch(r"seizure ?n\W{0,3}\d+.*", key)
            is_onset = key in ("seizure start time", "start time")
            if is_heading or is_onset or key == "file name":
                self._require_complete(onset or (heading if is_heading else None))
            if is_heading:
                heading = line
            elif key == "file name":
                entry = self.entries.setdefault(siena_key(value), _Entry(value))
            elif entry and key == "registration start time":
                entry.starts.append(time)
            elif entry and key == "registration end time":
                entry.ends.append(time)
            elif entry and is_onset:
                onset = time
            elif entry and onset and key in ("seizure end time", "end time"):
                entry.seizures.append((onset, time))
                heading = onset = None
            elif re.search(_CLOCK, line.text):
                cause = f"a time that belongs to no file or seizure: {line.text.strip()!r}"
                raise DataError(cause, path, line.number)
        self._require_complete(onset or heading)

    def _require_complete(self, unfinished: Line | None) -> None:
        if unfinished:
            raise DataError(
                "this seizure lacks its start or end time", self.path, unfinished.number
            )

    def seizures(self, recording: Recording, notes: list[str]) -> list[Seizure]:
        """The seizures in `recording`, as seconds after the start in its header."""
        name = recording.path.name
        entry = self.entries.get(siena_key(name))
        if entry is None or not entry.seizures:
            raise unusable(f"no seizure is listed for {name}", recording.path, self.path)
        if recording_key(entry.name) != recording_key(name):
            notes.append(f"{name}: listed as {entry.name}")
        clock = _Clock(self.path, recording, notes)
        for start in entry.starts:
            clock.check_start(start)
        listed_seconds = min(map(clock.seconds, entry.ends), default=recording.seconds)

        seizures = []
        for onset_line, end_line in entry.seizures:
            onset, end = clock.seconds(onset_line), clock.seconds(end_line)
            # Many recordings run 20 s past their listed end.
            if not onset < end <= max(listed_seconds, recording.seconds):
                cause = "the seizure ends before it starts, or after the recording's end"
                raise clock.refuse(cause, end_line)
            if end + _DAY <= recording.seconds:
                raise clock.refuse("the recording passes this time on two days", onset_line)
            if end > recording.seconds:
                # The file starts when the list says, so the rows that it does hold are right.
                notes.append(
                    f"{name}: holds {recording.seconds:g} of the listed {listed_seconds:g} s, so "
                    f"the seizure from {onset} to {end} s is "
                    + ("cut short" if onset < recording.seconds else "in no row")
                )
            if onset < recording.seconds:
                end_held = min(end, recording.seconds)
                seizures.append(Seizure(onset, end_held, self.path, onset_line.number))
        return seizures


@dataclass
class _Clock:
    """Reads listed clock times for one recording."""

    file: Path
    recording: Recording
    notes: list[str]

    def seconds(self, line: Line) -> int:
        text, why = _CORRECTIONS.get((self._key, line.text.casefold()), (line.text, ""))
        onset = rf"({_CLOCK}) ?\((clinical|electric(?:al)?) onset\)"
        if re.fullmatch(rf"{onset}(?:[;, ]+{onset})?[;.]?", text, re.I):
            found = re.findall(onset, text, re.I)
            by_kind = {kind[0].lower(): time for time, *_, kind in found}
            if len(by_kind) == len(found):
                text = by_kind.get("e") or by_kind["c"]
                why = "the electric onset" if "e" in by_kind else "the only onset listed"
        parts = re.fullmatch(_CLOCK, text)
        if not parts:
            raise self.refuse(f"{line.text!r} is not one time such as 19.39.33", line)
        if why:
            self._note(f"read {line.text!r} as {text} ({why})")
        hour, minute, second = map(int, parts.groups())
        return (hour * 3600 + minute * 60 + second - self.recording.start_clock) % _DAY

    def check_start(self, line: Line) -> None:
        offset = self.seconds(line)
        if gap := min(offset, _DAY - offset):
            cause = f"the listed start {line.text} is {gap} s off the start in the EDF header"
            if gap != _WRONG_STARTS.get(self._key):
                raise self.refuse(cause, line)
            self._note(f"{cause}; used the header's")

    def refuse(self, cause: str, line: Line) -> DataError:
        return unusable(cause, self.recording.path, self.file, line.number)

    @property
    def _key(self) -> str:
        return siena_key(self.recording.path.name)

    def _note(self, text: str) -> None:
        if (note := f"{self.recording.path.name}: {text}") not in self.notes:
            self.notes.append(note)
