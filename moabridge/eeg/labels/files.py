"""Finding a recording's label file, and telling which format a label file has."""

import re
from pathlib import Path

from moabridge.eeg.edf import SUFFIXES, read_annotations
from moabridge.eeg.header import Header
from moabridge.eeg.labels.chbmit import Summary
from moabridge.eeg.labels.siena import SeizureList
from moabridge.eeg.labels.table import Event, read_table
from moabridge.eeg.labels.text import key_and_value, read_lines, unusable
from moabridge.errors import DataError

LabelFile = SeizureList | Summary | list[Event]


def read_label_file(path: Path) -> LabelFile:
    if path.suffix.lower() in SUFFIXES:
        annotations = read_annotations(path)
        if annotations is None:
            cause = "no labels: it has no annotations; give a label file or intervals as labels"
            raise DataError(f"{cause}, or labels=[] or --no-seizures if there is no seizure", path)
        return [
            Event(onset, onset + duration if duration > 0 else None, text)
            for onset, duration, text in annotations
        ]
    lines = read_lines(path)
    keys = {key_and_value(line)[0] for line in lines if ":" in line.text}
    if "number of seizures in file" in keys:
        return Summary(path, lines)
    return SeizureList(path, lines) if "file name" in keys else read_table(path, lines)


def require_same_start(labels: Path, recording: Path) -> None:
    """An annotation's time counts from the start of the file that holds it."""
    if labels.suffix.lower() in SUFFIXES:
        header, start = Header(labels), Header(recording).text("start time")
        if header.text("start time") != start:
            raise header.fault("start time", f"is not that of {recording.name}, {start!r}")


def labels_beside(recording: Path) -> Path:
    """The label file in the recording's folder, or else the recording, for its annotations."""
    bids = re.escape(re.sub(r"_i?eeg$", "", recording.stem)) + r"_events\.tsv"
    patient = re.escape(re.split(r"[-_]", recording.stem)[0][:5])
    names = sorted(file.name for file in recording.parent.iterdir())
    for pattern in (bids, rf"seizures-list-{patient}\.txt", rf"{patient}-summary\.txt"):
        if name := next(filter(re.compile(pattern, re.I).fullmatch, names), None):
            return recording.with_name(name)
    if re.fullmatch(r"pn\d\d-[\d.]+", recording.stem, re.I):
        cause = f"no Seizures-list-{recording.stem[:4]}.txt in its folder"
        raise unusable(cause, recording, recording)
    return recording
