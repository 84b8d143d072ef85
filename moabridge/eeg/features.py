"""FFT features of consecutive windows."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from moabridge.eeg.edf import Recording, Signal
from moabridge.eeg.signals import Channel
from moabridge.errors import DataError

Features = Literal["amplitude", "bands"]
BANDS = {"delta": (0.5, 4), "theta": (4, 8), "alpha": (8, 13), "beta": (13, 30), "gamma": (30, 45)}
_BLOCK_BYTES = 4 << 20


@dataclass(frozen=True)
class Spectrum:
    """The columns that one channel gives: a name and a range of FFT bins for each, by recording."""

    channel: Channel
    names: tuple[str, ...]
    bins: tuple[tuple[slice, ...], ...]


def plan_spectra(
    channels: Sequence[Channel], window: Fraction, features: Features, notes: list[str]
) -> list[Spectrum]:
    bands = BANDS if features == "bands" else {"": (0, math.inf)}
    spectra, left_out = [], []
    for channel in channels:
        columns = {}
        for band, (low, high) in bands.items():
            name = f"{channel.name} {band}".strip()
            bins = [_bins(s, window, low, high, channel.lowest_rate / 2) for s in channel.signals]
            if all(part.start < part.stop for part in bins):
                columns[name] = bins
            else:
                left_out.append(name)
        if columns:
            by_recording = tuple(zip(*columns.values(), strict=True))
            spectra.append(Spectrum(channel, tuple(columns), by_recording))
    if not spectra:
        raise DataError(f"a window of {float(window):g} s is too short to give any feature")
    if left_out:
        notes.append(
            f"left out, as the window or sampling rate is too small: {', '.join(left_out)}"
        )
    return spectra


def _bins(signal: Signal, window: Fraction, low: float, high: float, limit: Fraction) -> slice:
    """The bins in [low, high) Hz, above 0 and up to `limit`, which every recording reaches."""
    bins_per_hz = math.floor(window * signal.rate) / signal.rate
    stop = math.floor(limit * bins_per_hz) + 1
    if high <= limit:
        stop = math.ceil(Fraction(high) * bins_per_hz)
    return slice(max(1, math.ceil(Fraction(low) * bins_per_hz)), stop)


@dataclass(frozen=True)
class Extractor:
    recordings: tuple[Recording, ...]
    spectra: tuple[Spectrum, ...]
    window: Fraction
    features: Features

    def rows(self, position: int) -> int:
        recording = self.recordings[position]
        return recording.records * recording.record_seconds // self.window

    def blocks(self, position: int) -> Iterator[NDArray[np.float64]]:
        """The feature rows of one recording, from a few megabytes of it at a time."""
        recording, rows = self.recordings[position], self.rows(position)
        records_per_row = self.window / recording.record_seconds
        block_records = max(1, _BLOCK_BYTES // recording.record_bytes)
        step = max(1, block_records // records_per_row)
        for first in range(0, rows, step):
            stop = min(first + step, rows)
            first_record = math.floor(first * records_per_row)
            records = recording.read_records(first_record, math.ceil(stop * records_per_row))
            columns = []
            for spectrum in self.spectra:
                signal = spectrum.channel.signals[position]
                windows = _windows(records, first_record, signal, self.window, first, stop)
                columns += self._measure(windows, signal.gain, spectrum.bins[position])
            yield np.log10(1 + np.stack(columns, axis=1))

    def _measure(
        self, windows: NDArray[np.float64], gain: float, bins: tuple[slice, ...]
    ) -> list[NDArray[np.float64]]:
        size = windows.shape[1]
        windows -= windows.mean(axis=1, keepdims=True)
        taper = np.hanning(size + 1)[:-1]
        windows *= taper
        spectrum = np.fft.rfft(windows)[:, : bins[-1].stop]
        power = np.square(spectrum.real) + np.square(spectrum.imag)
        if self.features == "bands":
            scale = 2 * gain**2 / (size * np.square(taper).sum())
            return [power[:, part].sum(axis=1) * scale for part in bins]
        return [np.sqrt(power[:, part]).sum(axis=1) * (2 * gain / size) for part in bins]


def _windows(
    records: NDArray[np.signedinteger],
    first_record: int,
    signal: Signal,
    window: Fraction,
    first: int,
    stop: int,
) -> NDArray[np.float64]:
    """The signal's samples for rows `first` to `stop`, a window a row."""
    samples = records[:, signal.place].astype(np.float64).ravel()
    size = window * signal.rate
    skipped = first_record * (signal.place.stop - signal.place.start)
    if size.denominator == 1:
        whole = size.numerator
        return samples[first * whole - skipped : stop * whole - skipped].reshape(-1, whole)
    # Each window starts at the sample of its own time, so that fractions do not add up to a drift.
    starts = [row * size.numerator // size.denominator - skipped for row in range(first, stop)]
    return sliding_window_view(samples, math.floor(size))[starts]
