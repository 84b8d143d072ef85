"""False alarms behind an oversampler: those that its placing raises, and those of its rows.

python -m scripts.benchmarks.oversampler_alarms
"""

from dataclasses import replace

import numpy as np

import moabridge as mb
from moabridge.streams.chunk import concat
from moabridge.tables import format_table

ROWS, SEEDS, FEATURES, SHIFT = 10_000, range(100, 130), 4, 0.7
DETECTORS = ("ERDDM", "RDDM")


def without_drift(rows: int, seed: int, rare_share: float = 0.1) -> mb.Stream:
    random = np.random.default_rng([seed, 0])
    labels = (random.random(rows) < rare_share).astype(int)
    return mb.Stream.from_arrays(random.normal(SHIFT * labels, size=(FEATURES, rows)).T, labels)


def with_fresh_rows(oversampled: mb.Stream, seed: int) -> mb.Stream:
    """The synthetic rows' places, each with a new draw from its class's true distribution."""
    whole = concat(oversampled.chunks())
    values, synthetic = whole.dense().copy(), whole.synthetic
    means = SHIFT * values[synthetic, -1:]
    random = np.random.default_rng([seed, 1])
    values[synthetic, :-1] = random.normal(means, size=(len(means), FEATURES))
    return replace(oversampled, source=lambda: [replace(whole, values=values)])


def streams(seed: int) -> dict[str, mb.Stream]:
    stream = without_drift(ROWS, seed)
    # SMOTE turns 90:10 into 90:90, so this is the stream that a perfect oversampler would give.
    found = {
        "no oversampling": stream,
        "50:50 by nature": without_drift(ROWS * 18 // 10, seed, 0.5),
    }
    for method in mb.SMOTE(), mb.EWMCD("B", 400), mb.EWMCD("B", 400, placement="after"):
        found[method.spec] = oversampled = replace(method, seed=seed).transform(stream)
        found[f"{method.spec}, places only"] = with_fresh_rows(oversampled, seed)
    return found


def main() -> None:
    totals: dict[str, np.ndarray] = {}
    for seed in SEEDS:
        for name, stream in streams(seed).items():
            runs = (mb.evaluate_prequential(stream, detector=detector) for detector in DETECTORS)
            totals[name] = totals.get(name, 0) + np.array([len(run.drifts) for run in runs])
    print(f"Alarms a run: naive Bayes, {ROWS:,} real rows with no drift, {len(SEEDS)} seeds\n")
    means = [[name, *(total / len(SEEDS))] for name, total in totals.items()]
    print(format_table(["stream", *DETECTORS], means))


if __name__ == "__main__":
    main()
