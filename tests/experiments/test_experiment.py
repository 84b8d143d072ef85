import pickle
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pytest

import moabridge as mb
from moabridge.evaluation.curves import curve_frame
from moabridge.experiments import feeds

SEA = "generators.SEAGenerator"
FOREST = "meta.AdaptiveRandomForest -s 2"


def rare_rows(seed=1, rows=1500):
    X = np.random.default_rng(seed).normal(size=(rows, 3))
    return mb.Stream.from_arrays(X, (X[:, 0] > 1.3).astype(int))


def drifting(rows=3000, **options):
    return mb.drifting([f"generators.STAGGERGenerator -f {n}" for n in (1, 2, 3)], rows, **options)


def figures(frame):
    return frame.filter(regex="^(?!.*(time |RAM|bytes|seconds))")


def test_each_row_equals_a_run_of_its_own(tmp_path):
    streams = {"drift": drifting(), "rare": rare_rows()}
    method = mb.EWMCD(chunk_size=300)
    results = mb.Experiment(streams, detectors=[None, "DDM"], oversamplers=[None, method]).run(
        tmp_path, jobs=2
    )
    assert list(results.table["stream"]) == ["drift"] * 4 + ["rare"] * 4
    for row in results.table.to_dict("records"):
        stream = streams[row["stream"]]
        alone = mb.evaluate_prequential(
            stream if row["oversampler"] == "none" else method.transform(stream),
            detector=None if row["detector"] == "none" else "DDM",
        )
        assert {name: row[name] for name in alone.metrics} == alone.metrics
        assert row["command"] == alone.command
        assert results.drifts(row["cell"]) == alone.drifts
        assert figures(results.curve(row["cell"])).equals(figures(alone.curve))


def test_a_later_repeat_on_shared_rows_replays_in_moa(tmp_path, do_task):
    stream = drifting(width=200, ratio="70:30")
    results = mb.Experiment(stream, FOREST, ["DDM", "EDDM"], repeats=2).run(tmp_path, jobs=1)
    last = results.table.iloc[-1]
    replayed = curve_frame(do_task(last["command"]))
    assert figures(results.curve(last["cell"])).equals(figures(replayed))


@pytest.mark.parametrize(
    "generator", [f"generators.{name}GeneratorDrift" for name in ("LED", "RandomRBF", "Waveform")]
)
@pytest.mark.parametrize("rows", [1000, 1100])
def test_sharing_a_generator_leaves_its_curve_as_it_is(tmp_path, generator, rows):
    stream = mb.generate(generator, rows)
    results = mb.Experiment(stream, detectors=[None, "DDM"], every=500).run(tmp_path, jobs=1)
    alone = mb.evaluate_prequential(stream, every=500)
    assert figures(results.curve(results.table["cell"][0])).equals(figures(alone.curve))


def test_rows_too_many_to_hold_are_not_held(monkeypatch):
    feed = feeds.Feed({}, drifting(), None, mb.SMOTE())
    assert feed.open_held() is not None
    monkeypatch.setattr(feeds, "MAX_HELD_VALUES", 1000)
    assert feed.open_held() is None


@pytest.mark.parametrize(
    ("stream", "options"),
    [
        (lambda: mb.generate(SEA, 1000), {}),
        (lambda: rare_rows().shuffle(), {}),
        (rare_rows, {"oversamplers": "EWMCD chunk_size=200"}),
        (rare_rows, {"learners": FOREST, "detectors": "DDM"}),
    ],
    ids=["generator", "shuffle", "oversampler", "learner under a detector"],
)
def test_a_repeat_reseeds(tmp_path, stream, options):
    results = mb.Experiment(stream(), repeats=3, **options).run(tmp_path, jobs=1)
    curves = {figures(results.curve(cell)).to_csv() for cell in results.table["cell"]}
    assert len(curves) == 3


def test_all_methods_of_a_repeat_see_the_same_rows(tmp_path):
    learners = {"a": "functions.NoChange", "b": "meta.SeededLearner -l functions.NoChange"}
    table = mb.Experiment(rare_rows().shuffle(), learners, repeats=3).run(tmp_path, 2).table
    by_repeat = table.groupby("repeat")[["data_hash", "kappa"]]
    assert (by_repeat.nunique() == 1).all(axis=None)
    assert table["data_hash"].nunique() == 3


def test_figures_depend_on_neither_jobs_nor_order_even_with_static_state(tmp_path):
    axes = {
        "streams": {"drift": drifting(), "sea": mb.generate(SEA, 2000)},
        "learners": {"bayes": "bayes.NaiveBayes", "iadem": "trees.iadem.Iadem2"},
        "detectors": {"w": "HDDM_W_Test", "other w": "HDDM_W_Test -d 0.1 -w 0.2"},
    }
    backwards = {axis: dict(reversed(values.items())) for axis, values in axes.items()}
    one = mb.Experiment(**axes).run(tmp_path / "one", jobs=1)
    two = mb.Experiment(**backwards).run(tmp_path / "two", jobs=2)
    assert one.ok
    one, two = (figures(each.table).set_index("cell").sort_index() for each in (one, two))
    pd.testing.assert_frame_equal(one, two, check_like=True, check_exact=True)


def test_drift_scores_follow_the_tolerance_without_a_rerun(tmp_path):
    streams = {"known": drifting(), "plain": mb.generate(SEA, 1000)}
    wide = mb.Experiment(streams, detectors=[None, "DDM"]).run(tmp_path, jobs=1)
    expected = mb.score_drifts(wide.drifts(wide.table["cell"][1]), [1000, 2000], tolerance=1000)
    assert wide.table["drift_delay"][1] == expected.delay
    assert wide.table["drift_f1"].notna().tolist() == [False, True, False, False]
    narrow = mb.Experiment(streams, detectors=[None, "DDM"], tolerance={"known": 0}).run(tmp_path)
    assert (narrow.executed, narrow.table["drift_missed"][1]) == (0, 2)


def test_options_reach_the_evaluation(tmp_path):
    stream, method = rare_rows(), mb.SAW(chunk_size=300)
    for options in (
        {"scoring": "paper", "positive": "0"},
        {"delay": 50, "every": 100, "evaluator": "BasicClassificationPerformanceEvaluator"},
    ):
        experiment = mb.Experiment(stream, oversamplers=method, **options)
        results = experiment.run(tmp_path, jobs=1)
        row, alone = (
            results.table.iloc[0],
            mb.evaluate_prequential(method.transform(stream), **options),
        )
        assert (row["command"], row["sensitivity"]) == (alone.command, alone.metrics["sensitivity"])
        assert row.get("paper_mcc") == (alone.paper_metrics or {}).get("mcc")


def test_all_methods_are_scored_on_the_class_that_is_oversampled(tmp_path):
    table = (
        mb.Experiment(rare_rows(), oversamplers=[None, "SAW rare=0 chunk_size=300"])
        .run(tmp_path, 1)
        .table
    )
    assert table["positive"].tolist() == ["0", "0"]


def test_a_row_can_be_rerun_for_export(tmp_path):
    experiment = mb.Experiment(rare_rows().shuffle(), FOREST, None, "SAW chunk_size=300", repeats=2)
    row = experiment.run(tmp_path, jobs=1).table.iloc[1]
    again = experiment.rerun(row)
    assert (again.command, again.metrics["mcc"]) == (row["command"], row["mcc"])


def test_regression(tmp_path):
    X = np.random.default_rng(1).normal(size=(500, 2))
    stream = mb.Stream.from_arrays(X, X.sum(axis=1))
    results = mb.Experiment(stream, ["trees.FIMTDD", "rules.functions.TargetMean"]).run(tmp_path, 1)
    assert results.table["mae"][0] == mb.evaluate_prequential(stream).metrics["mae"]
    assert results.ranks().index[0] == results.table["learner"][results.table["mae"].idxmin()]


def test_a_source_that_gives_one_pass_serves_every_cell(tmp_path):
    X = np.random.default_rng(1).normal(size=(4, 100, 2))
    once = mb.Stream.from_chunks(((x, x[:, 0] > 0) for x in X), classes=[False, True])
    table = mb.Experiment(once, detectors=[None, "DDM"], repeats=2).run(tmp_path, 2).table
    assert table["rows"].tolist() == [400] * 4


def test_a_users_own_oversampler_is_rerun_when_its_rows_change(tmp_path):
    size = 200

    @dataclass(frozen=True)
    class Mine(mb.SAW):
        def transform(self, stream):
            return mb.SAW(chunk_size=size).transform(stream)

    experiment = mb.Experiment(rare_rows(), oversamplers=Mine())
    assert [experiment.run(tmp_path, 1).executed for _ in range(2)] == [1, 0]
    size = 300
    assert experiment.run(tmp_path, 1).executed == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"learners": ["bayes.NaiveBayes", "trees.HoefdingTree"]}, "Unknown class"),
        ({"detectors": ["DDM", "DDM -z 1"]}, "detector 'DDM -z 1'"),
        ({"detectors": ["DDM", "DDM"]}, "Two detectors are called 'DDM'"),
        ({"learners": []}, "learners is empty"),
        ({"oversamplers": [None, "SAW rare=x"]}, "not a class"),
        ({"oversamplers": [mb.SAW]}, "oversamplers holds"),
        ({"evaluator": "Nothing"}, "Unknown class Nothing"),
        ({"positive": "x"}, "none of the classes"),
        ({"repeats": 0}, "repeats must be"),
        ({"repeats": 10**6, "detectors": [None, "DDM"]}, "1,000,000 runs at most"),
        ({"tolerance": {"other": 5}}, "not a stream"),
        ({"time_limit": -1}, "time_limit"),
        ({"streams": ["elec.arff"]}, "not a Stream"),
    ],
)
def test_a_bad_cell_is_refused_before_any_runs(tmp_path, options, message):
    with pytest.raises(mb.CommandError, match=message):
        mb.Experiment(**{"streams": rare_rows(), **options}).run(tmp_path, jobs=1)
    assert not (tmp_path / "cells").exists()


def test_a_stream_that_cannot_be_read_stops_the_grid_before_any_run(tmp_path):
    def broken():
        yield from rare_rows().chunks()
        raise mb.DataError("bad row", "rows.csv", 7)

    streams = {"good": rare_rows(), "bad": replace(rare_rows(), source=broken)}
    with pytest.raises(mb.DataError, match=r"rows\.csv, line 7"):
        mb.Experiment(streams).run(tmp_path, jobs=1)
    assert not (tmp_path / "cells").exists()


def test_a_generator_that_no_seed_fixes_is_refused(tmp_path):
    with pytest.raises(mb.CommandError, match="other rows each time"):
        mb.Experiment(mb.generate("generators.AssetNegotiationGenerator", 100)).run(tmp_path, 1)


def test_results_select_pickle_and_match_their_csv(tmp_path):
    results = mb.Experiment(drifting(), detectors=[None, "DDM"], repeats=2).run(tmp_path, jobs=1)
    assert results.where(detector=None, repeat=[2]).table["cell"][0] == results.table["cell"][1]
    with pytest.raises(mb.CommandError, match="must be among"):
        results.where(detector="RDDM")
    assert pickle.loads(pickle.dumps(results)).table.equals(results.table)
    saved = pd.read_csv(tmp_path / "table.csv", converters={"accuracy": float})
    assert saved[["accuracy", "cell"]].equals(results.table[["accuracy", "cell"]])
    assert pd.read_csv(tmp_path / "alarms.csv")["row"].tolist() == results.alarms["row"].tolist()
    assert len(results.alarms) == results.table["alarms"].sum() > 0
