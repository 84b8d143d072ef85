import gzip
import io
import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

import moabridge as mb
from moabridge.streams.arff import moa_check
from moabridge.streams.arff.spelling import representable
from moabridge.streams.chunk import Chunk
from tests.streams.readers import by_liac, by_moa, by_weka, same_bits, values_of

AWKWARD = st.text("ab1 ,'\"\\%{}?@\t\n\r\0\x1f\x85\xa0\u2003é停😀", max_size=4) | st.sampled_from(
    ["?", "@data", "%synthetic", "NaN", "\\n", "x' y", 'x" y']
)


def stream_of(columns, *chunks, **facts):
    schema = mb.Schema(tuple(columns), len(columns) - 1, facts.pop("name", "test"))
    return mb.Stream(schema, lambda: chunks, facts.pop("origin", "a test"), **facts)


@st.composite
def tables(draw):
    names = draw(st.lists(AWKWARD, min_size=1, max_size=3, unique=True))
    rows = draw(st.sampled_from([1, 3, 30]))
    columns, cells = [], []
    for name in names:
        labels = tuple(draw(st.lists(AWKWARD, max_size=3, unique=True)))
        columns.append(mb.Column(name, "nominal" if labels else "numeric", labels))
        value = st.sampled_from([*range(len(labels)), np.nan]) if labels else st.floats()
        cells.append(np.resize(draw(st.lists(value, min_size=1, max_size=5)), rows))
    values = np.array(cells, float).T
    synthetic = np.arange(rows) % 2 == 1 if draw(st.booleans()) else None
    chunk = Chunk(csr_array(values) if draw(st.booleans()) else values, synthetic)
    marked = synthetic is not None
    return stream_of(columns, chunk, name=draw(AWKWARD), origin=draw(AWKWARD), has_synthetic=marked)


@settings(max_examples=200)
@given(stream=tables())
def test_moa_weka_liac_and_we_read_what_was_written(tmp_path_factory, stream):
    path = tmp_path_factory.getbasetemp() / "written.arff"
    with warnings.catch_warnings(record=True) as told:
        warnings.simplefilter("always")
        stream.to_arff(path)
    columns = tuple(representable(stream.schema.columns)[0])
    assert (columns != stream.schema.columns) == any("ARFF cannot" in str(w.message) for w in told)
    moa_check.require_moa_reads(path)
    back = mb.read_arff(path)
    ours = back.schema.columns, values_of(back)
    for found, values in ours, by_moa(path, 40), by_weka(path), by_liac(path):
        assert found == columns
        assert same_bits(values, values_of(stream))
    assert np.array_equal(next(back.chunks()).synthetic, next(stream.chunks()).synthetic)


def test_ordinary_names_are_never_changed():
    labels = ("won't", '3" pipe', "a\\b", "a\nb", "", " padded ", "50%", "{x}", "a, b")
    names = ["flow rate", "it's", '3" pipe', "a,b", "{x}", "50%", "größe", "?"]
    columns = [mb.Column(name, "nominal", labels) for name in names]
    assert representable(columns) == (columns, [])


def test_a_rename_is_told_and_collides_with_nothing(tmp_path):
    column = mb.Column("a\nb", "nominal", ("?", "?_"))
    stream = stream_of([column], Chunk(np.array([[0.0], [1.0]])), positive=("?",))
    with pytest.warns(UserWarning, match=r"the label '\?' of 'a_b' is written as '\?__1'"):
        stream.to_arff(tmp_path / "out.arff")
    back = mb.read_arff(tmp_path / "out.arff")
    assert back.to_frame()["a_b"].tolist() == ["?__1", "?_"]
    assert back.positive == ("?__1",)
    assert "% Renamed: the column 'a\\nb'" in (tmp_path / "out.arff").read_text()


def test_the_header_records_the_stream(tmp_path):
    frame = pd.DataFrame({"y": ["no", "yes", "no"], "x": [1.5, 2, 3]})
    facts = {"drifts": (2,), "drift_width": 5, "positive": ("yes",), "origin": "two\n@data lines"}
    replace(mb.Stream.from_frame(frame, "y"), **facts).to_arff(tmp_path / "out.arff")
    text = (tmp_path / "out.arff").read_text()
    assert text.startswith("% moabridge format 1\n")
    assert "-c 1" in text
    back = mb.read_arff(tmp_path / "out.arff")
    assert {key: getattr(back, key) for key in facts} == facts
    assert (back.schema.names, back.schema.target) == (["y", "x"], 0)
    assert mb.read_arff(tmp_path / "out.arff", "x").positive == ()


def test_a_generator_is_written_as_moa_writes_it(tmp_path):
    generator = "generators.AgrawalGenerator"
    mb.run_task(f"WriteStreamToARFFFile -s {generator} -m 60000 -f {tmp_path / 'moa.arff'}")
    mb.generate(generator, 60_000).to_arff(tmp_path / "ours.arff.gz")
    ours, moas = mb.read_arff(tmp_path / "ours.arff.gz"), mb.read_arff(tmp_path / "moa.arff")
    assert ours.schema.columns == moas.schema.columns
    assert same_bits(values_of(ours), values_of(moas))
    assert gzip.decompress((tmp_path / "ours.arff.gz").read_bytes()).startswith(b"% moabridge")


def test_moa_scores_a_marked_file_as_we_score_the_stream(tmp_path):
    X = np.random.default_rng(1).normal(size=(2000, 3))
    stream = mb.SMOTE().transform(mb.Stream.from_arrays(X, X[:, 0] > 1.5))
    stream.to_arff(tmp_path / "marked.arff")
    back = mb.read_arff(tmp_path / "marked.arff")
    assert len(values_of(back)) > back.rows == 2000
    result = mb.evaluate_prequential(back)
    assert result.metrics == mb.evaluate_prequential(stream).metrics
    assert "MarkedArffFileStream" in result.command
    column = "classifications correct (percent)"
    assert mb.run_task(result.command).curve[column].tolist() == result.curve[column].tolist()


def test_what_moa_cannot_read_is_refused_and_the_old_file_stays(tmp_path):
    path = tmp_path / "out.arff"
    path.write_text("old")
    values = np.ones((2, 1))
    weighted = stream_of([mb.Column("y")], Chunk(values), Chunk(values, weights=np.array([1, 2.0])))
    with pytest.raises(mb.DataError, match="without_weights"):
        weighted.to_arff(path)
    dated = pd.DataFrame({"when": pd.to_datetime(["2024-01-01"]), "y": ["a"]})
    with pytest.raises(mb.DataError, match=r"date column 'when'.*drop"):
        mb.Stream.from_frame(dated).to_arff(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
    weighted.without_weights().to_arff(path)
    assert mb.read_arff(path).rows == 4


def test_an_open_file_is_written_to():
    stream, file = mb.Stream.from_arrays([[1.5], [2]], ["a", "b"]), io.BytesIO()
    stream.to_arff(file)
    assert file.getvalue().endswith(b"@data\n1.5,a\n2,b\n")
    with pytest.raises(mb.CommandError, match="binary"):
        stream.to_arff(io.StringIO())
