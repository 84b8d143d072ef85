import html
import re

import pytest

import moabridge as mb

NAME = "<b>$x_{$ & co"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    concepts = [f"generators.STAGGERGenerator -f {n}" for n in (1, 3)]
    streams = {NAME: mb.drifting(concepts, 2000), "later": mb.drifting(concepts, 2000, at=[1500])}
    experiment = mb.Experiment(streams, detectors={"none": None, NAME: "DDM"}, repeats=2, every=200)
    return experiment.run(tmp_path_factory.mktemp("report"), jobs=1)


def test_the_page_is_whole_and_names_stay_text(results):
    page = results.report(title=NAME, notes=[NAME]).read_text()
    assert NAME not in page
    assert all(
        link.startswith(("data:", "#")) for link in re.findall(r'(?:src|href)="(.*?)"', page)
    )
    assert page.count("<img") == 3  # A curve for each stream, and the ranks.
    text = html.unescape(page)
    assert all(command in text for command in results.table["command"])
    assert f"{results.means('accuracy').loc['later', NAME]:.4f} ± " in text
    assert "By accuracy, over 2 streams" in text
    assert "No test for drift_f1" in text


def test_a_curve_is_the_mean_of_the_repeats_with_the_first_ones_alarms(results):
    curves, lanes = results.plot("later").axes
    cells = results.where(stream="later", detector=NAME).table["cell"]
    first, second = (results.curve(cell)["classifications correct (percent)"] for cell in cells)
    assert curves.lines[1].get_ydata() == pytest.approx((first + second) / 2)
    alarms, drifts = ([mark[0, 0] for mark in each.get_segments()] for each in lanes.collections)
    assert (alarms, drifts) == (results.drifts(cells[0]), [1500])


def test_the_diagram_places_each_method_at_its_rank(results):
    (plot,) = results.plot_ranks().axes
    assert [line.get_xdata()[0] for line in plot.lines[:2]] == results.ranks().tolist() == [1, 2]


@pytest.mark.filterwarnings("ignore:.* runs have no result")
@pytest.mark.parametrize("others", [[], ["bayes.NaiveBayes"]])
def test_failures_are_in_plain_sight(tmp_path, others):
    stream = mb.generate("generators.SEAGenerator", 500)
    experiment = mb.Experiment(stream, ["meta.OzaBag -l (lazy.kNN -k 1) -s 2147483647", *others])
    page = experiment.run(tmp_path, jobs=1).report().read_text()
    assert "runs have no result" in page[: page.index("<h2")]


def test_an_unknown_metric_lists_the_known(results):
    with pytest.raises(mb.CommandError, match="none of the metrics: rows, accuracy"):
        results.summary("acuracy")
