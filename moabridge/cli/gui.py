import argparse
import os
import subprocess
import sys

from moabridge.errors import MoaError
from moabridge.jvm import settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes only the options for Java and MOA."""


def run(args: argparse.Namespace) -> int:
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        raise MoaError("MOA's GUI needs a display, and DISPLAY is not set. Over SSH, use ssh -X.")
    command = settings.current().java_command("moa.gui.GUI")
    return subprocess.call(command, env=os.environ | settings.utf8_environment())
