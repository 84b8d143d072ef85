"""The one JVM of this process: reaching its classes, translating its errors."""

import atexit
import logging
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import jpype

from moabridge.errors import MoaError, MoaMemoryError
from moabridge.jvm import settings
from moabridge.jvm.launch import launch

Java = Any
"""A Java class or object, as JPype wraps it."""

_EXIT_SECONDS = 2
_log = logging.getLogger("moabridge.java")
_start_lock = threading.Lock()
_started_in_process: int | None = None
_prints: dict[int, Java] = {}
_callers: list[int] = []
_exiting = False
_load_class = cache(jpype.JClass)


def java_class(name: str) -> Java:
    """The named class. Starts the JVM on first use."""
    start()
    return _load_class(name)


def start() -> None:
    global _started_in_process
    if _started_in_process is None:
        with _start_lock:
            if _started_in_process is None:
                launch(settings.current())
                _capture_prints()
                atexit.register(_end_other_callers)
                _started_in_process = os.getpid()
    if _started_in_process != os.getpid():
        raise MoaError(
            "This process was forked after its parent started the JVM, which does not survive a "
            "fork. Use multiprocessing's 'spawn' start method, or moabridge.Experiment."
        )


def _capture_prints() -> None:
    system = _load_class("java.lang.System")
    for level, redirect in (logging.INFO, system.setOut), (logging.WARNING, system.setErr):
        _prints[level] = _load_class("moabridge.Prints")()
        redirect(_prints[level].printStream())


def _end_other_callers() -> None:
    """A daemon thread that came back from Java while Python exits would abort the process."""
    global _exiting
    _exiting, deadline = True, time.monotonic() + _EXIT_SECONDS
    while _callers and _started_in_process == os.getpid() and time.monotonic() < deadline:
        time.sleep(0.01)


def end_thread_if_exiting() -> None:
    if _exiting and threading.current_thread() is not threading.main_thread():
        raise SystemExit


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
    end_thread_if_exiting()
    start()
    _callers.append(threading.get_ident())
    try:
        yield
    except jpype.JException as error:
        raise moa_error(error) from None
    finally:
        log_prints()
        _release_thread()
        _callers.remove(threading.get_ident())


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
