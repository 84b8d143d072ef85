import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

import moabridge as mb
from moabridge.streams.chunk import Chunk, rechunk
from tests.streams.readers import values_of

X = np.arange(30.0).reshape(10, 3)


@pytest.fixture(params=[np.array, csr_array])
def stream(request):
    return replace(mb.Stream.from_arrays(request.param(X), np.arange(10) % 2), drifts=(3, 8))


def test_head_select_and_drop(stream):
    cut = pickle.loads(pickle.dumps(stream.head(4).select(["X3", 0])))
    assert (cut.schema.names, cut.schema.target) == (["x3", "x1", "class"], 2)
    assert (cut.rows, cut.drifts) == (4, (3,))
    assert values_of(cut).tolist() == [[2, 0, 0], [5, 3, 1], [8, 6, 0], [11, 9, 1]]
    assert stream.drop("x2").to_frame().columns.tolist() == ["x1", "x3", "class"]
    assert stream.head(0).to_frame().shape == (0, 4)
    with pytest.raises(mb.DataError, match="is the target"):
        stream.drop("class")
    with pytest.raises(mb.CommandError, match="whole number"):
        stream.head(-1)


def test_a_shuffle_is_fixed_by_its_seed(stream):
    one, again, two = (values_of(stream.shuffle(seed)).tolist() for seed in (1, 1, 2))
    assert one == again != two
    assert sorted(one) == values_of(stream).tolist() != one
    assert values_of(stream.shuffle(1).reseed(1)).tolist() == two
    assert stream.shuffle().drifts == ()


def test_head_counts_real_rows_and_a_shuffle_refuses_synthetic_ones(stream):
    chunk = Chunk(values_of(stream), np.arange(10) % 2 == 1)
    marked = replace(stream, source=lambda: chunk.pieces(3), rows=5, has_synthetic=True)
    assert len(values_of(marked.head(3))) == 5
    with pytest.raises(mb.DataError, match="shuffle first"):
        marked.shuffle()


def test_a_changed_stream_no_longer_claims_its_file(tmp_path, stream):
    stream.to_arff(tmp_path / "data.arff")
    read = mb.read_arff(tmp_path / "data.arff")
    assert read.arff_file == tmp_path / "data.arff"
    for changed in read.head(2), read.drop(0), read.shuffle(), read.without_weights():
        assert changed.arff_file is None


@given(st.integers(1, 12), st.integers(1, 12))
def test_rechunking_keeps_every_row(first, second):
    parts = list(rechunk(Chunk(X).pieces(first), second))
    assert {len(part) for part in parts[:-1]} <= {second}
    assert np.array_equal(np.concatenate([part.values for part in parts]), X)
