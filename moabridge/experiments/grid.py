"""Checks a grid of streams, oversamplers, learners, detectors and repeats, and lists its cells."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

from moabridge.errors import CommandError
from moabridge.evaluation.drift_scores import whole_number
from moabridge.evaluation.prequential import _codes, plan
from moabridge.evaluation.protocol import Protocol
from moabridge.evaluation.replay import replay_command
from moabridge.experiments import fingerprints
from moabridge.experiments.cells import Cell, Feed, Plan
from moabridge.experiments.spool import write_spool
from moabridge.jvm.task_files import check_task
from moabridge.oversampling.base import Oversampler
from moabridge.streams.stream import Stream

DEFAULT_TOLERANCE = 1000
# These draw from a source of chance that no seed reaches.
_UNREPEATABLE = ("AssetNegotiationGenerator", "RandomProjectionFilter")


@dataclass(frozen=True)
class Grid:
    streams: dict[str, Stream]
    oversamplers: dict[str, Oversampler | None]
    learners: dict[str, str | None]
    detectors: dict[str, str | None]
    repeats: int
    options: dict[str, Any]
    """evaluator, every, delay and scoring, as `evaluate_prequential` takes them."""
    positive: str | Sequence[str] | None
    tolerance: int | Mapping[str, int] | None

    def __len__(self) -> int:
        methods = len(self.oversamplers) * len(self.learners) * len(self.detectors)
        return len(self.streams) * methods * self.repeats

    def plan(self, scratch: Path) -> Plan:
        """Check every cell, then read and hash every stream that is not a MOA generator."""
        streams = {name: self._scoring_of(name) for name in self.streams}
        self._check()
        versions = fingerprints.versions()
        runs: list[tuple[dict[str, str | int], Cell]] = []
        for name, stream in self.streams.items():
            cells = dict(self._cells(stream, scratch, versions))
            for key in product(self.oversamplers, self.learners, self.detectors, self._repeats):
                names = zip(("oversampler", "learner", "detector", "repeat"), key, strict=True)
                runs.append(({"stream": name, **dict(names)}, cells[key]))
        return Plan(runs, streams)

    @property
    def _repeats(self) -> range:
        return range(1, self.repeats + 1)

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
        check_once = cache(check_task)
        for name, stream in self.streams.items():
            with _blamed_on(f"Stream {name!r}"):
                _codes(self.positive or (), stream.schema.classes)
                for word in _UNREPEATABLE:
                    if word in (stream.command or ""):
                        raise CommandError(
                            f"{word} gives other rows each time, so methods would not be compared "
                            "on the same ones. Save the stream with to_arff, and use that file."
                        )
                fed = [oversampled(stream, method, 1) for method in self.oversamplers.values()]
            for rows, learner, detector in product(fed, self.learners, self.detectors):
                with _blamed_on(f"Stream {name!r}, learner {learner!r}, detector {detector!r}"):
                    check_once(self._protocol(rows, learner, detector, 1).command(None))

    def _protocol(self, stream: Stream, learner: str, detector: str, repeat: int) -> Protocol:
        return plan(stream, **self.arguments(learner, detector, repeat))

    def arguments(self, learner: str, detector: str, repeat: int) -> dict[str, Any]:
        """A cell's arguments for `evaluate_prequential`. The first repeat is a plain MOA run."""
        chosen = {"learner": self.learners[learner], "detector": self.detectors[detector]}
        return {**chosen, "seed": None if repeat == 1 else repeat, **self.options}

    def _cells(
        self, stream: Stream, scratch: Path, versions: dict[str, str]
    ) -> Iterator[tuple[tuple[Any, ...], Cell]]:
        # A stream that chance has no part in is the same object in each repeat, and is read once.
        identify = cache(lambda rows: _identify(rows, scratch))
        inputs = cache(lambda line: fingerprints.file_digests(check_task(line).inputs))
        for repeat in self._repeats:
            base = repeated(stream, repeat)
            for method_name, method in self.oversamplers.items():
                rows = oversampled(base, method, repeat)
                feed, data = _feed(base, rows, _seeded(method, repeat), identify)
                for learner, detector in product(self.learners, self.detectors):
                    protocol = self._protocol(rows, learner, detector, repeat)
                    command = _command(protocol, rows)
                    positive = _codes(self.positive or rows.positive, rows.schema.classes)
                    models = "file:" in protocol.full_learner
                    recipe = {
                        **data,
                        **asdict(protocol),
                        "scoring": self.options["scoring"],
                        "positive": [rows.schema.classes[code] for code in positive],
                        "files": data["files"] | (inputs(protocol.command(None)) if models else {}),
                        "versions": versions | data["versions"],
                    }
                    facts = {"origin": rows.origin, "oversampler_seed": _seed(method, repeat)}
                    yield (
                        (method_name, learner, detector, repeat),
                        Cell(recipe, command, feed, facts),
                    )


def repeated(stream: Stream, repeat: int) -> Stream:
    return stream.reseed(repeat - 1) if stream.reseed and repeat > 1 else stream


def oversampled(stream: Stream, method: Oversampler | None, repeat: int) -> Stream:
    method = _seeded(method, repeat)
    return stream if method is None else method.transform(stream)


def _seed(method: Oversampler | None, repeat: int) -> int | None:
    return None if method is None else method.seed + repeat - 1


def _seeded(method: Oversampler | None, repeat: int) -> Oversampler | None:
    return None if method is None else replace(method, seed=method.seed + repeat - 1)


def _identify(stream: Stream, scratch: Path) -> tuple[str, dict[str, str], Path | None]:
    """The hash of the rows, those of the files that MOA reads for them, and their spool."""
    if stream.command is None or stream.rows is None:
        spool = write_spool(stream, scratch)
        return spool.name, {}, spool
    from moabridge.task_line import quote

    files = check_task(f"EvaluatePrequential -s {quote(stream.command)}").inputs
    digests = fingerprints.file_digests(files)
    return fingerprints.digest([stream.command, stream.rows, digests]), digests, None


def _feed(
    base: Stream, rows: Stream, method: Oversampler | None, identify: Callable[[Stream], Any]
) -> tuple[Feed, dict[str, Any]]:
    if method is not None and not type(method).__module__.startswith("moabridge."):
        # No version tells when a user's own oversampler has changed; its rows do.
        base, method = rows, None
    data_hash, files, spool = identify(base)
    data = {
        "data_hash": data_hash,
        "oversampler": method and method.spec,
        "files": files,
        "versions": fingerprints.oversampling_versions() if method else {},
    }
    bare = replace(base, source=tuple, reseed=None, arff_file=None)
    return Feed(fingerprints.digest(data), bare, spool, method), data


def _command(protocol: Protocol, stream: Stream) -> str:
    if stream.command is not None and stream.rows is not None:
        return protocol.command(stream.command, stream.rows)
    return replay_command(protocol, stream)


@contextmanager
def _blamed_on(place: str) -> Iterator[None]:
    try:
        yield
    except CommandError as error:
        raise CommandError(f"{place}: {error}") from None
