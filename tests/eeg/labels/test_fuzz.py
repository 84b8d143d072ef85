"""A damaged label file gives the right seizures, or says that it cannot."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import moabridge as mb
from tests.eeg.recordings import flat, read, times

SEIZURES = [(600, 660), (1790, 1810), (2400, 2455)]
FILES = {
    "siena": """PN20
Channel 1: Fp1
Seizure n 1
File name: PN20-1.edf
Registration start time: 23.30.00
Registration end time: 00.30.00
Seizure start time: 23.40.00
Seizure end time: 23.41.00
Seizure n 2
File name: PN20-1.edf
Registration start time: 23.30.00
Registration end time: 00.30.00
Seizure start time: 23.59.50
Seizure end time: 00.00.10
Seizure n 3 (in sleep):
Start time: 00:10:00
End time: 00.10.55""",
    "chb-mit": """File Name: other.edf
Number of Seizures in File: 1
Seizure Start Time: 5 seconds
Seizure End Time: 9 seconds
File Name: PN20-1.edf
File Start Time: 23:30:00
Number of Seizures in File: 3
Seizure 1 Start Time: 600 seconds
Seizure 1 End Time: 660 seconds
Seizure 2 Start Time: 1790 seconds
Seizure 2 End Time: 1810 seconds
Seizure 3 Start Time: 2400 seconds
Seizure 3 End Time: 2455 seconds""",
    "bids": "onset\tduration\teventType\n600\t60\tsz\n1790\t20\tsz_foc\n2400\t55\tsz\n0\t9\tbckg",
    "table": "file,onset,end\nPN20-1.edf,600,660\nPN20-1.edf,1790,1810\nPN20-1.edf,2400,2455",
}
# Digits and signs are left out of these: they can make another file that is just as valid.
LETTERS = st.text(' \t\r\n:;"#()xé\0\u2028', min_size=1, max_size=3)
PLACES = st.integers(0, 10**6)


@pytest.fixture(scope="module")
def outcome(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzz")
    recording, labels = flat(folder / "PN20-1.edf", 3600, "23.30.00"), folder / "labels.txt"

    def outcome(content):
        labels.write_bytes(content if isinstance(content, bytes) else content.encode())
        try:
            return read(recording, labels)
        except mb.DataError as error:
            assert error.file == str(labels)
            return None

    return outcome


def right_or_reported(stream):
    return stream is None or times(stream) == SEIZURES or stream.notes


@pytest.mark.parametrize("kind", FILES)
@settings(max_examples=40)
@given(st.randoms())
def test_case_blanks_and_line_ends_do_not_matter(outcome, kind, random):
    text = "".join(
        random.choice([str, str.upper, str.lower])(line)
        + random.choice(["", " ", "  "])
        + random.choice(["\n", "\r\n", "\r", "\n\n"])
        for line in FILES[kind].split("\n")
    )
    assert times(outcome(text)) == SEIZURES


@pytest.mark.parametrize("kind", ["siena", "chb-mit"])
def test_a_lost_doubled_or_swapped_line_never_changes_the_seizures(outcome, kind):
    lines = FILES[kind].split("\n")
    for at, line in enumerate(lines):
        before, after = lines[:at], lines[at + 1 :]
        for damaged in ([], [line, line]):
            stream = outcome("\n".join(before + damaged + after))
            assert stream is None or times(stream) == SEIZURES, line
        stream = outcome("\n".join(before + after[:1] + [line] + after[1:]))
        assert stream is None or times(stream) == SEIZURES, line


def test_a_line_broken_inside_a_number_is_refused(outcome):
    assert outcome(FILES["chb-mit"].replace("1790", "17\n90")) is None


@pytest.mark.parametrize("kind", FILES)
@settings(max_examples=200)
@given(PLACES, LETTERS)
def test_stray_characters_never_change_the_seizures_silently(outcome, kind, place, stray):
    text = FILES[kind]
    at = place % len(text)
    if kind in ("bids", "table") and "#" in stray:
        return  # It can make a comment of a row.
    assert right_or_reported(outcome(text[:at] + stray + text[at:]))


@pytest.mark.parametrize("kind", FILES)
@settings(max_examples=150)
@given(st.lists(st.tuples(PLACES, st.integers(0, 9), st.binary(max_size=4)), max_size=4))
def test_any_bytes_give_possible_seizures_or_our_error(outcome, kind, edits):
    content = bytearray(FILES[kind].encode())
    for place, cut, new in edits:
        at = place % len(content)
        content[at : at + cut] = new
    if stream := outcome(bytes(content)):
        assert all(0 <= onset < end <= 3600 for onset, end in times(stream))
