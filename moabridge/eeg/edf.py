"""One EDF, EDF+ or BDF file. pyedflib checks and reads the header; NumPy maps the samples.

pyedflib reads a sample at a time and cannot open a file twice, which two passes over one stream
would need.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
import pyedflib
from numpy.typing import NDArray

from moabridge.eeg.header import Header
from moabridge.errors import DataError

SUFFIXES = (".edf", ".bdf")
_MICROVOLTS = {"nv": 1e-3, "uv": 1.0, "mv": 1e3, "v": 1e6}
_ANNOTATIONS = ("EDF Annotations", "BDF Annotations")
# Words in pyedflib's message -> the field at fault, and what is wrong with it.
_REFUSALS = {
    "discontinuous": (
        "reserved",
        "marks it as discontinuous; split it into continuous files, with EDFbrowser for example",
    ),
    "startdate": ("start date", "is not a date written dd.mm.yy"),
    "starttime": ("start time", "is not a time written hh.mm.ss"),
    "Recordingfield": ("recording identification", "lacks the EDF+ form, or has another date"),
}
_PYEDFLIB = threading.Lock()


@dataclass(frozen=True)
class Signal:
    label: str
    unit: str
    gain: float
    """Units in one digital step. The offset is left out, since no feature depends on it."""
    rate: Fraction
    place: slice
    """Where its samples lie in a data record."""


@dataclass(frozen=True)
class Recording:
    path: Path
    signals: tuple[Signal, ...]
    start_clock: int
    """The header's start time, in seconds after midnight."""
    records: int
    record_seconds: Fraction
    record_samples: int
    sample_bytes: int
    header: bytes

    @property
    def seconds(self) -> float:
        return float(self.records * self.record_seconds)

    @property
    def record_bytes(self) -> int:
        return self.record_samples * self.sample_bytes

    def read_records(self, first: int, stop: int) -> NDArray[np.signedinteger]:
        """Digital values, a row for each data record."""
        size = (stop - first) * self.record_bytes
        with self.path.open("rb") as file:
            header = file.read(len(self.header))
            file.seek(len(self.header) + first * self.record_bytes)
            data = file.read(size)
        if header != self.header or len(data) != size:
            raise DataError("the file has changed since the stream was made", self.path)
        if self.sample_bytes == 2:
            return np.frombuffer(data, "<i2").reshape(stop - first, -1)
        # Read each 24-bit sample with the byte before it, then shift that byte out.
        padded = np.ndarray(size // 3, "<i4", b"\0" + data, strides=3)
        return np.asarray(padded >> 8).reshape(stop - first, -1)


def open_recording(path: Path) -> Recording:
    header = Header(path)
    with _open(header, pyedflib.DO_NOT_READ_ANNOTATIONS) as reader:
        if not reader.signals_in_file:
            raise DataError("the file holds annotations but no signal; give it as labels", path)
        record_seconds = Fraction(reader.datarecord_duration).limit_denominator(10**7)
        if not record_seconds:
            raise header.fault("duration of a data record", "is not above 0")
        places = [
            place
            for signal, place in enumerate(header.places)
            if header.text("label", signal) not in _ANNOTATIONS
        ]
        # Where the header does not say EDF+, pyedflib shows annotations as a signal.
        shown = [one for one in reader.getSignalHeaders() if one["label"] not in _ANNOTATIONS]
        return Recording(
            path.absolute(),
            tuple(_signal(*pair, record_seconds) for pair in zip(shown, places, strict=True)),
            reader.starttime_hour * 3600 + reader.starttime_minute * 60 + reader.starttime_second,
            reader.datarecords_in_file,
            record_seconds,
            header.places[-1].stop,
            header.sample_bytes,
            header.raw,
        )


def read_annotations(path: Path) -> list[tuple[float, float, str]] | None:
    """Onset, duration (negative if none) and text; None for a format without annotations."""
    header = Header(path)
    with _open(header, pyedflib.DO_NOT_READ_ANNOTATIONS) as reader:
        if reader.filetype not in (pyedflib.FILETYPE_EDFPLUS, pyedflib.FILETYPE_BDFPLUS):
            return None
    with _open(header, pyedflib.READ_ALL_ANNOTATIONS) as reader:
        return [
            (float(onset), float(duration), str(text))
            for onset, duration, text in zip(*reader.readAnnotations(), strict=True)
        ]


def _signal(header: dict[str, Any], place: slice, record_seconds: Fraction) -> Signal:
    physical = header["physical_max"] - header["physical_min"]
    gain = abs(physical / (header["digital_max"] - header["digital_min"]))
    unit = header["dimension"].strip().lower()
    if unit in _MICROVOLTS:
        unit, gain = "uv", gain * _MICROVOLTS[unit]
    label = " ".join(header["label"].split())
    return Signal(label, unit, gain, (place.stop - place.start) / record_seconds, place)


@contextmanager
def _open(header: Header, annotations: int) -> Iterator[Any]:
    with _PYEDFLIB:
        try:
            reader = pyedflib.EdfReader(str(header.path), annotations)
        except OSError as error:
            raise _refusal(header, str(error), annotations) from None
        with reader:
            yield reader


def _refusal(header: Header, message: str, annotations: int) -> DataError:
    message = message.removeprefix(f"{header.path}: ")
    for words, (field, cause) in _REFUSALS.items():
        if words in message:
            return header.fault(field, cause)
    if "format errors" in message and annotations == pyedflib.READ_ALL_ANNOTATIONS:
        message = "the signal 'EDF Annotations' is malformed, or its records have gaps in time"
    elif "format errors" in message and header.text("reserved")[1:4] == "DF+":
        cause = "lacks the EDF+ form: code, sex, birthdate and name, with X for one unknown"
        return header.fault("patient identification", cause)
    return DataError(f"pyedflib refuses the file: {message}", header.path)
