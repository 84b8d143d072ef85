"""Runs one cell, inside a worker process."""

import time
import traceback
from collections.abc import Callable
from dataclasses import asdict
from functools import cache

from moabridge.errors import DataError, MoaBridgeError, MoaError
from moabridge.evaluation.prequential import evaluate_prequential
from moabridge.evaluation.tasks import run_task
from moabridge.experiments import fingerprints
from moabridge.experiments.cells import Cell, Record, failure
from moabridge.experiments.feeds import Feed
from moabridge.jvm.provenance import provenance
from moabridge.streams.stream import Stream

_ARGUMENTS = ("learner", "detector", "evaluator", "seed", "every", "delay", "scoring")
_held: dict[str, Stream | None] = {}
own_versions = cache(fingerprints.versions)


def run_cell(cell: Cell, restart_clock: Callable[[], None]) -> Record:
    try:
        _require_versions(cell.recipe["versions"])
        restart_clock()
        if cell.feed is None:
            record = _run_task(cell.command)
        else:
            stream = _rows(cell.feed, cell.hold_rows)
            restart_clock()
            record = _evaluate(stream, cell)
        for path, now in fingerprints.file_digests(cell.recipe["files"]).items():
            if now != cell.recipe["files"][path]:
                raise DataError("not the file that the grid began with", path)
        return {"status": "ok", **record, "provenance": asdict(provenance())}
    except MoaBridgeError as error:
        return failure(str(error), getattr(error, "trace", ""))
    except Exception as error:
        return failure(f"{type(error).__name__}: {error}", traceback.format_exc())


def _require_versions(wanted: dict[str, str]) -> None:
    own = own_versions() | (fingerprints.oversampling_versions() if "numpy" in wanted else {})
    for name, version in wanted.items():
        if own[name] != version:
            raise MoaError(f"The worker's {name} is {own[name]!r}, but the grid's is {version!r}.")


def _run_task(command: str) -> Record:
    started = time.perf_counter()
    result = run_task(command, progress=False)
    record: Record = {"seconds": time.perf_counter() - started, "metrics": result.measurements}
    if result.kind != "curve":
        return record | {"metrics": result.measurements or {}, "text": result.text}
    header, *_, last = (line.split(",") for line in result.text.splitlines())
    figures = [None if cell == "?" else float(cell) for cell in last]
    return record | {"metrics": dict(zip(header, figures, strict=False)), "curve": result.text}


def _evaluate(stream: Stream, cell: Cell) -> Record:
    arguments = {name: cell.recipe[name] for name in _ARGUMENTS}
    result = evaluate_prequential(
        stream,
        **arguments,
        positive=cell.recipe["positive"],
        keep_predictions=False,
        progress=False,
    )
    return {
        "seconds": result.seconds,
        "metrics": result.metrics,
        "paper_metrics": result.paper_metrics,
        "positive": list(result.positive),
        "alarms": result.drifts,
        "warnings": result.warnings,
        "curve": result.curve_text,
    }


def _rows(feed: Feed, hold: bool) -> Stream:
    if not hold:
        return feed.open()
    if feed.key not in _held:
        _held.clear()
        _held[feed.key] = feed.open_held()
    return _held[feed.key] or feed.open()
