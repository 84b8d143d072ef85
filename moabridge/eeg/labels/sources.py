"""Finding each recording's seizures in whatever labels the user has."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path

from moabridge.eeg.edf import SUFFIXES, Recording
from moabridge.eeg.labels.chbmit import Summary
from moabridge.eeg.labels.files import LabelFile, labels_beside, read_label_file, require_same_start
from moabridge.eeg.labels.names import EventNames
from moabridge.eeg.labels.siena import SeizureList, siena_key
from moabridge.eeg.labels.table import Event
from moabridge.eeg.labels.text import ROUNDING_SECONDS, Seizure, recording_key, unusable
from moabridge.errors import DataError
from moabridge.files import StrPath
from moabridge.streams.schema import abridge

Intervals = Iterable[Sequence[float]]
ByFile = Mapping[str, StrPath | Intervals] | Mapping[Path, StrPath | Intervals]
Labels = StrPath | Intervals | ByFile
Overrides = StrPath | ByFile


def find_seizures(
    recordings: Sequence[Recording],
    labels: Labels | None,
    overrides: Overrides | None,
    events: Sequence[str] | None,
    notes: list[str],
) -> list[list[tuple[float, float]]]:
    """Each recording's seizures in seconds: in order, inside it, and not overlapping."""
    finder = _Finder(recordings, EventNames(events), notes)
    if not (labels is None or isinstance(labels, str | PathLike | Mapping)):
        labels = list(labels)
    overridden = finder.overridden(overrides or {})
    by_file = finder.by_file(labels) if isinstance(labels, Mapping) else None
    found = []
    unlabelled, label_files = [], False
    for recording in recordings:
        key = recording_key(recording.path.name)
        if key in overridden:
            notes.append(f"{recording.path.name}: labelled by the override")
            seizures = finder.read(overridden[key], recording, alone=True)
        elif labels is None:
            beside = labels_beside(recording.path)
            seizures = finder.read(beside, recording, alone=True)
            label_files |= beside != recording.path
            if beside == recording.path and not seizures:
                unlabelled.append(beside)
        elif by_file is None:
            assert not isinstance(labels, Mapping)
            seizures = finder.read(labels, recording, alone=len(recordings) == 1)
        elif key in by_file:
            seizures = finder.read(by_file[key], recording, alone=True)
        else:
            raise DataError("labels has no entry for it; [] means no seizure", recording.path)
        found.append(_merged(seizures, recording))
    if unlabelled and label_files:
        cause = "other recordings have a label file beside them, and this one has none"
        raise unusable(cause, unlabelled[0], unlabelled[0])
    annotated = any(path.suffix.lower() in SUFFIXES for path in finder.parsed)
    if not any(found) and (annotated or finder.names.passed_over):
        raise finder.names.none_found(next(iter(finder.parsed)))
    if finder.names.passed_over:
        notes.append(f"events not taken as seizures: {abridge(sorted(finder.names.passed_over))}")
    finder.note_missing_recordings()
    return found


class _Finder:
    def __init__(self, recordings: Sequence[Recording], names: EventNames, notes: list[str]):
        self.keys = Counter(recording_key(recording.path.name) for recording in recordings)
        self.names = names
        self.notes = notes
        self.parsed: dict[Path, LabelFile] = {}

    def by_file(self, mapping: ByFile) -> dict[str, StrPath | Intervals]:
        by_key: dict[str, StrPath | Intervals] = {}
        for name, labels in mapping.items():
            key = recording_key(str(name))
            if self.keys[key] != 1:
                which = "several recordings have" if self.keys[key] else "no recording read has"
                raise DataError(f"labels are given for {str(name)!r}, but {which} that name")
            if key in by_key:
                raise DataError(f"labels are given twice for {str(name)!r}")
            by_key[key] = labels
        return by_key

    def overridden(self, overrides: Overrides) -> dict[str, StrPath | Intervals]:
        if isinstance(overrides, Mapping):
            return self.by_file(overrides)
        path = Path(overrides).expanduser()
        table = self._parse(path)
        if not isinstance(table, list) or any(event.recording is None for event in table):
            raise DataError("overrides must be a table of file, onset and end", path)
        return self.by_file({str(event.recording): path for event in table})

    def read(self, labels: StrPath | Intervals, recording: Recording, alone: bool) -> list[Seizure]:
        """`alone` says that `labels` are meant for this recording and no other."""
        if not isinstance(labels, str | PathLike):
            seizures = _from_pairs(labels)
            if seizures and not alone:
                raise DataError("with several recordings, give labels={file name: intervals}")
            return seizures
        path = Path(labels).expanduser()
        source = self._parse(path)
        if isinstance(source, SeizureList):
            return source.seizures(recording, self.notes)
        if isinstance(source, Summary):
            return source.seizures(recording.path)
        if any(event.recording for event in source):
            source = self._rows_for(recording, source, path)
        elif not alone:
            raise DataError("with several recordings, the labels need a 'file' column", path)
        require_same_start(path, recording.path)
        return self.names.seizures(source, path)

    def _rows_for(self, recording: Recording, table: list[Event], path: Path) -> list[Event]:
        key = recording_key(recording.path.name)
        rows = [event for event in table if event.recording == key]
        if rows and self.keys[key] > 1:
            raise DataError(f"several recordings are called {recording.path.name}", path)
        # A row for an unknown file may be this recording's, misspelt.
        if not rows and (strangers := {str(event.recording) for event in table} - set(self.keys)):
            cause = f"no row is for {recording.path.name}, and {min(strangers)!r} is not being read"
            raise unusable(cause, recording.path, path)
        return rows

    def _parse(self, path: Path) -> LabelFile:
        if path not in self.parsed:
            self.parsed[path] = read_label_file(path)
        return self.parsed[path]

    def note_missing_recordings(self) -> None:
        """A seizure listed under a misspelt file name would otherwise be lost without a word."""
        read = set(map(siena_key, self.keys))
        for path, source in self.parsed.items():
            missing = set()
            if isinstance(source, SeizureList):
                missing = {entry.name for key, entry in source.entries.items() if key not in read}
            elif isinstance(source, list):
                missing = {event.recording for event in source if event.recording} - set(self.keys)
            if missing:
                self.notes.append(f"listed in {path.name} but not read: {abridge(sorted(missing))}")


def _from_pairs(intervals: Intervals) -> list[Seizure]:
    try:
        return [Seizure(float(onset), float(end)) for onset, end in intervals]
    except (TypeError, ValueError):
        raise DataError("intervals must be (onset, end) pairs of seconds") from None


def _merged(seizures: list[Seizure], recording: Recording) -> list[tuple[float, float]]:
    merged: list[tuple[float, float]] = []
    for onset, end, file, line in sorted(seizures, key=lambda seizure: seizure.onset):
        inside = 0 <= onset < recording.seconds and end <= recording.seconds + ROUNDING_SECONDS
        if not (inside and onset < end):
            cause = (
                f"a seizure from {onset:g} to {end:g} s cannot be in {recording.path.name}, "
                f"which runs from 0 to {recording.seconds:g} s"
            )
            raise DataError(cause, file, line)
        if merged and onset < merged[-1][1]:
            onset, earlier_end = merged.pop()
            end = max(end, earlier_end)
        merged.append((float(onset), float(min(end, recording.seconds))))
    return merged
