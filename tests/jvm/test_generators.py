import numpy as np
import pytest

import moabridge as mb

SCALED = "FilteredStream -s (generators.WaveformGenerator -i {}) -f StandardisationFilter"


def values(stream):
    return np.concatenate([chunk.dense() for chunk in stream.chunks()])


@pytest.mark.parametrize(
    "command",
    [
        "generators.AgrawalGenerator -f 3",
        "generators.RandomTreeGenerator -c 3",
        "CacheShuffledStream -s generators.SEAGenerator -m 300",
        "ImbalancedStream -s generators.SineGenerator -c 0.8;0.2",
    ],
)
def test_the_rows_are_those_that_moa_writes(command, tmp_path):
    mb.run_task(f"WriteStreamToARFFFile -s ({command}) -m 300 -f {tmp_path}/moa.arff")
    ours, theirs = mb.generate(command, 300), mb.read_arff(tmp_path / "moa.arff")
    assert ours.schema.columns == theirs.schema.columns
    assert np.array_equal(values(ours), values(theirs))


def test_filters_with_static_state_do_not_disturb_each_other():
    first, second = (mb.generate(SCALED.format(seed), 25_000) for seed in (1, 2))
    in_turn = [pair[0].values for pair in zip(first.chunks(), second.chunks(), strict=True)]
    assert len(in_turn) > 1
    assert np.array_equal(np.concatenate(in_turn), values(first), equal_nan=True)


def test_a_repeat_draws_other_rows_from_the_same_concepts():
    command = "ConceptDriftStream -s (generators.RandomTreeGenerator -r 5) -p 100 -w 1"
    stream = mb.generate(command, 200)
    again = stream.reseed(1)
    assert "-r 5" in again.command and "-p 100" in again.command
    assert np.array_equal(values(stream.reseed(0)), values(stream))
    for half in slice(99), slice(101, None):
        assert not np.array_equal(values(again)[half], values(stream)[half])


def test_a_stream_that_ends_early_is_an_error():
    stream = mb.generate("CacheShuffledStream -s generators.SEAGenerator -m 30", 31)
    for use in mb.Stream.to_frame, mb.evaluate_prequential:
        with pytest.raises(mb.DataError, match="after 30 of the 31 rows"):
            use(stream)
