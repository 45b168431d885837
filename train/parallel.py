"""Runs one job per repository on all cores."""

import gc
import multiprocessing
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor, as_completed

from tqdm import tqdm


def _collect_rarely() -> None:
    """Parsed files are many small objects that stay; by default the collector visits them again and again."""
    gc.set_threshold(200_000, 20, 20)


def on_all_cores[Item, Outcome](
    work: Callable[[Item], Outcome], items: Sequence[Item], title: str
) -> Iterator[Outcome]:
    """The outcomes, in the order of the items."""
    if len(items) < 2:
        yield from map(work, items)
        return
    with ProcessPoolExecutor(
        mp_context=multiprocessing.get_context("spawn"), initializer=_collect_rarely
    ) as pool:
        futures = [pool.submit(work, item) for item in items]
        try:
            for future in tqdm(as_completed(futures), title, len(items), file=sys.stderr, disable=None):
                future.result()
        finally:
            pool.shutdown(cancel_futures=True)
        yield from (future.result() for future in futures)


def each_apart[Item, Outcome](
    work: Callable[[Item], Outcome], items: Sequence[Item], title: str, modules: list[str]
) -> Iterator[tuple[Item, Future[Outcome]]]:
    """The jobs as they end. Each has a process to itself, so one that crashes takes no other along.

    The `modules` are imported once for all of them.
    """
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["__main__", *modules])

    def apart(item: Item) -> Outcome:
        with ProcessPoolExecutor(1, mp_context=context, initializer=_collect_rarely) as process:
            return process.submit(work, item).result()

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        jobs = {pool.submit(apart, item): item for item in items}
        try:
            for job in tqdm(as_completed(jobs), title, len(items), file=sys.stderr, disable=None):
                yield jobs[job], job
        finally:
            pool.shutdown(cancel_futures=True)
