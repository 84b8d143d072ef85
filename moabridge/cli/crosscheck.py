import argparse

import moabridge as mb


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("saved", help="the GUI's export, a dump, a text result or a results folder")
    parser.add_argument("task", help="the task line that should give it, in quotes")
    parser.add_argument(
        "--run", dest="which", type=int, metavar="N", help="which run of a dump; default: the last"
    )


def run(args: argparse.Namespace) -> int:
    check = mb.crosscheck(args.saved, args.task, run=args.which)
    print(check)
    return 0 if check.ok else 1
