import argparse
import os

from moabridge.jvm import settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--plugins", action="store_true", help="only moabridge.jar, to add to your own MOA"
    )


def run(args: argparse.Namespace) -> None:
    jars = [settings.PLUGIN_JAR] if args.plugins else settings.current().class_path()
    print(os.pathsep.join(map(str, jars)))
