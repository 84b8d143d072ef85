"""The files behind streams: read again on every pass, gzipped or not, and never once changed."""

import codecs
import gzip
import io
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, cast

from moabridge.errors import CommandError, DataError
from moabridge.files import StrPath, atomic_write

File = StrPath | IO[Any]

BLOCK_BYTES = 1 << 20
MAX_LINE_BYTES = 64 << 20
NOT_UTF8 = "this is not UTF-8 text; save it so, or name its encoding with encoding= or --encoding"
_GZIP = b"\x1f\x8b"


@dataclass(frozen=True)
class Source:
    """A file as it was when first seen. What can be read only once, such as a pipe, is held."""

    name: str
    """As the user gave it, for messages."""
    content: Path | bytes
    stamp: tuple[int, int, int] | None = None
    gzipped: bool = False
    encoding: str | None = None

    @staticmethod
    def of(file: File, encoding: str | None = None) -> "Source":
        if hasattr(file, "read"):
            name, content = str(getattr(file, "name", "data")), file.read()
            if isinstance(content, str):
                content, encoding = content.encode(errors="surrogateescape"), None
        elif not isinstance(file, str | os.PathLike):
            raise CommandError(f"expected a path or an open file, not {type(file).__name__}")
        else:
            name, path = os.fspath(file), Path(file).expanduser()
            with _opened(path, name) as raw:
                if path.is_file():
                    gzipped = raw.read(2) == _GZIP
                    return Source(name, path.resolve(), _stamp(raw), gzipped, encoding)
                content = raw.read()
        return Source(name, content, None, content.startswith(_GZIP), encoding)

    @property
    def short_name(self) -> str:
        """Without its folders, which are private and must not travel in exported files."""
        return Path(self.name).name

    @property
    def stem(self) -> str:
        return Path(self.short_name.removesuffix(".gz")).stem

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        if isinstance(self.content, bytes):
            yield io.BytesIO(self.content)
            return
        with _opened(self.content, self.name) as raw:
            self.require_unchanged(raw)
            yield raw

    def require_unchanged(self, raw: IO[bytes]) -> None:
        if self.stamp is not None and _stamp(raw) != self.stamp:
            raise DataError("the file has changed since it was opened; read it again", self.name)

    def estimate_lines(self, sample: bytes) -> int:
        """Roughly how many lines the file has, if they are as long as these."""
        size = self.stamp[0] if self.stamp else len(cast(bytes, self.content))
        if self.gzipped:
            with self.open() as raw, suppress(EOFError, OSError, zlib.error):
                size = size * len(gzip.GzipFile(fileobj=raw).read(BLOCK_BYTES)) // raw.tell()
        return size * sample.count(b"\n") // max(1, len(sample))

    def blocks(self, skip_lines: int = 0, size: int = BLOCK_BYTES) -> Iterator[bytes]:
        """The text as UTF-8, in blocks of whole lines that each end in a line feed."""
        for block in self._whole_lines(size):
            if b"\r" in block:
                block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            if skip_lines:
                *skipped, block = block.split(b"\n", skip_lines)
                skip_lines -= len(skipped)
            if block:
                yield block

    def _whole_lines(self, size: int) -> Iterator[bytes]:
        rest = b""
        for count, (piece, last) in enumerate(self._pieces(size)):
            piece = piece if count else piece.removeprefix(codecs.BOM_UTF8)
            if last:
                text = rest + piece
                yield text if text[-1:] in (b"", b"\n") else text + b"\n"
                return
            # A carriage return at the very end may be the first half of a line break.
            cut = piece.rfind(b"\n") + 1 or piece.rfind(b"\r", 0, -1) + 1
            if cut:
                yield rest + memoryview(piece)[:cut]
            rest = piece[cut:] if cut else rest + piece
            if len(rest) > MAX_LINE_BYTES:
                raise DataError(f"a line is longer than {MAX_LINE_BYTES >> 20} MB", self.name)

    def _pieces(self, size: int) -> Iterator[tuple[bytes, bool]]:
        """Without end: each piece of the text, and whether it is the last."""
        with self.open() as raw:
            file = gzip.GzipFile(fileobj=raw) if self.gzipped else raw
            try:
                decoder = codecs.getincrementaldecoder(self.encoding)() if self.encoding else None
                while True:
                    piece = file.read(size)
                    last = len(piece) < size
                    self.require_unchanged(raw)
                    yield decoder.decode(piece, last).encode() if decoder else piece, last
            except EOFError:
                raise DataError("the gzip data ends early", self.name) from None
            except (gzip.BadGzipFile, zlib.error) as error:
                raise DataError(f"the gzip data is damaged ({error})", self.name) from None
            except (UnicodeError, LookupError) as error:
                raise DataError(f"cannot be read as {self.encoding}: {error}", self.name) from None


def block_bytes(columns: int) -> int:
    """A wide table needs larger blocks, since each block has a cost for every column."""
    return min(max(BLOCK_BYTES, columns << 12), 16 * BLOCK_BYTES)


@contextmanager
def located(name: str, line: int | None = None) -> Iterator[None]:
    """Give a DataError that does not yet say where it arose this file and line."""
    try:
        yield
    except DataError as error:
        raise DataError(error.cause, error.file or name, error.line or line) from None


@contextmanager
def output(file: File) -> Iterator[IO[bytes]]:
    """Where to write: an open binary file as it is, or a path atomically."""
    if isinstance(file, io.TextIOBase):
        raise CommandError("give a path, or a file opened in binary mode")
    if hasattr(file, "write"):
        yield cast(IO[bytes], file)
    else:
        with atomic_write(file) as raw:
            yield raw


def wants_gzip(file: File) -> bool:
    return isinstance(file, str | os.PathLike) and os.fspath(file).lower().endswith(".gz")


def _opened(path: Path, name: str) -> IO[bytes]:
    try:
        return path.open("rb")
    except OSError as error:
        cause = "no such file" if isinstance(error, FileNotFoundError) else error.strerror
        raise DataError(str(cause).lower(), name) from None


def _stamp(raw: IO[bytes]) -> tuple[int, int, int]:
    # The checksum catches a small file rewritten within one tick of the file system's clock.
    position, status = raw.tell(), os.fstat(raw.fileno())
    raw.seek(0)
    checksum = zlib.crc32(raw.read(1 << 14))
    raw.seek(position)
    return status.st_size, status.st_mtime_ns, checksum
