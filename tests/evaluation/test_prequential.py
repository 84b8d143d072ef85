import math
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn import metrics as sk

import moabridge as mb
from moabridge.evaluation.curves import curve_frame

DRIFTING = (
    "ConceptDriftStream -s generators.SineGenerator -d (generators.SineGenerator -f 2) -p 1200 -w 1"
)
FOREST = "meta.AdaptiveRandomForest -s 3"


def figures(curve):
    return curve.drop(columns=curve.filter(regex="time|RAM|bytes").columns)


def assert_same_curve(ours, text):
    pd.testing.assert_frame_equal(figures(ours), figures(curve_frame(text)), check_exact=True)


@pytest.fixture(scope="module")
def fed():
    """Rows that cross from Python, and end in a part of a window."""
    return mb.Stream.from_frame(mb.generate(DRIFTING, 2350).to_frame())


@pytest.fixture(scope="module")
def rare():
    chance = np.random.default_rng(1)
    y = chance.random(2350) < 0.08
    return mb.Stream.from_arrays(chance.normal(size=(2350, 4)) + y[:, None], y)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"learner": "trees.HoeffdingTree -g 50", "detector": "RDDM", "every": 300},
        {"learner": FOREST, "evaluator": "BasicClassificationPerformanceEvaluator -o"},
        {"learner": "lazy.kNN -w 50", "detector": "EDDM"},
        {"delay": 120},
    ],
)
def test_the_curve_equals_that_of_a_moa_without_our_jar(options, fed, tmp_path, do_task):
    result = mb.evaluate_prequential(fed, **options)
    assert_same_curve(result.curve, do_task(result.export(tmp_path), plugins=False))
    assert not (tmp_path / "moabridge.jar").exists()


def test_electricity_equals_stock_moa_on_the_same_file(shared, tmp_path, do_task):
    import gzip

    packed = shared / "tabular" / "electricity.arff.gz"
    (plain := tmp_path / "elec.arff").write_bytes(gzip.decompress(packed.read_bytes()))
    result = mb.evaluate_prequential(mb.read_arff(packed), "trees.HoeffdingTree")
    line = f"EvaluatePrequential -l trees.HoeffdingTree -s (ArffFileStream -f {plain}) -f 1000"
    assert_same_curve(result.curve, do_task(line, plugins=False))
    assert result.metrics["rows"] == 45_312


@pytest.mark.parametrize("options", [{"seed": 4, "detector": "ERDDM"}, {"delay": 70}])
def test_an_oversampled_run_replays_with_our_jar(options, rare, tmp_path, do_task):
    result = mb.evaluate_prequential(mb.EWMCD(chunk_size=300).transform(rare), FOREST, **options)
    assert result.metrics["rows"] == result.curve.iloc[-1, 0] == 2350
    assert_same_curve(result.curve, do_task(result.export(tmp_path)))
    assert (tmp_path / "stream.arff").read_text().count("%synthetic") > 100
    assert "needs moabridge.jar" in (tmp_path / "README.txt").read_text()
    assert (tmp_path / "moabridge.jar").is_file()


def test_an_export_replaces_only_an_earlier_export(fed, tmp_path):
    result = mb.evaluate_prequential(fed)
    assert result.export(tmp_path / "new") == result.export(tmp_path / "new")
    (tmp_path / "README.txt").write_text("mine")
    with pytest.raises(mb.DataError, match=r"README\.txt: would be overwritten"):
        result.export(tmp_path)
    assert (tmp_path / "README.txt").read_text() == "mine"


def test_a_target_in_the_middle_sparse_rows_and_regression_replay(tmp_path):
    chance = np.random.default_rng(2)
    x = sparse.random_array((400, 30), density=0.2, rng=chance, format="csr")
    frame = pd.DataFrame({"a": chance.random(400), "y": list("pq") * 200, "b": chance.random(400)})
    for stream in (
        mb.Stream.from_arrays(x, x.sum(axis=1) > 3),
        mb.Stream.from_frame(frame, target="y"),
        mb.Stream.from_frame(frame, target="a"),
    ):
        result = mb.evaluate_prequential(stream, every=100)
        assert_same_curve(result.curve, mb.run_task(result.export(tmp_path)).text)


@pytest.mark.parametrize(
    ("stock", "ours"),
    [("EvaluatePrequential", ""), ("EvaluatePrequentialDelayed -p 0 -k 50", "-k 50")],
)
def test_the_real_rows_task_is_the_stock_one_without_synthetic_rows(stock, ours):
    rest = f"-l ({FOREST}) -s ({DRIFTING}) -i 2000 -f 500"
    curve = mb.run_task(f"EvaluatePrequentialRealRows {ours} {rest}").curve
    assert_same_curve(curve, mb.run_task(f"{stock} {rest}").text)


def test_a_generator_gives_the_same_in_java_and_through_python(fed):
    direct = mb.evaluate_prequential(mb.generate(DRIFTING, 2350), detector="DDM")
    crossed = mb.evaluate_prequential(fed, detector="DDM")
    assert (direct.metrics, direct.drifts) == (crossed.metrics, crossed.drifts)
    assert any(1200 <= row <= 1400 for row in direct.drifts)
    assert len(direct.drifts) == direct.curve["Change detected"].sum()


@pytest.mark.parametrize("detector", [None, "ERDDM"])
def test_one_seed_gives_one_result_and_two_give_two(detector, fed):
    def predicted(seed):
        result = mb.evaluate_prequential(fed, FOREST, detector=detector, seed=seed)
        return result.predictions["predicted"].tolist()

    assert predicted(2) == predicted(2) != predicted(3)
    assert predicted(None) == predicted(1)


@pytest.mark.parametrize(
    "learner",
    [
        "meta.AccuracyWeightedEnsemble -c 100 -f 2",
        "meta.AccuracyUpdatedEnsemble -c 100",
        "meta.OzaBagAdwin -s 3",
        "meta.LeveragingBag -s 3",
        FOREST,
    ],
)
def test_ensembles_run_under_a_detector(learner, fed):
    result = mb.evaluate_prequential(fed, learner, detector="RDDM")
    assert result.drifts
    assert result.metrics["accuracy"] > 0.6


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.integers(30, 1500), st.integers(2, 5))
def test_metrics_equal_scikit_learn(seed, rows, classes):
    chance = np.random.default_rng(seed)
    y = np.r_[np.arange(classes), chance.choice(classes, rows, p=chance.dirichlet([2] * classes))]
    stream = mb.Stream.from_arrays(chance.normal(size=(len(y), 2)) + y[:, None], y)
    result = mb.evaluate_prequential(stream)
    actual, predicted = (result.predictions[name].to_numpy(str) for name in ("actual", "predicted"))
    assert actual.tolist() == y.astype(str).tolist()
    assert (actual == result.positive[0]).sum() == np.bincount(y).min()
    truth, called = actual == result.positive[0], predicted == result.positive[0]
    recall, specificity = sk.recall_score(truth, called), sk.recall_score(~truth, ~called)
    assert result.metrics == pytest.approx(
        {
            "rows": len(y),
            "accuracy": sk.accuracy_score(actual, predicted),
            "kappa": sk.cohen_kappa_score(actual, predicted),
            "sensitivity": recall,
            "specificity": specificity,
            "precision": sk.precision_score(truth, called, zero_division=0),
            "f1": sk.f1_score(truth, called),
            "mcc": sk.matthews_corrcoef(truth, called),
            "gmean": math.sqrt(recall * specificity),
            "fpr": 1 - specificity,
            "fnr": 1 - recall,
        }
    )


def test_metrics_equal_the_cumulative_evaluator_and_skip_unlabelled_rows():
    frame = mb.generate("generators.LEDGenerator", 40_123).to_frame()
    frame.iloc[::7, -1] = None
    evaluator = "BasicClassificationPerformanceEvaluator"
    result = mb.evaluate_prequential(mb.Stream.from_frame(frame), evaluator=evaluator)
    last = result.curve.iloc[-1]
    assert result.metrics["rows"] == last["classified instances"] == frame.iloc[:, -1].count()
    assert 100 * result.metrics["kappa"] == pytest.approx(last["Kappa Statistic (percent)"])
    assert result.predictions["actual"].isna().sum() == len(frame[::7])


def test_regression_errors_equal_moa_and_scikit_learn():
    stream = mb.generate("generators.HyperplaneGeneratorForRegression", 1000)
    result = mb.evaluate_prequential(stream, evaluator="BasicRegressionPerformanceEvaluator")
    assert result.metrics["mae"] == pytest.approx(result.curve["mean absolute error"].iloc[-1])
    rmse = sk.root_mean_squared_error(*result.predictions.to_numpy().T)
    assert result.metrics["rmse"] == pytest.approx(rmse)


def test_a_long_stream_gets_about_a_hundred_curve_rows():
    result = mb.evaluate_prequential(mb.generate("generators.STAGGERGenerator", 160_000))
    assert result.curve.iloc[:, 0].tolist() == list(range(2000, 160_001, 2000))


def test_a_result_pickles_plots_and_prints(fed, tmp_path):
    result = pickle.loads(pickle.dumps(mb.evaluate_prequential(fed, detector="ERDDM")))
    assert result.metrics == mb.evaluate_prequential(result.stream, detector="ERDDM").metrics
    figure = result.plot(tmp_path / "plot.png")
    assert figure.axes[0].lines[0].get_ydata().tolist() == result.curve.iloc[:, 4].tolist()
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
    assert f"{result.metrics['accuracy']:.4f}" in repr(result)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"learner": "bayes.NaiveBayes) -i (5"}, "parenthesis"),
        ({"detector": "DDM) -l (lazy.kNN"}, "parenthesis"),
        ({"every": 0}, "every"),
        ({"seed": 1.5}, "seed"),
        ({"positive": "absent"}, "none of the classes"),
        ({"scoring": "all"}, "scoring"),
    ],
)
def test_bad_arguments_are_named(options, message, fed):
    with pytest.raises(mb.CommandError, match=message):
        mb.evaluate_prequential(fed, **options)


def test_no_rows_is_an_error(fed):
    with pytest.raises(mb.DataError, match="no labelled row"):
        mb.evaluate_prequential(fed.head(0))
