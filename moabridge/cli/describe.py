import argparse

import moabridge as mb


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", help="a class, such as trees.HoeffdingTree or ERDDM")


def run(args: argparse.Namespace) -> None:
    print(mb.describe(args.name))
