"""The stream, sizes and runs that every table and figure of the EWMCD paper is made from."""

import argparse
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal, cast

from moabridge import eeg
from moabridge.errors import CommandError, DataError
from moabridge.evaluation.drift_scores import whole_number
from moabridge.experiments.experiment import Experiment
from moabridge.experiments.results import Results
from moabridge.oversampling import Oversampler, parse_oversampler
from moabridge.oversampling.trace import Trace
from moabridge.streams.sources import open_source
from moabridge.streams.stream import Stream

LEARNERS = {
    "EFDT": "trees.EFDT",
    "Hoeffding tree": "trees.HoeffdingTree",
    "kNN": "lazy.kNN",
    "OzaBag": "meta.OzaBag",
    "ARF": "meta.AdaptiveRandomForest -s 10",
}
ARF = {"ARF": LEARNERS["ARF"]}
MODELS = ("EWMCD-A", "EWMCD-B")
SCORINGS = {"paper_": "synthetic too", "": "real rows"}
"""By the prefix of their columns in a table of results."""
METRICS = ["sensitivity", "specificity", "accuracy", "precision", "f1", "mcc"]
PAPER_CHUNK_SIZE = 1600


@dataclass(frozen=True)
class Study:
    stream: Stream
    chunk_size: int
    rare: tuple[str, ...]
    repeats: int
    sweep_repeats: int
    note: str
    """What the data are; goes under every table and figure."""
    folder: Path
    jobs: int | None

    def method(self, name: str) -> Oversampler | None:
        """Algorithm 3 merges a chunk with its own synthetic rows, so they are placed after it."""
        method = parse_oversampler(
            name if name == "none" else f"{name} chunk_size={self.chunk_size}"
        )
        return method and replace(method, placement="after", rare=self.rare)

    def trace(self, name: str) -> Trace:
        return cast(Oversampler, self.method(name)).trace(self.stream)

    def run(
        self,
        learners: Mapping[str, str],
        methods: Iterable[str],
        repeats: int | None = None,
        scoring: Literal["real", "paper"] = "paper",
    ) -> Results:
        """Grids share the folder, so a run that several tables need is made once."""
        return Experiment(
            {"stream": self.stream},
            learners,
            oversamplers={name: self.method(name) for name in methods},
            repeats=repeats or self.repeats,
            evaluator="BasicClassificationPerformanceEvaluator -p -r",
            every=self.chunk_size,
            positive=self.rare or None,
            scoring=scoring,
        ).run(self.folder, self.jobs)


def open_study(args: argparse.Namespace) -> Study:
    for option, needed in ("window", "siena"), ("target", "stream"):
        if getattr(args, option) is not None and getattr(args, needed) is None:
            raise CommandError(f"--{option} applies only with --{needed}.")
    most, chunks, repeats = (160_000, 100, 10) if args.full else (16_000, 20, 2)
    stream, data = _open(args, _size(args.rows, "--rows", most, least=100))
    rows = sum(map(len, stream.chunks()))
    fitting = max(2, min(PAPER_CHUNK_SIZE, rows // chunks))
    chunk_size = _size(args.chunk_size, "--chunk-size", fitting, least=2)
    if rows < 3 * chunk_size:
        raise DataError(f"{rows:,} rows are too few for three chunks of {chunk_size:,}.")
    repeats = _size(args.repeats, "--repeats", repeats)
    study = Study(
        stream,
        chunk_size,
        stream.positive if args.rare is None else (args.rare,),
        repeats,
        repeats if args.full or args.repeats else 1,
        f"{data}; {rows:,} rows in chunks of {chunk_size:,}.",
        args.out / "runs",
        args.jobs,
    )
    if not study.trace("SAW").frame["rare"].any():
        raise DataError(
            f"The first {rows:,} rows hold no row of a rare class; raise --rows, or add --shuffle."
        )
    return study


def _size(given: int | None, option: str, default: int, least: int = 1) -> int:
    return default if given is None else whole_number(given, option, least=least)


def _open(args: argparse.Namespace, rows: int) -> tuple[Stream, str]:
    """The stream, and what it is in words."""
    stream: Stream
    shuffled = args.shuffle
    if args.siena is not None:
        stream = eeg.read_siena(args.siena, window=1.0 if args.window is None else args.window)
        stream = stream if shuffled else stream.head(rows)
        # Held, since each pass over the recordings would repeat their FFT.
        stream = replace(stream, source=partial(iter, list(stream.chunks())))
        data = f"Data: Siena recordings in {args.siena}"
    elif args.stream is not None:
        stream = open_source(args.stream, target=args.target)
        if stream.command is not None:
            stream = open_source(args.stream, rows)
        data = f"Data: {args.stream}"
    else:
        stream, data = eeg.stand_in(rows), "Data: a generated stand-in, not EEG"
        # The paper's window grows in nearly every chunk, so nearly every one had rare rows.
        shuffled = shuffled is not False
    if shuffled:
        stream, data = stream.shuffle(), f"{data}, shuffled"
    # As in the paper, a repeat reseeds the oversampler and the learner, and keeps the rows.
    return replace(stream.head(rows), reseed=None), data
