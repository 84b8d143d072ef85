"""Checks a grid of streams, oversamplers, learners, detectors and repeats, and lists its cells."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

from moabridge.errors import CommandError
from moabridge.evaluation.drift_scores import whole_number
from moabridge.evaluation.prequential import class_codes, plan
from moabridge.evaluation.protocol import Protocol
from moabridge.evaluation.replay import replay_command
from moabridge.experiments import fingerprints
from moabridge.experiments.cells import Cell, Plan
from moabridge.experiments.feeds import feeds_of, oversampled, seeded
from moabridge.jvm.tasks import validate
from moabridge.oversampling.base import Oversampler
from moabridge.streams.stream import Stream

DEFAULT_TOLERANCE = 1000
# These draw from a source of chance that no seed reaches.
_UNREPEATABLE = ("AssetNegotiationGenerator", "RandomProjectionFilter")


@dataclass(frozen=True)
class Grid:
    streams: dict[str, Stream]
    oversamplers: dict[str, Oversampler | None]
    learners: dict[str, str]
    detectors: dict[str, str | None]
    repeats: int
    options: dict[str, Any]
    """evaluator, every, delay and scoring, as `evaluate_prequential` takes them."""
    positive: str | Sequence[str] | None
    tolerance: int | Mapping[str, int] | None

    def __len__(self) -> int:
        methods = len(self.oversamplers) * len(self.learners) * len(self.detectors)
        return len(self.streams) * methods * self.repeats

    def plan(self, scratch: Path, versions: dict[str, str]) -> Plan:
        """Check every cell, then read and hash every stream that is not a MOA generator."""
        streams = {name: self._scoring_of(name) for name in self.streams}
        self._check()
        repeats = range(1, self.repeats + 1)
        runs: list[tuple[dict[str, Any], Cell]] = []
        for name, stream in self.streams.items():
            cells = dict(self._cells(stream, scratch, versions))
            for key in product(self.oversamplers, self.learners, self.detectors, repeats):
                names = zip(("oversampler", "learner", "detector", "repeat"), key, strict=True)
                runs.append(({"stream": name, **dict(names)}, cells[key]))
        return Plan(runs, streams)

    def _scoring_of(self, name: str) -> dict[str, Any]:
        stream, given = self.streams[name], self.tolerance
        if isinstance(given, Mapping):
            if unknown := set(given) - set(self.streams):
                raise CommandError(f"tolerance names {unknown.pop()!r}, which is not a stream.")
            given = given.get(name)
        default = max(DEFAULT_TOLERANCE, stream.drift_width)
        return {
            "origin": stream.origin,
            "drifts": list(map(int, stream.drifts)),
            "drift_width": int(stream.drift_width),
            "tolerance": default if given is None else whole_number(given, "tolerance", least=0),
        }

    def _check(self) -> None:
        check_once = cache(validate)
        for name, stream in self.streams.items():
            with _blamed_on(f"Stream {name!r}"):
                for word in _UNREPEATABLE:
                    if word in (stream.command or ""):
                        raise CommandError(
                            f"{word} gives other rows each time, so methods would not be compared "
                            "on the same ones. Save the stream with to_arff, and use that file."
                        )
                fed = [oversampled(stream, method) for method in self.oversamplers.values()]
                class_codes(self.positive_of(stream), stream.schema.classes)
            for rows, learner, detector in product(fed, self.learners, self.detectors):
                with _blamed_on(f"Stream {name!r}, learner {learner!r}, detector {detector!r}"):
                    check_once(plan(rows, **self.arguments(learner, detector, 1)).command(None))

    def arguments(self, learner: str, detector: str, repeat: int) -> dict[str, Any]:
        """A cell's arguments for `evaluate_prequential`. The first repeat is a plain MOA run."""
        chosen = {"learner": self.learners[learner], "detector": self.detectors[detector]}
        return {**chosen, "seed": None if repeat == 1 else repeat, **self.options}

    def _cells(
        self, stream: Stream, scratch: Path, versions: dict[str, str]
    ) -> Iterator[tuple[tuple[Any, ...], Cell]]:
        methods = list(product(self.learners, self.detectors))
        files_of = cache(lambda line: fingerprints.file_digests(validate(line).inputs))
        for repeat, name, rows, feed in feeds_of(stream, self.oversamplers, self.repeats, scratch):
            classes, oversampler = rows.schema.classes, seeded(self.oversamplers[name], repeat)
            facts = {"origin": rows.origin, "oversampler_seed": oversampler and oversampler.seed}
            for learner, detector in methods:
                protocol = plan(rows, **self.arguments(learner, detector, repeat))
                saved_models = files_of(replace(protocol, seed=None).command(None))
                recipe = {
                    **feed.identity,
                    **asdict(protocol),
                    "scoring": self.options["scoring"],
                    "positive": [
                        classes[at] for at in class_codes(self.positive_of(stream), classes)
                    ],
                    "files": feed.identity["files"] | saved_models,
                    "versions": feed.identity["versions"] | versions,
                }
                hold = feed.is_worth_holding(len(methods), protocol.every, protocol.delay)
                cell = Cell(recipe, _command(protocol, rows), feed, hold, facts)
                yield (name, learner, detector, repeat), cell

    def positive_of(self, stream: Stream) -> str | Sequence[str]:
        """The same for all methods: an oversampler's `rare` is the baseline's positive too."""
        if self.positive is not None:
            return self.positive
        rare = {frozenset(m.rare_labels) for m in self.oversamplers.values() if m and m.rare_labels}
        if len(rare) > 1:
            raise CommandError("The oversamplers name different rare classes; give positive too.")
        return sorted(rare.pop()) if rare else stream.positive


def _command(protocol: Protocol, stream: Stream) -> str:
    if stream.is_generated:
        return protocol.command(stream.command, stream.rows)
    return replay_command(protocol, stream)


@contextmanager
def _blamed_on(place: str) -> Iterator[None]:
    try:
        yield
    except CommandError as error:
        raise CommandError(f"{place}: {error}") from None
