import os
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import moabridge as mb
from moabridge.jvm.settings import current

LINE = "EvaluatePrequential -l trees.HoeffdingTree -s generators.SEAGenerator -i 3000 -f 600"
ACCURACY = "classifications correct (percent)"
MODEL = "LearnModel -l (trees.HoeffdingTree -g 50) -s generators.AgrawalGenerator -m 2500"


@pytest.fixture(scope="module")
def curve():
    return mb.run_task(LINE).curve


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (path := tmp_path / "saved.txt").write_bytes(text.encode())
        return path

    return save


def test_what_a_separate_moa_printed_agrees(saved, do_task, cli):
    path = saved(do_task(LINE))
    check = mb.crosscheck(path, LINE)
    assert check.ok and check.cells > 40
    assert "evaluation time (cpu seconds)" in check.skipped
    assert cli("crosscheck", path, LINE)[:2] == (0, f"{check}\n")


def test_one_changed_cell_is_found_and_the_command_fails(saved, curve, cli):
    changed = curve.copy()
    changed.loc[3, "Kappa Statistic (percent)"] += 1e-12
    path = saved(changed.to_csv(index=False))
    found = mb.crosscheck(path, LINE).difference
    assert (found.line, found.row, found.column) == (5, 4, "Kappa Statistic (percent)")
    code, out, _ = cli("crosscheck", path, LINE)
    assert code == 1 and "line 5" in out


@pytest.mark.parametrize(
    ("actual", "reason"),
    [
        (LINE.replace("generators.SEAGenerator", "(generators.SEAGenerator -i 2)"), "seed"),
        (f"{LINE} -e BasicClassificationPerformanceEvaluator", "cumulative"),
        (f"{LINE} -f 500", "sample frequency: the saved run has -f 500"),
        (f"{LINE} -i 1800", "3 saved rows, 5 here"),
        (f"{LINE} -i 3600", "6 saved rows, 5 here"),
        (f"{LINE} -e (WindowClassificationPerformanceEvaluator -o)", "MOA version"),
    ],
)
def test_the_likely_reason(actual, reason, saved):
    check = mb.crosscheck(saved(mb.run_task(actual).text), LINE)
    assert not check
    assert reason in check.reason


@settings(max_examples=20)
@given(
    form=st.sampled_from(["%.2f", "%.0f", "%.6g", "%.10g", "%.3e", None]),
    marks=st.sampled_from([",.", ";,", "\t.", "\t,"]),
    row=st.integers(0, 4),
)
def test_rounded_figures_are_compared_at_their_precision(form, marks, row, curve, tmp_path_factory):
    def agrees(frame):
        text = frame.to_csv(sep=marks[0], decimal=marks[1], float_format=form, index=False)
        path.write_text(f"\ufeffMy run\r\n\r\n{text.upper()}\r\n", "utf-8")
        return mb.crosscheck(path, LINE).ok

    path, changed = tmp_path_factory.mktemp("rounded") / "saved.csv", curve.copy()
    changed.loc[row, ACCURACY] += {"%.2f": 0.011, "%.0f": 1.1, "%.3e": 0.011}.get(form, 0.0002)
    assert agrees(curve)
    assert not agrees(changed)


def test_a_dump_is_left_alone_and_its_last_run_is_compared(tmp_path):
    dump = tmp_path / "dump.csv"
    first, second = f"{LINE} -l bayes.NaiveBayes -d {dump}", f"{LINE} -d {dump}"
    for line in first, second, second:
        mb.run_task(line)
    before = dump.read_bytes()
    assert mb.crosscheck(dump, second).ok
    assert "run 1 agrees" in repr(mb.crosscheck(dump, first))
    assert mb.crosscheck(dump, first, run=1).ok
    assert dump.read_bytes() == before


def test_predictions(tmp_path):
    mb.run_task(f"{LINE} -o {tmp_path}/p.pred")
    assert mb.crosscheck(tmp_path / "p.pred", LINE).cells == 6000
    assert not mb.crosscheck(tmp_path / "p.pred", f"{LINE} -l functions.NoChange")


@pytest.mark.parametrize("language", ["en", "de", "fr"])
def test_a_text_result_in_any_locale(language, saved):
    command = current().java_command(f"-Duser.language={language}", "moa.DoTask", MODEL, "-S")
    text = subprocess.run(command, capture_output=True, env=os.environ | {"LC_ALL": "C.UTF-8"})
    path = saved(text.stdout.decode())
    assert mb.crosscheck(path, MODEL).ok
    found = mb.crosscheck(path, MODEL.replace("2500", "2501")).difference
    assert (found.line, found.column) == (2, "model training instances")


def test_an_experimenter_folder(tmp_path):
    task = "EvaluatePrequential -i 2000 -f 500"
    for stream in "generators.SEAGenerator", "generators.LEDGenerator":
        (tmp_path / stream).mkdir()
        for learner in "bayes.NaiveBayes", "trees.HoeffdingTree -g 50":
            mb.run_task(f"{task} -l ({learner}) -s {stream} -d ({tmp_path / stream}/{learner}.txt)")
    check = mb.crosscheck(tmp_path, task)
    assert check.ok and len(check.others) == 3
    one = f"{task} -l bayes.NaiveBayes -s generators.SEAGenerator"
    wrong = tmp_path / "generators.SEAGenerator" / "bayes.NaiveBayes.txt"
    assert mb.crosscheck(tmp_path, one).file == wrong
    wrong.write_text(wrong.read_text().replace("\n1000.0,", "\n1001.0,"))
    for command in task, one:
        check = mb.crosscheck(tmp_path, command)
        assert (check.ok, check.file) == (False, wrong)


@pytest.mark.parametrize("text", ["", "a,b\n1,2\n", "learning evaluation instances\n600\n" * 2])
def test_a_file_with_nothing_to_compare_never_agrees(text, saved):
    line = LINE.replace("3000", "600")
    with pytest.raises(mb.DataError, match=r"saved\.txt"):
        mb.crosscheck(saved(text), line)
