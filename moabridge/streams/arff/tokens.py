"""ARFF's words, cut as Weka and MOA cut them. Commas and control characters count as spaces."""

import re

from moabridge.errors import DataError
from moabridge.streams.io import NOT_UTF8

MARK = "%synthetic"
"""Ends a synthetic row, or stands on a line before it."""
QUOTES = ("'", '"')
SPACE = "".join(map(chr, range(33)))
WORD = r"""[^\x00-\x20,%{}'"]++"""
QUOTED = r"""'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+["]"""

_TOKEN = re.compile(rf"""{WORD}|{QUOTED}|[{{}}]|[%'"].*""")
_ESCAPE = re.compile(r"\\([0-3][0-7]{2}|[0-7]{1,2}|.)")
_ESCAPED = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_UNDECODED = re.compile("[\udc80-\udcff]")


def decode(raw: bytes) -> str:
    """A comment may hold any bytes, so those that are not UTF-8 are refused only by `unquote`."""
    return raw.decode(errors="surrogateescape")


def tokenize(line: str) -> list[str]:
    """The tokens before any comment. A quoted one keeps its quotes."""
    tokens: list[str] = _TOKEN.findall(line)
    if tokens and tokens[-1].startswith(QUOTES) and not re.fullmatch(QUOTED, tokens[-1]):
        raise DataError("a quote is opened and not closed on its line")
    return tokens[:-1] if tokens and tokens[-1][0] == "%" else tokens


def unquote(token: str) -> str:
    if not token.isascii() and _UNDECODED.search(token):
        raise DataError(NOT_UTF8)
    return _ESCAPE.sub(_unescape, token[1:-1]) if token.startswith(QUOTES) else token


def _unescape(match: re.Match[str]) -> str:
    code = match[1]
    return chr(int(code, 8)) if code[0] in "01234567" else _ESCAPED.get(code, code)
