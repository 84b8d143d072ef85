import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import moabridge as mb
from moabridge import task_line
from moabridge.jvm import tasks

TASK = "EvaluatePrequential -l (trees.HoeffdingTree -g 50) -i 100"


@pytest.mark.parametrize(
    "pasted",
    [
        f"  {TASK}\r\n",
        f'java -cp moa.jar moa.DoTask "{TASK}" > out.csv',
        f"$ java -cp 'lib/*' moa.DoTask '{TASK}' 2>/dev/null | tail",
        "java moa.DoTask EvaluatePrequential -l \\(trees.HoeffdingTree -g 50\\) -i 100",
        f"java moa.DoTask \u201c{TASK}\u201d",
        TASK.replace(" -i", " \u2013i").replace(" -l", "\xa0-l"),
        TASK.replace(" -i", " ^\r\n  -i"),
        TASK.replace(" -i", " \\\n\t-i"),
        f'moabridge run "{TASK}"',
    ],
)
def test_a_pasted_line_is_cleaned(pasted):
    assert task_line.clean(pasted) == TASK


def test_own_flags_leave_out_nested_ones():
    assert task_line.own_flags("T -l (a -s 1 -d (b -q)) -i -1") == {"-l", "-i"}


@given(st.text("ab ()'\"\\-%é;", min_size=1, max_size=8).map(lambda text: f"/{text}.arff"))
def test_a_quoted_value_reaches_moa_unchanged_or_is_refused(path):
    try:
        stream = task_line.quote(f"ArffFileStream -f {task_line.quote(path)} -c 2")
    except mb.CommandError:
        assert task_line.unbalanced(path)
        return
    task = tasks.parse(f"EvaluatePrequential -s {stream} -i 7")
    assert task.streamOption.getPreMaterializedObject().arffFileOption.getValue() == path
    assert task.instanceLimitOption.getValue() == 7


def test_damaged_lines_parse_or_give_our_own_error():
    chance = random.Random(1)
    line = (
        'EvaluatePrequential -l (meta.OzaBag -s 2 -l "trees.HoeffdingTree -l NB -c 0.1") '
        "-s (FilteredStream -s generators.SEAGenerator -f AddNoiseFilter) -i 50 -f 25"
    )
    junk = [*"()\"'\\-, \n\0é;", "", "-l", "1e999", "file:", "java.lang.String", "moa.DoTask "]
    outcomes = set()
    for _ in range(400):
        text = line
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice(junk) + text[at + chance.randint(0, 6) :]
        try:
            tasks.validate(text)
            outcomes.add("parsed")
        except (mb.CommandError, mb.DataError) as error:
            assert "\tat " not in str(error)
            outcomes.add("refused")
    assert outcomes == {"parsed", "refused"}
