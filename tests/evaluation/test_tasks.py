import math
import re
import subprocess

import pytest

import moabridge as mb
from moabridge.jvm import settings

UNSTEADY = re.compile(r"time|RAM-Hours|byte|speed|per second")
SEA = "-s generators.SEAGenerator -i 3000 -f 1000"
DRIFT = (
    "-s (ConceptDriftStream -s generators.SineGenerator -d (generators.SineGenerator -f 2) "
    "-p 1500 -w 1) -i 3000 -f 500"
)
UNDER = "EvaluatePrequential -l (drift.DriftDetectionMethodClassifier -d {}) " + DRIFT
PARITY = [
    "EvaluatePrequential -i 3000 -f 500",
    f"EvaluatePrequential -l (trees.HoeffdingTree -g 50 -t 0.2) {SEA}",
    "EvaluatePrequential -l (trees.HoeffdingTree -m 20000 -e 500 -g 20 -t 0.4) -i 6000 -f 1000",
    f"EvaluatePrequential -l trees.HoeffdingAdaptiveTree {DRIFT}",
    f"EvaluatePrequential -l trees.EFDT -e (WindowClassificationPerformanceEvaluator -o -p) {SEA}",
    f"EvaluatePrequential -l (meta.AdaptiveRandomForest -s 3) {SEA}",
    f"EvaluatePrequential -l (meta.StreamingRandomPatches -s 3) {DRIFT}",
    f"EvaluatePrequential -l (meta.LeveragingBag -s 3) {DRIFT}",
    f"EvaluatePrequential -l (meta.OzaBoost -s 3) -e EWMAClassificationPerformanceEvaluator {SEA}",
    f"EvaluatePrequential -l (meta.AccuracyWeightedEnsemble -c 200 -f 2) {SEA}",
    f"EvaluatePrequential -l (meta.imbalanced.OnlineUnderOverBagging -l bayes.NaiveBayes) {SEA}",
    f"EvaluatePrequential -l (lazy.kNN -w 100) {SEA}",
    f"EvaluatePrequential -l functions.SGD -e FadingFactorClassificationPerformanceEvaluator {SEA}",
    f"EvaluatePrequential -l meta.WEKAClassifier {SEA}",
    "EvaluatePrequential -s (FilteredStream -s generators.WaveformGenerator "
    "-f StandardisationFilter) -i 2000 -f 500",
    "EvaluatePrequential -s (ImbalancedStream -s generators.AgrawalGenerator -c 0.9;0.1) "
    "-e WindowAUCImbalancedPerformanceEvaluator -i 2000 -f 500",
    *map(UNDER.format, ["ERDDM", "RDDM", "STEPD", "HDDM_W_Test"]),
    "EvaluateInterleavedTestThenTrain -s (generators.LEDGeneratorDrift -d 4) -i 2000 -f 700",
    f"EvaluateInterleavedChunks -l moa.classifiers.bayes.NaiveBayes -c 200 {SEA}",
    f"EvaluatePeriodicHeldOutTest -l trees.DecisionStump -n 500 {SEA}",
    f"EvaluatePrequentialCV -w 3 -a Split-Validation {SEA}",
    f"EvaluatePrequentialDelayed -k 100 -p 50 {SEA}",
    f"EvaluatePrequentialDelayedCV -k 100 -w 3 {SEA}",
    "EvaluatePrequentialRegression -l trees.FIMTDD -s generators.HyperplaneGeneratorForRegression "
    "-i 2000 -f 500",
    "EvaluateConceptDrift -l (ChangeDetectorLearner -d ERDDM) -s AbruptChangeGenerator "
    "-i 5000 -f 1000",
    "EvaluateConceptDrift -l (ChangeDetectorLearner -d EDDM) -s GradualChangeGenerator "
    "-i 5000 -f 1000",
    "EvaluateModel -m (LearnModel -s generators.STAGGERGenerator -m 500) "
    "-s (generators.STAGGERGenerator -i 2) -i 1000 -f 500",
    "LearnModel -l (trees.HoeffdingTree -g 50) -s generators.AgrawalGenerator -m 3000",
    "moa.tasks.meta.ALPrequentialEvaluationTask -l (ALUncertainty -l bayes.NaiveBayes) " + SEA,
]


def steady_cells(text):
    """Everything but time and memory."""
    header, *rows = [line.split(",") for line in text.strip().splitlines()]
    if len(header) == 1:
        return [line for line in text.strip().splitlines() if not UNSTEADY.search(line)]
    kept = [at for at, name in enumerate(header) if not UNSTEADY.search(name)]
    return [[row[at] for at in kept] for row in [header, *rows]]


@pytest.mark.parametrize("line", PARITY)
def test_every_cell_equals_a_separate_moa(line, do_task):
    ours, theirs = steady_cells(mb.run_task(line).text), steady_cells(do_task(line))
    assert len(ours) > 2
    assert ours == theirs


def test_pasted_lines_give_their_expected_outcome(shared, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cases = (shared.parent / "cases" / "commands.tsv").read_text().splitlines()[1:]
    for case in cases:
        name, line, expected, must_name = case.replace("<NL>", "\n").split("\t")
        if expected == "ok":
            assert mb.run_task(line).text, name
        else:
            with pytest.raises(mb.MoaBridgeError, match=f"(?i){re.escape(must_name)}"):
                mb.run_task(line)
    assert {"stagger.arff", "curve.csv", "rbf-tree.moa"} <= {f.name for f in tmp_path.iterdir()}


def test_a_curve_is_a_frame_with_exact_doubles_and_nan():
    result = mb.run_task(
        "EvaluatePrequential -l functions.MajorityClass "
        "-e (BasicClassificationPerformanceEvaluator -p) -s generators.LEDGenerator -i 9 -f 3"
    )
    printed = [line.split(",") for line in result.text.splitlines()[1:]]
    assert any("?" in row for row in printed)
    for cells, values in zip(printed, result.curve.to_numpy(), strict=True):
        for cell, value in zip(cells, values, strict=True):
            assert math.isnan(value) if cell == "?" else value == float(cell)


def test_other_results_come_in_a_fitting_form(tmp_path):
    model = mb.run_task("LearnModel -s generators.SEAGenerator -m 250")
    assert (model.kind, model.measurements["model training instances"]) == ("model", 250)
    with pytest.raises(mb.CommandError, match="no curve"):
        _ = model.curve
    speed = mb.run_task("MeasureStreamSpeed -s generators.SEAGenerator -g 100")
    assert speed.curve["Number of instances generated"].tolist() == [100]
    clustering = f"EvaluateClustering -i 2000 -d {tmp_path}/clusters.csv"
    with pytest.raises(mb.CommandError, match="measured nothing"):
        mb.run_task(clustering)
    assert mb.run_task(f"{clustering} -g").curve["numClasses"].tolist() == [5, 5]
    assert mb.crosscheck(tmp_path / "clusters.csv", f"{clustering} -g").ok


def test_a_memory_limit_acts_on_the_same_sizes_in_every_run():
    line = "EvaluatePrequential -l (trees.HoeffdingTree -m 20000 -e 500) -i 1000 -f 500"
    sizes = [mb.run_task(line).curve.filter(like="byte").to_numpy().tolist() for _ in range(3)]
    assert sizes[0] == sizes[1] == sizes[2]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("EvaluatePrequential -l HoefdingTree", "HoefdingTree: did you mean trees.HoeffdingTree?"),
        (UNDER.format("ERDM"), "did you mean ERDDM"),
        ("EvaluatePrequential -i many", "needs a number"),
        ("EvaluatePrequential -l trees.FIMTDD", "regressor"),
        ("EvaluatePrequential -i 500 -f 1000", "empty curve"),
        ("EvaluatePrequential -l " + "(" * 500, "nest"),
        ("  ", "empty"),
    ],
)
def test_an_error_gives_the_cause(line, message):
    with pytest.raises(mb.CommandError, match=re.escape(message)):
        mb.run_task(line)


def test_a_failure_in_moa_starts_with_the_root_cause():
    with pytest.raises(mb.MoaError, match=r"^java\.lang\.ArithmeticException") as caught:
        mb.run_task("EvaluatePrequential -i 10 -f 0")
    assert "at moa.tasks.EvaluatePrequential" in caught.value.trace


@pytest.mark.parametrize(
    "name", ["a b", "a (1)", "it's", 'say "x"', "back\\slash", "é 数", "a  -i 5"]
)
def test_awkward_paths_work(name, tmp_path):
    stream = mb.generate("generators.SEAGenerator", 200)
    stream.to_arff(path := tmp_path / f"{name}.arff")
    result = mb.evaluate_prequential(mb.read_arff(path))
    assert name in result.command
    assert steady_cells(mb.run_task(result.command).text) == steady_cells(result.curve_text)


def test_a_path_that_moas_syntax_cannot_hold_is_replayed_from_an_export(tmp_path):
    mb.generate("generators.SEAGenerator", 200).to_arff(path := tmp_path / "shut) it's \".arff")
    result = mb.evaluate_prequential(mb.read_arff(path))
    replayed = mb.run_task(result.export(tmp_path))
    assert steady_cells(replayed.text) == steady_cells(result.curve_text)


def test_a_file_that_moa_would_misread_is_refused_before_anything_is_written(tmp_path):
    data, dump = tmp_path / "short.arff", tmp_path / "dump.csv"
    data.write_text("@relation r\n@attribute x numeric\n@attribute y {a,b}\n@data\n1,a\n2\n3,b\n")
    for more in "", f" -d {dump}":
        with pytest.raises(mb.DataError, match="line 6"):
            mb.run_task(f"EvaluatePrequential -s (ArffFileStream -f {data}){more}")
    assert not dump.exists()


def test_plain_java_runs_erddm_with_the_printed_class_path(cli):
    _, class_path, _ = cli("classpath")
    line = UNDER.format("ERDDM") + " -S"
    command = [settings.current().java, "-cp", class_path.strip(), "moa.DoTask", line]
    lines = subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
    changes = lines[0].split(",").index("Change detected")
    assert sum(float(line.split(",")[changes]) for line in lines[1:]) >= 1
