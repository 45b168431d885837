"""Shares jobs between this process and workers on the other cores.

`concurrent.futures` would leave this process idle, wait for each worker to start, and let the workers
outlive it.
"""

import gc
import os
import pickle
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import get_context
from threading import Thread
from typing import Any

MOST_PROCESSES = 8  # each may take 500 MB


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def spread[Job, Outcome](
    work: Callable[[Job], Outcome], jobs: Sequence[Job], on_done: Callable[[int, int], None]
) -> list[Outcome]:
    """The outcomes in the order of the jobs. What a worker fails at is done again here, and so fails here."""
    pending = deque(enumerate(jobs))
    outcomes: dict[int, Outcome] = {}

    def taken() -> Iterator[tuple[int, Job]]:
        with suppress(IndexError):
            while True:
                yield pending.popleft()

    def feed(pipe: Any, pickled_work: bytes) -> None:
        with pipe, suppress(OSError, EOFError):
            pipe.send_bytes(pickled_work)
            pipe.recv()
            for number, job in taken():
                pipe.send(job)
                outcomes[number] = pipe.recv()

    with ExitStack() as stack:
        feeders = []
        if workers := max(min(usable_cores(), MOST_PROCESSES, len(jobs)) - 1, 0):
            stack.callback(sys.setswitchinterval, sys.getswitchinterval())
            sys.setswitchinterval(0.0005)  # A worker is idle while its feeder waits for its turn.
            pickled_work = pickle.dumps(work)
            for _ in range(workers):
                feeders.append(Thread(target=feed, args=(_started_worker(stack), pickled_work), daemon=True))
                feeders[-1].start()
        for number, job in taken():
            outcomes[number] = work(job)
            on_done(len(outcomes), len(jobs))
        for feeder in feeders:
            if len(outcomes) < len(jobs):
                feeder.join()
    return [outcomes[number] if number in outcomes else work(job) for number, job in enumerate(jobs)]


def _started_worker(stack: ExitStack) -> Any:
    """The pipe to a process that is ended with the stack."""
    context = get_context("spawn")
    ours, theirs = context.Pipe()
    worker = context.Process(target=_serve, args=(theirs,), daemon=True)
    # Else Python would start by importing modules from the working directory.
    os.environ["PYTHONSAFEPATH"] = "1"
    with theirs, _interrupts_held_back():
        worker.start()
        stack.callback(worker.join)
        stack.callback(worker.kill)
    return ours


@contextmanager
def _interrupts_held_back() -> Iterator[None]:
    """A process that is started meanwhile never sees Ctrl-C, so it prints no traceback while it imports."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            from multiprocessing.resource_tracker import ensure_running

            ensure_running()  # Its start would undo the mask.
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield


def _serve(pipe: Any) -> None:
    gc.disable()  # as in the main process
    with suppress(BaseException):
        work = pipe.recv()
        pipe.send("ready")
        while True:
            pipe.send(work(pipe.recv()))
