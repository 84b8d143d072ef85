"""The errors that moabridge raises."""

import os


class MoaBridgeError(Exception):
    """Base of every error that moabridge raises."""


class DataError(MoaBridgeError, ValueError):
    """Data that cannot be used. `file` and `line` (from 1) say where, if they apply."""

    def __init__(
        self, cause: str, file: str | os.PathLike[str] | None = None, line: int | None = None
    ) -> None:
        super().__init__(cause, file, line)
        self.cause = cause
        self.file = None if file is None else os.fspath(file)
        self.line = line

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.file, f"line {self.line}" if self.line else None]))
        return f"{place}: {self.cause}" if place else self.cause


class CommandError(MoaBridgeError, ValueError):
    """A task line, option string or argument that cannot be run."""


class MoaError(MoaBridgeError):
    """MOA or its JVM failed. The message is Java's root cause; `trace` is its stack trace."""

    def __init__(self, message: str, trace: str = "") -> None:
        super().__init__(message)
        self.trace = trace


class MoaMemoryError(MoaError, MemoryError):
    """Java's heap is full."""
