"""The moabridge command. A subcommand's module loads only when it is used."""

import argparse
import atexit
import gc
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from moabridge.errors import MoaBridgeError
from moabridge.version import VERSION

COMMANDS = {
    "demo": "show ERDDM and EWMCD beside MOA's own methods; needs no data",
    "run": "run any MOA task line and print its result as MOA does",
    "evaluate": "test then train a learner on a file or a generator",
    "export": "write a stream as ARFF, CSV or Parquet",
    "compare": "run a grid of streams, oversamplers, learners and detectors",
    "crosscheck": "rerun a command and compare it with what MOA saved",
    "reproduce": "rerun the experiments of the ERDDM or the EWMCD paper",
    "eeg": "turn EDF recordings into a labelled stream",
    "list": "list MOA's tasks, learners, detectors, streams or evaluators",
    "describe": "show a MOA class's options and defaults",
    "gui": "open MOA's GUI, with ERDDM in its lists",
    "classpath": "print the class path, for running MOA yourself",
    "info": "print versions, hashes and flags, for a bug report",
}
_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:  # The process is ours.
        arguments = sys.argv[1:]
        # NumPy would start a thread for each core, which spins while Java needs the cores.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        atexit.register(gc.freeze)  # Spares the exit a search for garbage.
    subcommand = next((word for word in arguments if word in COMMANDS), None)
    args = _parser(subcommand).parse_args(arguments)
    try:
        _configure(args)
        with warnings.catch_warnings():
            warnings.simplefilter("default", UserWarning)
            warnings.showwarning = _print_warning
            status = args.run(args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("moabridge: interrupted", file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:
        # The reader, such as `head`, has left; Python would complain once more at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (MoaBridgeError, OSError) as error:
        print(f"moabridge: {error}", file=sys.stderr)
        if "trace" in args:
            print(getattr(error, "trace", ""), file=sys.stderr)
        return 1
    return status or 0


def _print_warning(message: Warning | str, *place: object, **more: object) -> None:
    print(f"moabridge: {message}", file=sys.stderr)


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    # With no defaults, these options work before and after the subcommand.
    java = argparse.ArgumentParser(add_help=False, argument_default=argparse.SUPPRESS)
    group = java.add_argument_group("Java and MOA")
    group.add_argument(
        "--jar", dest="jars", metavar="JAR", action="append", help="add an extension jar"
    )
    group.add_argument("--moa-jar", metavar="JAR", help="use another release of MOA")
    group.add_argument("--java-home", metavar="FOLDER", help="use another Java (11 or newer)")
    group.add_argument("--heap", metavar="SIZE", help="Java's heap limit, such as 8g")
    group.add_argument(
        "--jvm-flag",
        dest="jvm_flags",
        metavar="FLAG",
        action="append",
        help="as in --jvm-flag=-Xss8m",
    )
    group.add_argument("--trace", action="store_true", help="print Java's stack trace on failure")
    parser = argparse.ArgumentParser(
        prog="moabridge", description="Drive the real MOA from Python.", parents=[java]
    )
    parser.add_argument("--version", action="version", version=f"moabridge {VERSION}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose, parents=[java])
        if name == chosen:
            module = import_module(f"moabridge.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def _configure(args: argparse.Namespace) -> None:
    names = "jars", "moa_jar", "java_home", "heap", "jvm_flags"
    if given := {name: getattr(args, name) for name in names if name in args}:
        from moabridge.jvm.settings import configure

        configure(**given)
