"""Labelled recordings as a Stream with a row for each time window."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from os import PathLike
from pathlib import Path
from typing import get_args

from moabridge.eeg.edf import SUFFIXES, open_recording
from moabridge.eeg.features import Extractor, Features, plan_spectra
from moabridge.eeg.labels.sources import Labels, Overrides, find_seizures
from moabridge.eeg.signals import match_signals
from moabridge.eeg.timeline import SEIZURE, EegStream, Span, eeg_schema
from moabridge.errors import CommandError, DataError
from moabridge.files import StrPath
from moabridge.streams.chunk import Chunk

MAX_WINDOW_SECONDS = 600


class EegWarning(UserWarning):
    """Something was corrected or left out in reading. The stream's `notes` say the same."""


def read_edf(
    paths: StrPath | Iterable[StrPath],
    labels: Labels | None = None,
    *,
    window: float = 1.0,
    features: Features = "amplitude",
    signals: str | Sequence[str] | None = None,
    events: str | Sequence[str] | None = None,
    overrides: Overrides | None = None,
) -> EegStream:
    """Read EDF, EDF+ or BDF files, or folders of them, as rows of `window` seconds.

    labels: a Siena seizure list, a CHB-MIT summary, a BIDS events.tsv, a table of intervals or an
        EDF+ file of annotations; `(onset, end)` pairs in seconds; or a mapping from file name to
        any of these. By default, the label file beside each recording, or else its annotations.
    features: "amplitude", one a signal, or "bands", the power of five bands a signal.
    signals: the labels of the signals to use; by default, those that every recording has.
    events: the annotation or event names that mean a seizure; `*` stands for any text.
    overrides: `(onset, end)` pairs by file name, or a table of them, used in place of `labels`.
    """
    if not 0 < window <= MAX_WINDOW_SECONDS:
        raise CommandError(f"window must be above 0 and at most {MAX_WINDOW_SECONDS} s: {window}")
    if features not in get_args(Features):
        raise CommandError(f"features must be 'amplitude' or 'bands', not {features!r}")
    exact_window = Fraction(float(window)).limit_denominator(10**7)
    recordings = tuple(map(open_recording, _find_files(paths)))
    notes: list[str] = []
    seizures = find_seizures(recordings, labels, overrides, _listed(events), notes)
    channels = match_signals(recordings, _listed(signals), notes)
    spectra = tuple(plan_spectra(channels, exact_window, features, notes))
    extractor = Extractor(recordings, spectra, exact_window, features)
    spans = tuple(
        _span(recording.path.name, extractor.rows(position), window, seizures[position], notes)
        for position, recording in enumerate(recordings)
    )
    if not any(span.rows for span in spans):
        raise DataError(f"no recording is as long as one window of {window:g} s")
    if not any(span.seizures for span in spans):
        notes.append("no row is a seizure")
    if notes:
        warnings.warn("\n".join(notes), EegWarning, stacklevel=2)
    names = ", ".join(span.name for span in spans)
    return EegStream(
        eeg_schema((name for spectrum in spectra for name in spectrum.names), "eeg"),
        partial(_chunks, extractor, spans),
        "; ".join([f"FFT {features} of {window:g} s windows of {names}", *notes]),
        rows=sum(span.rows for span in spans),
        positive=(SEIZURE,),
        spans=spans,
        notes=tuple(notes),
    )


def read_siena(
    folder: StrPath,
    *,
    patients: str | Sequence[str] | None = None,
    window: float = 1.0,
    features: Features = "amplitude",
    signals: str | Sequence[str] | None = None,
    overrides: Overrides | None = None,
) -> EegStream:
    """Read the Siena Scalp EEG Database, one patient's folder, or the `patients` named.

    The other arguments are those of `read_edf`.
    """
    files = _find_files(folder)
    if (wanted := _listed(patients)) is not None:
        files = select_patients(files, wanted)
    return read_edf(files, window=window, features=features, signals=signals, overrides=overrides)


def select_patients(files: list[Path], patients: Sequence[str]) -> list[Path]:
    by_patient: dict[str, list[Path]] = {}
    for file in files:
        by_patient.setdefault(file.stem.partition("-")[0].upper(), []).append(file)
    for patient in patients:
        if patient.upper() not in by_patient:
            raise DataError(f"no recording of {patient}; there are: {', '.join(by_patient)}")
    return [file for patient in patients for file in by_patient[patient.upper()]]


def _find_files(paths: StrPath | Iterable[StrPath]) -> list[Path]:
    files: dict[Path, Path] = {}
    for given in [paths] if isinstance(paths, str | PathLike) else paths:
        path = Path(given).expanduser()
        found = (
            sorted(filter(_is_recording, path.rglob("*")), key=_natural)
            if path.is_dir()
            else [path]
        )
        if not found:
            raise DataError("no .edf or .bdf file in this folder", path)
        for file in found:
            if file.resolve() in files:
                raise DataError("the recording is given twice", file)
            files[file.resolve()] = file
    if not files:
        raise DataError("no recording given")
    return list(files.values())


def _is_recording(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES and not path.name.startswith(".") and not path.is_dir()


def _natural(path: Path) -> str:
    """Sorts PN10-10 after PN10-2."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), str(path.with_suffix("")).casefold())


def _listed(names: str | Sequence[str] | None) -> Sequence[str] | None:
    return [names] if isinstance(names, str) else names


def _span(
    name: str, rows: int, window: float, seizures: list[tuple[float, float]], notes: list[str]
) -> Span:
    kept = tuple(seizure for seizure in seizures if seizure[0] < rows * window)
    if not rows:
        notes.append(f"{name}: shorter than one window, so it gives no row")
    elif len(kept) < len(seizures):
        notes.append(f"{name}: a seizure starts after the last whole window, so it is in no row")
    return Span(name, rows, float(window), kept)


def _chunks(extractor: Extractor, spans: tuple[Span, ...]) -> Iterator[Chunk]:
    for position, span in enumerate(spans):
        yield from span.labelled(extractor.blocks(position))
