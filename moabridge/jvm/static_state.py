"""Keeps apart the runs of MOA classes that hold their state in static fields."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from moabridge.jvm.runtime import Java, java_class

# A word in an option string, and the class whose static fields its use touches.
_SHARING = {
    "HDDM_W_Test": "moa.classifiers.core.driftdetection.HDDM_W_Test",
    "StandardisationFilter": "moa.streams.filters.StandardisationFilter",
    "Iadem": "moa.classifiers.trees.iadem.IademCommonProcedures",
}
_STATIC, _FINAL = 0x8, 0x10
_lock = threading.RLock()


class StaticState:
    """One run's own copy of those fields, which starts as it would in a new JVM."""

    def __init__(self, option_string: str) -> None:
        self._classes = [name for word, name in _SHARING.items() if word in option_string]
        self._values: list[Any] | None = None

    @contextmanager
    def in_place(self) -> Iterator[None]:
        if not self._classes:
            yield
            return
        with _lock:
            fields = [field for name in self._classes for field in _static_fields(name)]
            outer = _swap(fields, self._values or [_zero(field) for field in fields])
            try:
                yield
            finally:
                self._values = _swap(fields, outer)


def _static_fields(class_name: str) -> list[Java]:
    fields = java_class(class_name).class_.getDeclaredFields()
    return [field for field in fields if field.getModifiers() & (_STATIC | _FINAL) == _STATIC]


def _zero(field: Java) -> Java:
    array = java_class("java.lang.reflect.Array")
    return array.get(array.newInstance(field.getType(), 1), 0)


def _swap(fields: list[Java], values: list[Any]) -> list[Any]:
    before = []
    for field, value in zip(fields, values, strict=True):
        field.setAccessible(True)
        before.append(field.get(None))
        field.set(None, value)
    return before
