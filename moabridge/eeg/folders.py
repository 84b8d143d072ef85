"""Finding the recordings among files and folders."""

import re
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from moabridge.eeg.edf import SUFFIXES
from moabridge.errors import DataError
from moabridge.files import StrPath

Paths = StrPath | Iterable[StrPath]


def find_recordings(paths: Paths, notes: list[str]) -> list[Path]:
    """Files in the order given; those of a folder and its subfolders in order of name."""
    files: dict[Path, Path] = {}
    for given in [paths] if isinstance(paths, str | PathLike) else paths:
        path = Path(given).expanduser()
        found = (
            sorted(filter(_is_recording, path.rglob("*")), key=_natural)
            if path.is_dir()
            else [path]
        )
        if not found:
            raise DataError("no .edf or .bdf file in this folder", path)
        for listing in sorted(path.rglob("Seizures-list-*.txt")):
            if not any(file.parent == listing.parent for file in found):
                notes.append(f"{listing.name}: not used, as its folder holds no recording")
        for file in found:
            if file.resolve() in files:
                raise DataError("the recording is given twice", file)
            files[file.resolve()] = file
    if not files:
        raise DataError("no recording given")
    return list(files.values())


def _is_recording(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES and not path.name.startswith(".") and not path.is_dir()


def _natural(path: Path) -> str:
    """Sorts PN10-10 after PN10-2."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), str(path.with_suffix("")).casefold())
