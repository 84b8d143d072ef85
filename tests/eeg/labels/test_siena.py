import csv
import shutil
from collections import defaultdict
from itertools import groupby

import pytest

import moabridge as mb
from tests.eeg.recordings import flat, read, times

STARTS = {
    "PN00-1": "19.39.33",
    "PN00-2": "02.18.17",
    "PN00-3": "18.15.44",
    "PN00-4": "20.51.43",
    "PN00-5": "22.22.04",
    "PN01-1": "19.00.44",
    "PN16-1": "20.45.21",
    "PN16-2": "00.53.55",
}


def seconds(clock):
    hours, minutes, rest = map(int, clock.split("."))
    return hours * 3600 + minutes * 60 + rest


def entry(name, start, end, onset, offset):
    return (
        f"Seizure n 1\r\nFile name: {name} \r\nRegistration start time:{start}\r\n"
        f"Registration end time:  {end}\n"
        f"Seizure start time: {onset}\nSeizure end time: {offset}\n\n"
    )


def patient(folder, name, text, start="10.00.00", length=3600):
    flat(folder / name, length, start)
    (folder / f"Seizures-list-{name[:4]}.txt").write_text(text)
    return folder


def test_the_real_lists_give_the_expected_times(shared, tmp_path):
    expected = list(
        csv.DictReader((shared / "siena/expected_seizures.csv").read_text().split("\n"))
    )
    for row in expected:
        name, folder = row["file"], tmp_path / row["file"][:4]
        flat(folder / name, int(row["listed_recording_s"]), STARTS[name[:6]])
        shutil.copyfile(
            shared / "siena" / name[:4] / (listing := f"Seizures-list-{name[:4]}.txt"),
            folder / listing,
        )
    with pytest.warns(mb.eeg.EegWarning, match="PN00-3.edf: read '19.29.29' as 18.29.29"):
        stream = mb.eeg.read_siena(tmp_path)
    expected[2]["end_s"] = "825"
    assert stream.seizures().iloc[:, :3].to_numpy().tolist() == [
        [row["file"], int(row["onset_s"]), int(row["end_s"])] for row in expected
    ]
    seizure_seconds = sum(int(row["end_s"]) - int(row["onset_s"]) for row in expected)
    assert (stream.to_frame()["class"] == "seizure").sum() == seizure_seconds


@pytest.mark.parametrize(
    ("folder", "rows", "width"), [("", 14, 34), ("PN00", 10, 35), ("PN16", 4, 49)]
)
def test_shortened_recordings_give_their_rows_and_say_what_is_missing(shared, folder, rows, width):
    with pytest.warns(mb.eeg.EegWarning, match="holds 2 of the listed .* is in no row"):
        stream = mb.eeg.read_siena(shared / "siena" / folder)
    assert stream.to_frame().shape == (rows, width + 1)
    assert "EEG O1" in stream.schema.names
    assert times(stream) == []


def test_a_whole_download_with_every_reported_irregularity(shared, tmp_path):
    """The lists are rebuilt from a third party's table, with the reported faults put back."""
    lines = (shared / "siena/third_party_times.csv").read_text().splitlines()[1:]
    rows = [(cells[0], *cells[2:6]) for line in lines if (cells := line.split(";"))[0]]
    rows[2] = ("PN00-3.edf", "18.15.44", "18.57.13", "18.28.29", "18.29.29")
    header_starts = {"PN14-3.edf": "19.17.45", "PN05-3.edf": "06.01.13"}
    texts, expected = defaultdict(str), []
    for name, group in groupby(rows, key=lambda row: row[0]):
        for _, start, end, onset, offset in group:
            texts[name[:4]] += entry(name, start, end, onset, offset)
            first = header_starts.get(name, start)
            length, *seizure = ((seconds(t) - seconds(first)) % 86400 for t in (end, onset, offset))
            expected.append(tuple(seizure))
        flat(tmp_path / name[:4] / name, length + 20, first)
    for name, right, listed, count in [
        ("PN00", "18.29.29", "19.29.29", 1),
        ("PN01", "PN01-1", "PN01", 2),
        ("PN06", "PN06-", "PNO6-", 2),
        ("PN10", "16.49.25", "1 6.49.25", 1),
        ("PN10", "11.40.43", "11.41.04 opure 11.40.43", 1),
        ("PN10", "15.43.59", "15.43.53 (CLINICAL ONSET); 15.43.59 (ELECTRIC ONSET)", 1),
        ("PN10", "15.18.26", "15.18.26 (CLINICAL ONSET)", 1),
        ("PN11", "PN11-1", "PN11-", 1),
        ("PN12", "16.13.23", "16:13.23", 1),
        (
            "PN12",
            "Registration start time:15.51.31\r\nRegistration end time:  18.34.25\n"
            "Seizure start time: 18",
            "Seizure start time: 18",
            1,
        ),
    ]:
        assert right in texts[name]
        texts[name] = texts[name].replace(right, listed, count)
    for name, text in texts.items():
        (tmp_path / name / f"Seizures-list-{name}.txt").write_text(text)

    with pytest.warns(mb.eeg.EegWarning):
        stream = mb.eeg.read_siena(tmp_path)
    assert len(expected) == 47
    assert times(stream) == expected
    assert " ".join(note.split(".edf:")[0] for note in stream.notes) == (
        "PN00-3 PN01-1 PN05-3 PN06-1 PN06-2 PN10-2 PN10-3 PN10-4.5.6 PN10-7.8.9 PN11-1 PN14-3"
    )


def test_file_and_registration_given_once_above_the_seizures(tmp_path):
    text = (
        "File name: PN01.edf\nRegistration start time: 23.30.00\nRegistration end time: 00.30.00\n"
        "Seizure n 1\nStart time: 23:59:50\nEnd time: 00.00.10\n"
        "Seizure n 2 (in sleep):\nStart time: 00.10.00\nEnd time:00.11.00"
    )
    folder = patient(tmp_path, "PN01-1.edf", text, "23.30.00")
    assert times(read(folder)) == [(1790, 1810), (2400, 2460)]


@pytest.mark.parametrize(
    ("start", "onset", "offset", "line", "cause"),
    [
        ("10.00.00", "10.10.00", "11.11.00", 6, "after the recording's end"),
        ("10.00.00", "10.10.00", "10.09.00", 6, "ends before it starts"),
        ("10.00.00", "09.59.00", "10.01.00", 6, "ends before it starts"),
        ("10.00.00", "10.10.00", "10.11.04 opure 10.10.43", 6, "not one time"),
        ("10.00.00", "1 0.10.00", "10.11.00", 5, "not one time"),
        ("10.00.00", "10.10", "10.11.00", 5, "not one time"),
        ("10.00.10", "10.10.00", "10.11.00", 3, "10 s off the start in the EDF header"),
    ],
)
def test_an_unknown_fault_stops_until_overridden(tmp_path, start, onset, offset, line, cause):
    folder = patient(tmp_path, "PN20-1.edf", entry("PN20-1.edf", start, "11.00.00", onset, offset))
    with pytest.raises(mb.DataError, match=f"PN20.txt, line {line}: .*{cause}.*overrides="):
        mb.eeg.read_siena(folder)
    with pytest.warns(mb.eeg.EegWarning, match="labelled by the override"):
        assert times(mb.eeg.read_siena(folder, overrides={"PN20-1.edf": [(5, 9)]})) == [(5, 9)]


def test_a_clock_time_that_comes_twice_is_not_guessed(tmp_path):
    text = entry("PN20-1.edf", "10.00.00", "11.00.00", "10.10.00", "10.11.00")
    with pytest.raises(mb.DataError, match="two days"):
        read(patient(tmp_path, "PN20-1.edf", text, length=25 * 3600))


def test_a_recording_is_never_taken_as_seizure_free_for_want_of_an_entry(tmp_path):
    text = entry("PN20-1.edf", "10.00.00", "11.00.00", "10.10.00", "10.11.00")
    with pytest.raises(mb.DataError, match=r"no seizure is listed for PN20-2\.edf"):
        read(patient(tmp_path, "PN20-2.edf", text))
    with pytest.raises(mb.DataError, match=r"no Seizures-list-PN21\.txt"):
        read(flat(tmp_path / "PN21-1.edf", 10))
