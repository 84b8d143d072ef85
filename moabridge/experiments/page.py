"""One self-contained HTML page of text, tables and figures."""

from __future__ import annotations

import base64
import io
import math
import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2
import pandas as pd

from moabridge.experiments import formats
from moabridge.files import StrPath, write_text
from moabridge.tables import format_cell, format_table
from moabridge.version import VERSION

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from moabridge.experiments.results import Results


class Page:
    """`echo`, such as print, is given the text and tables too, as they are added."""

    def __init__(self, title: str, echo: Callable[[str], object] = lambda text: None) -> None:
        self.title = title
        self.problems: list[str] = []
        """The failures among the results that were given to `runs`."""
        self._echo = echo
        self._blocks: list[dict[str, Any]] = []
        self._tables: dict[str, tuple[pd.DataFrame, str]] = {}

    def heading(self, text: str) -> None:
        self._add("heading", text=text, anchor=f"part-{len(self._blocks)}")
        self._echo(f"\n{text}\n{'=' * len(text)}\n")

    def text(self, text: str) -> None:
        self._add("text", text=text)
        self._echo(f"{text}\n")

    def table(
        self,
        frame: pd.DataFrame,
        caption: str,
        note: str = "",
        name: str | None = None,
        *,
        bold: Iterable[tuple[int, str]] = (),
    ) -> None:
        """`name` is the stem of its files; `bold` holds cells, as a row's position and a column."""
        header, rows = formats.cells_of(frame)
        if "match" in header:
            verdicts = [row[header.index("match")] for row in rows]
            compared = verdicts.count("yes") + verdicts.count("no")
            note = f"{verdicts.count('yes')} of {compared} match. {note}".strip()
        self._add(
            "table",
            caption=caption,
            note=note,
            header=header,
            rows=[list(map(format_cell, row)) for row in rows],
            numeric=formats.numeric_columns(header, rows),
            bold=set(bold),
        )
        stem = re.sub(r"\W+", "-", name or caption.lower()).strip("-")[:60]
        stem += f"-{len(self._tables)}" * (stem in self._tables)
        full_caption = f"{caption.rstrip('.')}. {note}".strip()
        self._tables[stem] = frame, full_caption
        self._echo(f"{full_caption}\n\n{format_table(header, rows)}\n")

    def figure(self, figure: Figure, caption: str) -> None:
        image = io.BytesIO()
        figure.savefig(image, format="png", dpi=140)
        self._add("figure", caption=caption, png=base64.b64encode(image.getvalue()).decode())

    def runs(self, results: Results) -> None:
        """Each run's MOA line, folded away, and any failures in plain sight."""
        if problems := results.problems():
            self.problems.append(problems)
        versions = [run.record["provenance"] for run in results.runs if "provenance" in run.record]
        self._add("runs", runs=results.runs, versions=versions[0] if versions else None)

    def write(self, path: StrPath) -> None:
        source = Path(__file__).with_name("page.html").read_text("utf-8")
        template = jinja2.Template(source, autoescape=True, trim_blocks=True, lstrip_blocks=True)
        fields = {"title": self.title, "problems": self.problems, "version": VERSION}
        write_text(path, template.render(blocks=self._blocks, **fields))

    def write_tables(self, folder: Path) -> None:
        """Each table as CSV, Markdown and LaTeX."""
        for stem, (frame, caption) in self._tables.items():
            for ending in "csv", "md", "tex":
                formats.write_table(frame, folder / f"{stem}.{ending}", caption)

    def _add(self, kind: str, **content: Any) -> None:
        self._blocks.append({"kind": kind, **content})


def beside(keys: pd.DataFrame, paper: Iterable[str | None], ours: Iterable[float]) -> pd.DataFrame:
    """`keys` with a paper's values as printed, ours, and whether ours rounds or is cut to them."""
    printed, values = list(paper), list(ours)
    verdicts = [_verdict(text, value) for text, value in zip(printed, values, strict=True)]
    columns = {"paper": printed, "ours": values, "match": verdicts}
    # As objects, so that counts stay whole beside fractions.
    return keys.reset_index(drop=True).join(pd.DataFrame(columns, dtype=object))


def _verdict(printed: str | None, value: float | None) -> str | None:
    if not isinstance(printed, str) or value is None:
        return None
    if not math.isfinite(value):
        return "no"
    theirs, ours = Decimal(printed.replace(",", "").rstrip("%")), Decimal(f"{value:.12g}")
    unit = Decimal(1).scaleb(int(theirs.as_tuple().exponent))
    cut = ours // unit * unit == theirs
    return "yes" if cut or abs(ours - theirs) <= unit / 2 else "no"
