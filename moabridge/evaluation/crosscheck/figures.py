"""Whether a printed figure is a given number, in any locale and at the precision printed."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

_TEXT_DECIMALS = 3
_UNDEFINED = {"?", "", "nan", "na", "#n/a"}
_INFINITE = {"infinity": "inf", "inf": "inf", "\u221e": "inf", "-infinity": "-inf", "-inf": "-inf"}
_GROUPING = re.compile(r"(?<=\d)[\s'\u2019](?=\d{3})")
_GROUPED = {
    mark: re.compile(rf"[1-9]\d{{0,2}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}}(?:[{mark}]\d*)?")
    for mark, group in (".,", ",.")
}
_PLAIN = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?")


def parse(text: str, decimal_mark: str) -> Decimal | None:
    """The number, with the digits that were printed; None if it is none."""
    text = _GROUPING.sub("", text.lower().removesuffix("%").strip())
    if text in _UNDEFINED or text in _INFINITE:
        return Decimal(_INFINITE.get(text, "nan"))
    if _GROUPED[decimal_mark].fullmatch(text):
        text = text.replace("," if decimal_mark == "." else ".", "")
    # Even where the mark is a comma, MOA prints small and negative values with a point.
    text = text.replace(decimal_mark, ".")
    return Decimal(text) if _PLAIN.fullmatch(text) else None


@dataclass(frozen=True)
class Precision:
    """How finely a column was printed. One cell cannot tell: 76.0 may be exact or rounded."""

    decimals: int
    digits: int

    @staticmethod
    def of_column(figures: Iterable[Decimal | None]) -> "Precision":
        shapes = [figure.as_tuple() for figure in figures if figure and figure.is_finite()]
        decimals = max((-int(shape.exponent) for shape in shapes), default=_TEXT_DECIMALS)
        return Precision(decimals, max((len(shape.digits) for shape in shapes), default=17))

    @staticmethod
    def of_text(figures: Iterable[Decimal | None]) -> "Precision":
        """MOA's text has up to three decimals, and drops zeros from the end."""
        return Precision(min(_TEXT_DECIMALS, Precision.of_column(figures).decimals), 17)

    def agrees(self, saved: Decimal, ours: Decimal) -> bool:
        if not (saved.is_finite() and ours.is_finite()):
            return str(saved) == str(ours)
        if float(saved) == float(ours):
            return True
        # Rounded either to so many decimals or to so many significant digits.
        last_place = max(-self.decimals, saved.adjusted() + 1 - self.digits if saved else -400)
        last_place = min(last_place, int(saved.as_tuple().exponent))
        return abs(saved - ours) <= Decimal(5).scaleb(last_place - 1)
