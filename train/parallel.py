"""Runs one job per repository on all cores."""

import gc
import multiprocessing
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def _collect_rarely() -> None:
    """Parsed files are many small objects that stay; by default the collector visits them again and again."""
    gc.set_threshold(200_000, 20, 20)


def on_all_cores(work: Callable[[Item], Outcome], items: Sequence[Item], title: str) -> Iterator[Outcome]:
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
