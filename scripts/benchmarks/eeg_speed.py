"""Time feature extraction beside pyedflib's reading, on a generated recording.

python scripts/benchmarks/eeg_speed.py [--gigabytes 2]
"""

import argparse
import resource
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pyedflib

import moabridge as mb
from moabridge.eeg.features import Features

SIGNALS, RATE = 35, 512
RECORD_BYTES = 2 * SIGNALS * RATE


def write_recording(path: Path, seconds: int) -> None:
    """pyedflib writes the header and one record; noise is appended for the rest."""
    headers = pyedflib.highlevel.make_signal_headers(
        [f"EEG {n}" for n in range(SIGNALS)], sample_frequency=RATE
    )
    with pyedflib.EdfWriter(str(path), SIGNALS, pyedflib.FILETYPE_EDF) as writer:
        writer.setSignalHeaders(headers)
        writer.writeSamples(np.zeros((SIGNALS, RATE)))
    noise = np.random.default_rng(1).integers(-2000, 2000, (100, SIGNALS * RATE), np.int16)
    with path.open("r+b") as file:
        file.seek(236)
        file.write(f"{seconds:<8}".encode())
        file.seek(256 * (SIGNALS + 1))
        for second in range(seconds):
            file.write(noise[second % len(noise)].tobytes())


def read_with_pyedflib(path: Path) -> None:
    with pyedflib.EdfReader(str(path)) as reader:
        for signal in range(SIGNALS):
            reader.readSignal(signal)


def extract(path: Path, features: Features, window: float) -> None:
    stream = mb.eeg.read_edf(path, [(10, 70)], features=features, window=window)
    peaks = [peak_megabytes() for _ in stream.chunks()]
    print(f"  peak memory: {peaks[len(peaks) // 10]} MB after a tenth, {peaks[-1]} MB at the end")


def peak_megabytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def cpu_seconds(work: Callable[[], None]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gigabytes", type=float, default=2.0)
    seconds = int(parser.parse_args().gigabytes * 1e9 / RECORD_BYTES)
    cases: list[tuple[Features, float]] = [("amplitude", 1), ("bands", 1), ("amplitude", 1 / 16)]
    times = {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "generated.edf"
        write_recording(path, seconds)
        print(f"{path.stat().st_size / 1e9:.2f} GB, {seconds / 3600:.1f} h, {SIGNALS} signals")
        # Ours first, since the peak is the whole process's.
        for features, window in cases:
            name = f"{features}, {window:g} s windows"
            print(name)
            times[name] = cpu_seconds(partial(extract, path, features, window))
        reading = cpu_seconds(partial(read_with_pyedflib, path))
    print(f"pyedflib reading alone: {reading:.1f} CPU s, peak memory {peak_megabytes()} MB")
    for name, took in times.items():
        print(f"{name}: {took:.1f} CPU s, {took / reading:.2f} of pyedflib's")


if __name__ == "__main__":
    main()
