"""The real EEG signals that we have, written to EDF and read back through moabridge.eeg.

python scripts/benchmarks/eeg_sets.py ../shared/data
"""

import argparse
import tempfile
import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pyedflib
from numpy.typing import NDArray

import moabridge as mb
from moabridge.tables import format_table

# A Bonn segment is 17 records of 241 samples at 173.61 Hz, so no window spans two segments.
BONN_RECORD_SECONDS = 1.38817
BONN_RECORD_SAMPLES = 241


def eeg_streams(shared_data: Path) -> dict[str, mb.Stream]:
    """The three sets, held in memory so that the EDF files can be removed."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        streams = {
            "eeg-bonn": _bonn(shared_data / "eeg/bonn.npz", folder),
            "eeg-8ch": _eight_channels(shared_data / "eeg/seizure_8ch_100hz.npz", folder),
            "eeg-siena-pn10": _siena_excerpts(shared_data / "siena/PN10_excerpts.npz", folder),
        }
        return {
            name: replace(stream, source=partial(iter, list(stream.chunks())))
            for name, stream in streams.items()
        }


def _bonn(source: Path, folder: Path) -> mb.Stream:
    """The 500 separate segments, joined in a fixed random order. Set E is seizure."""
    with np.load(source) as data:
        segments = np.concatenate([data[name] for name in "ABCDE"])
    order = np.random.default_rng(1).permutation(len(segments))
    seconds = 17 * BONN_RECORD_SECONDS
    seizures = [(n * seconds, (n + 1) * seconds) for n in np.flatnonzero(order >= 400).tolist()]
    path = folder / "bonn.edf"
    rate = BONN_RECORD_SAMPLES / BONN_RECORD_SECONDS
    _write(path, segments[order].reshape(-1, 1), ["EEG"], rate, 1.0, BONN_RECORD_SECONDS)
    return mb.eeg.read_edf(path, seizures, window=BONN_RECORD_SECONDS, features="bands")


def _eight_channels(source: Path, folder: Path) -> mb.Stream:
    path, step = folder / "eight-channels.edf", 1 / 32
    with np.load(source) as data:
        rate = float(data["fs"])
        seconds = _write(path, np.rint(data["signals"] / step), list(data["channels"]), rate, step)
        return mb.eeg.read_edf(path, [(float(data["onset_seconds"]), seconds)], window=0.25)


def _siena_excerpts(source: Path, folder: Path) -> mb.Stream:
    labels = {}
    with np.load(source) as data:
        rate, step = float(data["fs"]), float(data["uv_per_unit"])
        for number in (4, 5, 8, 9, 10):
            samples, path = data[f"seizure{number}"], folder / f"excerpt-{number}.edf"
            _write(path, samples, [f"column {n + 1}" for n in range(samples.shape[1])], rate, step)
            inside = np.flatnonzero(data[f"seizure{number}_label"])
            labels[path] = [(inside[0] / rate, (inside[-1] + 1) / rate)]
    return mb.eeg.read_edf(list(labels), labels, window=0.125)


def _write(
    path: Path,
    samples: NDArray[np.number],
    labels: Sequence[str],
    rate: float,
    microvolts_per_step: float,
    record_seconds: float = 1.0,
) -> float:
    """Write whole records of digital samples, a column a signal; return their seconds."""
    per_record = round(rate * record_seconds)
    records = len(samples) // per_record
    limit = 32_000 * microvolts_per_step
    headers = pyedflib.highlevel.make_signal_headers(
        labels, "uV", rate, -limit, limit, digital_min=-32_000, digital_max=32_000
    )
    with pyedflib.EdfWriter(str(path), len(labels), pyedflib.FILETYPE_EDF) as writer:
        with warnings.catch_warnings(action="ignore"):
            writer.setDatarecordDuration(record_seconds)
        writer.setSignalHeaders(headers)
        kept = samples[: records * per_record].T
        writer.writeSamples(np.ascontiguousarray(kept, np.int32), digital=True)
    return records * record_seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared_data", type=Path)
    # NoChange repeats the last label, so it shows what can be scored without any signal.
    runs = [("trees.HoeffdingTree", 0), ("trees.HoeffdingTree", 240), ("functions.NoChange", 0)]
    rows = []
    for name, stream in eeg_streams(parser.parse_args().shared_data).items():
        for learner, delay in runs:
            result = mb.evaluate_prequential(stream, learner, delay=delay)
            # The segments are too short for a minute's grace.
            events = mb.eeg.score_events(result, grace=0)
            found = f"{events.detected} of {events.seizures}"
            by_event = found, events.false_alarms, events.false_alarms_per_hour
            rows.append(
                [name, learner, delay, result.metrics["mcc"], *by_event, events.median_latency]
            )
    header = ["set", "learner", "delay", "MCC", "detected", "false alarms", "an hour", "latency"]
    print(format_table(header, rows))


if __name__ == "__main__":
    main()
