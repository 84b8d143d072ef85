"""Whether MOA's own ArffFileStream reads a file rightly. It often misreads without a word."""

import codecs
import re
import shlex
from dataclasses import replace
from itertools import groupby

from moabridge.errors import DataError
from moabridge.files import StrPath
from moabridge.streams.arff.header import HEADER_BYTES, Header, read_header
from moabridge.streams.arff.tokens import WORD
from moabridge.streams.io import Source, located

# Up to these sizes one regular expression is done before NumPy and Arrow would have loaded.
_SMALL_BYTES = 6 << 20
_FEW_LABELS = 500
_NUMBER = r"(?:-?+[0-9]++(?:\.[0-9]++)?+(?:[eE][-+]?+[0-9]++)?+|\?)"
_good: set[Source] = set()


def require_moa_reads(path: StrPath) -> None:
    """Raise DataError, with the line and the cure, if MOA would misread the file or fail on it."""
    source = Source.of(path)
    if source.gzipped:
        raise _misread(source, "it is gzipped", None)
    if _key(source) in _good:
        return
    try:
        trouble = _first_trouble(source)
    except DataError as error:
        raise DataError(
            f"{error.cause}. MOA would misread this file or fail on it; once it is corrected, "
            f"{_export(source)} makes a clean copy",
            source.name,
            error.line,
        ) from None
    if trouble:
        raise _misread(source, *trouble)
    _good.add(_key(source))


def remember_good_rows(source: Source) -> None:
    """Spare the check a file in which a whole pass found nothing that MOA gets wrong."""
    if source.stamp and not source.encoding and not _hides_an_attribute(source):
        _good.add(_key(source))


def _key(source: Source) -> Source:
    return replace(source, name="")


def _first_trouble(source: Source) -> tuple[str, int | None] | None:
    header = read_header(map(_replace_bad_bytes, source.blocks(size=HEADER_BYTES)), source.name)
    if _hides_an_attribute(source):
        return "a byte-order mark hides its first attribute", 1
    if header.moa_trouble or _is_small_and_plain(source, header):
        return header.moa_trouble

    from moabridge.streams.arff.reader import Body
    from moabridge.streams.arff.rows import read_rows

    body = Body(source, header)
    blocks = (block._replace(text=_replace_bad_bytes(block.text)) for block in body.blocks())
    for block, rows in body.parsed(blocks):
        if rows.moa_trouble:
            with located(source.name):
                return read_rows(block, body.values).moa_trouble
    return None


def _hides_an_attribute(source: Source) -> bool:
    with source.open() as raw:
        return raw.read(5).lower() == codecs.BOM_UTF8 + b"@a"


def _replace_bad_bytes(text: bytes) -> bytes:
    """As Java decodes: labels in another encoding are still read rightly if they stay distinct."""
    return text if text.isascii() else text.decode(errors="replace").encode()


def _is_small_and_plain(source: Source, header: Header) -> bool:
    runs = [(labels, len(list(run))) for labels, run in groupby(c.labels for c in header.columns)]
    if (
        (source.stamp and source.stamp[0] > _SMALL_BYTES)
        or sum(len(labels) + 1 for labels, _ in runs) > _FEW_LABELS
        or any(column.kind == "nominal" and not column.labels for column in header.columns)
    ):
        return False
    # Written out, a short run matches faster than when it is counted.
    cells = [(_cell(labels) + r"(?:, ?+|(?=\n))", size) for labels, size in runs]
    row = "".join(cell * size if size < 12 else f"(?:{cell}){{{size}}}+" for cell, size in cells)
    lines = re.compile(rf"(?:{row}\n|(?:%[^\n]*+)?+\n)*+".encode())
    return all(map(lines.fullmatch, source.blocks(header.lines)))


def _cell(labels: tuple[str, ...]) -> str:
    if not labels:
        return _NUMBER
    bare = [label for label in labels if re.fullmatch(WORD, label)]
    plain = [label for label in labels if label != "?" and not re.search(r"""['"\\\n]""", label)]
    spellings = [*bare, "?", *(f"{mark}{label}{mark}" for mark in "'\"" for label in plain)]
    return f"(?:{'|'.join(map(re.escape, spellings))})"


def _misread(source: Source, cause: str, line: int | None) -> DataError:
    return DataError(
        f"MOA would misread this file or fail on it: {cause}. {_export(source)} makes a clean copy",
        source.name,
        line,
    )


def _export(source: Source) -> str:
    return f"`moabridge export {shlex.quote(source.name)} clean.arff`"
