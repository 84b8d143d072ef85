"""The one JVM of this process: starting it, reaching its classes, translating its errors."""

import atexit
import gc
import locale
import logging
import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import jpype
import jpype.config

from moabridge.errors import MoaError, MoaMemoryError
from moabridge.jvm import class_archive, settings

Java = Any
"""A Java class or object, as JPype wraps it."""

OLDEST_JAVA = 11
_log = logging.getLogger("moabridge.java")
_start_lock = threading.Lock()
_started_in_process: int | None = None
_prints: dict[int, Java] = {}
_load_class = cache(jpype.JClass)


def java_class(name: str) -> Java:
    """The named class. Starts the JVM on first use."""
    start()
    return _load_class(name)


def start() -> None:
    if _started_in_process is None:
        with _start_lock:
            if _started_in_process is None:
                _launch(settings.current())
    if _started_in_process != os.getpid():
        raise MoaError(
            "This process was forked after its parent started the JVM, which does not survive a "
            "fork. Use multiprocessing's 'spawn' start method, or moabridge.Experiment."
        )


def _launch(chosen: settings.Settings) -> None:
    global _started_in_process
    if jpype.isJVMStarted():
        raise MoaError(
            "Another library (such as CapyMOA or python-weka-wrapper3) has already started this "
            "process's one JVM, with its own jars. Use moabridge in a process of its own."
        )
    library = _jvm_library(chosen.java_home)
    # An orderly shutdown waits for threads that MOA leaves running, and there is nothing to save.
    jpype.config.onexit = False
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
    except (OSError, RuntimeError) as error:
        raise MoaError(
            f"Java at {chosen.java_home} did not start with {' '.join(chosen.flags()[1:])}: {error}"
        ) from None
    settings.freeze()
    _uncouple_collectors()
    system = _load_class("java.lang.System")
    for level, redirect in (logging.INFO, system.setOut), (logging.WARNING, system.setErr):
        _prints[level] = _load_class("moabridge.Prints")()
        redirect(_prints[level].printStream())
    _started_in_process = os.getpid()


def _guest_flags(chosen: settings.Settings) -> list[str]:
    """The flags for life inside Python. None of them changes a figure."""
    # -Xrs leaves Ctrl-C and SIGTERM to Python; the JVM's own log would go to stdout.
    flags = ["-Xrs", "-Xlog:disable", "-XX:-UsePerfData", "-Djava.awt.headless=true"]
    flags += [f"-javaagent:{settings.PLUGIN_JAR}", *class_archive.flags(chosen)]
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
    queue = _load_class("org.jpype.ref.JPypeReferenceQueue").getInstance()
    sentinel = queue.getClass().getDeclaredField("sentinel")
    sentinel.setAccessible(True)
    sentinel.get(queue).clear()
    # A forked child has no such thread to stop.
    atexit.register(lambda: _started_in_process == os.getpid() and queue.stop())


def _jvm_library(home: Path) -> Path:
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


def log_prints() -> str:
    """Send what Java has printed to the `moabridge.java` logger, and return it."""
    printed = []
    for level, prints in _prints.items():
        for line in filter(str.strip, prints.take().splitlines()):
            _log.log(level, "%s", line)
            printed.append(line)
    return "\n".join(printed)


@contextmanager
def java_errors() -> Iterator[None]:
    """Turn a Java exception into a MoaError that starts with its root cause."""
    start()
    try:
        yield
    except jpype.JException as error:
        raise moa_error(error) from None
    finally:
        log_prints()
        _release_thread()


def _release_thread() -> None:
    """Java would keep a record of every Python thread that ever called it; a call re-attaches."""
    if threading.current_thread() is not threading.main_thread():
        _load_class("java.lang.Thread").detach()


def causes(error: Java) -> list[Java]:
    """An exception and its causes, outermost first."""
    chain = [error]
    while (cause := chain[-1].getCause()) is not None and cause not in chain:
        chain.append(cause)
    return chain


def moa_error(error: Java) -> MoaError:
    chain = causes(error)
    root = chain[-1]
    if isinstance(root, java_class("java.lang.OutOfMemoryError")):
        heap = java_class("java.lang.Runtime").getRuntime().maxMemory() >> 20
        return MoaMemoryError(
            f"Java ran out of memory; its heap is limited to {heap} MB. Raise the limit with "
            "moabridge.configure(heap='8g') before the first run, --heap 8g or MOABRIDGE_HEAP=8g.",
            error.stacktrace(),
        )
    message = str(root.toString())
    frames = (frame.getClassName() for frame in root.getStackTrace())
    if place := next((name for name in frames if name.startswith("moa.")), None):
        message += f" (in {place})"
    if len(chain) > 1 and error.getMessage():
        message += f"\n{error.getMessage().splitlines()[0]}"
    return MoaError(message, error.stacktrace())


def field_value(owner: Java, class_name: str, name: str) -> Java:
    """A field that MOA keeps protected."""
    field = java_class(class_name).class_.getDeclaredField(name)
    field.setAccessible(True)
    return field.get(owner)


def class_name(instance: Java) -> str:
    return str(instance.getClass().getName())
