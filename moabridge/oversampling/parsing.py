"""Oversamplers from text, such as "EWMCD-B chunk_size=400 rare=yes"."""

import csv
import shlex
from dataclasses import fields, replace
from typing import Any

from moabridge.errors import CommandError
from moabridge.oversampling.base import Oversampler
from moabridge.oversampling.ewmcd import EWMCD
from moabridge.oversampling.saw import SAW
from moabridge.oversampling.smote import SMOTE

_DEFAULTS = {method.name: method for method in (EWMCD("A"), EWMCD("B"), SAW(), SMOTE())}


def parse_oversampler(text: str) -> Oversampler | None:
    """Read a name and `option=value` pairs, as `Oversampler.spec` writes them; "none" is None."""
    try:
        name, *pairs = shlex.split(text) or [""]
    except ValueError as error:
        raise CommandError(f"cannot read the oversampler {text!r}: {error}") from None
    if name.lower() == "none":
        if pairs:
            raise CommandError(f"the oversampler none takes no options, but got {pairs[0]!r}")
        return None
    method = EWMCD() if name.upper() == "EWMCD" else _DEFAULTS.get(name.upper().replace("_", "-"))
    if method is None:
        raise CommandError(f"unknown oversampler {name!r}; choose none, {', '.join(_DEFAULTS)}")
    return replace(method, **dict(_read_option(method, pair) for pair in pairs))


def _read_option(method: Oversampler, pair: str) -> tuple[str, Any]:
    option, equals, text = pair.partition("=")
    option = option.replace("-", "_")
    known = sorted(field.name for field in fields(method))
    if not equals or option not in known:
        raise CommandError(
            f"{method.name} cannot take {pair!r}; write option=value with one of {', '.join(known)}"
        )
    default = getattr(method, option)
    try:
        if isinstance(default, tuple):
            items = next(csv.reader([text]))
            return option, tuple(map(float, items) if default else items)
        return option, type(default)(text)
    except (ValueError, csv.Error):
        return option, text  # The oversampler's own check says what it expects.
