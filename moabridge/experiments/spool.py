"""A stream's rows, read once into a scratch file that every cell then reads.

So all cells see the very rows that were hashed, even if their source changes, can be read only
once, cannot be pickled or is out of a worker's reach.
"""

import hashlib
import pickle
import shutil
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from moabridge.errors import DataError
from moabridge.experiments.fingerprints import digest
from moabridge.streams.chunk import Chunk
from moabridge.streams.stream import Stream


def write_spool(stream: Stream, folder: Path) -> Path:
    """Copy the rows into `folder`. The file's name is their hash, however they were chunked."""
    hashes = defaultdict[str, Any](hashlib.sha256)
    room, rows = shutil.disk_usage(folder).free // 2, 0
    draft = folder / "draft"
    with draft.open("wb") as file:
        for chunk in stream.chunks():
            for name, array in _arrays(chunk, rows).items():
                hashes[name].update(np.ascontiguousarray(array))
            pickle.dump(chunk, file, pickle.HIGHEST_PROTOCOL)
            rows += len(chunk)
            if file.tell() > room:
                raise DataError(
                    f"{rows:,} rows of {stream.origin} fill half the free disk space of {folder}; "
                    "cut the stream with .head(rows), or use an output folder with more room"
                )
    if not rows:
        raise DataError(f"there is no row in {stream.origin}")
    schema = [stream.schema.target, *map(asdict, stream.schema.columns)]
    parts = {name: each.hexdigest() for name, each in hashes.items()}
    return draft.replace(folder / digest([schema, parts]))


def read_spool(path: Path) -> Iterator[Chunk]:
    with path.open("rb") as file:
        while file.peek(1):
            yield pickle.load(file)


def _arrays(chunk: Chunk, first_row: int) -> dict[str, NDArray[Any]]:
    values = chunk.values
    if isinstance(values, np.ndarray):
        arrays: dict[str, NDArray[Any]] = {"values": values}
    else:
        lengths, columns = np.diff(values.indptr).astype(np.int64), values.indices.astype(np.int64)
        arrays = {"stored": values.data, "lengths": lengths, "columns": columns}
    if chunk.synthetic is not None and chunk.synthetic.any():
        arrays["synthetic"] = first_row + np.flatnonzero(chunk.synthetic)
    if chunk.weights is not None and len(weighted := np.flatnonzero(chunk.weights != 1)):
        arrays |= {"weighted": first_row + weighted, "weights": chunk.weights[weighted]}
    return arrays
