"""An EDF or BDF header's raw fields.

pyedflib hides the size of annotation signals, lets some faults pass, and refuses others without
naming the field or the signal.
"""

import re
from itertools import accumulate
from pathlib import Path

from moabridge.errors import DataError

_FILE_FIELDS = {
    "version": 8,
    "patient identification": 80,
    "recording identification": 80,
    "start date": 8,
    "start time": 8,
    "number of bytes in header": 8,
    "reserved": 44,
    "number of data records": 8,
    "duration of a data record": 8,
    "number of signals": 4,
}
_SIGNAL_FIELDS = {
    "label": 16,
    "transducer type": 80,
    "physical dimension": 8,
    "physical minimum": 8,
    "physical maximum": 8,
    "digital minimum": 8,
    "digital maximum": 8,
    "prefiltering": 80,
    "samples in a data record": 8,
    "reserved": 32,
}
_BLOCK = 256
_BDF = "\xffBIOSEMI"


class Header:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._fields: dict[tuple[str, int | None], str] = {}
        with path.open("rb") as file:
            self.raw = file.read(_BLOCK)
            if self.raw[:8].decode("latin-1") not in ("0       ", _BDF):
                raise DataError("not an EDF or BDF file: the field 'version' is wrong", path)
            self._split(_FILE_FIELDS, [None], 0)
            signals = range(self._count("number of signals"))
            self.raw += file.read(_BLOCK * len(signals))
        self.sample_bytes = 3 if self.text("version") == _BDF else 2
        if self.text("number of bytes in header").lstrip("+0") != str(_BLOCK * (len(signals) + 1)):
            cause = f"does not fit the field 'number of signals' ({len(signals)})"
            raise self.fault("number of bytes in header", cause)
        self._split(_SIGNAL_FIELDS, list(signals), _BLOCK)
        counts = [self._count("samples in a data record", signal) for signal in signals]
        self.places = [
            slice(stop - n, stop) for n, stop in zip(counts, accumulate(counts), strict=True)
        ]
        """Where each signal lies in a data record, annotation signals included."""
        self._check_size(sum(counts) * self.sample_bytes)
        for signal in signals:
            self._check_range("digital", signal)
            self._check_range("physical", signal)

    def text(self, field: str, signal: int | None = None) -> str:
        return self._fields[field, signal]

    def fault(self, field: str, cause: str, signal: int | None = None) -> DataError:
        where = (
            "" if signal is None else f" of signal {signal + 1} ({self.text('label', signal)!r})"
        )
        # These two may name the patient, and messages get pasted into bug reports.
        value = "" if "identification" in field else f", {self.text(field, signal)!r},"
        return DataError(f"the field {field!r}{where}{value} {cause}", self.path)

    def _split(self, widths: dict[str, int], signals: list[int] | list[None], start: int) -> None:
        for field, width in widths.items():
            for signal in signals:
                if len(self.raw) < start + width:
                    raise DataError(f"the file is cut short in the field {field!r}", self.path)
                text = self.raw[start : start + width].decode("latin-1").strip(" ")
                self._fields[field, signal] = text
                if field != "version" and not re.fullmatch("[ -~]*", text):
                    raise self.fault(field, "holds a character that is not printable ASCII", signal)
                start += width

    def _count(self, field: str, signal: int | None = None) -> int:
        text = self.text(field, signal)
        if not re.fullmatch(r"\+?0*[1-9]\d*", text):
            raise self.fault(field, "is not a positive whole number", signal)
        return int(text)

    def _check_size(self, record_bytes: int) -> None:
        # pyedflib prints to standard output if records are missing, and ignores any extra ones.
        held = (self.path.stat().st_size - len(self.raw)) // record_bytes
        if held != (declared := self._count("number of data records")):
            cause = f"does not fit the file, which holds {held}"
            raise self.fault("number of data records", cause + " (cut short?)" * (held < declared))

    def _check_range(self, kind: str, signal: int) -> None:
        try:
            low, high = (
                float(self.text(f"{kind} {end}", signal)) for end in ("minimum", "maximum")
            )
        except ValueError:
            return  # pyedflib names the field.
        if low == high:
            raise self.fault(f"{kind} maximum", f"equals the {kind} minimum", signal)
