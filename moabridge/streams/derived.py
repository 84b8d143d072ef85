"""Streams made from another stream's rows: its head, some of its columns, a shuffle."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from numbers import Integral

import numpy as np

from moabridge.errors import CommandError, DataError
from moabridge.streams.chunk import Chunk, concat, rows_that_fit
from moabridge.streams.schema import Keys, abridge, positions
from moabridge.streams.stream import Stream


def head(stream: Stream, rows: int) -> Stream:
    rows = whole_number("the number of rows", rows)
    if stream.rows is not None and stream.rows <= rows:
        return stream
    return replace(
        stream,
        source=partial(_first_rows, stream, rows),
        origin=f"{stream.origin}, first {rows} rows",
        rows=None if stream.rows is None and stream.command is None else rows,
        rows_estimate=min(rows, stream.rows_estimate or rows),
        arff_file=None,
        drifts=tuple(row for row in stream.drifts if row <= rows),
        reseed=_after_reseed(stream, partial(head, rows=rows)),
    )


def select(stream: Stream, columns: Keys) -> Stream:
    names = stream.schema.names
    kept = positions(names, columns)
    note = f"columns {abridge([names[at] for at in kept])}"
    return _keep(stream, list(dict.fromkeys([*kept, stream.schema.target])), note)


def drop(stream: Stream, columns: Keys) -> Stream:
    names = stream.schema.names
    dropped = set(positions(names, columns))
    if stream.schema.target in dropped:
        raise DataError(
            f"{names[stream.schema.target]!r} is the target and cannot be dropped; "
            "name another with target= or --target"
        )
    note = f"without {abridge([names[at] for at in sorted(dropped)])}"
    return _keep(stream, [at for at in range(len(names)) if at not in dropped], note)


def shuffle(stream: Stream, seed: int) -> Stream:
    seed = whole_number("the seed", seed)
    if stream.has_synthetic:
        raise DataError(
            "shuffling would put synthetic rows before the real rows that they were made from; "
            "shuffle first, then oversample"
        )
    return replace(
        stream,
        source=partial(_shuffled_rows, stream, seed),
        origin=f"{stream.origin}, shuffled with seed {seed}",
        command=None,
        arff_file=None,
        drifts=(),
        drift_width=1,
        reseed=partial(_reshuffle, stream, seed),
    )


def without_weights(stream: Stream) -> Stream:
    return replace(
        stream,
        source=partial(_unweighted_rows, stream),
        origin=f"{stream.origin}, without weights",
        command=None,
        arff_file=None,
        reseed=_after_reseed(stream, without_weights),
    )


def whole_number(what: str, value: object) -> int:
    if not isinstance(value, Integral) or int(value) < 0:
        raise CommandError(f"{what} must be a whole number, 0 or more, not {value!r}")
    return int(value)


def _keep(stream: Stream, kept: list[int], note: str) -> Stream:
    schema = stream.schema
    if kept == list(range(len(schema.columns))):
        return stream
    columns = tuple(schema.columns[at] for at in kept)
    return replace(
        stream,
        schema=replace(schema, columns=columns, target=kept.index(schema.target)),
        source=partial(_kept_columns, stream, kept),
        origin=f"{stream.origin}, {note}",
        command=None,
        arff_file=None,
        reseed=_after_reseed(stream, partial(_keep, kept=kept, note=note)),
    )


def _after_reseed(
    stream: Stream, step: Callable[[Stream], Stream]
) -> Callable[[int], Stream] | None:
    return None if stream.reseed is None else partial(_reseed_then, stream.reseed, step)


def _reseed_then(
    reseed: Callable[[int], Stream], step: Callable[[Stream], Stream], repeat: int
) -> Stream:
    return step(reseed(repeat))


def _reshuffle(stream: Stream, seed: int, repeat: int) -> Stream:
    return shuffle(stream.reseed(repeat) if stream.reseed else stream, seed + repeat)


def _first_rows(stream: Stream, wanted: int) -> Iterator[Chunk]:
    for chunk in stream.chunks() if wanted else ():
        real = range(len(chunk)) if chunk.synthetic is None else np.flatnonzero(~chunk.synthetic)
        if len(real) >= wanted:
            yield chunk.take(slice(real[wanted - 1] + 1))
            return
        wanted -= len(real)
        yield chunk


def _kept_columns(stream: Stream, kept: list[int]) -> Iterator[Chunk]:
    moved = {old: new for new, old in enumerate(kept)}
    index = np.array(kept)
    for chunk in stream.chunks():
        values = chunk.values[:, index]
        if not isinstance(values, np.ndarray):
            values.sort_indices()
        text = {moved[at]: cells for at, cells in chunk.text.items() if at in moved}
        yield replace(chunk, values=values, text=text)


def _unweighted_rows(stream: Stream) -> Iterator[Chunk]:
    return (replace(chunk, weights=None) for chunk in stream.chunks())


def _shuffled_rows(stream: Stream, seed: int) -> Iterator[Chunk]:
    if chunks := list(stream.chunks()):
        whole = concat(chunks)
        chunks.clear()
        # Unlike Generator, RandomState keeps its sequence from one NumPy release to the next.
        order = np.random.RandomState(np.random.MT19937(seed)).permutation(len(whole))
        step = rows_that_fit(whole.values)
        for start in range(0, len(whole), step):
            yield whole.take(order[start : start + step])
