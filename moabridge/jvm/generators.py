"""MOA's own streams, read from Python."""

from collections.abc import Iterator
from contextlib import contextmanager

from moabridge.errors import CommandError, DataError
from moabridge.jvm import options, transfer
from moabridge.jvm.inspection import inspect
from moabridge.jvm.runtime import Java, java_errors
from moabridge.jvm.static_state import StaticState
from moabridge.streams.chunk import Chunk
from moabridge.streams.schema import Schema

_STREAM = "moa.streams.ExampleStream"
_CHUNK_VALUES = 8 * transfer.BLOCK_VALUES
# The seeds that draw rows. Those of a concept (a random tree, RBF centres) must stay.
_ROW_SEEDS = ("instanceRandomSeed", "randomSeed")
_SEED_STEP = 1009


def schema_of(command: str) -> Schema:
    name = command.split()[0].rpartition(".")[2]
    with _opened(command, StaticState(command)) as stream, java_errors():
        if (header := stream.getHeader()) is None:
            raise CommandError(f"{name} has no rows of its own; a filter goes in FilteredStream.")
        return transfer.schema_of(header, name)


def chunks(command: str, rows: int, width: int) -> Iterator[Chunk]:
    state, step = StaticState(command), max(1, _CHUNK_VALUES // width)
    with _opened(command, state) as stream:
        for start in range(0, rows, step):
            wanted = min(step, rows - start)
            with java_errors(), state.in_place():
                chunk = transfer.read_chunk(stream, wanted, width)
            if len(chunk) < wanted:
                raise ended_early(command, start + len(chunk), rows)
            yield chunk


def ended_early(command: str, given: int, rows: int) -> DataError:
    return DataError(f"{command} ended after {given:,} of the {rows:,} rows asked for")


def reseeded(command: str, repeat: int) -> str:
    """The same concepts with other rows: every seed that draws rows is moved."""
    with java_errors(), StaticState(command).in_place():
        stream = options.create(command, _STREAM)
        for _, option in options.walk(stream):
            if option.getName() in _ROW_SEEDS:
                option.setValue((option.getValue() + _SEED_STEP * repeat) % 2**31)
        return f"{command.split()[0]} {stream.getOptions().getAsCLIString()}".strip()


@contextmanager
def _opened(command: str, state: StaticState) -> Iterator[Java]:
    with java_errors(), state.in_place():
        stream = options.create(command, _STREAM)
        found = inspect(stream)
        found.require_readable_arff()
        if hasattr(stream, "doTask"):
            stream = stream.doTask()
        if hasattr(stream, "prepareForUse"):
            stream.prepareForUse()
    try:
        yield stream
    finally:
        if found.holders:
            with java_errors():
                found.release()
