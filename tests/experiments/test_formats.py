import csv
import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import moabridge as mb
from moabridge.experiments import formats
from moabridge.experiments.page import beside

FRAME = pd.DataFrame({"method": ["a|b_c *d*", "50% & $x^2$"], "mean": [1 / 3, None]})


def test_markdown(tmp_path):
    mb.write_table(FRAME, tmp_path / "t.md", "Caption")
    assert (tmp_path / "t.md").read_text().splitlines() == [
        "Caption",
        "",
        "| method | mean |",
        "| --- | ---: |",
        r"| a\|b_c \*d\* | 0.3333 |",
        r"| 50% \& \$x^2\$ | - |",
    ]


def test_latex(tmp_path):
    mb.write_table(FRAME.set_index("method"), tmp_path / "t.tex")
    assert (tmp_path / "t.tex").read_text().splitlines() == [
        r"\begin{tabular}{lr}",
        r"\toprule",
        r"method & mean \\",
        r"\midrule",
        r"a\textbar{}b\_c {*}d{*} & 0.3333 \\",
        r"50\% \& \$x\textasciicircum{}2\$ & - \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]


@given(st.floats(allow_nan=False), st.text('ab," \n;1', min_size=1))
def test_csv_keeps_every_digit_and_character(number, text):
    _, row = csv.reader(io.StringIO(formats.to_csv(["n", "t"], [[number, text]])))
    assert (float(row[0]), row[1]) == (number, text)


def test_a_name_is_no_formula_in_a_spreadsheet():
    rows = [["=1+1"], ["-A1"], ["@x"], ["-1"], ["-0.5 ± 0.1"]]
    lines = formats.to_csv(["name"], rows).splitlines()
    assert lines[1:] == ["'=1+1", "'-A1", "'@x", "-1", "-0.5 ± 0.1"]


def test_an_unknown_ending_is_refused(tmp_path):
    with pytest.raises(mb.CommandError, match=r"\.csv, \.md or \.tex"):
        mb.write_table(FRAME, tmp_path / "t.xlsx")


@pytest.mark.parametrize(
    ("printed", "ours", "verdict"),
    [
        ("0.4552", 0.45516, "yes"),
        ("0.4552", 0.45529, "yes"),
        ("0.4552", 0.4553, "no"),
        ("0.4552", 0.45514, "no"),
        ("1,114", 1114, "yes"),
        ("390", 391, "no"),
        ("1.0", float("nan"), "no"),
        (None, 1.0, None),
    ],
)
def test_a_match_is_to_the_printed_digits(printed, ours, verdict):
    assert beside(pd.DataFrame({"cell": ["x"]}), [printed], [ours])["match"][0] == verdict
