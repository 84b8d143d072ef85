import json

import pytest

import moabridge as mb
from moabridge.streams.arff import moa_check
from moabridge.streams.arff.moa_check import require_moa_reads
from tests.streams.readers import by_moa, same_bits, values_of

HEADER = "@relation r\n@attribute x numeric\n@attribute y {a,b}\n@data\n"


def test_the_shared_cases_pass_exactly_if_moa_reads_them_rightly(shared):
    folder = shared.parent / "cases" / "arff"
    passed = []
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        try:
            require_moa_reads(folder / name)
        except mb.DataError as error:
            assert "moabridge export" in str(error)
            assert error.line == expected.get("error_line", error.line)
        else:
            passed.append(name)
            stream, (columns, values) = mb.read_arff(folder / name), by_moa(folder / name)
            assert columns == stream.schema.columns
            assert same_bits(values, values_of(stream))
    assert len(passed) == 34


@pytest.mark.parametrize("row", ["inf,a", "1,a,{2}", "{1 'b'}", "{1 b,0 1}", "{0 ?}", "1", "1,c"])
def test_trouble_far_into_a_file_is_found_even_after_we_have_read_it(tmp_path, row):
    path = tmp_path / "late.arff"
    path.write_text(HEADER + "0.12345678901234567,a\n" * 60_000 + row + "\n")
    if row not in ("1", "1,c"):
        assert len(values_of(mb.read_arff(path))) == 60_001
    with pytest.raises(mb.DataError, match=r"line 60005: .*moabridge export"):
        require_moa_reads(path)


def test_a_whole_pass_spares_the_check_until_the_file_changes(tmp_path, monkeypatch):
    path = tmp_path / "data.arff"
    path.write_text(HEADER + "1,a\n")
    mb.read_arff(path)
    with monkeypatch.context() as patch:
        patch.delattr(moa_check, "_first_trouble")
        require_moa_reads(path)
    path.write_text(HEADER + "1,c\n")
    with pytest.raises(mb.DataError, match="line 5"):
        require_moa_reads(path)


def test_labels_in_another_encoding_pass_unless_java_would_merge_them(tmp_path):
    path = tmp_path / "latin.arff"
    path.write_text(HEADER.replace("a,b", "a,é") + "1,é\n", "latin-1")
    require_moa_reads(path)
    path.write_text(HEADER.replace("a,b", "è,é") + "1,é\n", "latin-1")
    with pytest.raises(mb.DataError, match="line 3"):
        require_moa_reads(path)


def test_a_byte_order_mark_before_the_first_attribute(tmp_path):
    path = tmp_path / "bom.arff"
    path.write_text(HEADER.removeprefix("@relation r\n") + "1,a\n", "utf-8-sig")
    assert mb.read_arff(path).rows == 1
    with pytest.raises(mb.DataError, match="byte-order mark"):
        require_moa_reads(path)
