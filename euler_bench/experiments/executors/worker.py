"""A worker process. It imports little, so that it is under the parent's control within moments."""

import multiprocessing
import os
import signal
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection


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
    from euler_bench.experiments.image_sets import Recent
    from euler_bench.experiments.methods.watching import watcher

    watcher.start()
    kept = Recent()
    # Python trusts cached bytecode when an edit keeps the file's size and falls in the same second.
    sys.dont_write_bytecode = True
    pipe.send(None)  # ready
    while True:
        request = pipe.recv()
        if callable(request):
            pipe.send(request())
            continue
        task, new_dataset, threads = request
        if new_dataset:  # otherwise the last task's
            dataset = new_dataset
        os.environ["OMP_NUM_THREADS"] = str(threads)  # for a library that a method has yet to load
        for reply in evaluate(task, dataset, threads, lambda *share: pipe.send(share), kept):
            pipe.send(reply)
        pipe.send(None)


def compile_solver(solver: str, kind: type) -> None:
    """Leave its machine code on disk, for real or complex atoms."""
    import numpy as np

    from euler_bench.solvers.coder import sparse_code

    sparse_code(np.eye(2, dtype=kind), np.eye(2, dtype=kind), alpha=0.1, solver=solver)


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
