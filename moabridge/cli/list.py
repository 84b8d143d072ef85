import argparse

import moabridge as mb


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "kind",
        nargs="?",
        help="tasks, learners, detectors, streams, filters, evaluators or clusterers; default: all",
    )


def run(args: argparse.Namespace) -> None:
    from moabridge.jvm.catalog import KINDS

    if args.kind:
        print("\n".join(mb.list_classes(args.kind)))
        return
    for kind in KINDS:
        print(f"{kind}:", *mb.list_classes(kind), sep="\n  ")
