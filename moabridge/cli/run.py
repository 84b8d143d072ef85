import argparse
import sys

import moabridge as mb


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "task", nargs=argparse.REMAINDER, help="the task line, last; - reads it from standard input"
    )


def run(args: argparse.Namespace) -> None:
    line = sys.stdin.read() if args.task == ["-"] else " ".join(args.task)
    print(mb.run_task(line).text)
