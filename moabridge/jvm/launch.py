"""Starts a JVM that behaves as a guest in a Python process."""

import atexit
import gc
import locale
import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import jpype
import jpype.config

from moabridge.errors import MoaError
from moabridge.jvm import class_archive, settings

OLDEST_JAVA = 11
_NETLIB = "com.github.fommil.netlib"


def launch(chosen: settings.Settings) -> None:
    if jpype.isJVMStarted():
        raise MoaError(
            "Another library (such as CapyMOA or python-weka-wrapper3) has already started this "
            "process's one JVM, with its own jars. Use moabridge in a process of its own."
        )
    library = jvm_library(chosen.java_home)
    if chosen.own_flags():
        _try_flags(chosen)
    # An orderly shutdown waits for threads that MOA leaves running, and there is nothing to save.
    jpype.config.onexit = False
    collecting = gc.isenabled()
    gc.disable()  # Until the collectors are uncoupled, one of Python's would set off Java's.
    try:
        with _utf8_file_names():
            jpype.startJVM(
                *_guest_flags(chosen),
                *chosen.flags(),
                jvmpath=str(library),
                classpath=chosen.class_path(),
                convertStrings=True,
                interrupt=False,
            )
        _uncouple_collectors()
    except (OSError, RuntimeError) as error:
        raise MoaError(f"Java at {chosen.java_home} did not start: {error}") from None
    finally:
        if collecting:
            gc.enable()
    settings.freeze()


def _try_flags(chosen: settings.Settings) -> None:
    """Some wrong flags make a starting JVM end its process, so they are tried in another first."""
    flags = chosen.own_flags()
    trial = subprocess.run([chosen.java, *flags, "-version"], capture_output=True)
    if trial.returncode:
        said = " ".join((trial.stdout + trial.stderr).decode(errors="replace").split())
        raise MoaError(f"Java does not start with {' '.join(flags)}. It says: {said}")


def _guest_flags(chosen: settings.Settings) -> list[str]:
    """The flags for life inside Python. None of them changes a figure."""
    # -Xrs leaves Ctrl-C and SIGTERM to Python; the JVM's own log would go to stdout.
    flags = ["-Xrs", "-Xlog:disable", "-XX:-UsePerfData", "-Djava.awt.headless=true"]
    flags += [f"-javaagent:{settings.PLUGIN_JAR}", *class_archive.flags(chosen)]
    # Weka would otherwise warn that the native libraries are absent.
    flags += [f"-D{_NETLIB}.{name}={_NETLIB}.F2j{name}" for name in ("ARPACK", "BLAS", "LAPACK")]
    if _java_version(chosen.java_home) >= 17:
        flags.append("--enable-native-access=ALL-UNNAMED")
    from_environment = [os.environ.get(name, "") for name in ("JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS")]
    if not re.search(r"\+Use\w+GC", " ".join([*chosen.jvm_flags, *from_environment])):
        # It starts soonest, keeps memory flat, and leaves the other cores to parsing.
        flags.append("-XX:+UseSerialGC")
    return flags


def _uncouple_collectors() -> None:
    """JPype answers a garbage collection on either side with a full one on the other.

    That frees Python objects held by Java, of which we make none. It takes up to a fifth of a
    core, and its Java thread aborts the process if it asks for the GIL while Python exits.
    """
    gc.callbacks[:] = [hook for hook in gc.callbacks if hook is not jpype._jpype._collect]
    queue = jpype.JClass("org.jpype.ref.JPypeReferenceQueue").getInstance()
    sentinel = queue.getClass().getDeclaredField("sentinel")
    sentinel.setAccessible(True)
    sentinel.get(queue).clear()
    process = os.getpid()  # A forked child has no such thread to stop.
    atexit.register(lambda: os.getpid() == process and queue.stop())


def jvm_library(home: Path) -> Path:
    places = "lib/server/libjvm.so", "lib/server/libjvm.dylib", "bin/server/jvm.dll"
    if (version := _java_version(home)) < OLDEST_JAVA:
        raise MoaError(f"{home} holds Java {version}; moabridge needs {OLDEST_JAVA} or newer.")
    for place in places:
        if (home / place).is_file():
            return home / place
    raise MoaError(f"{home} holds no JVM library ({', '.join(places)}).")


def _java_version(home: Path) -> int:
    release = home / "release"
    text = release.read_text() if release.is_file() else ""
    if version := re.search(r'JAVA_VERSION="(?:1\.)?(\d+)', text):
        return int(version[1])
    raise MoaError(
        f"There is no Java at {home}. Name the folder that holds bin/java, or unset "
        "MOABRIDGE_JAVA_HOME to use the Java that comes with moabridge."
    )


@contextmanager
def _utf8_file_names() -> Iterator[None]:
    """Start Java under a UTF-8 locale, then give the process its own back."""
    before = locale.setlocale(locale.LC_ALL)
    variables = settings.utf8_environment()
    saved = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            del os.environ[name]
        os.environ.update(saved)
        locale.setlocale(locale.LC_ALL, before)
