"""Other people's MOA: extension jars, older releases, flags."""

import hashlib
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import platformdirs
import pytest

import moabridge as mb
from moabridge.jvm import settings
from scripts import build_hook

OLD_MOA = {
    "coordinates": "nz.ac.waikato.cms.moa:moa:2021.07.0",
    "sha256": "d7b66d19b2765acf21311031e729b210cbcded063913836333eb5de25a31cd1d",
}
EXTENSION = """
package org.example;
public class AlwaysSecond extends moa.classifiers.functions.MajorityClass {
    public double[] getVotesForInstance(com.yahoo.labs.samoa.instances.Instance row) {
        return new double[] {0, 1};
    }
}
"""


def fetched(jar):
    cache = platformdirs.user_cache_path("moabridge") / "maven"
    return build_hook.fetch(jar, cache, build_hook.repositories())


def command(*arguments):
    line = [sys.executable, "-m", "moabridge", *map(str, arguments)]
    done = subprocess.run(line, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_an_extension_jar(tmp_path, python):
    (source := tmp_path / "AlwaysSecond.java").write_text(EXTENSION)
    compiler = fetched(tomllib.loads(build_hook.LOCK.read_text())["compiler"])
    chosen = settings.current()
    compile_line = [chosen.java, "-jar", compiler, "-8", "-nowarn", "-cp", chosen.moa]
    subprocess.run([*compile_line, "-d", tmp_path / "classes", source], check=True)
    jar = shutil.make_archive(tmp_path / "my \xe9xtension", "zip", tmp_path / "classes")
    assert "org.example.AlwaysSecond" in command("list", "learners", "--jar", jar).split()
    script = f"""
        mb.configure(jars={jar!r}, heap="200m", jvm_flags="-Xss2m")
        stream = mb.Stream.from_arrays([[1], [2], [3], [4]], [0, 1, 1, 1])
        result = mb.evaluate_prequential(stream, "org.example.AlwaysSecond", detector="ERDDM")
        print(result.metrics["accuracy"], *result.provenance.jvm_flags[-2:])
        try:  # The jar's name is not ASCII, so another class loader is at work.
            mb.generate("generators.multilabel.MetaMultilabelGenerator -c 2 -z 3", 1)
        except mb.MoaError as error:
            print("System.exit" in str(error))
    """
    done = python(script)
    assert done.stdout == "0.75 -Xmx200m -Xss2m\nTrue\n", done.stderr


def test_an_older_moa(python):
    jar = fetched(OLD_MOA)
    info = command("--moa-jar", jar, "info")
    assert "21.07" in info and OLD_MOA["sha256"] in info
    script = """
        rows = mb.generate("ImbalancedStream -s generators.SEAGenerator -c 0.9;0.1", 3000)
        for stream in rows, mb.EWMCD(chunk_size=500).transform(rows):
            result = mb.evaluate_prequential(stream, detector="ERDDM", seed=2)
            print(result.provenance.moa[:5], mb.crosscheck("curve.csv", result.export(".")).ok)
    """
    done = python(script, MOABRIDGE_MOA_JAR=str(jar))
    assert done.stdout == "21.07 True\n" * 2, done.stderr


def test_info_gives_the_locked_hash(cli):
    locked = tomllib.loads(build_hook.LOCK.read_text())["jar"][0]
    assert locked["coordinates"] == "nz.ac.waikato.cms.moa:moa:2024.07.0"
    assert hashlib.sha256(settings.current().moa.read_bytes()).hexdigest() == locked["sha256"]
    assert locked["sha256"] in cli("info")[1]


def test_wrong_or_late_settings_are_refused():
    mb.list_classes("tasks")
    with pytest.raises(mb.CommandError, match="no jar at"):
        mb.configure(jars=Path("absent.jar"))
    with pytest.raises(mb.CommandError, match="512m or 8g"):
        mb.configure(heap="lots")
    with pytest.raises(mb.MoaError, match="already started"):
        mb.configure(heap="1g")
