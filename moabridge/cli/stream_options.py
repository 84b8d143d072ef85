"""The options that name a stream, for every command that takes one."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from moabridge.streams.schema import Key
    from moabridge.streams.stream import Stream

_AS_GIVEN = "header", "regression", "missing", "decimal", "skip", "encoding"


def add_stream_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source",
        help='an ARFF, CSV or Parquet file, or a MOA stream: "generators.SEAGenerator -f 2"',
    )
    rows = parser.add_argument_group("the stream (a COLUMN is a name, or a position from 0)")
    add = rows.add_argument
    add("--target", metavar="COLUMN", help="the column to predict (default: the last)")
    add("--rows", type=int, help="only the first rows; a generator gives 100,000 by default")
    add("--shuffle", type=int, metavar="SEED", help="shuffle the rows, before --rows cuts a file")
    add("--drop", action="append", metavar="COLUMN,...", help="leave out these columns")
    add("--numeric-only", action="store_true", help="leave out each feature that is not a number")
    add("--no-weights", action="store_true", help="give every row a weight of 1")
    add(
        "--oversampler",
        metavar="METHOD",
        help='EWMCD-A, EWMCD-B, SAW or SMOTE: "SAW chunk_size=400"',
    )

    add = parser.add_argument_group(
        "CSV and Parquet (found from the file unless given)"
    ).add_argument
    either = argparse.BooleanOptionalAction
    add("--regression", action=either, help="whether a target of whole numbers is an amount")
    add("--classes", metavar="LABEL,...", help="the target's labels, in order")
    add("--nominal", action="append", metavar="COLUMN,...", help="columns whose numbers are labels")
    add("--header", action=either, help="whether the first row names the columns")
    add("--missing", action="append", metavar="TEXT", help="what stands for a missing value")
    add("--delimiter", metavar="MARK", help="what separates values; \\t is a tab")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark: . or ,")
    add("--skip", type=int, metavar="LINES", help="lines above the table")
    add("--encoding", help="of a CSV or ARFF file (default: UTF-8)")


def open_stream(args: argparse.Namespace) -> Stream:
    from moabridge.streams.sources import open_source

    stream = open_source(
        args.source,
        args.rows,
        shuffle=args.shuffle,
        target=args.target,
        classes=args.classes and args.classes.split(","),
        nominal=args.nominal and _columns(args.nominal, []),
        delimiter="\t" if args.delimiter == "\\t" else args.delimiter,
        **{option: getattr(args, option) for option in _AS_GIVEN},
    )
    if args.drop:
        stream = stream.drop(_columns(args.drop, stream.schema.names))
    if args.numeric_only:
        schema = stream.schema
        kinds = enumerate(column.kind for column in schema.columns)
        stream = stream.drop(at for at, kind in kinds if kind != "numeric" and at != schema.target)
    if args.no_weights:
        stream = stream.without_weights()
    if args.oversampler:
        from moabridge.oversampling.parsing import parse_oversampler

        if method := parse_oversampler(args.oversampler):
            stream = method.transform(stream)
    return stream


def _columns(lists: list[str], names: list[str]) -> list[Key]:
    """A whole text that is a column's name is not cut at its commas."""
    return [key for text in lists for key in ([text] if text in names else text.split(","))]
