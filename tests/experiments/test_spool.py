import itertools
import shutil
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse

import moabridge as mb
from moabridge.experiments.spool import read_spool, write_spool
from moabridge.streams.chunk import concat, rechunk

X = np.random.default_rng(1).integers(0, 3, (50, 4)).astype(float)
Y = np.arange(50) % 2


def edited(stream, **changes):
    return replace(stream, source=lambda: [replace(concat(stream.chunks()), **changes)])


@pytest.mark.parametrize("matrix", [X, sparse.csr_array(X)], ids=["dense", "sparse"])
def test_rows_come_back_under_a_hash_that_ignores_chunking(tmp_path, matrix):
    stream = edited(mb.Stream.from_arrays(matrix, Y), weights=1.0 + Y, synthetic=np.arange(50) == 9)
    whole = write_spool(stream, tmp_path)
    cut = write_spool(replace(stream, source=lambda: rechunk(stream.chunks(), 7)), tmp_path)
    assert cut == whole
    assert np.array_equal(concat(read_spool(cut)).dense(), np.column_stack([X, Y]))


def test_any_change_changes_the_hash(tmp_path):
    stream = mb.Stream.from_arrays(X, Y)
    variants = [
        stream,
        stream.head(49),
        stream.shuffle(),
        mb.Stream.from_arrays(np.nextafter(X, 9), Y),
        mb.Stream.from_arrays(X, Y + 1),
        mb.Stream.from_arrays(X, Y, nominal=0),
        edited(stream, weights=1.0 + Y),
        edited(stream, synthetic=Y == 1),
    ]
    assert len({write_spool(each, tmp_path) for each in variants}) == len(variants)


def test_an_endless_stream_is_stopped_before_the_disk_is_full(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=100_000))
    endless = mb.Stream.from_chunks(itertools.repeat((X, Y)), classes=[0, 1])
    with pytest.raises(mb.DataError, match=r"\.head\(rows\)"):
        write_spool(endless, tmp_path)
