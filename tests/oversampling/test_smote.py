import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial import KDTree

import moabridge as mb
from tests.oversampling.rows import random_rows, read, stream_of


def counts(method, shares):
    stream = stream_of(random_rows(1, 10_000, shares), classes=len(shares))
    return np.bincount(read(method.transform(stream))[0][:, -1].astype(int))


@pytest.mark.parametrize("shares", [(0.9, 0.1), (0.02, 0.98), (0.05, 0.6, 0.25, 0.1)])
def test_every_class_is_brought_level(shares):
    found = counts(mb.SMOTE(), shares)
    assert_allclose(found, found.max(), rtol=0.04)


def test_ratio_and_rare_limit_what_is_added():
    assert_allclose(counts(mb.SMOTE(ratio=0.5), (0.9, 0.1)), (9000, 4500), rtol=0.04)
    assert_allclose(counts(mb.SMOTE(rare=2), (0.7, 0.2, 0.1)), (7000, 2000, 7000), rtol=0.05)


def test_a_row_lies_between_a_row_of_the_window_and_one_of_its_nearest_of_the_same_class():
    rows = random_rows(2, 400, (0.7, 0.15, 0.15))
    method = mb.SMOTE(200, neighbors=2, placement="after")
    output, synthetic = read(method.transform(stream_of(rows, classes=3)))
    assert synthetic.sum() > 300
    for row, seen in zip(output[synthetic], np.cumsum(~synthetic)[synthetic], strict=True):
        # Chunks are 5 rows long, and once the window is full, it moves every fourth.
        end = seen if seen < 200 else seen - seen % 20
        window = rows[max(0, end - 200) : end]
        pool = window[window[:, -1] == row[-1]]
        near = KDTree(pool).query(pool, k=min(3, len(pool)))[1][:, 1:]
        lengths = np.linalg.norm(pool - row, axis=1)
        detours = (
            lengths[:, None] + lengths[near] - np.linalg.norm(pool[:, None] - pool[near], axis=2)
        )
        assert detours.min() < 1e-9


def test_nominal_features_choose_the_neighbours_and_keep_their_labels():
    rows = random_rows(3, 2000, (0.8, 0.2), nominal=[0, 1, 2])
    rare = rows[:, -1] == 1
    rows[rare, :3] = 2 * (rows[rare, :1] > 0)
    output, synthetic = read(mb.SMOTE().transform(stream_of(rows, nominal=[0, 1, 2])))
    assert {tuple(row) for row in output[500:][synthetic[500:], :3]} == {(0, 0, 0), (2, 2, 2)}


def test_a_class_of_one_row_has_no_neighbour_and_gains_nothing():
    rows = random_rows(4, 300, (1, 0))
    rows[10, -1] = 1
    assert not read(mb.SMOTE().transform(stream_of(rows)))[1].any()
