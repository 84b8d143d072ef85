import argparse
import sys
import warnings
from pathlib import Path

from moabridge.cli.stream_options import add_stream_arguments, open_stream
from moabridge.errors import CommandError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_stream_arguments(parser)
    parser.add_argument(
        "out",
        help="ends in .arff, .csv (either may add .gz) or .parquet; - is ARFF on standard output",
    )


def run(args: argparse.Namespace) -> None:
    from moabridge.streams.sources import format_of
    from moabridge.streams.stream import Stream

    writers = {".arff": Stream.to_arff, ".csv": Stream.to_csv, ".parquet": Stream.to_parquet}
    write = writers.get(".arff" if args.out == "-" else format_of(args.out))
    if write is None:
        raise CommandError(f"{args.out}: the name must end in .arff, .csv or .parquet")
    stream = open_stream(args)
    if _same_file(args.source, args.out):
        raise CommandError(f"{args.out} is the source; give the copy another name")
    schema = stream.schema
    features = [at for at in range(len(schema.columns)) if at != schema.target]
    with warnings.catch_warnings(record=True) as renamings:
        warnings.simplefilter("always")
        # The target goes last, which is where MOA and most other readers look for it.
        write(stream.select(features), sys.stdout.buffer if args.out == "-" else args.out)
    for renaming in renamings:
        print(f"moabridge: {renaming.message}", file=sys.stderr)
    if args.out != "-":
        target = schema.names[schema.target]
        print(f"Wrote {args.out}: {len(features):,} features, then the target {target!r}.")


def _same_file(source: str, out: str) -> bool:
    try:
        return Path(source).samefile(out)
    except OSError:
        return False
