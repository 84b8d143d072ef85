"""The ways to run a piece of work: warm in a kept process, or cold in a new one."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import platformdirs

from moabridge.jvm import settings
from moabridge.jvm.launch import jvm_library
from scripts.benchmarks.speed import jobs

Run = Callable[[], tuple[float, float]]
"""Gives the seconds that the work took, and its figure."""
PEERS = "capymoa==0.15.1", "river==0.28.0"


@dataclass(frozen=True)
class Contender:
    name: str
    run: Run
    warm: bool = False
    same_figure: bool = True
    """False for another implementation of the method, or another piece of work."""


@cache
def peers_python() -> str:
    """An environment of the peers' own, made on first use."""
    if chosen := os.environ.get("MOABRIDGE_PEERS_PYTHON"):
        return chosen
    folder = platformdirs.user_cache_path("moabridge") / "peers"
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([folder / "bin" / "pip", "install", "--quiet", *PEERS], check=True)
    return str(folder / "bin" / "python")


def _job_command(library: str) -> list[str]:
    python = peers_python() if library in ("capymoa", "river") else sys.executable
    return [python, "-P", jobs.__file__]


def _environment() -> dict[str, str]:
    """CapyMOA brings no Java."""
    return os.environ | ({} if shutil.which("java") else {"JAVA_HOME": str(_CHOSEN.java_home)})


@cache
def _server(library: str) -> subprocess.Popen[str]:
    pipe, command = subprocess.PIPE, _job_command(library)
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=_environment())


def warm(name: str, job: str, *arguments: object, same_figure: bool = True) -> Contender:
    def run() -> tuple[float, float]:
        server = _server(job.partition("_")[0])
        assert server.stdin and server.stdout
        print(json.dumps([job, *arguments], default=str), file=server.stdin, flush=True)
        seconds, figure = json.loads(server.stdout.readline())
        return seconds, figure

    return Contender(name, run, True, same_figure)


def cold(
    name: str, command: list[object], figure: Callable[[str], float] | None, same: bool = True
) -> Contender:
    def run() -> tuple[float, float]:
        started, words = time.perf_counter(), list(map(str, command))
        output = subprocess.check_output(words, text=True, env=_environment())
        return time.perf_counter() - started, figure(output) if figure else 0

    return Contender(name, run, False, same and figure is not None)


def script(name: str, job: str, *arguments: object, same_figure: bool = True) -> Contender:
    command = [*_job_command(job.partition("_")[0]), json.dumps([job, *arguments], default=str)]
    return cold(name, [*command], lambda output: json.loads(output)[1], same_figure)


def cli(subcommand: str, *arguments: object) -> Contender:
    figures: dict[str, Callable[[str], float]] = {
        "run": jobs.accuracy_in,
        "evaluate": lambda output: json.loads(output)["metrics"]["accuracy"],
    }
    command = [Path(sys.executable).with_name("moabridge"), subcommand, *arguments]
    command += ["--json"] * (subcommand == "evaluate")
    return cold(f"moabridge {subcommand}", command, figures.get(subcommand))


_CHOSEN = settings.Settings()


def do_task_command() -> list[str]:
    """On the `java` of the PATH, which unlike the bundled one has a class archive."""
    bundled, *arguments = _CHOSEN.java_command("moa.DoTask")
    return [shutil.which("java") or bundled, *arguments]


def do_task(line: str) -> Contender:
    figure = jobs.accuracy_in if "Evaluate" in line else None
    return cold("moa.DoTask", [*do_task_command(), line, "-S"], figure)


def warm_moa(line: str) -> Contender:
    class_path = os.pathsep.join(map(str, _CHOSEN.class_path()))
    flags = [*_CHOSEN.flags(), f"-Djava.class.path={class_path}"]
    flags.append("--enable-native-access=ALL-UNNAMED")
    library = jvm_library(_CHOSEN.java_home)
    return warm("MOA, warm", "moa_task", line, library, flags, same_figure="Evaluate" in line)
