"""What an exported file records about its stream, beyond columns and rows."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from moabridge.errors import DataError

if TYPE_CHECKING:
    from moabridge.streams.stream import Stream

FORMAT = 1
_KINDS = {
    "format": int,
    "origin": str,
    "target": str,
    "drifts": list,
    "drift_width": int,
    "positive": list,
    "synthetic": bool,
}


def notes_of(stream: Stream) -> dict[str, Any]:
    notes = {
        "format": FORMAT,
        "origin": stream.origin,
        "target": stream.schema.names[stream.schema.target],
        "drifts": [*map(int, stream.drifts)],
        "drift_width": int(stream.drift_width) if stream.drifts else None,
        "positive": list(stream.positive),
        "synthetic": stream.has_synthetic,
    }
    return {key: value for key, value in notes.items() if value}


def require_valid(key: str, value: object) -> None:
    item = int if key == "drifts" else str
    if key in _KINDS and (
        not isinstance(value, _KINDS[key])
        or (isinstance(value, list) and not all(isinstance(each, item) for each in value))
    ):
        raise DataError(f"moabridge's note {key!r} is damaged; correct or delete it")
    if key == "format" and value != FORMAT:
        raise DataError(f"this moabridge reads its format {FORMAT}, not {value}; upgrade it")


def restore(stream: Stream, notes: Mapping[str, Any]) -> Stream:
    schema = stream.schema
    positive = (
        notes.get("positive", ()) if notes.get("target") == schema.names[schema.target] else ()
    )
    return replace(
        stream,
        origin=notes.get("origin", stream.origin),
        drifts=tuple(notes.get("drifts", ())),
        drift_width=notes.get("drift_width", 1),
        positive=tuple(positive),
    )
