import pytest

import moabridge as mb
from moabridge.oversampling import parse_oversampler


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("none", None),
        (" None ", None),
        ("EWMCD", mb.EWMCD("B")),
        ("ewmcd model=a", mb.EWMCD("A")),
        ("EWMCD-A chunk-size=400 rv=0,0.5 seed=3", mb.EWMCD("A", 400, (0, 0.5), seed=3)),
        ("saw max_age=3 rare=-1,2", mb.SAW(max_age=3, rare=[-1, 2])),
        ("SMOTE window=200 rare='very rare'", mb.SMOTE(200, rare="very rare")),
    ],
)
def test_text_gives_the_oversampler(text, expected):
    assert parse_oversampler(text) == expected


@pytest.mark.parametrize("label", ["a,b", "it's", '"quoted"', "a b=c", "", "line\nbreak", "é\\"])
def test_a_spec_reads_back(label):
    method = mb.EWMCD("A", 50, (0.5, 1), 0.3, rare=label, placement="after", seed=0)
    assert parse_oversampler(method.spec) == method


def test_a_spec_leaves_out_defaults():
    assert str(mb.EWMCD(chunk_size=400, seed=2)) == "EWMCD-B chunk_size=400 seed=2"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "unknown oversampler"),
        ("EWMCD-C", "choose none, EWMCD-A, EWMCD-B, SAW, SMOTE"),
        ("none seed=1", "takes no options"),
        ("SMOTE chunk_size=5", "one of neighbors, placement, rare, ratio, seed, window"),
        ("SAW 400", "option=value"),
        ("SAW rare='open", "No closing quotation"),
        ("SAW chunk_size=1.5", "chunk_size must be a whole number"),
        ("SAW nearest=nan", "nearest must be above 0"),
        ("SMOTE window=0", "window must be a whole number from 2 to 100,000"),
        ("SMOTE seed=-1", "seed must be"),
        ("EWMCD model=C", "model must be 'A' or 'B'"),
        ("EWMCD rv=1,0", "rv must be a range"),
        ("EWMCD rv=half", "rv must be a range"),
        ("EWMCD placement=before", "'spread' or 'after'"),
    ],
)
def test_bad_text_names_its_cause(text, cause):
    with pytest.raises(mb.CommandError, match=cause):
        parse_oversampler(text)
