import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import matthews_corrcoef

import moabridge as mb
from tests.oversampling.rows import chunks_of, random_rows, read, stream_of

STREAM = stream_of(random_rows(1, 1050))


def test_a_trace_holds_the_figures_of_a_worked_example():
    rows = chunks_of([(0, 0), (4, 0), (10, 10)], [(0, 4), (4, 0)], [])[:-5]
    trace = mb.EWMCD("A", 20).trace(stream_of(rows))
    counts = trace.frame[["last_row", "real", "rare", "kept", "synthetic", "window"]]
    assert counts.to_numpy().tolist() == [
        [20, 20, 3, 0, 0, 20],
        [40, 20, 2, 2, 2, 22],
        [55, 15, 0, 0, 0, 15],
    ]
    assert_allclose(trace.frame["mse"], [352 / 9, 8, np.nan])
    assert trace.centroids.loc[2, "1"].to_dict() == {"x0": 2, "x1": 2}
    assert (trace.frame["seconds"] > 0).all()
    assert "EWMCD-A" in repr(trace)


@pytest.mark.parametrize("method", [mb.EWMCD("B", 50), mb.SAW(50)], ids=str)
def test_a_trace_counts_what_transform_adds(method):
    rows = random_rows(2, 990, (0.7, 0.2, 0.1), nominal=[1], missing=0.05)
    stream = stream_of(rows, nominal=[1], classes=3)
    trace, (output, synthetic) = method.trace(stream), read(method.transform(stream))
    by_label = trace.frame.groupby("label")["synthetic"].sum()
    assert by_label.tolist() == np.bincount(output[synthetic, -1].astype(int))[1:].tolist()
    assert trace.chunks["window"].sum() == len(output)
    assert (trace.chunks["kept"] > trace.chunks["synthetic"]).any()
    assert set(trace.centroids["x1"].dropna()) <= {"a", "b", "c"}


def test_metrics_by_chunk_are_those_of_the_real_rows():
    method = mb.EWMCD("B", 100)
    trace, result = method.trace(STREAM), mb.evaluate_prequential(method.transform(STREAM))
    assert trace.metrics(result).loc[11].to_dict() == pytest.approx(result.metrics)
    third = result.predictions.loc[201:300]
    expected = matthews_corrcoef(third["actual"], third["predicted"])
    assert trace.metrics(result, cumulative=False).loc[3, "mcc"] == pytest.approx(expected)
    with pytest.raises(mb.CommandError, match="1,050 real rows and the trace 500"):
        method.trace(STREAM.head(500)).metrics(result)


def test_the_plot_draws_windows_centroids_and_metrics(tmp_path):
    method = mb.SMOTE(400)
    trace, result = method.trace(STREAM), mb.evaluate_prequential(method.transform(STREAM))
    windows, centroids, metrics = trace.plot(tmp_path / "trace.png", result=result).axes
    assert windows.dataLim.ymax == trace.chunks["window"].max()
    assert len(centroids.lines) == 3 + 1
    assert metrics.lines[-1].get_ydata()[-1] == pytest.approx(result.metrics["mcc"])
    assert (tmp_path / "trace.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("rows", [0, 50])
def test_a_trace_with_no_cluster_can_be_drawn(rows):
    trace = mb.EWMCD("A", 20).trace(stream_of(random_rows(3, rows, (1, 0))))
    assert trace.chunks["real"].sum() == rows
    assert not trace.plot().axes[1].lines
