"""MOA's task lines as text: cleaning a pasted one, and quoting a value into one."""

import re
import shlex
from itertools import accumulate, takewhile

from moabridge.errors import CommandError

MAX_LENGTH = 1_000_000
MAX_NESTING = 200
# What a word processor or a PDF makes of hyphens, quotes and spaces.
_TYPESET_DASH = re.compile(r"(?<=\s)[\u2010-\u2015\u2212](?=[A-Za-z\d])")
_TYPESET = str.maketrans({"\u201c": '"', "\u201d": '"', "\xa0": " ", "\t": " ", "\ufeff": ""})
_LINE_BREAK = re.compile(r"(?:(?<= )[\^`]|\\)? ?(?:\r\n|\r|\n)")
_LAUNCHER = re.compile(r"(?:^| )(?:moa\.DoTask|moabridge run)(?: |$)")
_SHELL_OPERATOR = re.compile(r"\d?[>|&;]")


def clean(line: str) -> str:
    """The task alone, on one line, from a GUI copy, a manual or a whole `java ...` shell line."""
    if not isinstance(line, str):
        raise CommandError(f"Expected one of MOA's option strings, not {line!r}.")
    if len(line) > MAX_LENGTH:
        raise CommandError(f"A task line may have {MAX_LENGTH:,} characters at most.")
    parts = _LINE_BREAK.split(line.translate(_TYPESET))
    line = _TYPESET_DASH.sub("-", " ".join(part.strip() for part in parts).strip())
    if launcher := _LAUNCHER.search(line):
        line = _shell_arguments(line[launcher.end() :].strip())
    elif line[:1] in ('"', "'"):
        line = _shell_arguments(line)
    if not line:
        raise CommandError("The task line is empty.")
    if max(_depths(line)) > MAX_NESTING:
        raise CommandError(f"Parentheses may nest {MAX_NESTING} deep at most.")
    return line


def _shell_arguments(text: str) -> str:
    """What moa.DoTask would be given, without a redirection or pipe after it."""
    if text[:1] not in ('"', "'"):
        # Not shlex, which would eat the backslashes of a Windows path.
        text = re.split(r" \d?[>|&]", text, maxsplit=1)[0]
        text = re.sub(r'(?<= )"(\([^"]*\))"', r"\1", text)
        return re.sub(r"\\([();])", r"\1", text).strip()
    try:
        words = shlex.split(text)
    except ValueError:
        raise CommandError("The quote around the task is not closed.") from None
    return " ".join(takewhile(lambda word: not _SHELL_OPERATOR.match(word), words)).strip()


def _depths(text: str) -> list[int]:
    return [0, *accumulate(1 if mark == "(" else -1 for mark in re.findall(r"[()]", text))]


def own_flags(line: str) -> set[str]:
    """The options, such as "-l", that a line gives its first class and not one nested in it."""
    pieces = zip(re.split(r"[()]", line), _depths(line), strict=True)
    outermost = " ".join(piece for piece, depth in pieces if depth == 0)
    return set(re.findall(r"(?<= )-[A-Za-z]\b", outermost))


def unbalanced(text: str) -> str | None:
    """What is wrong with the parentheses, if anything."""
    depths = _depths(text)
    if min(depths) < 0:
        return "A closing parenthesis has no opening one."
    return "A parenthesis is not closed." if depths[-1] else None


def quote(value: str) -> str:
    """`value` as one option value. MOA has no escapes, so this picks delimiters that hold it."""
    if not re.search(r"[\r\n]", value):
        balanced = not unbalanced(value)
        if balanced and re.fullmatch(r"""[^\s("']\S*""", value):
            return value
        if balanced:
            return f"({value})"
        for mark in "\"'":
            if mark not in value:
                return f"{mark}{value}{mark}"
    raise CommandError(f"MOA's option syntax cannot hold {value!r}.")
