"""MOA's real GUI, driven by mouse and keyboard on a virtual display."""

import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

import moabridge as mb

# Places in MOA's window, which opens at 1200 x 900.
TASK_LINE, RUN, EXPORT = (600, 12), (1005, 12), (700, 422)
ENTER_CONFIGURATION = (660, 66)
LINE_FIELD, FILE_FIELD = (160, 36), (400, 408)  # In their dialogs.


class Desktop:
    def __init__(self, display):
        self.environment = os.environ | {"DISPLAY": display}

    def do(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True).stdout

    def window(self, title):
        return self.do("search", "--onlyvisible", "--name", title).strip().partition("\n")[0]

    def click(self, window, place, button=1):
        self.do("mousemove", "--window", window, *place, "click", button, "sleep", 0.5)

    def answer(self, title, field, text):
        """Whether the dialog has taken the text and closed."""
        if dialog := self.window(title):
            self.click(dialog, field)
            self.do("key", "ctrl+a")
            self.do("type", "--delay", 5, text)
            self.do("key", "Return", "sleep", 1)
        return not self.window(title)


def until(attempt):
    deadline = time.monotonic() + 120
    while not (outcome := attempt()):
        assert time.monotonic() < deadline
        time.sleep(0.5)
    return outcome


@pytest.fixture
def desktop(tmp_path):
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    screen = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x1000x24", "-nolisten", "tcp"]
    with subprocess.Popen(screen, stdout=subprocess.PIPE, text=True) as server:
        desktop = Desktop(f":{server.stdout.readline().strip()}")
        flags = [
            f"--jvm-flag=-D{name}={tmp_path}" for name in ("user.home", "java.util.prefs.userRoot")
        ]
        command = [sys.executable, "-m", "moabridge", "gui", *flags]
        with subprocess.Popen(command, env=desktop.environment, start_new_session=True) as gui:
            yield desktop
            os.killpg(gui.pid, signal.SIGTERM)
        server.terminate()


def test_the_gui_runs_erddm_and_its_export_agrees(desktop, tmp_path):
    stream = mb.drifting(
        ["generators.SineGenerator", "generators.SineGenerator -f 2"], 4000, at=[2000]
    )
    result = mb.evaluate_prequential(stream, "trees.HoeffdingTree", detector="ERDDM", every=500)
    finished, export = tmp_path / "finished.moa", tmp_path / "export.txt"
    moa = until(lambda: desktop.window("^MOA Graphical"))

    def open_line_dialog():
        if not desktop.window("^Input"):
            desktop.click(moa, TASK_LINE, button=3)
            desktop.click(moa, ENTER_CONFIGURATION)
        return desktop.window("^Input")

    def open_save_dialog():
        if not desktop.window("^Save"):
            desktop.click(moa, EXPORT)
        return desktop.window("^Save")

    until(open_line_dialog)
    until(lambda: desktop.answer("^Input", LINE_FIELD, f"{result.command} -O {finished}"))
    desktop.click(moa, RUN)
    until(finished.exists)
    until(open_save_dialog)
    until(lambda: desktop.answer("^Save", FILE_FIELD, export))
    until(lambda: export.exists() and export.read_text().count("\n") == 8)

    assert mb.crosscheck(export, result.command).ok
    assert result.drifts
    assert not mb.crosscheck(export, result.command.replace("ERDDM", "EDDM")).ok


def test_without_a_display_the_cause_is_named(cli, monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.delenv("DISPLAY", raising=False)
    code, _, error = cli("gui")
    assert code == 1 and "DISPLAY" in error


def test_the_guis_own_discovery_lists_our_classes(python):
    script = """
        from moabridge.jvm.catalog import KINDS
        from moabridge.jvm.runtime import java_class
        find = java_class("moa.core.AutoClassDiscovery").findClassesOfType
        for kind in "detectors", "learners", "tasks", "streams":
            print(*(each.getSimpleName() for each in find("moa", java_class(KINDS[kind]).class_)))
    """
    ours = {"ERDDM", "SeededLearner", "EvaluatePrequentialRealRows", "MarkedArffFileStream"}
    assert ours | {"RDDM", "HoeffdingTree"} <= set(python(script).stdout.split())
