import argparse
import sys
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
    from moabridge.streams.sources import writer_for

    write = writer_for("stdout.arff" if args.out == "-" else args.out)
    stream = open_stream(args)
    if _same_file(args.source, args.out):
        raise CommandError(f"{args.out} is the source; give the copy another name")
    schema = stream.schema
    features = [at for at in range(len(schema.columns)) if at != schema.target]
    # The target goes last, which is where MOA and most other readers look for it.
    write(stream.select(features), sys.stdout.buffer if args.out == "-" else args.out)
    if args.out != "-":
        target = schema.names[schema.target]
        print(f"Wrote {args.out}: {len(features):,} features, then the target {target!r}.")


def _same_file(source: str, out: str) -> bool:
    try:
        return Path(source).samefile(out)
    except OSError:
        return False
