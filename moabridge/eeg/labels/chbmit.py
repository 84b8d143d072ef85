"""CHB-MIT's chbNN-summary.txt."""

import re
from pathlib import Path

from moabridge.eeg.labels.text import Line, Seizure, key_and_value, recording_key, unusable
from moabridge.errors import DataError


class Summary:
    def __init__(self, path: Path, lines: list[Line]) -> None:
        self.path = path
        self.blocks: dict[str, list[Line]] = {}
        block: list[Line] = []
        for line in lines:
            key, value = key_and_value(line)
            if key == "file name":
                if recording_key(value) in self.blocks:
                    raise DataError(f"{value} is listed twice", path, line.number)
                block = self.blocks[recording_key(value)] = [line]
            elif "seizure" in key or key[:1].isdigit():  # The rest of a broken line.
                block.append(line)

    def seizures(self, recording: Path) -> list[Seizure]:
        block = self.blocks.get(recording_key(recording.name))
        if block is None:
            raise unusable(f"{recording.name} is not listed", recording, self.path)
        counts: list[int] = []
        times: list[tuple[float, int]] = []
        for line in block[1:]:
            key, value = key_and_value(line)
            expected = "end" if len(times) % 2 else "start"
            seconds = re.fullmatch(r"(\d{1,9}(?:\.\d+)?)(?: ?s(?:econds?)?)?", value, re.I)
            if key == "number of seizures in file" and re.fullmatch(r"\d{1,9}", value):
                counts.append(int(value))
            elif seconds and re.fullmatch(rf"seizure (\d+ )?{expected} time", key):
                times.append((float(seconds[1]), line.number))
            else:
                wanted = (
                    f"a seizure's {expected} in seconds" if counts else "the number of seizures"
                )
                cause = f"expected {wanted}, not {line.text.strip()!r}"
                raise unusable(cause, recording, self.path, line.number)
        if len(counts) != 1 or len(times) != 2 * counts[0]:
            cause = f"'Number of Seizures in File' does not match the {len(times)} times given"
            raise unusable(cause, recording, self.path, block[0].number)
        return [
            Seizure(onset, end, self.path, line)
            for (onset, line), (end, _) in zip(times[::2], times[1::2], strict=True)
        ]
