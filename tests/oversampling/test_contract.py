"""What holds for every oversampler."""

import pickle
import warnings
from dataclasses import replace
from itertools import count, islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from scipy.sparse import csr_array

import moabridge as mb
from moabridge.streams.chunk import Chunk
from tests.oversampling.rows import SHORT_ON_PURPOSE, random_rows, read, stream_of

pytestmark = SHORT_ON_PURPOSE
METHODS = [mb.EWMCD("A", 40), mb.EWMCD("B", 40), mb.SAW(40), mb.SMOTE(100)]
every_method = pytest.mark.parametrize("method", METHODS, ids=lambda method: method.name)
quick = settings(max_examples=20)
NOMINAL = st.sampled_from([(), (1,), (0, 1, 2)])


@st.composite
def cases(draw):
    """Rows, and the options of `stream_of` for them."""
    shares = draw(st.sampled_from([(0.9, 0.1), (0.03, 0.97), (0.5, 0.5), (0.1, 0.7, 0.15, 0.05)]))
    nominal, missing = draw(NOMINAL), draw(st.sampled_from([0, 0.002, 0.3]))
    seed, size = draw(st.integers(0, 999)), draw(st.integers(1, 500))
    rows = random_rows(seed, size, shares, nominal=nominal, missing=missing)
    return rows, {"nominal": nominal, "classes": len(shares)}


@every_method
@quick
@given(cases())
def test_real_rows_pass_unchanged_and_synthetic_ones_fit_the_schema(method, case):
    rows, options = case
    rows.flags.writeable = False
    output, synthetic = read(method.transform(stream_of(rows, **options)))
    assert_array_equal(output[~synthetic], rows)
    assert np.isin(output[synthetic, -1], range(options["classes"])).all()
    labels = output[synthetic][:, list(options["nominal"])]
    assert (np.isin(labels, [0, 1, 2]) | np.isnan(labels)).all()


@every_method
@quick
@given(cases(), st.integers(1, 130))
def test_the_sources_chunks_and_memory_order_do_not_matter(method, case, pieces):
    rows, options = case
    whole = read(method.transform(stream_of(rows, **options)))
    cut = read(method.transform(stream_of(np.asfortranarray(rows), pieces=pieces, **options)))
    assert_array_equal(cut[0], whole[0])
    assert_array_equal(cut[1], whole[1])


@every_method
@quick
@given(cases(), st.floats(0, 1), st.sampled_from(["spread", "after"]))
def test_nothing_depends_on_a_later_row(method, case, share, placement):
    rows, options = case
    method = replace(method, placement=placement)
    cut = int(share * (len(rows) - 1))
    whole, synthetic = read(method.transform(stream_of(rows, **options)))
    before_cut = np.flatnonzero(~synthetic)[cut]
    other, _ = read(method.transform(stream_of(np.r_[rows[:cut], np.ones((60, 4))], **options)))
    assert_array_equal(other[:before_cut], whole[:before_cut])


@every_method
def test_no_synthetic_row_precedes_a_real_row_that_went_into_it(method):
    rows = random_rows(1, 1000)
    rows[:, 0] = np.arange(1, 1001) / 1e6  # Too small to count in a distance.
    output, synthetic = read(method.transform(stream_of(rows)))
    assert synthetic.sum() > 50
    assert (output[synthetic, 0] <= np.cumsum(~synthetic)[synthetic] / 1e6).all()


@every_method
def test_a_constant_column_stays_constant_and_infinity_spoils_nothing(method):
    rows = random_rows(2, 600, (0.8, 0.2))
    rows[:, 0] = 0.1
    rows[::9, 1] = np.inf
    output, synthetic = read(method.transform(stream_of(rows)))
    assert synthetic.sum() > 50
    assert (output[:, 0] == 0.1).all()
    assert not np.isnan(output).any()


@every_method
def test_a_sparse_stream_gives_the_dense_ones_rows(method):
    rows = random_rows(3, 310).clip(0)
    dense = stream_of(rows)
    sparse = method.transform(replace(dense, source=lambda: Chunk(csr_array(rows)).pieces(70)))
    assert_array_equal(read(sparse)[0], read(method.transform(dense))[0])
    assert all(chunk.values.has_sorted_indices for chunk in sparse.chunks())


@every_method
def test_the_target_may_be_any_column(method):
    stream = stream_of(random_rows(4, 300))
    output, synthetic = read(method.transform(stream.select(["class", "x0", "x1", "x2"])))
    assert set(output[synthetic, 0]) == {1}


@every_method
def test_an_endless_stream_is_read_only_as_far_as_needed(method):
    numbers = count()
    chunks = (Chunk(random_rows(number, 40)) for number in numbers)
    stream = method.transform(replace(stream_of(np.zeros((1, 4))), source=lambda: chunks))
    assert len(list(islice(stream.chunks(), 5))) == 5
    assert next(numbers) == 5


@every_method
def test_streams_with_no_rows_or_one_class_gain_nothing(method):
    assert list(method.transform(stream_of(np.empty((0, 4)))).chunks()) == []
    assert not read(method.transform(stream_of(random_rows(5, 200, (1, 0)))))[1].any()


@every_method
def test_the_result_describes_itself_pickles_and_reads_twice(method, tmp_path):
    source = replace(stream_of(random_rows(6, 300)), command="x", arff_file=tmp_path, drifts=(9,))
    stream = replace(method, rare=1).transform(source)
    assert (stream.command, stream.arff_file, stream.has_synthetic) == (None, None, True)
    assert (stream.drifts, stream.positive, stream.rows) == ((9,), ("1",), 300)
    assert method.name in stream.origin
    assert_array_equal(read(stream)[0], read(stream)[0])
    assert_array_equal(read(pickle.loads(pickle.dumps(stream)))[0], read(stream)[0])


@every_method
def test_a_repeat_reseeds_the_source_and_the_oversampler(method):
    source = stream_of(random_rows(7, 300))
    shuffled = source.shuffle(seed=4)
    expected = replace(method, seed=3).transform(shuffled.reseed(2))
    assert_array_equal(read(method.transform(shuffled).reseed(2))[0], read(expected)[0])
    stream = method.transform(source)
    assert_array_equal(read(stream.reseed(0))[0], read(stream)[0])
    assert not np.array_equal(read(stream.reseed(1))[0], read(stream)[0])


@every_method
def test_streams_that_cannot_be_oversampled_are_refused(method):
    rows = random_rows(8, 100)
    stream = stream_of(rows)
    with pytest.raises(mb.DataError, match="already oversampled"):
        method.transform(method.transform(stream))
    with pytest.raises(mb.DataError, match="needs classes"):
        method.transform(mb.Stream.from_arrays(rows, rows[:, 0]))
    with pytest.raises(mb.DataError, match="weighted"):
        read(method.transform(replace(stream, source=lambda: [Chunk(rows, weights=rows[:, 3])])))
    with pytest.raises(mb.CommandError, match="the classes are '0', '1'"):
        replace(method, rare="yes").transform(stream)
    with pytest.raises(mb.CommandError, match="every class"):
        replace(method, rare=[0, 1]).transform(stream)
    with pytest.raises(mb.CommandError, match="takes a Stream"):
        method.transform(rows)


def test_a_stream_too_short_to_gain_from_its_chunks_is_warned_of():
    stream = stream_of(random_rows(9, 937))
    with pytest.warns(UserWarning, match="first 3,200 rows, and the stream has 937"):
        mb.EWMCD().transform(stream)
    with warnings.catch_warnings(action="error"):
        mb.EWMCD(chunk_size=400).transform(stream)


@pytest.mark.parametrize("method", [mb.EWMCD(chunk_size=100_000), mb.SMOTE(100_000)], ids=str)
def test_a_sparse_stream_too_wide_for_dense_rows_is_refused(method):
    stream = mb.Stream.from_arrays(csr_array((4, 3000)), [0, 1, 0, 0])
    with pytest.raises(mb.DataError, match="at most 66,644 rows"):
        read(method.transform(stream))
