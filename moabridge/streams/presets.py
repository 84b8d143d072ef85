"""The drifting streams that the ERDDM paper describes."""

from collections.abc import Iterable
from dataclasses import replace

from moabridge.errors import CommandError
from moabridge.evaluation.drift_scores import whole_number
from moabridge.streams.drifting import drifting
from moabridge.streams.stream import Stream

BALANCED_SIZES = (50_000, 100_000, 500_000, 1_000_000, 2_000_000, 3_000_000)
IMBALANCED_SIZES = (50_000, 100_000, 150_000)
DRIFTS = ("abrupt", "gradual")
CONCEPTS = {
    # Without -b, some of these functions give almost only one class.
    "agrawal": [f"generators.AgrawalGenerator -b -f {function}" for function in range(1, 11)],
    "led": [f"generators.LEDGeneratorDrift -d {moved}" for moved in (1, 3, 5, 7)],
    "mixed": [f"generators.MixedGenerator -f {function}" for function in (1, 2)],
    "randomtree": [f"generators.RandomTreeGenerator -r {tree}" for tree in range(1, 11)],
}
_TWO_CLASSES = ("agrawal", "mixed", "randomtree")
# The paper gives these two spacings and no other.
_STATED_SPACINGS = {50_000: 1_000, 100_000: 5_000}


def paper_stream(
    generator: str,
    rows: int = 50_000,
    drift: str = "abrupt",
    *,
    imbalanced: bool = False,
    seed: int = 1,
) -> Stream:
    """The paper's "agrawal", "led", "mixed" or "randomtree" stream; 90:10 if imbalanced."""
    names = _TWO_CLASSES if imbalanced else tuple(CONCEPTS)
    name = str(generator).lower().replace("agarwal", "agrawal")  # The paper's spelling.
    if name not in names:
        raise CommandError(f"generator must be one of {', '.join(names)}, not {generator!r}")
    if drift not in DRIFTS:
        raise CommandError(f"drift must be {' or '.join(DRIFTS)}, not {drift!r}")
    rows = whole_number(rows, "rows", least=200)
    stream = drifting(
        CONCEPTS[name],
        rows,
        every=_spacing(rows),
        width=1 if drift == "abrupt" else _spacing(rows) // 4,
        ratio="90:10" if imbalanced else None,
        seed=seed,
    )
    label = stream_name(name, drift, rows, imbalanced)
    return replace(stream, schema=replace(stream.schema, name=label))


def paper_streams(
    *, imbalanced: bool = False, sizes: Iterable[int] | None = None, seed: int = 1
) -> dict[str, Stream]:
    """The paper's 48 balanced streams, or its 18 imbalanced ones, by name."""
    if sizes is None:
        sizes = IMBALANCED_SIZES if imbalanced else BALANCED_SIZES
    streams = [
        paper_stream(generator, rows, drift, imbalanced=imbalanced, seed=seed)
        for rows in sizes
        for generator in (_TWO_CLASSES if imbalanced else CONCEPTS)
        for drift in DRIFTS
    ]
    return {stream.schema.name: stream for stream in streams}


def paper_tolerance(rows: int) -> int:
    """The rows after a drift within which an alarm counts, on a preset of this size."""
    return _spacing(rows) // 2


def stream_name(generator: str, drift: str, rows: int, imbalanced: bool) -> str:
    return f"{generator}-{drift}-{rows}" + "-imbalanced" * imbalanced


def _spacing(rows: int) -> int:
    return _STATED_SPACINGS.get(rows, rows // 20)
