import pytest

import moabridge as mb
from moabridge.streams.sources import open_source
from tests.streams.readers import by_weka, same_bits, values_of

# Rows, columns and classes, as the data sets' sources give them.
TABLES = {
    "NEweather_class.csv": (18_159, 1, 2),
    "NEweather_data.csv": (18_159, 8, 0),
    "bank-full.csv.gz": (45_211, 17, 2),
    "eeg-eye-state.arff.gz": (14_980, 15, 2),
    "electricity-8attr.csv.gz": (45_312, 9, 2),
    "electricity.arff.gz": (45_312, 7, 2),
    "kddcup.data_10_percent.gz": (494_021, 42, 23),
    "mammography.csv": (11_183, 7, 2),
    "oil-spill.csv": (937, 50, 2),
    "shuttle.csv.gz": (58_000, 10, 7),
}


@pytest.mark.parametrize("name", TABLES)
def test_public_tables_need_no_option(shared, name):
    stream = open_source(shared / "tabular" / name)
    schema = stream.schema
    assert (sum(map(len, stream.chunks())), len(schema.columns), len(schema.classes)) == TABLES[
        name
    ]
    schema.require_learnable()


def test_wekas_files_are_read_as_weka_reads_them(shared):
    paths = sorted((shared / "arff-weka").iterdir())
    assert len(paths) == 14
    for path in paths:
        stream = open_source(path)
        assert len(stream.to_frame()) > 10
        if path.suffix == ".arff" and all(c.kind[0] == "n" for c in stream.schema.columns):
            columns, values = by_weka(path)
            assert columns == stream.schema.columns
            assert same_bits(values, values_of(stream))


def test_files_and_generators_are_told_apart(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "Data").write_text("@relation r\n@attribute y {b,a}\n@data\na\nb\n")
    assert open_source("Data", rows=1).to_frame()["y"].tolist() == ["a"]
    assert open_source("generators.SEAGenerator -f 2").rows == 100_000
    for absent in "Data.arff", "my.data", "folder/Data", "DATA.CSV":
        with pytest.raises(mb.DataError, match="no such file"):
            open_source(absent)
    with pytest.raises(mb.CommandError, match="'header' does not apply to ARFF"):
        open_source("Data", header=False)
    with pytest.raises(mb.DataError, match="give ARFF, CSV or Parquet"):
        open_source("book.xlsx")
