import pytest

import moabridge as mb
from moabridge.jvm.catalog import KINDS


def test_lists_hold_moas_classes_and_ours(cli):
    assert {"ERDDM", "RDDM", "STEPD"} <= set(mb.list_classes("detectors"))
    assert {"trees.HoeffdingTree", "meta.SeededLearner"} <= set(cli("list", "learners")[1].split())
    assert all(f"{kind}:" in cli("list")[1] for kind in KINDS)


def test_describe_gives_options_and_defaults(cli):
    options = {option.flag: option for option in mb.describe("HoeffdingTree").options}
    assert (options["-g"].name, options["-g"].default) == ("gracePeriod", "200")
    assert options["-l"].choices == ("MC", "NB", "NBAdaptive")
    assert "1.773" in cli("describe", "ERDDM")[1]


@pytest.mark.parametrize("kind", ["detectors", "evaluators", "streams"])
def test_all_that_is_listed_can_be_described(kind):
    for name in mb.list_classes(kind):
        assert mb.describe(name).name.endswith(name)


def test_a_misspelt_name_gets_a_suggestion(cli):
    code, out, error = cli("describe", "HoefdingTree")
    assert (code, out) == (1, "")
    assert "did you mean trees.HoeffdingTree?" in error
