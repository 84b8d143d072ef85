"""Reruns a command and compares it with a saved file, or with an Experimenter folder."""

import re
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from moabridge import task_line
from moabridge.errors import CommandError, DataError
from moabridge.evaluation.crosscheck import saved as saved_files
from moabridge.evaluation.crosscheck.compare import Comparison, Difference, compare
from moabridge.evaluation.crosscheck.reasons import likely_reason
from moabridge.evaluation.crosscheck.saved import Table
from moabridge.files import StrPath
from moabridge.jvm import tasks


@dataclass(frozen=True, repr=False)
class Crosscheck:
    file: Path
    command: str
    cells: int
    """How many cells were compared."""
    skipped: tuple[str, ...]
    """The columns of time and memory."""
    difference: Difference | None
    """The first cell that differs."""
    reason: str | None
    notes: tuple[str, ...] = ()
    others: tuple["Crosscheck", ...] = ()
    """For a folder, the checks of its other files. Any that differs comes first, as this one."""

    @property
    def ok(self) -> bool:
        return self.difference is None

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        if (found := self.difference) is None:
            skipped = f" ({len(self.skipped)} columns of time and memory skipped)"
            lines = [f"{self.file}: all {self.cells:,} cells agree{skipped * bool(self.skipped)}"]
        else:
            lines = [
                f"{self.file}, line {found.line}: DIFFERS in row {found.row}, {found.column!r}",
                f"  saved: {'nothing' if found.saved is None else found.saved}",
                f"  rerun: {'nothing' if found.ours is None else found.ours}",
                f"  likely reason: {self.reason}",
            ]
        return "\n".join([*lines, *(f"  {note}" for note in self.notes), *map(repr, self.others)])


def crosscheck(
    saved: StrPath, command: str, *, run: int | None = None, progress: bool = True
) -> Crosscheck:
    """Rerun `command` and compare it with what MOA saved. The rerun writes none of its files.

    saved: the GUI's export, a -d dump, a -o file, a text result, or an Experimenter folder.
        For a folder, a command without -l or -s takes them from the names of files and folders.
    run: which of the runs in a dump to compare, from 1; by default the last.
    """
    path, command = Path(saved).expanduser(), task_line.clean(command)
    if not path.exists():
        raise DataError("no such file or folder", path)
    groups = _experimenter_files(path, command) if path.is_dir() else {command: [path]}
    checks = [_check(files, line, run, progress) for line, files in groups.items()]
    checks.sort(key=lambda check: check.ok)
    return replace(checks[0], others=tuple(checks[1:]))


def _experimenter_files(folder: Path, command: str) -> dict[str, list[Path]]:
    """Each command, with the files of which one should be its result."""
    files = sorted(folder.glob("*/*.txt")) or sorted(folder.glob("*.txt"))
    if not files:
        raise DataError("holds no results; the Experimenter saves STREAM/ALGORITHM.txt", folder)
    given, words = task_line.own_flags(command), set(re.findall(r"\w+", command.lower()))
    names = {file: {"-s": file.resolve().parent.name, "-l": file.stem} for file in files}
    for flag in sorted(given & {"-s", "-l"}):
        last_parts = {file: names[file][flag].partition(" ")[0].split(".")[-1] for file in files}
        files = [file for file in files if last_parts[file].lower() in words] or files
    groups: dict[str, list[Path]] = {}
    for file in files:
        taken = [
            f"{f} {task_line.quote(name)}" for f, name in names[file].items() if f not in given
        ]
        line = " ".join([command, *taken])
        groups.setdefault(line, []).append(file)
        try:
            tasks.validate(line)
        except CommandError as error:
            hint = f" ({' '.join(taken)} came from the path {file}; give it in the command)"
            raise CommandError(f"{error}{hint * bool(taken)}") from None
    return groups


def _check(files: list[Path], command: str, run: int | None, progress: bool) -> Crosscheck:
    texts = {file: saved_files.read(file) for file in files}
    of_predictions = saved_files.is_predictions(texts[files[0]])
    ours, first_line = _rerun(command, of_predictions, progress)
    candidates = []
    for file, text in texts.items():
        runs = _tables(text, ours, first_line)
        if not runs:
            raise DataError(f"is not the kind of result that begins {first_line[:70]!r}", file)
        if run is not None and not 1 <= run <= len(runs):
            raise DataError(f"holds {len(runs)} run(s), so there is no run {run}", file)
        comparisons, chosen = [compare(table, ours) for table in runs], (run or len(runs)) - 1
        candidates.append((file, runs[chosen], comparisons[chosen], _on_runs(comparisons, chosen)))
    file, table, found, notes = min(candidates, key=lambda candidate: candidate[2].differing)
    if found.first is None and found.cells <= len(table.rows) * (not table.is_text):
        raise DataError("holds no figure to compare, time and memory aside", file)

    def with_options(options: str) -> Table:
        return _rerun(f"{command} {options}", of_predictions, progress)[0]

    reason = likely_reason(found, table, ours, command, with_options)
    return Crosscheck(file, command, found.cells, tuple(found.skipped), found.first, reason, notes)


def _rerun(command: str, of_predictions: bool, progress: bool) -> tuple[Table, str]:
    with tempfile.TemporaryDirectory() as folder:
        output = tasks.run(command + " -o predictions" * of_predictions, progress, Path(folder))
        if of_predictions:
            text = Path(folder, "outputPredictionFile").read_text()
            return saved_files.predictions(text)[0], text.partition("\n")[0]
    text, first_line = output.text, output.text.partition("\n")[0]
    if output.kind == "curve":
        return saved_files.curves(text, first_line.split(","))[0], first_line
    return saved_files.text_result(text, first_line)[0], first_line


def _tables(text: str, ours: Table, first_line: str) -> list[Table]:
    if ours.header is saved_files.PREDICTION_COLUMNS:
        return saved_files.predictions(text)
    if ours.is_text:
        return saved_files.text_result(text, first_line)
    return saved_files.curves(text, ours.header)


def _on_runs(comparisons: list[Comparison], chosen: int) -> tuple[str, ...]:
    if len(comparisons) == 1:
        return ()
    others = [
        f"run {number} agrees" if each.first is None else f"run {number} differs"
        for number, each in enumerate(comparisons, 1)
        if number != chosen + 1
    ]
    return (
        f"This is run {chosen + 1} of the file; {', '.join(others)} (pick with --run or run=).",
    )
