"""Names and labels, spelled so that MOA, Weka and liac-arff all read the same text."""

import re
from collections.abc import Sequence

from moabridge.streams.schema import Column

_BARE = re.compile(r"""[^\s\x00-\x20,%{}'"\\]+""")
# liac-arff takes a quote and a space, anywhere on the line, for the end of a quoted name.
_TO_ESCAPE = re.compile(r"""['"](?=\s)|^ |["\\\x00-\x1f]""")
_ESCAPES = {"\\": r"\\", "\n": r"\n", "\r": r"\r", "\t": r"\t"}
_SURROGATE = re.compile("[\ud800-\udfff]")
# Java reads escapes in a name and liac-arff does not; it also strips quotes from both ends.
_NOT_IN_A_NAME = re.compile(r"""[\\\x00-\x1f\ud800-\udfff]|^['"]|['"]$""")


def spell_label(label: str) -> str:
    """In double quotes if in any: MOA drops a sparse value in single ones."""
    return label if _BARE.fullmatch(label) else f'"{_TO_ESCAPE.sub(_escape, label)}"'


def spell_name(name: str) -> str:
    return name if _BARE.fullmatch(name) else f'"{name}"' if "'" in name else f"'{name}'"


def possible_name(name: str, labels: Sequence[str] = ()) -> str:
    name = _NOT_IN_A_NAME.sub("_", name)
    if '"' in name or any(re.match(r"[^\S\x00-\x20]", label) for label in labels):
        name = name.replace("'", "_")  # Such a name cannot go in double quotes.
    return name or "_"


def representable(columns: Sequence[Column]) -> tuple[list[Column], list[str]]:
    """The columns as they can be written, and each change in words."""
    names = _distinct([c.name for c in columns], [possible_name(c.name, c.labels) for c in columns])
    result, changes = [], []
    for column, name in zip(columns, names, strict=True):
        new = _distinct(column.labels, [*map(_possible_label, column.labels)])
        result.append(Column(name, column.kind, tuple(new)))
        if name != column.name:
            changes.append(f"the column {column.name!r} is written as {name!r}")
        changes += [
            f"the label {old!r} of {name!r} is written as {label!r}"
            for old, label in zip(column.labels, new, strict=True)
            if old != label
        ]
    return result, changes


def _possible_label(label: str) -> str:
    # MOA reads a question mark as missing even in quotes.
    return "?_" if label == "?" else _SURROGATE.sub("_", label)


def _distinct(old: Sequence[str], new: Sequence[str]) -> list[str]:
    """The new texts, numbered where one would repeat another or take over an old one."""
    taken = set(old)
    result: dict[str, None] = {}
    for at, (before, text) in enumerate(zip(old, new, strict=True)):
        while text in result or (text != before and text in taken):
            text += f"_{at + 1}"
        result[text] = None
    return list(result)


def _escape(match: re.Match[str]) -> str:
    if match[0] == '"' and not match.string[match.end() : match.end() + 1].isspace():
        return r"\""
    return _ESCAPES.get(match[0]) or f"\\{ord(match[0]):03o}"
