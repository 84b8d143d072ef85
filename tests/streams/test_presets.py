import pytest

import moabridge as mb


def test_the_paper_has_48_balanced_and_18_imbalanced_streams():
    balanced, imbalanced = mb.paper_streams(), mb.paper_streams(imbalanced=True)
    assert (len(balanced), len(imbalanced)) == (48, 18)
    assert len({stream.command for stream in (balanced | imbalanced).values()}) == 66
    assert balanced["led-gradual-3000000"].rows == 3_000_000


@pytest.mark.parametrize(("rows", "spacing"), [(50_000, 1000), (100_000, 5000), (500_000, 25_000)])
def test_spacing_width_and_tolerance(rows, spacing):
    stream = mb.paper_stream("Mixed", rows, "gradual")
    assert stream.drifts == tuple(range(spacing, rows, spacing))
    assert (stream.drift_width, mb.paper_tolerance(rows)) == (spacing // 4, spacing // 2)


@pytest.mark.parametrize("generator", ["agrawal", "mixed", "randomtree"])
def test_an_imbalanced_preset_is_90_to_10(generator):
    labels = mb.paper_stream(generator, 5000, imbalanced=True).to_frame().iloc[:, -1]
    assert labels.cat.codes.mean() == pytest.approx(0.1, abs=0.015)


def test_led_has_no_two_class_form():
    with pytest.raises(mb.CommandError, match="agrawal, mixed, randomtree"):
        mb.paper_stream("led", imbalanced=True)
