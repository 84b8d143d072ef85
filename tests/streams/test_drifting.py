import io
import pickle

import arff
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import moabridge as mb

# The same rule with the labels swapped, so every row tells which of the two made it.
MIXED = ["generators.MixedGenerator -f 1", "generators.MixedGenerator -f 2"]


def values(stream):
    return np.concatenate([chunk.dense() for chunk in stream.chunks()])


def from_second_concept(stream):
    v, w, x, y, label = values(stream).T
    first_label = v + w + (y < 0.5 + 0.3 * np.sin(3 * np.pi * x)) < 2
    return first_label != label


def second_is_due(drifts, rows):
    return np.searchsorted(drifts, np.arange(1, rows + 1), side="right") % 2 == 1


@settings(max_examples=12)
@given(st.sets(st.integers(2, 300), min_size=1, max_size=12), st.sampled_from([None, "90:10"]))
def test_abrupt_drifts_fall_on_exactly_the_rows_asked_for(at, ratio):
    stream = mb.drifting(MIXED, 300, sorted(at), ratio=ratio)
    assert stream.drifts == tuple(sorted(at))
    assert (from_second_concept(stream) == second_is_due(stream.drifts, 300)).all()


@pytest.mark.parametrize("ratio", [None, (9, 1)])
def test_gradual_drifts_are_centred_on_their_rows_however_many_came_before(ratio):
    stream = mb.drifting(MIXED, 40_000, every=1000, width=200, ratio=ratio)
    wrong = from_second_concept(stream) != second_is_due(stream.drifts, 40_000)
    around = wrong[499:-501].reshape(39, 1000)
    # The sigmoid puts width * ln(2) / 4 rows of the other concept on each side.
    assert around[:, :500].sum(axis=1).mean() == pytest.approx(34.7, abs=3)
    assert around[:, 500:].sum(axis=1).mean() == pytest.approx(34.7, abs=3)
    assert stream.drift_width == 200


@pytest.mark.parametrize(
    ("generator", "ratio", "shares"),
    [
        ("SEAGenerator -f", "90:10", [0.9, 0.1]),
        ("RandomRBFGenerator -c 3 -r", "70:20:10", [0.7, 0.2, 0.1]),
    ],
)
def test_the_ratio_holds_in_every_stretch(generator, ratio, shares):
    stream = mb.drifting([f"generators.{generator} {n}" for n in (1, 3)], 8000, ratio=ratio)
    for labels in values(stream)[:, -1].astype(int).reshape(2, -1):
        assert np.bincount(labels) / 4000 == pytest.approx(shares, abs=0.02)


def test_a_stock_moa_gives_the_same_rows_from_the_command(do_task, tmp_path):
    stream = mb.drifting(MIXED, 2000, [500, 900, 1600], width=100, ratio="80:20", seed=3)
    file = tmp_path / "moa.arff"
    do_task(f"WriteStreamToARFFFile -s ({stream.command}) -m 2000 -f {file}", plugins=False)
    text = file.read_text().replace(",\n", "\n")
    theirs = arff.load(io.StringIO("@relation r\n" + text.split("\n", 1)[1]), encode_nominal=True)
    assert (np.array(theirs["data"]) == values(stream)).all()


def test_no_stretch_or_repeat_shows_the_same_rows_again():
    stream = pickle.loads(pickle.dumps(mb.drifting(MIXED, 400, every=100)))
    repeats = [stream.reseed(repeat) for repeat in range(3)]
    assert repeats[0].command == stream.command
    assert len(np.unique([values(each)[:, 2] for each in repeats])) == 1200
    assert (from_second_concept(repeats[2]) == second_is_due((100, 200, 300), 400)).all()
    assert repeats[2].drifts == (100, 200, 300)


def test_a_concept_that_its_seed_draws_recurs():
    planes = [f"generators.HyperplaneGenerator -n 0 -i {seed}" for seed in (1, 2)]
    rows = values(mb.drifting(planes, 300, [101, 201]))
    assert (rows[:100] == rows[200:]).all()
    assert (rows[:100] != rows[100:200]).any()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"at": [600, 300]}, "in order"),
        ({"at": [300, 350], "width": 100}, "apart"),
        ({"at": [1001]}, "from 2 to 1,000"),
        ({"at": []}, "need 1 drifts"),
        ({"at": [5], "every": 5}, "not both"),
        ({"every": 4, "width": 2}, "150 gradual drifts at most"),
        ({"every": 2, "rows": 10**9}, "2,000 abrupt drifts at most"),
        ({"ratio": "90:5:5"}, "each of the 2 classes"),
        ({"ratio": "100:0"}, "above 0"),
        ({"concepts": MIXED[0]}, "a list"),
        ({"concepts": MIXED[:1], "at": [5]}, "two concepts"),
        ({"concepts": [MIXED[0], "generators.SEAGenerator"]}, "other columns"),
    ],
)
def test_bad_arguments_name_the_cause(arguments, message):
    with pytest.raises(mb.CommandError, match=message):
        mb.drifting(**{"concepts": MIXED, "rows": 1000} | arguments)
