"""Streams from MOA's generators."""

from functools import partial

from moabridge import task_line
from moabridge.errors import CommandError
from moabridge.jvm import generators
from moabridge.streams.stream import Stream

MAX_ROWS = 2**31 - 1


def generate(generator: str, rows: int) -> Stream:
    """The first `rows` rows of any MOA stream, such as "generators.SEAGenerator -f 2"."""
    if not 1 <= rows <= MAX_ROWS or rows != int(rows):
        raise CommandError(f"rows must be a whole number from 1 to {MAX_ROWS:,}, not {rows!r}.")
    command, rows = task_line.clean(generator), int(rows)
    schema = generators.schema_of(command)
    return Stream(
        schema,
        partial(generators.chunks, command, rows, len(schema.columns)),
        origin=f"{rows} rows of MOA's {command}",
        rows=rows,
        command=command,
        reseed=partial(_for_repeat, command, rows),
    )


def _for_repeat(command: str, rows: int, repeat: int) -> Stream:
    return generate(generators.reseeded(command, repeat) if repeat else command, rows)
