from dataclasses import replace
from itertools import count, islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import moabridge as mb
from moabridge.streams.chunk import Chunk
from tests.oversampling.rows import (
    SHORT_ON_PURPOSE,
    chunks_of,
    made_by_chunk,
    random_rows,
    read,
    stream_of,
)

pytestmark = SHORT_ON_PURPOSE
NAN = np.nan
STAY, REACH = (0, 1e-12), (1 - 1e-12, 1)
"""Ranges of RV under which a synthetic row is its source, or the centroid."""
EXAMPLE = chunks_of(
    [(0, 0), (4, 0), (10, 10)],
    [(2, 0), (2, 4)],
    [(3, 1), (5, 1)],
    [],
    [(3, 0), (5, 0)],
)


def ewmcd(model, rv=STAY, chunk_size=20, **options):
    return mb.EWMCD(model, chunk_size, rv, placement="after", **options)


def points(method, stream):
    """Each chunk's synthetic rows, rounded and sorted, without their class."""
    return [
        sorted(map(tuple, rows[:, :-1].round(6).tolist())) for rows in made_by_chunk(method, stream)
    ]


def test_model_a_on_an_example_worked_on_paper():
    # Chunk 2: C = (2, 2), MSE 4; the three earlier rows lie at 8, 8 and 128.
    # Chunk 3: C = (4, 1), MSE 1; (2, 0) and (2, 4) lie at 5 and 13.
    # Chunk 5: C = (4, 0), MSE 1; (3, 1) and (5, 1), carried over chunk 4, lie at 2.
    assert points(ewmcd("A"), stream_of(EXAMPLE)) == [[], [], [], [], []]
    # Here chunk 2 has C = (2, 2) and MSE 8, which (0, 0) and (4, 0) just meet.
    # Chunk 4: C = (2, 0), MSE 9; the synthetic rows lie at 4, and chunk 2's own at 4 and 20.
    rows = chunks_of([(0, 0), (4, 0), (10, 10)], [(0, 4), (4, 0)], [], [(-1, 0), (5, 0)])
    expected = [[], [(0, 0), (4, 0)], [], [(0, 0), (4, 0), (4, 0)]]
    assert points(ewmcd("A"), stream_of(rows)) == expected
    assert points(ewmcd("A", REACH), stream_of(rows))[1] == [(2, 2), (2, 2)]


def test_model_b_on_an_example_worked_on_paper():
    # Chunk 2: C = (3.6, 2.8), and chunk 1's rows are exempt, even (10, 10).
    # Chunk 3: C = (3, 1.5), MSE 3.75; of the older rows only (4, 0) is near, at 3.25.
    # Chunk 4: C = (4, 1) from chunk 3 alone, MSE 1; (4, 0) lies at 1, the others at 5 and 13.
    # Chunk 5: C = (4, 0), MSE 1; (4, 0) lies at 0, (3, 1) and (5, 1) at 2.
    assert points(ewmcd("B"), stream_of(EXAMPLE)) == [
        [],
        [(0, 0), (4, 0), (10, 10)],
        [(2, 0), (2, 4), (4, 0)],
        [(3, 1), (4, 0), (5, 1)],
        [(4, 0)],
    ]
    assert points(ewmcd("B", REACH), stream_of(EXAMPLE))[1] == [(3.6, 2.8)] * 3


@settings(max_examples=40)
@given(
    st.sampled_from("AB"),
    st.sampled_from([(0, 1), (0, 0.5), (0.5, 1)]),
    st.sampled_from([0.02, 0.1, 0.3]),
    st.integers(0, 999),
)
def test_each_step_is_the_papers_algorithm(model, rv, share, seed):
    """Selects by adding each row to the cluster, as Algorithm 1 does, then checks Equation 2."""
    rows = random_rows(seed, 330, (1 - share, share))
    made = made_by_chunk(ewmcd(model, rv, 40, max_share=1, rare=1), stream_of(rows))
    previous, older = [], []
    for start, synthetic in zip(range(0, 330, 40), made, strict=True):
        own = [row[:-1] for row in rows[start : start + 40] if row[-1] == 1]
        cluster = own + previous if model == "B" else own
        if not cluster:
            assert not len(synthetic)
            previous, older = [], previous + older
            continue
        centroid = np.mean(cluster, axis=0)

        def mse(members, centroid=centroid):
            return np.mean([np.sum((member - centroid) ** 2) for member in members])

        kept, tested = (previous, older) if model == "B" else ([], previous + older)
        kept = kept + [x for x in tested if mse([*cluster, x]) <= mse(cluster) * (1 + 1e-13)]
        assert len(synthetic) == len(kept)
        for source, row in zip(kept, synthetic[:, :-1], strict=True):
            ends = source + (centroid - source) * np.array(rv)[:, None]
            assert (ends.min(axis=0) - 1e-9 <= row).all() and (row <= ends.max(axis=0) + 1e-9).all()
        previous, older = own, list(synthetic[:, :-1])


@pytest.mark.parametrize("rv", [(0, 1), (0, 0.5), (0.5, 1)])
def test_rv_is_uniform_and_drawn_for_each_feature(rv):
    rows = chunks_of([(0, 0)] * 1000, [(2, 2)] * 1000, size=4000)
    draws = made_by_chunk(ewmcd("B", rv, 4000), stream_of(rows))[1][:, :2]
    shares = np.array([0, 0.25, 0.5, 0.75, 1])
    assert_allclose(np.quantile(draws, shares), rv[0] + shares * (rv[1] - rv[0]), atol=0.03)
    assert abs(np.corrcoef(draws.T)[0, 1]) < 0.1


def test_a_cluster_of_one_row_keeps_only_its_twins():
    rows = chunks_of([(1, 1), (1, 2)], [(1, 1)])
    assert points(ewmcd("A", (0, 1)), stream_of(rows)) == [[], [(1, 1)]]


@pytest.mark.parametrize("model", "AB")
def test_each_rare_class_is_treated_as_if_it_were_the_only_one(model):
    stream = stream_of(random_rows(1, 2000, (0.06, 0.8, 0.1, 0.04)), classes=4)
    method = ewmcd(model, chunk_size=200, max_share=1)
    together = np.concatenate(made_by_chunk(method, stream))
    assert set(together[:, -1]) == {0, 2, 3}
    for label in (0, 2, 3):
        alone = np.concatenate(made_by_chunk(replace(method, rare=label), stream))
        assert_allclose(together[together[:, -1] == label], alone, atol=1e-9)


def test_the_rare_class_follows_the_rows_seen_so_far():
    rows = np.r_[random_rows(1, 400, (0.8, 0.2)), random_rows(2, 1200, (0.2, 0.8))]
    made = made_by_chunk(ewmcd("B", chunk_size=100), stream_of(rows))
    assert set(made[2][:, -1]) == {1}
    assert set(made[-1][:, -1]) == {0}


def test_a_missing_value_counts_as_a_typical_one_and_stays_missing():
    # C = (1, 10) and the variances are 1 and 100: what is known of a row decides.
    rows = chunks_of([(1.5, NAN), (2.5, NAN), (NAN, 19), (NAN, 21)], [(0, 0), (2, 20), (NAN, NAN)])
    made = made_by_chunk(ewmcd("A", REACH), stream_of(rows))[1]
    assert_allclose(made[:, :2], [(1, NAN), (NAN, 10)])


def test_nominal_features_count_in_distances():
    # The cluster is mostly "a" (0). Its numbers have variance 1, so a mismatch weighs 2 and the
    # MSE is 1.375. Label "a" lies at 0.125, "b" at 1.125, "c" at 1.625.
    earlier = [(1.1, 0), (1.2, 0), (0.4, 1), (0.6, 1), (0, 2)]
    stream = stream_of(chunks_of(earlier, [(-1, 0), (1, 0), (-1, 0), (1, 1)]), nominal=[1])
    assert points(ewmcd("A"), stream)[1] == [(0.4, 1), (1.1, 0)]


def test_a_label_gives_way_to_the_clusters_as_often_as_rv_says():
    stream = stream_of(chunks_of([(0,)] * 1000, [(2,)] * 1000, size=4000), nominal=[0])
    labels = made_by_chunk(ewmcd("B", (0.5, 1), 4000), stream)[1][:, 0]
    assert set(labels) == {0, 2}
    assert (labels == 2).mean() == pytest.approx(0.75 * 0.5, abs=0.04)


@pytest.mark.parametrize("shares", [(0.8, 0.2), (0.7, 0.1, 0.15, 0.05)])
@pytest.mark.parametrize("method", [ewmcd("B", (0, 1), 100), mb.SAW(100, 30, placement="after")])
def test_the_guard_keeps_rare_classes_from_the_majority(method, shares):
    rows = random_rows(3, 3000, shares)
    stream, common = (
        stream_of(rows, classes=len(shares)),
        (rows[:, -1] == 0).reshape(-1, 100).sum(1),
    )

    def rare_shares(method):
        return 1 - common / [100 + len(made) for made in made_by_chunk(method, stream)]

    assert rare_shares(method).max() == 0.5
    assert rare_shares(replace(method, max_share=1)).max() > 0.7
    assert 0.43 < rare_shares(replace(method, max_share=0.45)).max() <= 0.45


def test_the_guard_changes_nothing_until_it_is_needed():
    stream = stream_of(random_rows(4, 4000, (0.99, 0.01)))
    guarded, free = (mb.EWMCD("B", 400, max_share=share).transform(stream) for share in (0.5, 1))
    assert_array_equal(read(guarded)[0], read(free)[0])


def test_the_guard_bounds_the_window_on_an_endless_stream():
    def endless():
        return (Chunk(random_rows(number, 50, (0.8, 0.2))) for number in count())

    stream = mb.EWMCD("B", 50).transform(replace(stream_of(np.zeros((1, 4))), source=endless))
    assert 80 < max(map(len, islice(stream.chunks(), 300))) <= 100
