"""Parsing and formatting on other threads, while the caller reads, learns or writes."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

_In = TypeVar("_In")
_Out = TypeVar("_Out")
_WORKERS = min(4, os.cpu_count() or 1)


def ordered_map(function: Callable[[_In], _Out], items: Iterable[_In]) -> Iterator[_Out]:
    """As `map`, a few items ahead. Only the caller's thread touches `items`."""
    items = iter(items)
    yield from map(function, islice(items, 1))  # A small job starts no thread.
    pool = ThreadPoolExecutor(_WORKERS, "moabridge-io")
    ahead: deque[Future[_Out]] = deque()
    try:
        for item in items:
            ahead.append(pool.submit(function, item))
            if len(ahead) > 2 * _WORKERS:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
