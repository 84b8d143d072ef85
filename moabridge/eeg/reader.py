"""Labelled recordings as a Stream with a row for each time window."""

import warnings
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import get_args

from moabridge.eeg.edf import open_recording
from moabridge.eeg.features import Extractor, Features, plan_spectra
from moabridge.eeg.folders import Paths, find_recordings
from moabridge.eeg.labels.sources import Labels, Overrides, find_seizures
from moabridge.eeg.signals import match_signals
from moabridge.eeg.timeline import SEIZURE, EegStream, Span, eeg_schema
from moabridge.errors import CommandError, DataError
from moabridge.streams.chunk import Chunk
from moabridge.streams.schema import abridge

MAX_WINDOW_SECONDS = 600


class EegWarning(UserWarning):
    """Something was corrected or left out in reading. The stream's `notes` say the same."""


def read_edf(
    paths: Paths,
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
    signals: labels, or patterns such as "EEG *"; by default, those that every recording has.
    events: the annotation or event names that mean a seizure; `*` stands for any text.
    overrides: `(onset, end)` pairs by file name, or a table of them, used in place of `labels`.
    """
    return _read(paths, labels, window, features, _listed(signals), _listed(events), overrides)


def read_siena(
    folder: Paths,
    *,
    window: float = 1.0,
    features: Features = "amplitude",
    signals: str | Sequence[str] | None = None,
    overrides: Overrides | None = None,
) -> EegStream:
    """Read a download of the Siena Scalp EEG Database, or one or more patients' folders.

    The other arguments are those of `read_edf`.
    """
    return _read(folder, None, window, features, _listed(signals), None, overrides)


def _read(
    paths: Paths,
    labels: Labels | None,
    window: float,
    features: Features,
    signals: Sequence[str] | None,
    events: Sequence[str] | None,
    overrides: Overrides | None,
) -> EegStream:
    if not 0 < window <= MAX_WINDOW_SECONDS:
        raise CommandError(f"window must be above 0 and at most {MAX_WINDOW_SECONDS} s: {window}")
    if features not in get_args(Features):
        raise CommandError(f"features must be 'amplitude' or 'bands', not {features!r}")
    exact_window = Fraction(float(window)).limit_denominator(10**7)
    notes: list[str] = []
    recordings = tuple(map(open_recording, find_recordings(paths, notes)))
    seizures = find_seizures(recordings, labels, overrides, events, notes)
    channels = match_signals(recordings, signals, notes)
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
        warnings.warn("\n".join(notes), EegWarning, stacklevel=3)
    names = abridge([span.name for span in spans], 6)
    return EegStream(
        eeg_schema((name for spectrum in spectra for name in spectrum.names), "eeg"),
        partial(_chunks, extractor, spans),
        "\n".join([f"FFT {features} of {window:g} s windows of {names}", *notes]),
        rows=sum(span.rows for span in spans),
        positive=(SEIZURE,),
        spans=spans,
        notes=tuple(notes),
    )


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
