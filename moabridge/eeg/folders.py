"""Finding the recordings among files and folders."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from moabridge.eeg.edf import SUFFIXES
from moabridge.errors import DataError
from moabridge.files import StrPath

Paths = StrPath | Iterable[StrPath]


def find_recordings(paths: Paths, notes: list[str]) -> list[Path]:
    """Files in the order given; those of a folder and its subfolders in order of name."""
    files: dict[Path, Path] = {}
    for given in [paths] if isinstance(paths, str | os.PathLike) else paths:
        path = Path(given).expanduser()
        found = sorted(_in_folder(path, set(), notes), key=_natural) if path.is_dir() else [path]
        if not found:
            raise DataError("no .edf or .bdf file in this folder", path)
        for file in found:
            if file.resolve() in files:
                raise DataError("the recording is given twice", file)
            files[file.resolve()] = file
    if not files:
        raise DataError("no recording given")
    return list(files.values())


def _in_folder(folder: Path, seen: set[Path], notes: list[str]) -> Iterator[Path]:
    """Unlike rglob, this follows links to folders, and fails on a folder that it cannot read."""
    seen.add(folder.resolve())
    entries = sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))
    found = [file for file in entries if file.suffix.lower() in SUFFIXES and not file.is_dir()]
    yield from found
    for entry in entries:
        if entry.is_dir() and entry.resolve() not in seen:
            yield from _in_folder(entry, seen, notes)
        elif not found and entry.match("Seizures-list-*.txt"):
            notes.append(f"{entry.name}: not used, as its folder holds no recording")


def _natural(path: Path) -> str:
    """Sorts PN10-10 after PN10-2."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), str(path.with_suffix("")).casefold())
