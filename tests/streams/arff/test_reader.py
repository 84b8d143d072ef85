import gzip
import io
import json
import pickle

import numpy as np
import pytest

import moabridge as mb
from moabridge.streams import io as stream_io
from moabridge.streams.arff import reader
from tests.streams.readers import values_of

HEADER = "@relation r\n@attribute x numeric\n@attribute y {a,b}\n@data\n"


@pytest.fixture
def write(tmp_path):
    def write(text):
        path = tmp_path / "data.arff"
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    return write


def plain_rows(stream):
    def cell(chunk, row, at, column):
        value = chunk.dense()[row, at]
        if column.kind == "string":
            return chunk.text[at][row]
        return None if np.isnan(value) else column.labels[int(value)] if column.labels else value

    columns = list(enumerate(stream.schema.columns))
    return [
        [cell(chunk, row, at, column) for at, column in columns]
        for chunk in stream.chunks()
        for row in range(len(chunk))
    ]


def test_the_shared_cases(shared):
    folder = shared.parent / "cases" / "arff"
    cases = json.loads((folder / "expected.json").read_text())
    assert len(cases) == 57
    for name, expected in cases.items():
        if "cause" in expected:
            with pytest.raises(mb.DataError) as raised:
                mb.read_arff(folder / name)
            assert (raised.value.file, raised.value.line) == (
                str(folder / name),
                expected["error_line"],
            )
            continue
        stream = mb.read_arff(folder / name)
        declared = [
            (a["name"], a["type"], tuple(a.get("values", ()))) for a in expected["attributes"]
        ]
        assert [(c.name, c.kind, c.labels) for c in stream.schema.columns] == declared, name
        assert plain_rows(stream) == expected["rows"], name
        assert len(stream.to_frame()) == stream.rows == len(expected["rows"])
        weights = [
            w for chunk in stream.chunks() if chunk.weights is not None for w in chunk.weights
        ]
        assert weights == expected.get("weights", []), name


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("size", [1, 7, 64])
def test_blocks_may_end_anywhere(write, monkeypatch, ending, size):
    monkeypatch.setattr(reader, "block_bytes", lambda columns: size + 2)
    notes = "% moabridge format 1\n% moabridge synthetic true\n"
    rows = "1,a\n%synthetic\n\n% why\n2,b\n{0 3}\n4,b %synthetic\n" * 5
    stream = mb.read_arff(write((notes + HEADER + rows).replace("\n", ending)))
    assert plain_rows(stream) == [[1, "a"], [2, "b"], [3, "a"], [4, "b"]] * 5
    assert stream.to_frame(marks=True)["moabridge_synthetic"].tolist() == [0, 1] * 10
    with pytest.raises(mb.DataError, match="line 42: 'c' is not a label of 'y'"):
        mb.read_arff(write((notes + HEADER + rows + "5,c").replace("\n", ending))).to_frame()


def test_a_long_file_is_read_only_as_far_as_needed(write):
    stream = mb.read_arff(write(HEADER + "0.123456789,a\n" * 200_000 + "x,a\n"))
    assert stream.rows is None
    assert stream.rows_estimate == pytest.approx(200_000, rel=0.01)
    assert len(stream.head(10).to_frame()) == 10
    with pytest.raises(mb.DataError, match=r"data\.arff, line 200005: 'x' in column 'x'"):
        stream.to_frame()


def test_marks_that_no_header_announces_are_never_scored(write):
    assert mb.read_arff(write(HEADER + "1,a\n2,b %synthetic\n")).rows == 1
    late = mb.read_arff(write(HEADER + "0.123456789,a\n" * 200_000 + "%synthetic\n2,b\n"))
    with pytest.raises(mb.DataError, match="% moabridge synthetic true"):
        late.to_frame()


def test_a_wide_sparse_file_stays_sparse(write, tmp_path):
    header = "".join(f"@attribute w{at} numeric\n" for at in range(100_000))
    rows = "".join(f"{{{row} 1.5,{99_999 - row} 2,100000 b}}\n" for row in range(500))
    stream = mb.read_arff(write(f"@relation r\n{header}@attribute y {{a,b}}\n@data\n{rows}"))
    assert sum(chunk.values.nnz for chunk in stream.chunks()) == 1500
    stream.to_arff(tmp_path / "out.arff")
    assert (tmp_path / "out.arff").read_text().endswith(rows)


def test_a_stream_survives_pickling_and_a_change_of_folder(write, tmp_path, monkeypatch):
    write(HEADER + "1,b\n")
    monkeypatch.chdir(tmp_path)
    stream = mb.read_arff("data.arff")
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / "data.arff").write_text(HEADER + "2,a\n")
    monkeypatch.chdir(tmp_path / "other")
    assert plain_rows(pickle.loads(pickle.dumps(stream))) == [[1, "b"]]


def test_a_changed_file_is_refused(write):
    stream = mb.read_arff(write(HEADER + "1,b\n"))
    write(HEADER + "2,a\n")
    with pytest.raises(mb.DataError, match="has changed"):
        stream.to_frame()


def test_a_file_that_changes_during_a_pass_is_refused(write):
    chunks = mb.read_arff(write(HEADER + "0.123456789,a\n" * 200_000)).chunks()
    next(chunks)
    write(HEADER + "1,a\n")
    with pytest.raises(mb.DataError, match="has changed"):
        list(chunks)


def test_open_files_and_other_encodings(write):
    text = HEADER.replace("b", "é", 3).replace("attriéute", "attribute") + "1,é\n"
    for file in io.StringIO(text), io.BytesIO(gzip.compress(text.encode())):
        assert plain_rows(mb.read_arff(file)) == [[1, "é"]]
    for encoding in "latin-1", "utf-16":
        with pytest.raises(mb.DataError, match="encoding="):
            mb.read_arff(write(text.encode(encoding)))
        assert plain_rows(mb.read_arff(write(text.encode(encoding)), encoding=encoding)) == [
            [1, "é"]
        ]
    assert mb.read_arff(write(b"% caf\xe9\n" + HEADER.encode() + b"1,a % \xe9\n")).rows == 1


def test_keel_files_name_their_target(write):
    text = (
        "@relation r\n@attribute y {a, b}\n@attribute x real[0, 1]\n@inputs x\n@outputs y\n@data\n"
    )
    stream = mb.read_arff(write(text + "b, 0.5\n"))
    assert (stream.schema.target, plain_rows(stream)) == (0, [["b", 0.5]])


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        ("", "1970-01-01T00:00:02", 2000),
        ("'dd MMM yyyy h:mm a'", "'01 Jan 1970 1:00 PM'", 13 * 3_600_000),
        ("\"yyyy-MM-dd'T'HH:mm:ss.SSSZ\"", "1970-01-01T01:00:00.250+0100", 250),
        ("yyyy-ww", "1970-02", "1970-02"),
    ],
)
def test_dates(write, pattern, text, expected):
    stream = mb.read_arff(write(f"@relation r\n@attribute d date {pattern}\n@data\n{text}\n?\n"))
    assert plain_rows(stream) == [[expected], [None]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "1,,a\n", "line 5: a value is empty"),
        (HEADER + "{0 1,0 2}\n", "line 5: the sparse index 0 appears twice"),
        (HEADER + "{0 1,1 a\n", "line 5: a sparse row must be"),
        (HEADER + "1,a,{-1}\n", "line 5: the weight '-1'"),
        (HEADER + "1_0,a\n", "line 5: '1_0' in column 'x' is not a number"),
        (HEADER.replace("}", ""), "line 3: the labels of 'y' have no closing brace"),
        ("% moabridge format 2\n" + HEADER, "line 1: .*upgrade"),
        ('% moabridge format 1\n% moabridge drifts ["x"]\n' + HEADER, "line 2: .*damaged"),
    ],
)
def test_a_fault_is_named_with_its_line(write, text, message):
    with pytest.raises(mb.DataError, match=message):
        mb.read_arff(write(text))


def test_no_file_no_such_target_and_an_endless_line(write, tmp_path, monkeypatch):
    with pytest.raises(mb.DataError, match=r"absent\.arff: no such file"):
        mb.read_arff(tmp_path / "absent.arff")
    with pytest.raises(mb.DataError, match="no column 'z'; the columns are 'x', 'y'"):
        mb.read_arff(write(HEADER), "z")
    monkeypatch.setattr(stream_io, "MAX_LINE_BYTES", 1 << 20)
    with pytest.raises(mb.DataError, match="longer than 1 MB"):
        mb.read_arff(write(gzip.compress(b"1" * (3 << 20))))


def test_doubles_are_exact(write):
    bits = np.random.default_rng(1).integers(0, 0x7FF0 << 48, 5000)
    rows = "".join(f"{value:.17g},a\n" for value in bits.view(float))
    assert (values_of(mb.read_arff(write(HEADER + rows)))[:, 0].view(np.int64) == bits).all()


def test_reading_and_writing_load_no_heavy_library(python, tmp_path):
    (tmp_path / "in.arff").write_text(HEADER + "1,a\n?,b\n")
    done = python("""
        import sys
        from moabridge.streams.arff.moa_check import require_moa_reads
        require_moa_reads("in.arff")
        print([name for name in ("numpy", "pyarrow") if name in sys.modules])
        mb.read_arff("in.arff").to_csv("out.csv")
        mb.read_csv("out.csv").to_arff("out.arff")
        print([name for name in ("pandas", "scipy") if name in sys.modules])
    """)
    assert done.stdout == "[]\n[]\n", done.stderr
