import shutil

import numpy as np
import pytest

import moabridge as mb
from tests.eeg.recordings import flat, read, times, write


@pytest.fixture
def labelled(tmp_path):
    def labelled(text, name="labels.csv", **options):
        (tmp_path / name).write_text(text)
        return read(flat(tmp_path / "a.edf", 2000), tmp_path / name, **options)

    return labelled


def annotated(path, *annotations, start="10.00.00"):
    return write(path, {"C3": np.zeros(200)}, 100, annotations=annotations, start=start)


def test_chb_mit_summaries(shared, tmp_path):
    for case in ("chb05", "chb08"):
        shutil.copyfile(shared / "chbmit" / f"{case}-summary.txt", tmp_path / f"{case}-summary.txt")
    for name in ("chb05_01", "chb05_06", "chb08_02"):
        flat(tmp_path / f"{name}.edf", 3600)
    assert [span.seizures for span in read(tmp_path).spans] == [(), ((417, 532),), ((2670, 2841),)]
    with pytest.raises(mb.DataError, match=r"chb05_99\.edf is not listed.*overrides="):
        read(flat(tmp_path / "chb05_99.edf", 3600))


def test_bids_events(shared, tmp_path):
    for events in (shared / "bids").iterdir():
        shutil.copyfile(events, tmp_path / events.name)
        flat(tmp_path / events.name.replace("events.tsv", "eeg.edf"), 76069)
    stream = read(tmp_path)
    assert stream.spans[0].seizures == ((28285, 28310),)
    assert len(stream.spans[1].seizures) == 2
    assert stream.notes == ("events not taken as seizures: 'impd'",)
    annotated(tmp_path / "sub-099_eeg.edf")
    with pytest.raises(mb.DataError, match=r"sub-099_eeg\.edf: .*this one has none"):
        read(tmp_path)


@pytest.mark.parametrize("ending", ["edf", "bdf"])
def test_annotations_with_a_duration_or_in_pairs(tmp_path, ending):
    marks = [(5, 10, "SEIZURE"), (20, -1, "eyes"), (30.5, -1, "Sz onset"), (40, -1, "Sz end")]
    path = annotated(tmp_path / f"a.{ending}", *marks, (50, 5, "interictal"))
    assert times(read(path)) == [(5, 15), (30.5, 40)]
    assert times(read(path, events="inter*")) == [(50, 55)]


@pytest.mark.parametrize(
    ("mark", "cause"),
    [
        ((5, 10, "no seizure"), "is 'no seizure' a seizure"),
        ((5, -1, "Seizure"), "has no end"),
        ((5, -1, "Seizure end"), "follows no onset"),
        ((5, 10, "crisi"), r"no seizure among the events \('crisi'\)"),
    ],
)
def test_unclear_annotations_stop(tmp_path, mark, cause):
    with pytest.raises(mb.DataError, match=cause):
        read(annotated(tmp_path / "a.edf", mark))


def test_annotations_in_another_file_must_start_with_the_recording(shared, tmp_path):
    hypnogram = shared / "edf/SC4001EC-Hypnogram.edf"
    path = flat(tmp_path / "a.edf", 86400, "16.13.00")
    assert times(read(path, hypnogram, events="Sleep stage 1"))[0] == (30630, 30750)
    with pytest.raises(mb.DataError, match=r"'start time', '16\.13\.00', is not that of b\.edf"):
        read(flat(tmp_path / "b.edf", 86400), hypnogram, events="Sleep stage 1")


@pytest.mark.parametrize(
    "text",
    [
        "onset,end\n10,20.5\n1100,1200\n",
        "seizure,patient,onset,end,notes\n1,A,10,20.5,asleep\n2,A,1100,1200\n",
        "10 20.5\n1100 1200",
        "10, 20.5\n1100, 1200",
        "# seizures\n10,20.5\n1100,1200",
        "\ufeffSeizures of A\r\n\r\nStart time (s);End time (s)\r\n10;20,5\r\n;\r\n1100;1200\r\n",
        "duration\tonset\ttrial_type\n100\t1100\tsz\n10.5\t10\tseizure\n5\t0\tbckg\n",
        'file,onset,end\n"data/A.EDF",10,15\na,12,20.5\na,1100,1200\n',
    ],
)
def test_tables_as_people_write_them(labelled, text):
    stream = labelled(text)
    assert (times(stream), stream.notes) == ([(10, 20.5), (1100, 1200)], ())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("onset,end\n10,20\n30,25", "line 3: a seizure from 30 to 25 s cannot be"),
        ("onset,end\n10,2002", "line 2: .*runs from 0 to 2000 s"),
        ("onset,end\n00:10,00:20", "line 2: '00:10' is not a number of seconds"),
        ("onset;end\n1,100;1,200", "line 2: the comma"),
        ("onset,end\n10,5,20,5", "line 2: expected 2 values, found 4"),
        ("onset,end\n10,", "line 2: .*has no end"),
        ("onset,end,duration\n10,20,30", "line 2: the end is not the onset plus"),
        ("onset,end,what\n1,2,fit\n3,4,blink", "line 1: does the column 'what' say"),
        ("onset;end\n10;20,5\n1.100;1.200", "line 3: the point"),
        ("onset,end\n10,20\n#N/A,40", "line 3: '#N/A' is not a number"),
        ("onset_ms,end_ms\n10,20", "not a Siena seizure list"),
        ("file,onset,end\nb.edf,10,20", "no row is for a.edf"),
        ("", "not a Siena seizure list"),
        ("1 2\n" + "9" * 10_001, "line 2: a line may have at most"),
    ],
)
def test_bad_tables(labelled, text, cause):
    with pytest.raises(mb.DataError, match=f"labels.csv.*{cause}"):
        labelled(text)


def test_rows_for_a_file_that_is_not_read_are_reported(labelled):
    stream = labelled("file,onset,end\na.edf,1,2\naa.edf,5,6")
    assert stream.notes == ("listed in labels.csv but not read: 'aa'",)


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ([(1, 2)], "with several recordings"),
        ({"a": [(1, 2)]}, r"b\.edf: labels has no entry"),
        ({"a": [], "b": [], "c": []}, "no recording read has that name"),
        ({"a": [], "A.edf": [], "b": []}, "twice"),
        ({"a": (1, 2), "b": []}, "pairs of seconds"),
        ({"a": [(1, float("nan"))], "b": []}, "cannot be in"),
        (None, "no labels"),
    ],
)
def test_labels_must_say_which_recording_they_are_for(tmp_path, labels, cause):
    paths = [flat(tmp_path / name, 10) for name in ("a.edf", "b.edf")]
    with pytest.raises(mb.DataError, match=cause):
        read(paths, labels)
