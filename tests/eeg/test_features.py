import tracemalloc

import numpy as np
import pytest
from scipy.signal import periodogram

import moabridge as mb
from moabridge.eeg.features import BANDS
from tests.eeg.recordings import features, patch, read, tone, write


@pytest.mark.parametrize("ending", ["edf", "bdf"])
def test_amplitude_is_that_of_a_tone_whatever_the_offset(tmp_path, ending):
    signals = {"a": tone(10, 4, 128, 100) + 500, "b": tone(20, 4, 256, 30), "c": np.zeros(512)}
    found = features(read(write(tmp_path / f"x.{ending}", signals, 4), []))
    np.testing.assert_allclose(found, [[100, 30, 0]] * 4, rtol=0.01, atol=1e-9)


def test_band_powers_equal_scipys_periodogram(tmp_path):
    samples = np.random.default_rng(1).normal(0, 50, 6 * 128)
    path = write(tmp_path / "x.bdf", {"C3": samples}, 6)
    found = features(read(path, [], window=2, features="bands"))
    hertz, density = periodogram(samples.reshape(3, -1), 128, "hann")
    for band, (low, high) in BANDS.items():
        expected = density[:, (low <= hertz) & (hertz < high)].sum(axis=1) * hertz[1]
        np.testing.assert_allclose(found[f"C3 {band}"], expected, rtol=1e-4)


@pytest.mark.parametrize("window", [1, 0.3, 2.5])
def test_rows_do_not_depend_on_the_block_size(tmp_path, monkeypatch, window):
    noise = np.random.default_rng(1).normal
    path = write(tmp_path / "x.edf", {"a": noise(0, 50, 20 * 64), "b": noise(0, 50, 20 * 25)}, 20)
    stream = read(path, [(3, 9)], window=window)
    whole = stream.to_frame()
    monkeypatch.setattr("moabridge.eeg.features._BLOCK_BYTES", 400)
    assert len(list(stream.chunks())) > 3
    assert len(whole) == stream.rows == int(20 / window)
    np.testing.assert_allclose(features(stream), 10 ** whole.iloc[:, :2] - 1, rtol=1e-12)
    assert stream.to_frame()["class"].equals(whole["class"])


def test_a_fractional_number_of_samples_does_not_drift(tmp_path):
    samples = np.zeros(100 * 25)
    samples[90 * 25 :] = tone(6, 10, 25)
    found = features(read(write(tmp_path / "x.edf", {"a": samples}, 100), [], window=0.5))["a"]
    assert np.flatnonzero(found > 1)[0] == 180


def test_bands_that_cannot_be_measured_are_left_out_with_a_note(tmp_path):
    path = write(tmp_path / "x.edf", {"a": tone(2, 4, 20), "slow": np.zeros(4)}, 4)
    stream = read(path, [], features="bands")
    assert stream.schema.names == ["a delta", "a theta", "a alpha", "class"]
    assert any("a beta, a gamma, slow delta" in note for note in stream.notes)
    with pytest.raises(mb.DataError, match="too short"):
        read(path, [], window=0.01)


def test_memory_does_not_grow_with_the_recording(tmp_path):
    def peak(seconds):
        path = write(tmp_path / f"{seconds}.edf", {str(n): np.zeros(512) for n in range(8)}, 1)
        patch(path, 236, str(seconds))
        with path.open("r+b") as file:
            file.truncate(256 * 9 + seconds * 8 * 1024)
        tracemalloc.start()
        try:
            assert sum(map(len, read(path, []).chunks())) == seconds
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(8000) < 1.2 * peak(2000)
