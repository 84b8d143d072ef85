import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import moabridge as mb
from moabridge.eeg.timeline import Span
from tests.eeg.recordings import flat, read, with_bursts


def seizure_rows(stream):
    return (np.flatnonzero(stream.to_frame()["class"] == "seizure") + 1).tolist()


def test_a_row_is_a_seizure_if_its_middle_is(tmp_path):
    path = flat(tmp_path / "a.edf", 21)
    stream = read(path, [(2.9, 7.1), (15.2, 15.4)], window=2)
    assert stream.rows == 10
    assert seizure_rows(stream) == [2, 3, 4, 8]
    assert stream.seizures()[["first_row", "last_row"]].to_numpy().tolist() == [[2, 4], [8, 8]]


@given(st.floats(0, 99), st.floats(0.001, 50), st.sampled_from([0.1, 0.5, 1, 4]))
def test_every_seizure_has_rows_and_they_overlap_it(onset, length, window):
    span = Span("a", round(100 / window), window, ((onset, min(100, onset + length)),))
    starts = np.flatnonzero(span.labels()) * window
    assert len(starts) >= 1
    assert onset - window - 1e-6 <= starts[0] and starts[-1] <= onset + length + 1e-6


def test_folders_are_read_in_natural_order_through_links(tmp_path):
    for name in ["set/r-10.edf", "set/r-2.EDF", "set/.git/r-3.edf", "elsewhere/r-1.edf"]:
        flat(tmp_path / name, 3)
    (tmp_path / "set/._r-2.edf").write_text("a resource fork")
    (tmp_path / "set/z").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "set/loop").symlink_to(tmp_path / "set")
    stream = read(tmp_path / "set", {"r-2": [], "r-10.edf": [(1, 2)], "r-1.edf": []})
    assert [span.name for span in stream.spans] == ["r-2.EDF", "r-10.edf", "r-1.edf"]
    assert seizure_rows(stream) == [5]


def test_notes_are_warned_and_kept_in_the_origin(tmp_path):
    with pytest.warns(mb.eeg.EegWarning, match="after the last whole window"):
        stream = mb.eeg.read_edf(flat(tmp_path / "a.edf", 11), [(10.2, 11)], window=2)
    assert "no row is a seizure" in stream.origin


def test_bad_arguments(tmp_path):
    path = flat(tmp_path / "a.edf", 10)
    for options in [{"window": 0}, {"window": float("nan")}, {"window": 601}, {"features": "x"}]:
        with pytest.raises(mb.CommandError):
            read(path, [], **options)
    with pytest.raises(mb.DataError, match="as long as one window"):
        read(path, [], window=11)
    with pytest.raises(mb.DataError, match="given twice"):
        read([path, tmp_path], [])
    (tmp_path / "empty").mkdir()
    with pytest.raises(mb.DataError, match=r"no \.edf or \.bdf"):
        read(tmp_path / "empty")


def test_streams_pickle_and_outlive_a_change_of_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(with_bursts(tmp_path / "a.edf").parent)
    streams = [read("a.edf"), mb.eeg.stand_in(2000)]
    frames = [stream.to_frame() for stream in streams]
    monkeypatch.chdir("/")
    for stream, frame in zip(streams, frames, strict=True):
        copy = pickle.loads(pickle.dumps(stream))
        assert copy.to_frame().equals(frame)
        assert copy.spans == stream.spans


def test_the_stand_in_has_the_papers_shape_and_says_what_it_is():
    stream = mb.eeg.stand_in(20_000)
    frame = stream.to_frame()
    assert frame.shape == (20_000, 36)
    assert (frame["class"] == "seizure").mean() == pytest.approx(0.009, abs=0.0005)
    assert "not a recording" in stream.origin
    assert stream.reseed(0).to_frame().equals(frame)
    assert not stream.reseed(1).to_frame().equals(frame)
