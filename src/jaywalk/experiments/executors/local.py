"""Runs episodes in worker processes, one for each core or CARLA server, and outlives the death of any of them."""

import signal
from collections import deque
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait

import cloudpickle
from loky import cpu_count
from loky.backend import get_context

from jaywalk.core.errors import InputError, ServerLost
from jaywalk.experiments.executors.shipping import ONE_THREAD, pack
from jaywalk.experiments.executors.tasks import DIED_TWICE, EpisodeTask, Executor, Job, Row
from jaywalk.sim.backends import EMBEDDED, open_simulator, world_of

_SECONDS_TO_CLEAN_UP = 120


@dataclass(frozen=True)
class ExecutorConfig:
    """Where episodes run."""

    workers: int | None = None
    """By default one for each core, here or in the cluster."""
    ray: str | None = None

    def __post_init__(self) -> None:
        if self.workers is not None and self.workers < 1:
            raise InputError(f"workers should be at least 1, not {self.workers}.")

    def check(self, addresses: Sequence[str]) -> None:
        if self.ray is not None and any(world_of(address) != EMBEDDED for address in addresses):
            raise InputError("--ray runs the embedded simulator only. Repeat --sim to share several CARLA servers.")

    def executor(self, job: Job, episodes: int, servers: Sequence[str] = (EMBEDDED,)) -> "closing[Executor]":
        """A single worker is this process."""
        if self.ray is not None:
            from jaywalk.experiments.executors.cluster import Cluster

            return closing(Cluster(job, self.ray, self.workers))
        if world_of(servers[0]) == EMBEDDED:
            servers = [EMBEDDED] * min(self.workers or cpu_count(), max(episodes, 2))
        return closing(_Here(job, servers[0]) if len(servers) == 1 else _Processes(job, servers))


class _Here:
    def __init__(self, job: Job, address: str) -> None:
        # As in a worker, the user's own objects are left untouched, if they can be copied at all.
        with suppress(InputError):
            job = cloudpickle.loads(pack(job))
        self._job, self._simulator = job, open_simulator(address)

    def run(self, orders: Iterable[EpisodeTask]) -> Generator[Row]:
        for order in (rest := iter(orders)):
            try:
                yield self._job.run(order, self._simulator)
            except ServerLost as error:
                yield from (left.failed(error) for left in (order, *rest))

    def close(self) -> None:
        self._simulator.close()


def _serve(pipe: Connection, packed: bytes, address: str) -> None:
    """Ends when the pipe closes, which it also does if the parent is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), closing(open_simulator(address)) as simulator:
        try:
            job = cloudpickle.loads(packed)
            while True:
                order = pipe.recv()
                try:
                    pipe.send(job.run(order, simulator))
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
        self._process = context.Process(target=_serve, args=(far_end, packed, address), env=ONE_THREAD)
        self._process.start()
        far_end.close()
        self.order: EpisodeTask | None = None
        self.is_retry = False

    def give(self, order: EpisodeTask, is_retry: bool) -> None:
        self.order, self.is_retry = order, is_retry
        # If it has died, waiting for the answer will show that.
        with suppress(OSError):
            self.pipe.send(order)

    def stop(self) -> None:
        if self.order is not None:
            self._process.terminate()
        self.pipe.close()

    def join(self) -> None:
        self._process.join(_SECONDS_TO_CLEAN_UP)


class _Processes:
    """A lost server's episode goes to the others, or fails with all that are left."""

    def __init__(self, job: Job, addresses: Sequence[str]) -> None:
        self._packed, self._lost = pack(job), ""
        self._workers = [_Worker(self._packed, address) for address in addresses]

    def run(self, orders: Iterable[EpisodeTask]) -> Generator[Row]:
        rest, ready = iter(orders), deque[tuple[EpisodeTask, bool]]()
        while True:
            # One more order is made while the workers are busy, so that none waits for it.
            for worker in (*(each for each in self._workers if each.order is None), None):
                if not ready and (order := next(rest, None)):
                    ready.append((order, False))
                if worker and ready:
                    worker.give(*ready.pop())
            busy = {worker.pipe: worker for worker in self._workers if worker.order}
            if not busy:
                break
            for pipe in wait(list(busy)):
                yield from self._answer(busy[pipe], ready)
        yield from (left.failed(self._lost) for left in (*(order for order, _ in ready), *rest))

    def _answer(self, worker: _Worker, ready: deque[tuple[EpisodeTask, bool]]) -> list[Row]:
        order, worker.order = worker.order, None
        assert order is not None
        try:
            result = worker.pipe.recv()
        except (EOFError, OSError):
            result = None
        if isinstance(result, dict):
            return [result]
        self._workers.remove(worker)
        worker.stop()
        worker.join()
        if result is None:
            self._workers.append(_Worker(self._packed, worker.address))
            if worker.is_retry:
                return [order.failed(DIED_TWICE)]
        else:
            self._lost = str(result)
        ready.append((order, worker.is_retry or result is None))
        return []

    def close(self) -> None:
        for worker in self._workers:
            worker.stop()
        for worker in self._workers:
            worker.join()
