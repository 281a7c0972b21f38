"""Runs episodes on several cores, and outlives the death of a worker."""

import os
import signal
import threading
import time
from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from concurrent.futures.process import BrokenProcessPool
from itertools import islice

import cloudpickle
from loky import ProcessPoolExecutor

from ...core.errors import InputError
from .plan import Plan
from .rows import Row, heading, run_episode

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_plan: Plan


def _start_worker(plan: bytes, parent: int) -> None:
    global _plan
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_leave_with, args=(parent,), daemon=True).start()
    _plan = cloudpickle.loads(plan)


def _leave_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def _work(episode: int) -> Row:
    return run_episode(_plan, episode)


def _until_a_death(plan: bytes, episodes: Iterator[int], workers: int, queued: int) -> Generator[Row, None, list[int]]:
    """Yields rows as they come. Returns the episodes that were in flight if a worker died."""
    pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(plan, os.getpid()), env=_ONE_THREAD)
    futures: set[Future[Row]] = set()
    unfinished: set[int] = set()
    try:
        while True:
            for episode in islice(episodes, queued - len(futures)):
                unfinished.add(episode)
                futures.add(pool.submit(_work, episode))
            if not futures:
                return []
            done, futures = wait(futures, return_when=FIRST_COMPLETED)
            for future in done:
                row = future.result()
                unfinished.remove(row["episode"])
                yield row
    except BrokenProcessPool:
        return sorted(unfinished)
    finally:
        pool.shutdown(wait=True, kill_workers=bool(unfinished))


def run_episodes(plan: Plan, episodes: Iterator[int], workers: int) -> Generator[Row]:
    """In no fixed order. One worker means this process."""
    if workers == 1:
        yield from (run_episode(plan, episode) for episode in episodes)
        return
    try:
        packed = cloudpickle.dumps(plan)
    except Exception as error:
        raise InputError(
            f"a stage or agent cannot be sent to workers ({error}). Pass its class, or use 1 worker."
        ) from None
    while suspects := (yield from _until_a_death(packed, episodes, workers, 2 * workers)):
        # Any of them may have killed the worker, so each gets another try on its own.
        for episode in suspects:
            if (yield from _until_a_death(packed, iter([episode]), 1, 1)):
                yield heading(plan, episode) | {"error": "the worker process died while running it, twice"}
