"""A generated stream with the shape of the EWMCD paper's EEG stream. It holds no real EEG."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from moabridge.eeg.timeline import SEIZURE, EegStream, Span, eeg_schema
from moabridge.errors import CommandError
from moabridge.streams.chunk import Chunk

_SIGNALS = 35
_SCALP_SIGNALS = 29
_SEIZURE_SHARE = 0.009
_USUAL_SEIZURE_ROWS = 60
_BLOCK_ROWS = 8000
_MAX_ROWS = 10**9


def stand_in(rows: int = 160_000, seed: int = 1) -> EegStream:
    """Generated one-second rows of 35 log amplitudes, 0.9% of them in seizures.

    A seizure builds up around a focus that moves a little from one seizure to the next. The
    background drifts, and has short artefacts as large as a seizure.
    """
    if not 100 <= rows <= _MAX_ROWS or seed < 0:
        raise CommandError(f"rows must be from 100 to {_MAX_ROWS:,}, and seed at least 0")
    span = Span("generated", rows, 1.0, _place_seizures(rows, np.random.default_rng([seed, 0])))
    return EegStream(
        eeg_schema((f"generated {n + 1}" for n in range(_SIGNALS)), "generated-eeg-stand-in"),
        partial(_chunks, span, seed),
        f"generated stand-in for EEG, not a recording (rows={rows}, seed={seed})",
        rows=rows,
        positive=(SEIZURE,),
        reseed=partial(_repeat, rows, seed),
        spans=(span,),
    )


def _repeat(rows: int, seed: int, repeat: int) -> EegStream:
    return stand_in(rows, seed + repeat)


def _place_seizures(rows: int, rng: np.random.Generator) -> tuple[tuple[float, float], ...]:
    """One seizure in each of equal stretches. A short stream gets several short ones."""
    total = round(rows * _SEIZURE_SHARE)
    count = max(1, min(total // 10, 6), total // _USUAL_SEIZURE_ROWS)
    shares = rng.uniform(0.6, 1.4, count)
    lengths = np.rint(total * shares / shares.sum())
    onsets = np.floor((np.arange(count) + rng.uniform(0.1, 0.8, count)) * rows / count)
    return tuple(zip(onsets.tolist(), (onsets + lengths).tolist(), strict=True))


def _chunks(span: Span, seed: int) -> Iterator[Chunk]:
    return span.labelled(_blocks(span, np.random.default_rng([seed, 1])))


def _blocks(span: Span, rng: np.random.Generator) -> Iterator[NDArray[np.float64]]:
    levels = rng.normal(1.9, 0.12, _SIGNALS)
    periods = np.geomspace(200, 60_000, 8) * rng.uniform(0.8, 1.2, 8)
    drift = rng.normal(0.02, 0.025, (len(periods), _SIGNALS))
    focus = rng.uniform(0, _SCALP_SIGNALS)
    seizures = [
        (int(onset), int(end), rng.uniform(0.2, 0.5) * _field(focus + rng.normal(0, 1.5), 3))
        for onset, end in span.seizures
    ]
    upcoming = 0
    for first in range(0, span.rows, _BLOCK_ROWS):
        stop = min(first + _BLOCK_ROWS, span.rows)
        block = levels + rng.normal(0, 0.09, (stop - first, _SIGNALS))
        block += rng.normal(0, 0.05, (stop - first, 1))
        for period, weights in zip(periods, drift, strict=True):
            block += np.outer(np.sin(2 * np.pi * np.arange(first, stop) / period), weights)
        for start in rng.integers(0, len(block), len(block) // 150):
            artefact = rng.uniform(0.1, 0.6) * _field(rng.uniform(0, _SCALP_SIGNALS), 4)
            block[start : start + rng.geometric(0.3)] += artefact
        while upcoming < len(seizures) and seizures[upcoming][0] < stop:
            onset, end, field = seizures[upcoming]
            inside = np.arange(max(onset, first), min(end, stop))
            course = np.sin(np.pi * (inside - onset + 0.5) / (end - onset))
            block[inside - first] += np.outer(course**0.7, field)
            if end > stop:
                break
            upcoming += 1
        yield block


def _field(centre: float, width: float) -> NDArray[np.float64]:
    """How strongly each signal sees a source; the scalp signals lie on a ring."""
    distance = (np.arange(_SCALP_SIGNALS) - centre) % _SCALP_SIGNALS
    distance = np.minimum(distance, _SCALP_SIGNALS - distance)
    field = 0.15 + 0.85 * np.exp(-0.5 * (distance / width) ** 2)
    return np.pad(field, (0, _SIGNALS - _SCALP_SIGNALS))
