"""A worker process. It imports little, so that it is under the parent's control within moments."""

import multiprocessing
import os
import signal
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection

WARM_UP = "warm up"


def serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_die_with_parent, daemon=True).start()
    # Whatever a method prints must stay out of the results.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    sys.stdout = sys.stderr
    with suppress(EOFError, OSError):
        _answer(pipe)


def _answer(pipe: Connection) -> None:
    from euler_bench.experiments.evaluation import evaluate

    while True:
        pipe.send(None)  # ready
        request = pipe.recv()
        if request == WARM_UP:
            from euler_bench.solvers.coder import warm_up

            warm_up()
            continue
        task, new_dataset, threads = request
        if new_dataset:  # otherwise the last task's
            dataset = new_dataset
        for reply in evaluate(task, dataset, threads):
            pipe.send(reply)


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
