"""A grid of raw MOA task lines."""

from dataclasses import dataclass, field
from pathlib import Path

from moabridge.errors import CommandError, DataError
from moabridge.experiments import fingerprints
from moabridge.experiments.cells import Cell, Plan
from moabridge.jvm.tasks import validate


@dataclass(frozen=True)
class TaskGrid:
    lines: dict[str, str]
    file: Path | None = None
    line_numbers: dict[str, int] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.lines)

    def plan(self, scratch: Path, versions: dict[str, str]) -> Plan:
        files = {}
        for name, line in self.lines.items():
            try:
                files[name] = validate(line)
            except (CommandError, DataError) as error:
                if self.file is not None:
                    raise DataError(str(error), self.file, self.line_numbers[name]) from None
                raise CommandError(f"Task {name!r}: {error}") from None
        writers: dict[Path, str] = {}
        for name, found in files.items():
            for path in found.outputs:
                _require_own(path, writers.setdefault(path.resolve(), name), name)
        for name, found in files.items():
            for path in found.inputs:
                _require_own(path, writers.get(path.resolve(), name), name)
        digests = fingerprints.file_digests({p for found in files.values() for p in found.inputs})
        runs: list[tuple[dict[str, str | int], Cell]] = []
        for name, line in self.lines.items():
            inputs = {str(path): digests[str(path)] for path in files[name].inputs}
            recipe = {
                "task": line,
                "data_hash": fingerprints.digest(sorted(inputs.values())) if inputs else None,
                "files": inputs,
                "versions": versions,
            }
            runs.append(({"task": name}, Cell(recipe, line, outputs=tuple(files[name].outputs))))
        return Plan(runs, {})


def _require_own(path: Path, writer: str, user: str) -> None:
    if writer != user:
        raise CommandError(
            f"Task {writer!r} writes {path}, which task {user!r} uses too. Tasks run at the same "
            "time and in any order: give each its own file, or run the first one beforehand."
        )
