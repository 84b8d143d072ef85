import numpy as np
import pyedflib
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import moabridge as mb
from moabridge.eeg.edf import open_recording, read_annotations
from tests.eeg.recordings import features, patch, read, tone, write

READABLE = {
    "bdf_test.bdf": (73, 8),
    "mne_test.edf": (6, 139),
    "short_psg.edf": (300, 3),
    "test_generator_datarec_generator_2.bdf": (30, 5),
    "test_subsecond.edf": (698, 1),
    "test_utf8.edf": (698, 1),
}
REFUSED = {
    "SC4001EC-Hypnogram.edf": "annotations but no signal",
    "edfPlusD.edf": "'reserved'.*discontinuous",
    "test_uneven_samp.edf": "'start date', '42.00.00'",
}


@pytest.fixture
def plus(tmp_path):
    return write(tmp_path / "a.edf", {"C3": tone(3, 4, 16)}, 4, annotations=[(1, 2, "Seizure")])


@pytest.mark.parametrize("name", READABLE)
def test_public_files_give_pyedflibs_samples(shared, name):
    path = shared / "edf" / name
    assert features(read(path, [])).shape == READABLE[name]
    recording = open_recording(path)
    records = recording.read_records(0, recording.records)
    with pyedflib.EdfReader(str(path)) as reader:
        assert len(recording.signals) == reader.signals_in_file
        for index, signal in enumerate(recording.signals):
            expected = reader.readSignal(index, digital=True)
            np.testing.assert_array_equal(records[:, signal.place].ravel(), expected)


@pytest.mark.parametrize("name", REFUSED)
def test_other_public_files_name_the_fault(shared, name):
    with pytest.raises(mb.DataError, match=f"{name}: .*{REFUSED[name]}"):
        read(shared / "edf" / name, [])


def test_annotations_count_from_a_start_within_a_second(shared):
    onset, _, text = read_annotations(shared / "edf/test_subsecond.edf")[0]
    assert (onset, text) == (pytest.approx(2.3457031 - 0.3945312), "XLSpike")


@pytest.mark.parametrize(
    ("offset", "text", "message"),
    [
        (0, "PK", "'version'"),
        (8, "Jane-Doe", "'patient identification' lacks"),
        (8, "Zoë", "'patient identification' holds"),
        (88, "Recorded", "'recording identification'"),
        (168, "01/01/16", "'start date', '01/01/16'"),
        (176, "10:00:00", "'start time', '10:00:00'"),
        (184, "512", "'number of bytes in header'"),
        (192, "EDF+D", "'reserved', 'EDF\\+D'"),
        (236, "-1", "'number of data records', '-1'"),
        (236, "5", "'number of data records', '5'.* holds 4 \\(cut short"),
        (236, "3", "'number of data records', '3'.* holds 4$"),
        (244, "0", "'duration of a data record'"),
        (448, "µV", "'physical dimension' of signal 1 \\('C3'\\), 'µV'"),
        (464, "low", "Physical Minimum"),
        (464, "1000", "'physical maximum' of signal 1"),
        (496, "32767", "'digital maximum' of signal 1"),
        (688, "0", "'samples in a data record' of signal 1"),
        (800, "junk", "'EDF Annotations' is malformed"),
    ],
)
def test_a_refusal_names_file_and_field(plus, capfd, offset, text, message):
    patch(plus, offset, text)
    with pytest.raises(mb.DataError, match=f"a.edf: .*{message}") as refusal:
        read(plus)
    assert "Doe" not in str(refusal.value)
    assert capfd.readouterr().out == ""


def test_plain_edf_with_no_digital_range_is_refused(tmp_path):
    path = write(tmp_path / "a.edf", {"C3": tone(3, 4, 16)}, 4)
    patch(path, 376, "32767")
    with pytest.raises(mb.DataError, match="'digital maximum'"):
        read(path, [])


def test_annotations_are_never_a_feature(plus):
    patch(plus, 192, "")
    assert read(plus, []).schema.names == ["C3", "class"]


def test_two_passes_can_overlap(plus):
    stream = read(plus)
    for first, second in zip(stream.chunks(), read(plus).chunks(), strict=True):
        np.testing.assert_array_equal(first.values, second.values)


def test_a_file_cut_after_opening_gives_no_zeros(plus):
    stream = read(plus)
    plus.write_bytes(plus.read_bytes()[:-10])
    with pytest.raises(mb.DataError, match="has changed"):
        stream.to_frame()


def test_a_damaged_header_is_read_or_refused(plus):
    whole = plus.read_bytes()

    @settings(max_examples=300)
    @given(st.integers(0, 110), st.text("019-+.eE x\0", max_size=8), st.integers(0, 8000))
    def check(slot, text, size):
        plus.write_bytes(whole)
        patch(plus, 8 * slot + 4 * (slot in (29, 30)), text)
        plus.write_bytes(plus.read_bytes()[:size])
        try:
            assert np.isfinite(features(read(plus, [])).to_numpy()).all()
        except mb.DataError as error:
            assert error.file or "window" in error.cause

    check()
