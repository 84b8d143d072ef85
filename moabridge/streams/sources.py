"""A stream from whatever names one: a file, known by its ending, or a MOA stream's options."""

import inspect
import io
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import moabridge as mb
from moabridge.errors import CommandError, DataError
from moabridge.files import StrPath
from moabridge.streams.io import File, Source
from moabridge.streams.stream import Stream

GENERATED_ROWS = 100_000
_MOA_CLASS = re.compile(r"generators\.|\(?(?:[a-z]\w*\.)*[A-Z]\w*[a-z]\w*(?:\s+-|\s*\)?$)")
_ARFF_START = re.compile(rb"^\s*@(?:relation|attribute)\s", re.I | re.M)
_OTHER_FORMATS = (".xls", ".xlsx", ".ods", ".zip", ".bz2", ".xz", ".npy", ".npz", ".mat", ".json")


def open_source(
    source: StrPath, rows: int | None = None, *, shuffle: int | None = None, **options: Any
) -> Stream:
    """Open a file with its reader's `options`, of which None is unset, or a MOA stream.

    `rows` cuts a file, after any shuffle by that seed, and is the length of a generated stream.
    """
    text = os.fspath(source)
    given = {key: value for key, value in options.items() if value is not None}
    if isinstance(source, str) and _MOA_CLASS.match(text.strip()) and not _is_file(text):
        _require_known(given, (), "a MOA stream")
        stream = mb.generate(text, GENERATED_ROWS if rows is None else rows)
    else:
        kind, reader, file = _reader_for(text)
        _require_known(given, tuple(inspect.signature(reader).parameters), kind)
        stream = reader(file, **given)
    stream = stream if shuffle is None else stream.shuffle(shuffle)
    return stream if rows is None else stream.head(rows)


def format_of(path: StrPath) -> str:
    """The ending that names a file's format, such as ".arff" for DATA.ARFF.gz."""
    return Path(os.fspath(path).lower().removesuffix(".gz")).suffix


def writer_for(path: StrPath) -> Callable[[Stream, File], None]:
    writers = {".arff": Stream.to_arff, ".csv": Stream.to_csv, ".parquet": Stream.to_parquet}
    if format_of(path) not in writers:
        raise CommandError(f"{path}: the name must end in .arff, .csv or .parquet")
    return writers[format_of(path)]


def _reader_for(path: str) -> tuple[str, Callable[..., Stream], File]:
    ending = format_of(path)
    if ending in _OTHER_FORMATS:
        raise DataError(f"{ending} files are not read; give ARFF, CSV or Parquet", path)
    source = Source.of(path)
    # Looking into a pipe uses it up.
    file = io.BytesIO(source.content) if isinstance(source.content, bytes) else path
    if ending in (".parquet", ".pq"):
        return "Parquet", mb.read_parquet, file
    if ending == ".arff" or (ending != ".csv" and _ARFF_START.search(next(source.blocks(), b""))):
        return "ARFF", mb.read_arff, file
    return "CSV", mb.read_csv, file


def _is_file(text: str) -> bool:
    try:
        return Path(text).expanduser().is_file()
    except OSError:  # Too long for a file's name.
        return False


def _require_known(given: dict[str, Any], known: tuple[str, ...], kind: str) -> None:
    for option in given:
        if option not in known:
            raise CommandError(f"the option {option!r} does not apply to {kind}")
