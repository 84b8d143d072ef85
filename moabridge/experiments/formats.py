"""Tables as CSV, Markdown and LaTeX, in which a user's text stays text."""

from __future__ import annotations

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

from moabridge.errors import CommandError
from moabridge.files import StrPath, write_text
from moabridge.tables import format_cell

if TYPE_CHECKING:
    import pandas as pd

_FORMULA = re.compile(r"\s*(?:[=@]|[+-](?![\d.]*(?:e[+-]?\d+)?%?$|[\d.]+ ± [\d.]+$))")
_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "±": r"$\pm$"}
    # After a line's \\, these two would be read as its options.
    | {"[": "{[}", "*": "{*}"}
)


def write_table(frame: pd.DataFrame, path: StrPath, caption: str = "") -> None:
    """Write .csv with every digit, or .md or .tex rounded for reading, with the caption."""
    header, rows = cells_of(frame)
    match Path(path).suffix.lower():
        case ".csv":
            write_text(path, to_csv(header, rows))
        case ".md":
            write_text(path, to_markdown(header, rows, caption))
        case ".tex":
            write_text(path, to_latex(header, rows, caption))
        case other:
            raise CommandError(f"A table is saved as .csv, .md or .tex, not {other or path!r}.")


def cells_of(frame: pd.DataFrame) -> tuple[list[str], list[list[Any]]]:
    """The header and rows, with a named index as the first columns and None for a missing cell."""
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    header = [" ".join(map(str, n)).strip() if isinstance(n, tuple) else str(n) for n in frame]
    rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    return header, rows


def numeric_columns(header: Sequence[str], rows: Sequence[Sequence[Any]]) -> list[bool]:
    def is_number(value: object) -> bool:
        return isinstance(value, Real) or bool(re.fullmatch(r"[-<\d][-\d.,e ±%]*", str(value)))

    filled = ([row[i] for row in rows if row[i] not in (None, "")] for i in range(len(header)))
    return [all(map(is_number, column)) for column in filled]


def to_csv(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    def field(value: object) -> object:
        if isinstance(value, str) and _FORMULA.match(value):
            return f"'{value}"  # Or a spreadsheet would run it.
        return None if isinstance(value, float) and math.isnan(value) else value

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(field, row) for row in (header, *rows))
    return text.getvalue()


def to_markdown(header: Sequence[str], rows: Sequence[Sequence[Any]], caption: str = "") -> str:
    def text(value: object) -> str:
        # An underscore within a word is no emphasis.
        return re.sub(r"[\\`*\[\]<>|&~$]|\b_|_\b", r"\\\g<0>", _one_line(value))

    rule = ["---:" if right else "---" for right in numeric_columns(header, rows)]
    lines = [map(text, header), rule, *(map(text, row) for row in rows)]
    table = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    return f"{text(caption)}\n\n{table}" if caption else table


def to_latex(header: Sequence[str], rows: Sequence[Sequence[Any]], caption: str = "") -> str:
    """For the booktabs package."""

    def line(values: Sequence[Any]) -> str:
        return " & ".join(_one_line(value).translate(_LATEX) for value in values) + r" \\"

    columns = "".join("r" if right else "l" for right in numeric_columns(header, rows))
    lines = [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", line(header), r"\midrule"]
    lines += [*map(line, rows), r"\bottomrule", r"\end{tabular}"]
    if caption:
        title = rf"\caption{{{_one_line(caption).translate(_LATEX)}}}"
        lines = [r"\begin{table}", r"\centering", title, *lines, r"\end{table}"]
    return "\n".join(lines) + "\n"


def _one_line(value: object) -> str:
    return " ".join(format_cell(value).split())
