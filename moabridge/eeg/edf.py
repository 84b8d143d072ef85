"""One EDF, EDF+ or BDF file. pyedflib checks and reads the header; NumPy maps the samples.

pyedflib reads a sample at a time and cannot open a file twice, which two passes over one stream
would need.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import pyedflib
from numpy.typing import NDArray

from moabridge.errors import DataError

SUFFIXES = (".edf", ".bdf")
_MICROVOLTS = {"nv": 1e-3, "uv": 1.0, "mv": 1e3, "v": 1e6}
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
    layout = _Layout(path)
    with _open(layout, pyedflib.DO_NOT_READ_ANNOTATIONS) as reader:
        record_seconds = Fraction(reader.datarecord_duration).limit_denominator(10**7)
        if not (reader.signals_in_file and record_seconds):
            raise DataError("the file holds annotations but no signal; give it as labels", path)
        places = layout.places(reader.signals_in_file)
        signals = tuple(
            _signal(reader.getSignalHeader(index), place, record_seconds)
            for index, place in enumerate(places)
        )
        return Recording(
            path.absolute(),
            signals,
            reader.starttime_hour * 3600 + reader.starttime_minute * 60 + reader.starttime_second,
            reader.datarecords_in_file,
            record_seconds,
            sum(layout.counts),
            layout.sample_bytes,
            layout.header,
        )


def read_annotations(path: Path) -> list[tuple[float, float, str]] | None:
    """Onset, duration (negative if none) and text; None for a format without annotations."""
    with _open(_Layout(path), pyedflib.READ_ALL_ANNOTATIONS) as reader:
        if reader.filetype not in (pyedflib.FILETYPE_EDFPLUS, pyedflib.FILETYPE_BDFPLUS):
            return None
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


class _Layout:
    """The sizes in a header, which pyedflib does not give for annotation signals."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with path.open("rb") as file:
            self.header = file.read(256)
            if self.header[:8] not in (b"0       ", b"\xffBIOSEMI"):
                raise DataError("not an EDF or BDF file: the field 'version' is wrong", path)
            signals = self._count("number of signals", 252, 4)
            self.header += file.read(256 * signals)
        self.sample_bytes = 3 if self.header[0] == 0xFF else 2
        self.labels = [self.header[256 + 16 * n :][:16].strip() for n in range(signals)]
        self.counts = [
            self._count(f"samples in a data record of signal {n + 1}", 256 + 216 * signals + 8 * n)
            for n in range(signals)
        ]
        records = self._count("number of data records", 236)
        # Checked here because pyedflib would print its own finding to standard output.
        needed = len(self.header) + records * sum(self.counts) * self.sample_bytes
        if (size := path.stat().st_size) < needed:
            raise DataError(
                f"the file is cut short: the field 'number of data records' ({records}) calls for "
                f"{needed:,} bytes, and there are {size:,}",
                path,
            )

    def _count(self, field: str, start: int, width: int = 8) -> int:
        text = self.header[start : start + width].decode("latin-1").strip()
        if len(self.header) < start + width:
            raise DataError(f"the file is cut short before the field '{field}'", self.path)
        if not text.removeprefix("+").isdecimal() or int(text) == 0:
            raise DataError(f"the field '{field}' is {text!r}, not a positive number", self.path)
        return int(text)

    def places(self, signals: int) -> list[slice]:
        """Where each of the `signals` that pyedflib shows lies in a data record."""
        hidden = b"BDF Annotations" if self.sample_bytes == 3 else b"EDF Annotations"
        return [
            slice(stop - count, stop)
            for label, count, stop in zip(
                self.labels, self.counts, accumulate(self.counts), strict=True
            )
            if label != hidden or signals == len(self.labels)
        ]


@contextmanager
def _open(layout: _Layout, annotations: int) -> Iterator[Any]:
    with _PYEDFLIB:
        try:
            reader = pyedflib.EdfReader(str(layout.path), annotations)
        except OSError as error:
            cause = str(error).removeprefix(f"{layout.path}: ")
            if "discontinuous" in cause:
                cause = (
                    "the field 'reserved' marks it as discontinuous (EDF+D or BDF+D); "
                    "split it into continuous recordings, with EDFbrowser for example"
                )
            raise DataError(f"pyedflib refuses the file: {cause}", layout.path) from None
        with reader:
            yield reader
