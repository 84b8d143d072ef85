"""Seeded, damaged files: each gives one of our errors, or the values that MOA itself reads."""

import random
from collections import Counter

import numpy as np
import pytest

import moabridge as mb
from moabridge.streams.arff import moa_check, reader
from moabridge.streams.arrow import Irregular
from tests.streams.readers import by_moa, same_bits, values_of

LABELS = [
    *["a", "b", "1", "-1", "NaN", "é", "0x1", "'c d'", '"e f"', "'g,h'", '"i, j"', "'?'", "''"],
    *[r"'k\'l'", '"m\'n"', "'{o}'", "'5%'", r"'p\tq'", "' r'"],
]
NUMBERS = ["0", "1", "-0", "2.5", "1e3", "-1.5E-7", ".5", "5.", "+3", "0.30000000000000004"]
ODD_NUMBERS = ["?", "NaN", "nan", "inf", "-Infinity", "1e999", "'7'", '"8"', "1d", "'?'", "nan(1)"]
SCRAPS = [
    *(bytes([byte]) for byte in b"'\",,  \t\n\n\r{}%?\\@-.0e\x00\xff\xf8"),
    *[b"\xef\xbb\xbf", b",{2}", b"% x\n", b"@data\n", b"0x", b"\r\n", b",-1 0,", b"{}\n"],
]


def some_file(chance):
    count = chance.randint(1, 4)
    columns = [
        chance.choice([None, chance.sample(LABELS, chance.randint(1, 3))]) for _ in range(count)
    ]
    header = "@relation r\n"
    for at, labels in enumerate(columns):
        header += f"@attribute x{at} " + ("{" + ",".join(labels) + "}\n" if labels else "real\n")
    sparse, odd = chance.choice([0, 0, 0.5, 1]), chance.choice([0, 0, 0.2])
    gap, end = chance.choice([",", ",", ", ", " ", "\t"]), chance.choice(["", "", ","])
    body = ""
    for _ in range(chance.randint(1, 4)):
        cells = [
            chance.choice(["?", labels[0].strip("'\"")] if labels else ODD_NUMBERS)
            if chance.random() < odd
            else chance.choice(labels or NUMBERS)
            for labels in columns
        ]
        if chance.random() < sparse:
            pairs = [f"{at} {cell}" for at, cell in enumerate(cells) if chance.random() < 0.8]
            body += "{" + gap.join(pairs) + "}\n"
        else:
            body += gap.join(cells) + (",{0.5}" if chance.random() < odd else end) + "\n"
    data = bytearray(f"{header}@data\n{body}".encode())
    for _ in range(chance.choice([0, 1, 1, 2])):
        at = chance.randrange(
            0 if chance.random() < 0.3 else min(len(header), len(data) - 1), len(data)
        )
        data[at : at + chance.choice([0, 0, 1])] = chance.choice([b"", *SCRAPS])
    return bytes(data)


def outcome(path):
    try:
        stream = mb.read_arff(path)
    except mb.DataError as error:
        return error.line, error.cause
    values = values_of(stream)
    weights = [c.weights.tolist() for c in stream.chunks() if c.weights is not None]
    return stream.schema.columns, np.where(np.isnan(values), np.nan, values).tobytes(), weights


def passes(path):
    moa_check._good.clear()
    try:
        moa_check.require_moa_reads(path)
    except mb.DataError:
        return False
    return True


def irregular(*_):
    raise Irregular


def check_file(path):
    """Says which kind of file it was."""
    found, passed = outcome(path), passes(path)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(moa_check, "_SMALL_BYTES", 0)
        assert passes(path) == passed
        patch.setattr(reader, "read_regular", irregular)
        assert passes(path) == passed
        assert outcome(path) == found
    if not isinstance(found[0], tuple):
        assert not passed or "UTF-8" in found[1]
        return "broken"
    stream, moa = mb.read_arff(path), by_moa(path, 20)
    agrees = bool(moa) and moa[0] == stream.schema.columns and same_bits(moa[1], values_of(stream))
    assert passed == agrees
    return "good" if agrees else "misread by MOA"


def test_every_path_agrees_and_the_check_is_right_about_moa(tmp_path):
    kinds = Counter()
    for seed in range(600):
        path = tmp_path / f"{seed}.arff"
        path.write_bytes(some_file(random.Random(seed)))
        kinds[check_file(path)] += 1
    assert len(kinds) == 3
    assert min(kinds.values()) > 30
