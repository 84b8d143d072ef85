import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings

from moabridge.cli.main import main
from moabridge.jvm import settings

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of public data sets that lies beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets are not in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def do_task():
    """Runs a line in a separate moa.DoTask; with plugins=False, in a MOA without our jar."""

    def run(line, plugins=True):
        command = settings.current().java_command("moa.DoTask", f"{line} -S")
        if not plugins:
            command = [word.replace(f"{settings.PLUGIN_JAR}{os.pathsep}", "") for word in command]
        command.insert(1, "-XX:TieredStopAtLevel=1")
        done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300)
        assert done.stdout.strip(), done.stderr
        return done.stdout

    return run


@pytest.fixture
def cli(capsys):
    """Runs the command in this process, and gives its exit code, stdout and stderr."""

    def run(*arguments):
        try:
            code = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code
        return (code, *capsys.readouterr())

    return run


@pytest.fixture
def python(tmp_path):
    """Runs a script, with moabridge imported as mb, in a new interpreter."""

    def run(script, **environment):
        file = tmp_path / "script.py"
        file.write_text("import moabridge as mb\n" + textwrap.dedent(script), encoding="utf-8")
        return subprocess.run(
            [sys.executable, file],
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            env=os.environ | environment,
            timeout=180,
        )

    return run
