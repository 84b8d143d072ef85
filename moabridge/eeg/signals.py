"""Matching signals across recordings by label."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from moabridge.eeg.edf import Recording, Signal
from moabridge.eeg.patterns import plain, wildcard
from moabridge.errors import DataError

_Index = dict[str, tuple[str, Signal]]


@dataclass(frozen=True)
class Channel:
    """One signal, as each recording holds it."""

    name: str
    signals: tuple[Signal, ...]

    @property
    def lowest_rate(self) -> Fraction:
        return min(signal.rate for signal in self.signals)


def match_signals(
    recordings: Sequence[Recording], wanted: Sequence[str] | None, notes: list[str]
) -> list[Channel]:
    """The wanted signals. A `*`, or no list, takes only those that all recordings share."""
    indexes = _shorten_keys([_index(recording) for recording in recordings])
    names: dict[str, str] = {}
    required = set()
    for name in ["*"] if wanted is None else wanted:
        key = plain(name) if plain(name) in indexes[0] else _short(plain(name))
        matches = wildcard([name]).fullmatch
        found = [
            (k, label)
            for index in indexes
            for k, (label, _) in index.items()
            if matches(plain(label))
        ]
        if "*" not in name or not found:
            found = [(key, name)]
            required.add(key)
        for key, label in found:
            names.setdefault(key, label)

    channels, left_out, faults = [], [], []
    for key, name in names.items():
        fault = _fault(key, name, recordings, indexes)
        if fault is None:
            channels.append(Channel(indexes[0][key][0], tuple(index[key][1] for index in indexes)))
        elif key in required:
            raise fault
        else:
            left_out.append(name)
            faults.append(fault)
    if faults and not channels:
        raise DataError(f"no signal is in every recording; for example, {faults[0]}")
    if not channels:
        raise DataError("there is no signal to read")
    if left_out:
        notes.append(
            f"left out, as not in every recording with the same unit: {', '.join(left_out)}"
        )
    return channels


def _fault(
    key: str,
    name: str,
    recordings: Sequence[Recording],
    indexes: list[_Index],
) -> DataError | None:
    for recording, index in zip(recordings, indexes, strict=True):
        if key not in index:
            present = ", ".join(label for label, _ in index.values())
            return DataError(f"no signal {name!r}; there are: {present}", recording.path)
        unit, first_unit = index[key][1].unit, indexes[0][key][1].unit
        if unit != first_unit:
            return DataError(
                f"signal {name!r} is in {unit!r}, but in {first_unit!r} in {recordings[0].path}",
                recording.path,
            )
    return None


def _index(recording: Recording) -> _Index:
    """Each signal and its column name, under a key that ignores case."""
    named: _Index = {}
    seen: Counter[str] = Counter()
    for signal in recording.signals:
        name = label = signal.label or "unnamed"
        seen[plain(label)] += 1
        # CHB-MIT holds T8-P8 twice; "class" is the target's name.
        while plain(name) in named or name == "class":
            name = f"{label} ({seen[plain(label)]})"
            seen[plain(label)] += plain(name) in named
        named[plain(name)] = name, signal
    return named


def _shorten_keys(indexes: list[_Index]) -> list[_Index]:
    """Drop a leading "EEG", unless some recording has the label both with and without it."""
    needed = {key for index in indexes for key in index if _short(key) in index}
    return [
        {key if key in needed else _short(key): value for key, value in index.items()}
        for index in indexes
    ]


def _short(key: str) -> str:
    return key.removeprefix("eeg ")
