import io
import pickle
import random

import numpy as np
import pandas as pd
import pytest

import moabridge as mb
from moabridge.streams.arrow import Irregular
from moabridge.streams.delimited import body
from moabridge.streams.delimited.records import Dialect
from tests.streams.readers import same_bits, values_of

CLEAN = "size,kind,y\n1.5,low flow,no\n1234.5,high,yes\n,high,no\n-2,low flow,yes\n"


def read(text, **options):
    return mb.read_csv(io.StringIO(text, newline=""), **options)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " | "),
        CLEAN.replace(",", ", ").replace("low flow", '"low flow"'),
        CLEAN.replace("low flow", "'low flow'"),
        CLEAN.replace("\n", ",\r\n"),
        CLEAN.replace("\n", "\r").rstrip(),
        CLEAN.replace("\n", "\n,,\n\n \n"),
        CLEAN.replace("\n,", "\nNA,"),
        CLEAN.replace("1234.5", '"1,234.5"').replace("-", "\u2212"),
        CLEAN.replace(",", ";").replace(".", ",").replace("1234", "1.234"),
        "\ufeffsep=;\n" + CLEAN.replace(",", ";"),
        "Pump log\nExported,2024\n\n" + CLEAN,
        "Pump log,,\n,,\n" + CLEAN,
        "# size, kind, state\n" + CLEAN,
        'size  kind y\n1.5 "low flow"  no\n 1234.5 high yes\n? high no\n-2 "low flow" yes \n',
        pd.read_csv(io.StringIO(CLEAN)).to_csv(),
    ],
)
def test_a_table_as_people_save_it(text):
    frame = read(text).to_frame()
    assert frame.equals(read(CLEAN).to_frame())
    assert same_bits(frame["size"].to_numpy(), np.array([1.5, 1234.5, np.nan, -2]))
    assert frame["kind"].cat.categories.tolist() == ["high", "low flow"]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("a;y\n1,234;u\n2,345;v\n", {}, "line 2: '1,234' may be a fraction or thousands"),
        ("a;y\n" + "1;u\n" * 400 + "1,234;v\n", {}, "line 402: '1,234' .*decimal="),
        ("id,2019,y\n1,5,u\n2,6,v\n", {}, "line 1: this row may be a header or data"),
        ("0,1,2\n0.5,0.25,1\n0.5,0.75,0\n", {}, "line 1: this row may be a header or data"),
        ("a,y\n1,u\n2,v\nwarm,u\n", {}, "line 4: 'warm' in column 'a' is not a number"),
        ("a,y\n$1,u\n$2,v\n", {}, r"line 2: '\$1' in column 'a' is not a number"),
        ("a,b,y\n1,2,u\n3,v\n4,5,u\n", {}, "line 3: the row has 2 values, not 3"),
        ("1,u\n1,2,u\n3,4,v\n4,5,u\n", {"header": False}, "line 1: the row has 2 values, not 3"),
        ('a,y\n1,u\n2,"v\n3,u\n', {}, "line 3: a quote is not closed"),
        ("a,a,y\n1,2,u\n", {}, "'a' appears twice"),
        ("a,y\n1,u\n2,NA\n3,v\n", {}, "missing='NA'"),
        ("a,y\n1,yes\n2,Yes\n3,no\n", {}, "letter case"),
        ("a,y\nlow,u\nLOW,v\nlow,u\n", {}, "'LOW' and 'low' of 'a' differ only"),
        ("a,y\n1,u\n2,w\n", {"classes": ["u", "v"]}, "line 3: 'w' is not a label"),
        ("a,y\n1,u\n", {"target": "z"}, "no column 'z'"),
        ("a,y\n" + "".join(f"1,{n}\n" for n in range(200)), {}, "regression=True"),
        ("\n \n", {}, "empty"),
        ("PK\0\3\n", {}, "not UTF-8"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_doubt_and_faults_are_named(text, options, message):
    with pytest.raises(mb.DataError, match=message):
        read(text, **options)


def test_options_settle_each_doubt():
    assert values_of(read("a;y\n1,234;u\n", decimal=","))[0, 0] == 1.234
    assert values_of(read("a;y\n1,234;u\n", decimal="."))[0, 0] == 1234
    assert read("id,2019,y\n1,5,u\n", header=True).schema.names == ["id", "2019", "y"]
    assert read("a,y\n1,u\n2,NA\n", missing="NA").schema.classes == ("u",)
    assert read("a,y\n1,u\n2,NA\n", regression=False).schema.classes == ("NA", "u")
    assert np.isnan(values_of(read("a,y\n-999,u\n", missing=[-999]))[0, 0])
    assert read("a,y\n10,u\n9,u\n", nominal="a").schema.columns[0].labels == ("9", "10")
    assert read("a,y\n1,on\n2,ON\n", nominal="y").schema.classes == ("ON", "on")
    assert read("a,b\nc,d\nx,y\n1,u\n", skip=2).schema.names == ["x", "y"]
    assert read("a:y\n1:u\n", delimiter=":", names=["p", "q"]).schema.names == ["p", "q"]


@pytest.mark.parametrize(
    ("cells", "classes"),
    [
        (["1", "0", "1"], ("0", "1")),
        (["2", "1", "2"], ("1", "2")),
        (["+1", "-1", "1.0"], ("-1", "1")),
        (["True", "False", "True"], ("False", "True")),
        (["1.5", "2", "3"], ()),
    ],
)
def test_a_target_in_the_first_column_of_a_file_with_no_header(cells, classes):
    stream = read("".join(f"{cell},{row + 0.5}\n" for row, cell in enumerate(cells)), target=0)
    assert (stream.schema.names, stream.schema.classes, stream.rows) == (
        ["class", "x2"],
        classes,
        3,
    )
    assert values_of(stream)[:, 0].tolist() == ([1, 0, 1] if classes else [1.5, 2, 3])


def test_a_label_first_seen_in_the_last_row(tmp_path):
    path = tmp_path / "long.csv"
    path.write_text("x,y\n" + "0.123456789,0\n" * 200_000 + "1,1\n")
    stream = pickle.loads(pickle.dumps(mb.read_csv(path)))
    assert (stream.schema.classes, stream.rows) == (("0", "1"), 200_001)
    assert values_of(stream)[-1].tolist() == [1, 1]


def test_quoted_lines_may_cross_blocks(monkeypatch):
    monkeypatch.setattr(body, "block_bytes", lambda columns: 5)
    text = "x,y\n" + '1,"a\n""b"",\nc"\n2,3" pipe\n' * 4
    assert read(text).to_frame()["y"].tolist() == ['a\n"b",\nc', '3" pipe'] * 4
    with pytest.raises(mb.DataError, match="line 18"):
        read(text + "z,u\n").to_frame()


def test_dates_and_free_text_are_named_with_the_way_out():
    rows = "".join(f"2024-01-01 10:00,{n % 28 + 1}/02/2024,id{n},1.5,{n % 2}\n" for n in range(200))
    stream = read("iso,local,id,x,y\n" + rows)
    with pytest.raises(mb.DataError, match=r"drop\(\['iso', 'local', 'id'\]\)"):
        stream.schema.require_learnable()
    assert stream.to_frame()["iso"][0] == pd.Timestamp("2024-01-01 10:00")


def test_what_is_written_reads_back_and_runs_in_no_spreadsheet(tmp_path):
    labels = ["=1+1", "@x", "-", "-1", "a,b", 'q"', "two\nlines", "'=x", None]
    numbers = [0.1 + 0.2, -0.0, 1e300, np.inf, 3, 5e-324, 2.0**60, -7, np.nan]
    stream = mb.Stream.from_frame(pd.DataFrame({"=x": numbers, "y": labels}))
    stream.to_csv(tmp_path / "out.csv.gz")
    back = mb.read_csv(tmp_path / "out.csv.gz")
    assert back.schema.columns == stream.schema.columns
    assert same_bits(values_of(back), values_of(stream))
    cells = pd.read_csv(tmp_path / "out.csv.gz", header=None, dtype=str).stack().dropna()
    assert not cells.str.match("[=@]").any()


def test_dates_and_text_are_written_too():
    rows = "".join(f'2024-01-0{n % 9 + 1} 10:00:00.5,"id, {n}",{n % 2}\n' for n in range(200))
    stream, file = read("when,id,y\n" + rows + ",,1\n"), io.BytesIO()
    stream.to_csv(file)
    assert read(file.getvalue().decode()).to_frame().equals(stream.to_frame())
    assert [column.kind for column in stream.schema.columns] == ["date", "string", "nominal"]


def test_damaged_files_mean_the_same_to_arrow_and_to_the_exact_reader(monkeypatch):
    def outcome(data):
        try:
            stream = mb.read_csv(io.BytesIO(data))
        except mb.DataError as error:
            return str(error)
        return stream.schema, np.nan_to_num(values_of(stream), nan=-9).tobytes()

    def irregular(*_):
        raise Irregular

    chance, files = random.Random(1), []
    for _ in range(600):
        data = bytearray(chance.choice([CLEAN, CLEAN.replace("high", '"a,b"')]).encode())
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(data))
            data[at : at + chance.randint(0, 1)] = [chance.choice(b'""\',,; \t\n\r?.-1e\0\xff')]
        files.append(bytes(data))
    found = [*map(outcome, files)]
    assert 100 < sum(isinstance(each, str) for each in found) < 500
    monkeypatch.setattr(Dialect, "regular_cells", irregular)
    for data, fast in zip(files, found, strict=True):
        assert outcome(data) == fast, data
