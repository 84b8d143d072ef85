"""Dates as an ARFF header spells them, in Java's pattern letters."""

import re

_PARTS = re.compile(r"'([^']*)'|([A-Za-z])\2*|.", re.S)
_FIELDS = {
    "y": "%Y", "yy": "%y", "M": "%m", "MMM": "%b", "MMMM": "%B", "d": "%d", "D": "%j",
    "E": "%a", "EEEE": "%A", "H": "%H", "h": "%I", "a": "%p", "m": "%M", "s": "%S",
    "SSS": "%f", "Z": "%z", "X": "%z",
}  # fmt: skip


def strptime_format(pattern: str) -> str | None:
    """None if Python has no equal of the pattern."""
    parts, fields = [], set()
    for match in _PARTS.finditer(pattern):
        if letter := match[2]:
            field = _FIELDS.get(match[0]) or _FIELDS.get(letter)
            if field is None or field in fields:
                return None
            fields.add(field)
            parts.append(field)
        else:
            literal = match[0] if match[1] is None else match[1] or "'"
            parts.append(literal.replace("%", "%%"))
    return "".join(parts)
