"""Recordings for tests, written by pyedflib or, where they must be long, stretched."""

import warnings
from datetime import datetime

import numpy as np
import pyedflib

import moabridge as mb


def tone(hertz, seconds, rate, amplitude=100.0):
    return amplitude * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)


def write(path, signals, seconds, *, annotations=None, start="10.00.00", unit="uV", limit=1000):
    """`signals` maps a label to its samples; with `annotations` the file is EDF+ or BDF+."""
    bdf = path.suffix.lower() == ".bdf"
    kind = "FILETYPE_" + ("BDF" if bdf else "EDF") + "PLUS" * (annotations is not None)
    top = 2 ** (23 if bdf else 15) - 1
    pairs = list(signals.items()) if isinstance(signals, dict) else signals
    headers = [
        pyedflib.highlevel.make_signal_header(
            label, unit, len(samples) / seconds, -limit, limit, -top, top
        )
        for label, samples in pairs
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    with pyedflib.EdfWriter(str(path), len(pairs), getattr(pyedflib, kind)) as writer:
        writer.setSignalHeaders(headers)
        writer.setStartdatetime(datetime.strptime(f"2016 {start}", "%Y %H.%M.%S"))
        for annotation in annotations or ():
            writer.writeAnnotation(*annotation)
        writer.writeSamples([samples for _, samples in pairs])
    return path


def flat(path, seconds, start="10.00.00"):
    """One silent signal at 2 Hz, however long."""
    write(path, {"EEG Cz": np.zeros(2)}, 1, start=start)
    patch(path, 236, str(seconds))
    with path.open("r+b") as file:
        file.truncate(512 + 4 * seconds)
    return path


def patch(path, offset, text, width=8):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(text.encode("latin-1").ljust(width))


def with_bursts(path, seconds=600, seizures=((100, 130), (300, 330), (500, 530))):
    """Noise, with a strong 5 Hz rhythm in each annotated seizure."""
    samples = np.random.default_rng(1).normal(0, 10, (2, seconds * 64))
    for onset, end in seizures:
        samples[:, onset * 64 : end * 64] += tone(5, end - onset, 64, 300)
    marks = [(onset, end - onset, "Seizure") for onset, end in seizures]
    return write(path, dict(zip(["C3", "C4"], samples, strict=True)), seconds, annotations=marks)


def read(*arguments, **options):
    """read_edf, for tests that look at `notes` and not at the warning."""
    with warnings.catch_warnings(action="ignore", category=mb.eeg.EegWarning):
        return mb.eeg.read_edf(*arguments, **options)


def times(stream):
    return [seizure for span in stream.spans for seizure in span.seizures]


def features(stream):
    """The features with their logarithm undone."""
    return 10 ** stream.to_frame().drop(columns="class") - 1
