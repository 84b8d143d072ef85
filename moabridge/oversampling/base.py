"""What every oversampler offers: options, a text form, `transform` and `trace`."""

from __future__ import annotations

import csv
import io
import shlex
import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from numbers import Integral, Real
from typing import TYPE_CHECKING, Literal

from moabridge.errors import CommandError, DataError
from moabridge.oversampling.windows import Synthesizer, oversample
from moabridge.streams.schema import Schema, abridge
from moabridge.streams.stream import Stream

if TYPE_CHECKING:
    from moabridge.oversampling.trace import Trace

MAX_CHUNK_SIZE = 10_000_000


class ShortStreamWarning(UserWarning):
    """The stream ends before any synthetic row could come before a real one."""


@dataclass(frozen=True, kw_only=True)
class Oversampler(ABC):
    """Adds synthetic rows of the rare classes to a stream, each after the rows it was made from."""

    rare: str | int | Sequence[str | int] = ()
    """The label or labels to oversample. If empty, they are found from the rows seen so far."""
    placement: Literal["spread", "after"] = "spread"
    """Whether a chunk's synthetic rows are scattered through the next chunk or precede it."""
    seed: int = 1

    def __post_init__(self) -> None:
        object.__setattr__(self, "rare", self.rare_labels)
        self._require_choice("placement", "spread", "after")
        self._require_whole("seed", 0, 2**64 - 1)

    @property
    def name(self) -> str:
        return type(self).__name__

    @property
    def rare_labels(self) -> tuple[str, ...]:
        several = isinstance(self.rare, Iterable) and not isinstance(self.rare, str)
        labels = self.rare if several else () if self.rare is None else [self.rare]
        return tuple(dict.fromkeys(map(str, labels)))  # type: ignore[arg-type]

    @property
    def spec(self) -> str:
        """The name and the options that differ from the defaults, for `parse_oversampler`."""
        options = [
            f"{option.name}={shlex.quote(_as_text(value))}"
            for option in sorted(fields(self), key=lambda option: bool(option.kw_only))
            if option.name != "model" and (value := getattr(self, option.name)) != option.default
        ]
        return " ".join([self.name, *options])

    def __str__(self) -> str:
        return self.spec

    @abstractmethod
    def synthesizer(self, schema: Schema) -> Synthesizer:
        """The method's state for one pass over a stream."""

    def transform(self, stream: Stream) -> Stream:
        """The stream with synthetic rows among its own. Nothing is read until the result is."""
        self._check(stream)
        idle = self.synthesizer(stream.schema).idle_rows
        if stream.rows and stream.rows <= idle:
            warnings.warn(
                f"{self.name} can teach a learner nothing in the first {idle:,} rows, and the "
                f"stream has {stream.rows:,}; choose a smaller chunk_size.",
                ShortStreamWarning,
                stacklevel=2,
            )
        return replace(
            stream,
            source=partial(oversample, self, stream),
            origin=f"{stream.origin}, oversampled by {self.spec}",
            command=None,
            arff_file=None,
            has_synthetic=True,
            positive=self.rare_labels or stream.positive,
            reseed=partial(self._repeat, stream),
        )

    def trace(self, stream: Stream) -> Trace:
        """What `transform` does to each chunk of `stream`."""
        from moabridge.oversampling.trace import record

        self._check(stream)
        return record(self, stream)

    def _repeat(self, stream: Stream, repeat: int) -> Stream:
        source = stream.reseed(repeat) if stream.reseed else stream
        return replace(self, seed=self.seed + repeat).transform(source)

    def _check(self, stream: Stream) -> None:
        if not isinstance(stream, Stream):
            raise CommandError(
                f"{self.name} takes a Stream, not {type(stream).__name__}; "
                "make one with Stream.from_frame or Stream.from_arrays"
            )
        if stream.has_synthetic:
            raise DataError(f"the stream is already oversampled; give {self.name} the original")
        schema = stream.schema
        if not schema.classes:
            raise DataError(
                f"{self.name} needs classes, but the target "
                f"{schema.names[schema.target]!r} is not nominal"
            )
        schema.require_learnable()
        for label in self.rare_labels:
            if label not in schema.classes:
                known = abridge(schema.classes)
                raise CommandError(f"rare={label!r} is not a class; the classes are {known}")
        if len(self.rare_labels) == len(schema.classes):
            raise CommandError("rare names every class; leave out at least one")

    def _require_choice(self, option: str, *choices: str) -> None:
        self._require(option, getattr(self, option) in choices, " or ".join(map(repr, choices)))

    def _require_whole(self, option: str, low: int, high: int) -> None:
        value = getattr(self, option)
        valid = isinstance(value, Integral) and low <= int(value) <= high
        self._require(option, valid, f"a whole number from {low} to {high:,}")
        object.__setattr__(self, option, int(value))

    def _require_fraction(self, option: str) -> None:
        value = getattr(self, option)
        valid = isinstance(value, Real) and 0 < float(value) <= 1
        self._require(option, valid, "above 0 and at most 1")
        object.__setattr__(self, option, float(value))

    def _require(self, option: str, valid: bool, expected: str) -> None:
        if not valid:
            raise CommandError(
                f"{type(self).__name__}: {option} must be {expected}, not {getattr(self, option)!r}"
            )


def _as_text(value: object) -> str:
    if not isinstance(value, tuple):
        return str(value)
    line = io.StringIO()
    csv.writer(line).writerow(value)
    return line.getvalue().removesuffix("\r\n")
