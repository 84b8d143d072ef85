"""Streams from frames, arrays, Parquet and live chunks."""

import itertools
import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import moabridge as mb
from moabridge.streams.chunk import Chunk
from tests.streams.readers import same_bits, values_of

X = np.array([[1.0, 0], [0, 2.5], [np.nan, 3]])
TWO_LABELS = mb.Schema((mb.Column("x"), mb.Column("y", "nominal", ("a", "b"))), 1)


@pytest.fixture
def frame():
    return pd.DataFrame(
        {
            "count": pd.array([1, None, 3], "Int64"),
            "y": pd.Categorical(["b", "a", None], ["b", "unused", "a"]),
            "flag": [True, False, True],
            "word": ["z", None, "k"],
            "when": pd.to_datetime(["1970-01-01 00:00:01", None, "1970-01-01 00:00:02"]),
        },
        index=[7, 8, 9],
    )


def test_a_frame_keeps_its_order_labels_and_gaps(frame):
    stream = pickle.loads(pickle.dumps(mb.Stream.from_frame(frame, "y")))
    assert stream.schema.classes == ("b", "unused", "a")
    nan = np.nan
    expected = [[1, 0, 1, 1, 1000], [nan, 2, 0, nan, nan], [3, nan, 1, 0, 2000]]
    assert same_bits(values_of(stream), np.array(expected))
    back = stream.to_frame()
    assert back["y"].array.equals(frame["y"].array)
    assert back["when"].tolist() == frame["when"].tolist()


def test_edits_to_either_frame_do_not_reach_the_stream():
    frame = pd.DataFrame({"x": [1.0], "y": [0]})
    stream = mb.Stream.from_frame(frame)
    frame.iloc[0, 0] = 5
    back = stream.to_frame()
    back.iloc[0, 0] = 6
    assert values_of(stream)[0, 0] == 1


@pytest.mark.parametrize(
    ("y", "classes"),
    [
        ([1, 0, 1], ("0", "1")),
        ([2.0, 1.0, 2.0], ("1", "2")),
        ([[1], [-1], [1]], ("-1", "1")),
        ([True, False, True], ("False", "True")),
        (["b", "a", "b"], ("a", "b")),
        (pd.Series(["b", "a", "b"], [5, 3, 1]), ("a", "b")),
        (pd.Series([10, 9, 10]), ("9", "10")),
        (pd.Categorical(["a", "z", "a"], ["z", "a"]), ("z", "a")),
    ],
)
@pytest.mark.parametrize("form", [np.array, np.ndarray.tolist, pd.DataFrame, sparse.coo_matrix])
def test_arrays_in_every_form(form, y, classes):
    stream = pickle.loads(pickle.dumps(mb.Stream.from_arrays(form(X), y)))
    assert stream.schema.classes == classes
    assert same_bits(values_of(stream), np.column_stack([X, [1, 0, 1]]))


def test_regression_declared_classes_and_nominal_features():
    assert mb.Stream.from_arrays(X, [0.5, 1, 2]).schema.classes == ()
    assert mb.Stream.from_arrays(X, [0, 1, 2], regression=True).schema.classes == ()
    assert values_of(mb.Stream.from_arrays(X, [0, 1, 0], classes=[1, 0]))[:, 2].tolist() == [
        1,
        0,
        1,
    ]
    assert np.isnan(values_of(mb.Stream.from_arrays(X, [0, np.nan, 1]))[1, 2])
    for nominal in 0, np.array([0]):
        stream = mb.Stream.from_arrays(X, [0, 1, 0], nominal=nominal)
        assert stream.schema.columns[0].labels == ("0", "1")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: mb.Stream.from_arrays(X, [0, 1]), r"shapes are \(3, 2\) and \(2,\)"),
        (lambda: mb.Stream.from_arrays([[1], [2, 3]], [0, 1]), "differ in length"),
        (lambda: mb.Stream.from_arrays(X, [0, 1, 2], classes=[0, 1]), "'2' is not a label"),
        (lambda: mb.Stream.from_arrays(X, [0, 1, 0], names=["a"]), "1 names for 2"),
        (lambda: mb.Stream.from_frame(X), "expected a pandas DataFrame"),
        (lambda: mb.Stream.from_frame(pd.DataFrame()), "no column"),
        (lambda: mb.Stream.from_frame(pd.DataFrame({"a": [[1]], "y": [0]})), "nested"),
        (lambda: mb.Stream.from_frame(pd.DataFrame({"a": ["1", "2", "x"], "y": 0})), "nominal="),
    ],
)
def test_bad_tables(make, message):
    with pytest.raises(mb.DataError, match=message):
        make()


def test_a_large_sparse_stream_gives_sparse_columns():
    matrix = sparse.eye_array(20_000, 1000, format="csr") * 2.5
    frame = mb.Stream.from_arrays(matrix, np.arange(20_000) % 2).to_frame()
    assert frame.memory_usage().sum() < 100_000
    assert frame["x3"].iloc[:4].tolist() == [0, 0, 2.5, 0]
    assert frame["class"].iloc[:3].tolist() == ["0", "1", "0"]


def test_parquet_keeps_the_stream(frame, tmp_path):
    stream = replace(mb.Stream.from_frame(frame, "y"), drifts=(2,), positive=("a",))
    stream.to_parquet(tmp_path / "out.parquet")
    back = pickle.loads(pickle.dumps(mb.read_parquet(tmp_path / "out.parquet")))
    assert (back.schema.columns, back.schema.target) == (stream.schema.columns, 1)
    assert (back.drifts, back.positive, back.rows) == ((2,), ("a",), 3)
    assert same_bits(values_of(back), values_of(stream))
    mb.Stream.from_arrays(X, [1, 2, 3], regression=True).to_parquet(tmp_path / "out.parquet")
    assert mb.read_parquet(tmp_path / "out.parquet").schema.classes == ()


def test_parquet_from_pandas_with_a_label_in_its_last_row(tmp_path):
    table = pd.DataFrame({"x": np.arange(9.0), "y": [1] * 8 + [2]}, index=list("abcdefghi"))
    table.to_parquet(tmp_path / "in.parquet", row_group_size=2)
    stream = mb.read_parquet(tmp_path / "in.parquet")
    assert (stream.schema.names, stream.schema.classes) == (["x", "y"], ("1", "2"))
    assert values_of(stream)[-1].tolist() == [8, 1]
    (tmp_path / "in.parquet").write_text("x,y\n")
    with pytest.raises(mb.DataError, match=r"in\.parquet: not a Parquet file"):
        mb.read_parquet(tmp_path / "in.parquet")


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_synthetic_marks_and_weights_survive_every_format(tmp_path, kind):
    stream = mb.Stream.from_arrays(X, ["a", "b", "a"])
    chunk = Chunk(values_of(stream), np.array([False, True, False]), np.array([1, 0.5, 2]))
    marked = replace(stream, source=lambda: [chunk], has_synthetic=True, rows=2)
    getattr(marked, f"to_{kind}")(tmp_path / "out")
    for back in (
        getattr(mb, f"read_{kind}")(tmp_path / "out"),
        mb.Stream.from_frame(marked.to_frame(marks=True)),
    ):
        (found,) = back.chunks()
        assert (back.schema.columns, back.has_synthetic) == (stream.schema.columns, True)
        assert (found.synthetic.tolist(), found.weights.tolist()) == ([0, 1, 0], [1, 0.5, 2])


def endless():
    for n in itertools.count():
        yield np.full((2, 1), n), [n % 2, 1]


def test_an_endless_source_is_cut_and_evaluated():
    stream = mb.Stream.from_chunks(endless, classes=[0, 1]).head(5)
    for _ in range(2):
        assert values_of(stream).tolist() == [[0, 0], [0, 1], [1, 1], [1, 1], [2, 0]]
    assert mb.evaluate_prequential(pickle.loads(pickle.dumps(stream))).metrics["rows"] == 5


def test_an_iterator_gives_one_pass_and_loses_no_row():
    frames = (pd.DataFrame({"c": [c], "y": [n]}) for n, c in enumerate("uv"))
    stream = mb.Stream.from_chunks(frames, classes=[0, 1], labels={"c": "vu"})
    assert values_of(stream).tolist() == [[1, 0], [0, 1]]
    with pytest.raises(mb.DataError, match="read already"):
        stream.to_frame()


@pytest.mark.parametrize(
    ("items", "options", "message"),
    [
        ([(X, [0, 1, 0])], {}, "give classes="),
        ([pd.DataFrame({"c": ["u"], "y": [0]})], {"classes": [0]}, "give labels="),
        ([(X, [0, 1, 0]), (X[:, :1], [0, 1, 0])], {"classes": [0, 1]}, "1 features, not 2"),
        ([(X, [0, 1, 0]), (X, [0, 1, 2])], {"classes": [0, 1]}, "'2' is not a label"),
        ([Chunk(X)], {"schema": TWO_LABELS}, "labels' positions"),
        ([X], {"classes": [0]}, "must be an"),
        ([], {"classes": [0]}, "no chunks"),
    ],
)
def test_bad_live_sources(items, options, message):
    with pytest.raises(mb.DataError, match=message):
        mb.Stream.from_chunks(items, **options).to_frame()
