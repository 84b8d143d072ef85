"""Telling seizures from the other named events of a table or of EDF+ annotations."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from moabridge.eeg.labels.table import Event
from moabridge.eeg.labels.text import Seizure
from moabridge.eeg.patterns import plain, wildcard
from moabridge.errors import DataError
from moabridge.streams.schema import abridge

_SEIZURE = r"(sz|seiz|seizure|ictal)( ?#?\d+)?|sz_\S+"
_MIGHT_BE_SEIZURE = r"seiz|sz\b|\bsz|\bictal"
_MARK = r"(.*?)[ _-]?(?:(start|onset|begin)|(end|offset|stop))"
_BACKGROUND = ("bckg", "background")
_HOW_TO_NAME = "name the events that are seizures with events=[...] or --events"


class EventNames:
    def __init__(self, wanted: Sequence[str] | None) -> None:
        self.by_default = wanted is None
        self.pattern = re.compile(_SEIZURE) if wanted is None else wildcard(wanted)
        self.passed_over: set[str] = set()

    def seizures(self, events: Iterable[Event], file: Path) -> list[Seizure]:
        """Events with a duration, and pairs of marks such as "Seizure onset" and "Seizure end"."""
        seizures = []
        opened: Seizure | None = None
        for onset, end, name, line, _ in sorted(events, key=lambda event: event.onset or 0):
            text = plain(name or "")
            mark = re.fullmatch(_MARK, text)
            if mark and not (self.pattern.fullmatch(mark[1]) or self.pattern.fullmatch(text)):
                mark = None
            if name is not None and not mark and not self.pattern.fullmatch(text):
                if self.by_default and re.search(_MIGHT_BE_SEIZURE, text):
                    raise DataError(f"is {name!r} a seizure? {_HOW_TO_NAME}", file, line)
                if text not in _BACKGROUND:
                    self.passed_over.add(name)
            elif onset is None:
                # A row with a file name and nothing else says that the file has no seizure.
                if end is not None or name is not None:
                    raise DataError("the seizure has no onset", file, line)
            elif mark and mark[3]:
                if opened is None:
                    raise DataError(f"{name!r} at {onset:g} s follows no onset", file, line)
                seizures.append(opened._replace(end=onset))
                opened = None
            elif opened:
                break
            elif end is None or (name is not None and end == onset):
                opened = Seizure(onset, onset, file, line)
            else:
                seizures.append(Seizure(onset, end, file, line))
        if opened:
            raise DataError(f"the seizure at {opened.onset:g} s has no end", file, opened.line)
        return seizures

    def none_found(self, file: Path) -> DataError:
        seen = abridge(sorted(self.passed_over))
        return DataError(
            f"no seizure among the events ({seen or 'there are none'}); {_HOW_TO_NAME}, give "
            "a label file, or say that there is no seizure with labels=[] or --no-seizures",
            file,
        )
