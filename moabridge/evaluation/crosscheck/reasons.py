"""The likely reason for a difference."""

from collections.abc import Callable

from moabridge.errors import MoaBridgeError
from moabridge.evaluation.crosscheck.compare import Comparison, compare
from moabridge.evaluation.crosscheck.saved import Table, key
from moabridge.jvm.provenance import provenance

_UNREPEATABLE = "AssetNegotiationGenerator", "RandomProjectionFilter", "SAMkNN"
_ACCURACY = "classifications correct (percent)"
_EVALUATORS = {
    "BasicClassificationPerformanceEvaluator": "cumulative",
    "WindowClassificationPerformanceEvaluator": "over a window of 1,000 rows",
}


def likely_reason(
    found: Comparison, saved: Table, ours: Table, command: str, rerun: Callable[[str], Table]
) -> str | None:
    """`rerun` runs the command with more options."""
    if (first := found.first) is None:
        return None
    version = f"another MOA version (this is {provenance().moa}; --moa-jar picks another)"
    if first.saved is None or (first.ours is None and first.row > len(ours.rows)):
        if saved.is_text:
            return f"the saved text is cut short, or comes from {version}"
        return (
            f"the length: {len(saved.rows):,} saved rows, {len(ours.rows):,} here. The row limit "
            "(-i) or the data differ, or the saved run was stopped early"
        )
    if not saved.is_text and first.column == saved.header[0] and "instances" in key(first.column):
        if first.row == 1:
            return f"the sample frequency: the saved run has -f {first.saved.removesuffix('.0')}"
        return "the length of the stream: the data or the row limit (-i) differ"
    if first.ours is None:
        return f"this run has no such column: another evaluator (-e) or learner, or {version}"
    if name := next((name for name in _UNREPEATABLE if name in command), None):
        return f"{name} does not repeat from a seed, in MOA itself"
    if key(_ACCURACY) in map(key, saved.header) and key(_ACCURACY) not in found.differing_columns:
        return f"accuracy agrees throughout, so the evaluator's options, an edit, or {version}"
    if other := _other_evaluator(saved, ours, first.row, rerun):
        return f"window or cumulative: the saved figures are {_EVALUATORS[other]}; add -e {other}"
    if found.differing == 1 and not saved.is_text and len(saved.rows) > 1:
        return "every other cell agrees, so this one was probably edited"
    if first.row == 1:
        return "another seed of the stream or the learner, another option, or other data"
    return (
        "the runs begin alike, so another seed or option that acts later, another window size, "
        f"changed data, or {version}"
    )


def _other_evaluator(
    saved: Table, ours: Table, row: int, rerun: Callable[[str], Table]
) -> str | None:
    """Tries MOA's two usual evaluators, only as far as the row that differs."""
    if saved.is_text or _ACCURACY not in ours.header:
        return None
    limit = int(float(ours.rows[row - 1].cells[0]))
    start = Table(saved.header, saved.header_line, saved.rows[:row])
    for evaluator in _EVALUATORS:
        try:
            if compare(start, rerun(f"-e {evaluator} -i {limit}")).first is None:
                return evaluator
        except MoaBridgeError:
            return None
    return None
