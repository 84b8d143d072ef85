"""Streams with known drifts, put together from MOA's generators."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from moabridge import task_line
from moabridge.errors import CommandError
from moabridge.evaluation.drift_scores import whole_number
from moabridge.jvm import generators
from moabridge.streams.generators import MAX_ROWS, generate
from moabridge.streams.schema import Schema
from moabridge.streams.stream import Stream

MAX_ABRUPT_DRIFTS = 2_000
# Each gradual drift nests the command one level deeper.
MAX_GRADUAL_DRIFTS = 150
# The one seed of these draws the concept as well as the rows, so a recurrence must keep it.
_SEED_IS_CONCEPT = ("HyperplaneGenerator", "TextGenerator", "WaveformGeneratorDrift")


def drifting(
    concepts: Sequence[str],
    rows: int,
    at: Iterable[int] | None = None,
    *,
    every: int | None = None,
    width: int = 1,
    ratio: str | Sequence[float] | None = None,
    seed: int = 1,
) -> Stream:
    """A stream that moves from each of `concepts` to the next, and from the last to the first.

    at: the absolute rows of the drifts. Or give `every`; with neither, each concept comes once,
        for an equal share of the rows.
    width: 1 is abrupt, and row `at` is the new concept's first. A wider drift is MOA's sigmoid,
        centred on `at`.
    ratio: the classes' shares in declared order, such as "90:10" or (0.9, 0.1).
    seed: draws other rows from the same concepts.
    """
    if isinstance(concepts, str) or not len(concepts):
        raise CommandError("concepts must be a list of MOA generators, one for each concept")
    concepts = [task_line.clean(concept) for concept in concepts]
    rows = whole_number(rows, "rows", most=MAX_ROWS)
    width = whole_number(width, "width", most=rows)
    drifts = _drift_rows(len(concepts), rows, at, every, width)
    classes = _common_schema(concepts).classes
    shares = None if ratio is None else _shares(ratio, classes)
    return _Plan(concepts, rows, drifts, width, shares, whole_number(seed, "seed")).stream()


@dataclass(frozen=True)
class _Plan:
    concepts: list[str]
    rows: int
    drifts: tuple[int, ...]
    width: int
    shares: str | None
    seed: int

    def stream(self, repeat: int = 0) -> Stream:
        plan = replace(self, seed=self.seed + repeat)
        stream = generate(plan._join(0, len(self.drifts)), self.rows)
        kind = "abrupt" if self.width == 1 else f"gradual (width {self.width})"
        name = self.concepts[0].split()[0].rpartition(".")[2]
        shares = f", class shares {self.shares}" if self.shares else ""
        return replace(
            stream,
            schema=replace(stream.schema, name=name),
            origin=f"{self.rows} rows of MOA's {' -> '.join(self.concepts)}; {kind} drifts: "
            f"{len(self.drifts)}{shares}, seed {plan.seed}",
            drifts=self.drifts,
            drift_width=self.width,
            reseed=plan.stream,
        )

    def _join(self, first: int, last: int) -> str:
        """The command for the stretches `first` to `last`; drift n lies before stretch n + 1."""
        if first == last:
            return self._stretch(first)
        # A nested stream counts only the rows that are read from it. Past a gradual drift that
        # number is left to chance, so there the last drift goes outermost.
        abrupt = self.width == 1
        split = (first + last) // 2 if abrupt else last - 1
        position = self.drifts[split] - (self.drifts[first - 1] - 1 if first else 0)
        before, after = self._join(first, split), self._join(split + 1, last)
        # MOA's width 1 still mixes the concepts over a few rows; its width 0 is a clean switch.
        mixing = "-w 0" if abrupt else f"-w {self.width} -r {self._own_seed(2 * split)}"
        streams = f"-s {task_line.quote(before)} -d {task_line.quote(after)}"
        return f"ConceptDriftStream {streams} -p {position} {mixing}"

    def _stretch(self, number: int) -> str:
        concept = self.concepts[number % len(self.concepts)]
        # With the same seed, each stretch would show the learner the same rows again.
        fresh = 0 if any(name in concept for name in _SEED_IS_CONCEPT) else number
        if shift := (self.seed - 1) * (MAX_ABRUPT_DRIFTS + 1) + fresh:
            concept = generators.reseeded(concept, shift)
        if self.shares is None:
            return concept
        # ImbalancedStream buffers each class, so around a drift it would carry old rows past it.
        seed = self._own_seed(2 * number + 1)
        return f"ImbalancedStream -s {task_line.quote(concept)} -c {self.shares} -i {seed}"

    def _own_seed(self, number: int) -> int:
        return (self.seed * 10_000 + number) % 2**31


def _drift_rows(
    concepts: int, rows: int, at: Iterable[int] | None, every: int | None, width: int
) -> tuple[int, ...]:
    if at is not None and every is not None:
        raise CommandError("give the drifts either by at or by every, not both")
    if every is not None:
        every = whole_number(every, "every", least=2)
        at = range(every, rows, every)
    elif at is None:
        at = [rows * number // concepts for number in range(1, concepts)]
    elif not isinstance(at, Iterable):
        at = [at]
    most = MAX_ABRUPT_DRIFTS if width == 1 else MAX_GRADUAL_DRIFTS
    drifts: list[int] = []
    for row in at:
        if len(drifts) == most:
            kind = "abrupt" if width == 1 else "gradual"
            raise CommandError(f"a stream may have {most:,} {kind} drifts at most")
        drifts.append(whole_number(row, "a drift's row", least=2, most=rows))
    if len(drifts) < concepts - 1:
        raise CommandError(f"{concepts} concepts need {concepts - 1} drifts, not {len(drifts)}")
    if drifts and concepts == 1:
        raise CommandError("a drift needs two concepts")
    for earlier, later in pairwise(drifts):
        if later - earlier < width:
            raise CommandError(
                f"drifts must be in order and at least their width ({width:,}) apart, "
                f"but {later:,} follows {earlier:,}"
            )
    return tuple(drifts)


def _common_schema(concepts: list[str]) -> Schema:
    """MOA would take the first concept's header for all, whatever the others give."""
    schemas = {concept: generators.schema_of(concept) for concept in dict.fromkeys(concepts)}
    shapes = {
        concept: (schema.target, [len(column.labels) for column in schema.columns])
        for concept, schema in schemas.items()
    }
    for concept, shape in shapes.items():
        if shape != shapes[concepts[0]]:
            raise CommandError(f"{concept} has other columns or classes than {concepts[0]}")
    return schemas[concepts[0]]


def _shares(ratio: str | Sequence[float], classes: tuple[str, ...]) -> str:
    try:
        parts = [float(part) for part in (ratio.split(":") if isinstance(ratio, str) else ratio)]
    except (TypeError, ValueError):
        parts = []
    if not classes or len(parts) != len(classes) or not all(0 < p < math.inf for p in parts):
        raise CommandError(
            f"ratio needs a number above 0 for each of the {len(classes)} classes, "
            f"as in '90:10', not {ratio!r}"
        )
    shares = [part / sum(parts) for part in parts]
    *_, before_last, total = 0.0, *accumulate(shares)
    if total != 1:  # MOA adds them in this order, and wants exactly 1.
        shares[-1] = 1 - before_last
    return ";".join(map(repr, shares))
