"""Runs episodes in worker processes, one for each core or CARLA server, and outlives the death of any of them."""

import signal
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from multiprocessing.connection import Connection, wait

import cloudpickle
from loky.backend import get_context

from ...core.errors import InputError, ServerLost
from ...sim.backends import open_simulator
from .plan import Plan
from .rows import Row, heading, run_episode

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_SECONDS_TO_CLEAN_UP = 120


def _serve(pipe: Connection, packed: bytes, address: str) -> None:
    """Ends when the pipe closes, which it also does if the parent is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), closing(open_simulator(address)) as simulator:
        try:
            plan = cloudpickle.loads(packed)
            while True:
                episode = pipe.recv()
                try:
                    pipe.send(run_episode(plan, episode, simulator))
                except ServerLost as error:
                    pipe.send(error)
                    return
        except (EOFError, ConnectionError):
            pass
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)


class _Worker:
    def __init__(self, packed: bytes, address: str) -> None:
        context = get_context("loky")
        self.address, (self.pipe, far_end) = address, context.Pipe()
        self._process = context.Process(target=_serve, args=(far_end, packed, address), env=_ONE_THREAD)
        self._process.start()
        far_end.close()
        self.episode: int | None = None

    def give(self, episode: int) -> None:
        self.episode = episode
        # If it has died, waiting for the answer will show that.
        with suppress(OSError):
            self.pipe.send(episode)

    def stop(self) -> None:
        if self.episode is not None:
            self._process.terminate()
        self.pipe.close()

    def join(self) -> None:
        self._process.join(_SECONDS_TO_CLEAN_UP)


def _pack(plan: Plan) -> bytes:
    try:
        packed: bytes = cloudpickle.dumps(plan)
    except Exception as error:
        problem = f"a stage or agent cannot be sent to workers ({error}). Pass its class, or use 1 worker."
        raise InputError(problem) from None
    return packed


def _here(plan: Plan, episodes: Iterator[int], address: str) -> Generator[Row]:
    # As in a worker, the user's own objects are left untouched, if they can be copied at all.
    with suppress(InputError):
        plan = cloudpickle.loads(_pack(plan))
    with closing(open_simulator(address)) as simulator:
        for episode in episodes:
            try:
                yield run_episode(plan, episode, simulator)
            except ServerLost as error:
                yield from (heading(plan, left) | {"error": str(error)} for left in (episode, *episodes))


def run_episodes(plan: Plan, episodes: Iterator[int], addresses: list[str]) -> Generator[Row]:
    """In no fixed order, with a worker for each address. A single one is this process.

    A dead worker's episode gets one more try. A lost server's goes to the others, or fails with all that are left.
    """
    if len(addresses) == 1:
        yield from _here(plan, episodes, addresses[0])
        return
    packed, retried, lost = _pack(plan), set(), ""
    workers, again = [_Worker(packed, address) for address in addresses], deque[int]()
    try:
        while True:
            for worker in workers:
                if worker.episode is None and (episode := again.pop() if again else next(episodes, None)) is not None:
                    worker.give(episode)
            busy = {worker.pipe: worker for worker in workers if worker.episode is not None}
            if not busy:
                break
            for worker in (busy[pipe] for pipe in wait(list(busy)) if isinstance(pipe, Connection)):
                episode, worker.episode = worker.episode, None
                assert episode is not None
                try:
                    result = worker.pipe.recv()
                except (EOFError, OSError):
                    result = None
                if isinstance(result, dict):
                    yield result
                    continue
                workers.remove(worker)
                worker.stop()
                worker.join()
                if result is None:
                    workers.append(_Worker(packed, worker.address))
                    if episode in retried:
                        yield heading(plan, episode) | {"error": "the worker process died while running it, twice"}
                        continue
                    retried.add(episode)
                else:
                    lost = str(result)
                again.append(episode)
        yield from (heading(plan, left) | {"error": lost} for left in (*again, *episodes))
    finally:
        for worker in workers:
            worker.stop()
        for worker in workers:
            worker.join()
