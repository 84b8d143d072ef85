"""A grid from a file: TOML, or one MOA task line a line."""

import os
import re
import tomllib
from pathlib import Path
from typing import Any

from moabridge import task_line
from moabridge.errors import CommandError, DataError
from moabridge.streams.drifting import drifting
from moabridge.streams.sources import open_source
from moabridge.streams.stream import Stream

MAX_BYTES = 16 << 20
GRID_KEYS = (
    *("streams", "learners", "detectors", "oversamplers", "repeats", "evaluator", "every"),
    *("delay", "positive", "scoring", "tolerance", "time_limit"),
)
_DRIFTING_KEYS = ("concepts", "rows", "at", "every", "width", "ratio", "seed")
_TASK = re.compile(r"(?m)^\W*(?:(?:Evaluate|LearnModel|WriteStream)\w* -|java .*\bmoa\.DoTask )")


def looks_like_tasks(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(_TASK.search(file.read(4096).decode("utf-8-sig", "replace")))


def read_task_lines(path: Path) -> dict[str, int]:
    """Each task with its line's number. A line that ends in a backslash goes on in the next."""
    tasks: dict[str, int] = {}
    begun: list[str] = []
    for number, line in enumerate([*_text(path).split("\n"), ""], 1):
        if line.lstrip().startswith("#") and not begun:
            continue
        begun.append(line.rstrip().removesuffix("\\"))
        if line.rstrip().endswith("\\"):
            continue
        first, whole, begun = number - len(begun) + 1, " ".join(begun), []
        if whole.strip():
            try:
                task = task_line.clean(whole)
            except CommandError as error:
                raise DataError(str(error), path, first) from None
            if tasks.setdefault(task, first) != first:
                raise DataError(f"the same task as in line {tasks[task]}", path, first)
    if not tasks:
        raise DataError("holds no task line", path)
    return tasks


def read_toml(path: Path) -> dict[str, Any]:
    """The arguments of `Experiment`, or else of `Experiment.from_tasks` under "tasks"."""
    try:
        grid = tomllib.loads(_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise DataError(f"not valid TOML: {error}", path) from None
    if "tasks" in grid:
        _require_keys(grid, ("tasks", "time_limit"), "a grid of tasks", path)
        return grid
    _require_keys(grid, GRID_KEYS, "a grid", path)
    if not isinstance(streams := grid.get("streams"), dict | list):
        raise DataError("needs a [streams] table, or a list of tasks", path)
    if isinstance(streams, dict):
        return grid | {"streams": {name: _stream(name, how, path) for name, how in streams.items()}}
    return grid | {"streams": [_stream(str(n), how, path) for n, how in enumerate(streams, 1)]}


def _stream(name: str, how: object, path: Path) -> Stream:
    if name in GRID_KEYS:
        raise DataError(f"{name} is read as a stream here; move it above [streams]", path)
    options: dict[str, Any] = dict(how) if isinstance(how, dict) else {"source": how}
    try:
        if "concepts" in options:
            _require_keys(options, _DRIFTING_KEYS, f"the drifting stream {name!r}", path)
            return drifting(**options)
        source, dropped = options.pop("source", None), options.pop("drop", ())
        if not isinstance(source, str):
            raise CommandError("it needs a source (a file or a MOA stream), or concepts")
        beside = path.parent / Path(source).expanduser()
        # Unlike Path.exists, this takes a long option string for what it is: no file.
        is_file = os.path.exists(beside) or os.path.exists(source)  # noqa: PTH110
        return open_source(beside if is_file else source, **options).drop(dropped)
    except (CommandError, TypeError) as error:
        raise DataError(f"stream {name!r}: {error}", path) from None


def _require_keys(table: dict[str, Any], known: tuple[str, ...], what: str, path: Path) -> None:
    for key in table:
        if key not in known:
            raise DataError(f"{what} has no {key!r}; it takes {', '.join(known)}", path)


def _text(path: Path) -> str:
    if not path.exists():
        raise DataError("no such file", path)
    if path.stat().st_size > MAX_BYTES:
        raise DataError(f"a grid's file may have {MAX_BYTES >> 20} MB at most", path)
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise DataError("not UTF-8 text; save it as UTF-8", path) from None
