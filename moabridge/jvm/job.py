"""A MOA task on a Java thread, watched from the Python thread that started it."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import jpype

from moabridge.jvm.inspection import Inspection
from moabridge.jvm.runtime import Java, end_thread_if_exiting, java_class, log_prints, moa_error

POLL_MILLIS = 50
_CANCEL_MILLIS = 500
_PRINTS_KEPT = 2000


class Job:
    def __init__(self, task: Java) -> None:
        self.java = java_class("moabridge.Job")(task)
        self.printed = ""
        """The end of what Java printed while this ran."""

    def finished(self, wait_millis: int = 0) -> bool:
        end_thread_if_exiting()
        done = bool(self.java.finishedWithin(wait_millis))
        if printed := log_prints():
            self.printed = f"{self.printed}\n{printed}"[-_PRINTS_KEPT:].strip()
        return done

    def result(self, while_waiting: Callable[[], object]) -> Java:
        # Short waits, because Python handles Ctrl-C only between calls into Java.
        while not self.finished(POLL_MILLIS):
            while_waiting()
        try:
            return self.java.result()
        except jpype.JException as cause:
            error = moa_error(cause)
        if "System.exit" in str(error) and self.printed:
            error.args = (f"{error}. It printed: {self.printed}",)
        raise error


@contextmanager
def running(task: Java, found: Inspection) -> Iterator[Job]:
    """Start `task`; on leaving, cancel it if need be and release what it holds."""
    if found.limits_memory:
        # MOA's size agent counts a string only if an equal one lives elsewhere, so the garbage of
        # earlier runs would move the size, and with it the rows at which a tree hits its limit.
        gc.collect()
        java_class("java.lang.System").gc()
    job = Job(task)
    try:
        job.java.start()
        yield job
    finally:
        job.java.cancel()
        job.finished(_CANCEL_MILLIS)
        found.release()
