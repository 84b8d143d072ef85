"""A worker process: reads cells from its standard input, and answers on its standard output.

The first message is the JVM's settings. For each cell it answers None whenever the time limit
starts anew, and then the cell's record.
"""

import os
import pickle
import signal
import sys
import threading
from queue import SimpleQueue
from typing import Any


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # So that nothing that Java prints gets among the answers.

    def answer(message: object = None) -> None:
        pickle.dump(message, answers)
        answers.flush()

    from moabridge.experiments import execution
    from moabridge.jvm import runtime, settings

    requests: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=[requests], daemon=True).start()
    settings.adopt(requests.get())
    execution.own_versions()
    runtime.start()
    while True:
        answer(execution.run_cell(requests.get(), answer))


def _listen(requests: SimpleQueue[Any]) -> None:
    """However the parent ends, its pipe closes, and this process ends even within a cell."""
    pipe = os.fdopen(os.dup(0), "rb")
    try:
        while True:
            requests.put(pickle.load(pipe))
    except Exception as error:
        print(error, file=sys.stderr, flush=True)
    finally:
        os._exit(0)


if __name__ == "__main__":
    main()
