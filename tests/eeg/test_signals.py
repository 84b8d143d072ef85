import numpy as np
import pytest

import moabridge as mb
from tests.eeg.recordings import features, read, tone, write


def level(amplitude, rate=64):
    return tone(8, 2, rate, amplitude)


def test_signals_match_whatever_their_order_case_rate_and_unit(tmp_path):
    write(tmp_path / "1.edf", {"EEG Fp2": level(10), "EEG Cz": level(200), "SPO2": level(1)}, 2)
    # The 100 Hz tone is above what the first file can hold, so it must not count.
    cz = level(0.2, 256) + tone(100, 2, 256, 0.3)
    write(tmp_path / "2.bdf", {"eeg  CZ": cz, "FP2": level(0.01, 128)}, 2, unit="mV", limit=1)
    stream = read(tmp_path, [])
    assert stream.schema.names == ["EEG Fp2", "EEG Cz", "class"]
    np.testing.assert_allclose(features(stream), [[10, 200]] * 4, rtol=0.01)
    assert any("left out" in note and "SPO2" in note for note in stream.notes)


def test_named_signals_come_in_the_order_asked_and_must_exist(tmp_path):
    path = write(tmp_path / "1.edf", {"EEG C3": level(10), "EEG C4": level(20)}, 2)
    assert read(path, [], signals=["c4", "EEG C3"]).schema.names == ["EEG C4", "EEG C3", "class"]
    with pytest.raises(mb.DataError, match=r"1\.edf: no signal 'O1'; there are: EEG C3, EEG C4"):
        read(path, [], signals="O1")


def test_repeated_labels_get_distinct_columns(tmp_path):
    path = write(tmp_path / "1.edf", [(name, level(9)) for name in ("T8", "T8", "class")], 2)
    assert read(path, []).schema.names == ["T8", "T8 (2)", "class (1)", "class"]


def test_a_prefix_that_tells_two_signals_apart_is_kept(tmp_path):
    write(tmp_path / "1.edf", {"1": level(10), "EEG 1": level(200)}, 2)
    write(tmp_path / "2.edf", {"EEG 1": level(200)}, 2)
    np.testing.assert_allclose(features(read(tmp_path, [])), [[200]] * 4, rtol=0.01)


def test_signals_in_units_that_do_not_convert_are_not_mixed(tmp_path):
    write(tmp_path / "1.edf", {"C3": level(10)}, 2)
    write(tmp_path / "2.edf", {"C3": level(10)}, 2, unit="%")
    with pytest.raises(mb.DataError, match=r"no signal is in every.*2\.edf: signal 'C3' is in '%'"):
        read(tmp_path, [])


def test_a_pattern_takes_the_matching_signals_that_all_recordings_have(shared):
    assert features(read(shared / "siena/PN00", signals="eeg *")).shape == (10, 29)
    stream = read(shared / "siena", signals=["EEG P*", "SPO2"])
    assert stream.schema.names == ["EEG P3", "EEG Pz", "EEG P4", "SPO2", "class"]
    with pytest.raises(mb.DataError, match=r"no signal 'MEG\*'"):
        read(shared / "siena/PN00", signals="MEG*")
