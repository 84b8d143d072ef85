"""Figures that need no display and leave pyplot's global state alone."""

import io
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from moabridge.errors import CommandError
from moabridge.files import StrPath, atomic_write


class _NotebookFigure(Figure):
    """Shows itself in a notebook even where pyplot was never imported."""

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


def new_figure(rows: int = 1, **figure_options: Any) -> tuple[Figure, list[Axes]]:
    """A figure with `rows` plots above each other, which share their x axis."""
    defaults: dict[str, Any] = {"figsize": (9, 1.2 + 2.6 * rows), "layout": "constrained"}
    figure = _NotebookFigure(**(defaults | figure_options))
    axes = list(figure.subplots(rows, sharex=True, squeeze=False)[:, 0])
    for plot in axes:
        plot.grid(alpha=0.25)
        plot.spines[["top", "right"]].set_visible(False)
    return figure, axes


def finish(figure: Figure, path: StrPath | None) -> Figure:
    """Save the figure, if there is a path, in the format that its ending names."""
    # A name with two dollar signs is a user's text, not a formula.
    for text in figure.findobj(matplotlib.text.Text):
        if "mathdefault" not in text.get_text():
            text.set_parse_math(text.get_text().count("$") < 2)
    if path is not None:
        kind = Path(path).suffix[1:].lower() or "png"
        if kind not in figure.canvas.get_supported_filetypes():
            raise CommandError(f"Cannot save a plot as .{kind}; use .png, .svg or .pdf.")
        with atomic_write(path) as file:
            figure.savefig(file, format=kind, dpi=130)
    return figure
