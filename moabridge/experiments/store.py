"""The output folder. docs/store.md defines its format, which every later release must open."""

import hashlib
import json
import math
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from moabridge.errors import DataError
from moabridge.experiments.cells import Cell, Plan, Record
from moabridge.experiments.fingerprints import digest, file_digests
from moabridge.files import StrPath, write_text

FORMAT = 1
INDEX = "experiment.json"
_OWN_NAMES = (INDEX, "cells", "table.csv", "alarms.csv", "report.html", ".scratch")


class Store:
    def __init__(self, folder: StrPath) -> None:
        self.folder = Path(folder).expanduser().absolute()
        self.scratch = self.folder / ".scratch"

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Have the folder to ourselves. The system frees the lock however the process ends."""
        from filelock import FileLock, Timeout

        self.folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.folder / ".lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            print(f"moabridge: waiting for another run in {self.folder}", file=sys.stderr)
            lock.acquire()
        try:
            self._claim()
            self._sweep()
            self.scratch.mkdir()
            try:
                yield
            finally:
                self._sweep()
        finally:
            lock.release()

    @property
    def is_empty(self) -> bool:
        return not (self.folder / "cells").exists()

    def read_index(self) -> dict[str, Any]:
        path = self.folder / INDEX
        if not path.is_file():
            raise DataError(
                f"not the output folder of an experiment: it has no {INDEX}", path.parent
            )
        index = _read_json(path)
        if not isinstance(index.get("moabridge_store"), int):
            raise DataError(
                "damaged, or not moabridge's; running the grid again rewrites ours", path
            )
        if (found := index["moabridge_store"]) > FORMAT:
            cause = f"in format {found}, and this release knows up to {FORMAT}; upgrade moabridge"
            raise DataError(cause, path)
        return index

    def write_index(self, plan: Plan) -> None:
        runs = [{"names": names, "cell": c.id, "command": c.command} for names, c in plan.runs]
        index = {"moabridge_store": FORMAT, "streams": plan.streams, "runs": runs}
        write_text(self.folder / INDEX, json.dumps(index, indent=1) + "\n")

    def save(self, cell: Cell, outcome: Record) -> None:
        """The JSON file comes last and holds the curve's hash: until then there is no cell."""
        record = {"cell": cell.id, "command": cell.command, "recipe": cell.recipe, **cell.facts}
        record |= outcome | {"outputs": file_digests(cell.outputs)}
        if curve := record.pop("curve", None):
            write_text(self._path(cell.id, "csv"), curve + "\n")
            record["curve_sha256"] = _text_digest(curve + "\n")
        record = _strict(record)
        record["sha256"] = digest(record)
        write_text(self._path(cell.id, "json"), json.dumps(record, indent=1) + "\n")

    def load(self, cell: str) -> Record | None:
        """The cell's record without its curve, or None if it is absent or not whole."""
        record = _read_json(self._path(cell, "json"))
        if record.pop("sha256", None) != digest(record) or record.get("cell") != cell:
            return None
        curve = record.get("curve_sha256")
        return None if curve and curve != _text_digest(self.curve_text(cell)) else record

    def has_finished(self, cell: Cell) -> bool:
        record = self.load(cell.id)
        if record is None or record["status"] != "ok":
            return False
        return bool(record["outputs"] == file_digests(cell.outputs))

    def curve_text(self, cell: str) -> str:
        path = self._path(cell, "csv")
        return path.read_text("utf-8", "replace") if path.is_file() else ""

    def _path(self, cell: str, ending: str) -> Path:
        if not cell.isalnum():
            raise DataError(f"{cell!r} is not the id of a cell", self.folder / INDEX)
        return self.folder / "cells" / f"{cell}.{ending}"

    def _claim(self) -> None:
        """Refuse to replace files that are not ours. One whole cell shows that they are."""
        taken = [name for name in _OWN_NAMES if (self.folder / name).exists()]
        if "moabridge_store" in _read_json(self.folder / INDEX):
            self.read_index()
        elif taken and not any(self.load(p.stem) for p in self.folder.glob("cells/*.json")):
            cause = f"moabridge did not write the {taken[0]} here; choose another output folder"
            raise DataError(cause, self.folder)
        else:
            self.write_index(Plan([], {}))

    def _sweep(self) -> None:
        """Remove the scratch files of this run, or of one that was killed."""
        shutil.rmtree(self.scratch, ignore_errors=True)
        for pattern in "cells/.*.tmp", f".{INDEX}.*.tmp", ".table.csv.*.tmp", ".alarms.csv.*.tmp":
            for draft in self.folder.glob(pattern):
                draft.unlink()


def _read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError, RecursionError):
        return {}
    return content if isinstance(content, dict) else {}


def _text_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _strict(value: Any) -> Any:
    """JSON has no NaN and no infinity."""
    if isinstance(value, dict):
        return {key: _strict(inner) for key, inner in value.items()}
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return value
