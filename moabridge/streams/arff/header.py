"""The lines of an ARFF file up to @data."""

import codecs
import io
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from moabridge.errors import DataError
from moabridge.streams import notes
from moabridge.streams.arff.tokens import decode, tokenize, unquote
from moabridge.streams.io import NOT_UTF8
from moabridge.streams.schema import Column, excerpt, require_distinct

HEADER_BYTES = 1 << 16
"""Read at a time while in the header."""
MAX_COLUMNS = 2_000_000
_MAX_TITLE_LINES = 50
_NOTE = re.compile(r"% moabridge (\w+) (.*)")
_NUMERIC = re.compile(r"(?:numeric|real|integer)(?:$|[\[(])", re.I)
_KEYWORDS = ("@relation", "@attribute", "@data")


@dataclass
class Header:
    relation: str = ""
    columns: list[Column] = field(default_factory=list)
    date_patterns: dict[int, str] = field(default_factory=dict)
    notes: dict[str, Any] = field(default_factory=dict)
    lines: int = 0
    moa_trouble: tuple[str, int] | None = None
    """The first thing that MOA's reader would get wrong, and its line."""


def read_header(blocks: Iterable[bytes], name: str) -> Header:
    header = Header()
    try:
        _read_declarations(header, _token_lines(header, blocks))
    except DataError as error:
        raise DataError(error.cause, name, error.line or header.lines or None) from None
    return header


def _token_lines(header: Header, blocks: Iterable[bytes]) -> Iterator[list[str]]:
    for block in blocks:
        if not header.lines and block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise DataError(NOT_UTF8)
        for raw in io.BytesIO(block):
            header.lines += 1
            line = decode(raw[:-1])
            if note := _NOTE.match(line):
                _read_note(header, *note.groups())
            elif tokens := tokenize(line):
                yield tokens


def _read_note(header: Header, key: str, text: str) -> None:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        value = None
    # Before the format line, it is somebody's own comment.
    if header.notes or (key == "format" and value is not None):
        notes.require_valid(key, value)
        header.notes[key] = value


def _read_declarations(header: Header, lines: Iterator[list[str]]) -> None:
    names: set[str] = set()
    title_lines: list[int] = []
    begun = False
    for first, *rest in lines:
        keyword = first.lower()
        if keyword == "@relation":
            header.relation = " ".join(map(unquote, rest))
            _refuse_keywords(rest[1:])
        elif keyword == "@attribute":
            _read_attribute(header, rest, lines)
            if header.columns[-1].name in names:
                raise DataError(f"the attribute {header.columns[-1].name!r} is declared twice")
            names.add(header.columns[-1].name)
        elif keyword == "@data":
            if rest or not names:
                raise DataError(
                    "rows must begin below @data" if names else "no attribute is declared"
                )
            return
        elif keyword in ("@inputs", "@input", "@outputs", "@output"):  # KEEL's dialect.
            _refuse_keywords(rest)
            if keyword.startswith("@output") and len(rest) == 1:
                header.notes.setdefault("target", unquote(rest[0]))
        elif begun:
            raise DataError(f"expected @attribute or @data, not {excerpt(first)}")
        else:
            _refuse_keywords([first, *rest])
            title_lines.append(header.lines)
            if len(title_lines) > _MAX_TITLE_LINES:
                break
            continue
        begun = True
    if begun:
        raise DataError("the file ends with no @data line")
    if title_lines:
        raise DataError("there is no ARFF header; if this is CSV, read it so", line=title_lines[0])
    raise DataError("there is no ARFF header" if header.lines else "the file is empty")


def _read_attribute(header: Header, tokens: list[str], lines: Iterator[list[str]]) -> None:
    if not tokens or tokens[0] in "{}":
        raise DataError("@attribute needs a name and a type")
    if len(header.columns) == MAX_COLUMNS:
        raise DataError(f"a file may have {MAX_COLUMNS:,} attributes at most")
    name, start = unquote(tokens[0]), header.lines
    kind, *rest = tokens[1:] or next(lines, [""])
    if kind == "{":
        column = Column(name, "nominal", _read_labels(name, rest, lines, start))
        if header.lines > start:
            _note_trouble(header, f"the labels of {name!r} are not all on its line", start)
    elif header.lines > start or not kind:
        raise DataError(f"the attribute {name!r} has no type", line=start)
    elif _NUMERIC.match(unquote(kind)):
        column = Column(name)
        _refuse_keywords(rest)
    elif kind.lower() in ("string", "date"):
        column = Column(name, "date" if kind.lower() == "date" else "string")
        if column.kind == "date":
            pattern = " ".join(map(unquote, rest)) or "yyyy-MM-dd'T'HH:mm:ss"
            header.date_patterns[len(header.columns)] = pattern
        _note_trouble(header, f"{name!r} is a {column.kind} attribute (--drop it)", start)
    else:
        raise DataError(
            f"the type of {name!r} is {excerpt(kind)}, not numeric, string, date or {{labels}}; "
            "a name with spaces needs quotes"
        )
    header.columns.append(column)


def _read_labels(
    name: str, tokens: list[str], lines: Iterator[list[str]], start: int
) -> tuple[str, ...]:
    line = tokens
    while "}" not in line:
        line = next(lines, ["@data"])
        if line[0].lower() in _KEYWORDS:
            raise DataError(f"the labels of {name!r} have no closing brace", line=start)
        tokens += line
    if "{" in tokens or tokens.index("}") < len(tokens) - 1:
        raise DataError(f"a brace is out of place among the labels of {name!r}")
    labels = tuple(map(unquote, tokens[:-1]))
    require_distinct(labels, f"{name!r} label")
    return labels


def _refuse_keywords(words: list[str]) -> None:
    if any(word.lower().startswith(_KEYWORDS) for word in words):
        raise DataError("a declaration must begin its line, and a space must follow its keyword")


def _note_trouble(header: Header, cause: str, line: int) -> None:
    header.moa_trouble = header.moa_trouble or (cause, line)
