"""The rows that several cells share: one repeat of one stream, under one oversampler."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from moabridge.errors import DataError
from moabridge.experiments import fingerprints
from moabridge.experiments.spool import read_spool, write_spool
from moabridge.jvm.tasks import validate
from moabridge.oversampling.base import Oversampler
from moabridge.streams.generators import generate
from moabridge.streams.stream import Stream
from moabridge.task_line import quote

MAX_HELD_VALUES = 32 << 20
"""A worker holds the rows of one feed, if they take 256 MB at most."""
_CLASS_NAME = re.compile(r"(?<![^\s(])[A-Za-z][\w.]*")
# MOA's streams of plain dense rows, which are the same to a learner after a trip through NumPy.
_PLAIN = re.compile(r"ConceptDriftStream|ImbalancedStream|generators\.(?!Text)\w+Generator\w*")


@dataclass(frozen=True, eq=False)
class Feed:
    identity: dict[str, Any]
    """What the rows depend on: a part of each cell's recipe."""
    stream: Stream
    """Before oversampling. Its rows are in `spool`, or else come from its MOA command."""
    spool: Path | None
    oversampler: Oversampler | None

    @property
    def key(self) -> str:
        return fingerprints.digest(self.identity)

    def open(self) -> Stream:
        if self.spool is None:
            stream = generate(str(self.stream.command), self.stream.rows or 0)
        else:
            stream = replace(self.stream, source=partial(read_spool, self.spool))
        return self.oversampler.transform(stream) if self.oversampler else stream

    def open_held(self) -> Stream | None:
        """The rows made once and kept in memory; None if they are too many."""
        stream, chunks, values = self.open(), [], 0
        for chunk in stream.chunks():
            chunks.append(chunk)
            values += chunk.values.size
            if values > MAX_HELD_VALUES:
                return None
        return replace(stream, source=lambda: chunks, command=None)

    def is_worth_holding(self, cells: int, every: int, delay: int) -> bool:
        """An oversampler's rows and a drifting generator's cost more to make than to hand over."""
        if self.oversampler is not None:
            return True
        command, rows = self.stream.command or "", self.stream.rows or 0
        names = _CLASS_NAME.findall(command)
        drifting = self.stream.drifts or (len(names) == 1 and names[0].endswith("Drift"))
        # MOA ends a curve differently when the stream, not its own row limit, ends the run.
        same_curve = rows % every == 0 and not delay
        fits = rows * len(self.stream.schema.columns) <= MAX_HELD_VALUES
        plain = self.spool is None and all(map(_PLAIN.fullmatch, names))
        return bool(cells > 1 and drifting and plain and same_curve and fits)


def repeated(stream: Stream, repeat: int) -> Stream:
    return stream.reseed(repeat - 1) if stream.reseed and repeat > 1 else stream


def seeded(method: Oversampler | None, repeat: int) -> Oversampler | None:
    return method and replace(method, seed=method.seed + repeat - 1)


def oversampled(stream: Stream, method: Oversampler | None) -> Stream:
    return method.transform(stream) if method else stream


def feeds_of(
    stream: Stream, methods: dict[str, Oversampler | None], repeats: int, scratch: Path
) -> Iterator[tuple[int, str, Stream, Feed]]:
    """For each repeat and each oversampler's name: the stream as a user has it, and its feed."""
    # A stream that chance has no part in is one object in all repeats, and so is read once.
    identify = cache(partial(_identify, scratch=scratch))
    replayable = cache(_replayable)
    for repeat in range(1, repeats + 1):
        real = repeated(stream, repeat)
        for name, unseeded in methods.items():
            source, method = real, seeded(unseeded, repeat)
            rows = oversampled(real, method)
            if method and not type(method).__module__.startswith("moabridge."):
                # No version tells when a user's own oversampler has changed; its rows do.
                source, method = rows, None
            data_hash, files, spool = identify(source)
            identity = {
                "data_hash": data_hash,
                "oversampler": method and method.spec,
                "files": files,
                "versions": fingerprints.oversampling_versions() if method else {},
            }
            bare = replace(source, source=tuple, reseed=None, arff_file=None)
            yield repeat, name, replayable(rows), Feed(identity, bare, spool, method)


def _replayable(stream: Stream) -> Stream:
    """Without its ARFF file if MOA would misread that, so that no cell has to find out again."""
    if stream.arff_file is not None:
        from moabridge.streams.arff.moa_check import require_moa_reads

        try:
            require_moa_reads(stream.arff_file)
        except DataError:
            return replace(stream, arff_file=None)
    return stream


def _identify(stream: Stream, scratch: Path) -> tuple[str, dict[str, str], Path | None]:
    """The hash of the rows, those of the files that MOA reads for them, and their spool."""
    if not stream.is_generated:
        spool = write_spool(stream, scratch)
        return spool.name, {}, spool
    files = validate(f"WriteStreamToARFFFile -s {quote(str(stream.command))}").inputs
    digests = fingerprints.file_digests(files)
    return fingerprints.digest([stream.command, stream.rows, digests]), digests, None
