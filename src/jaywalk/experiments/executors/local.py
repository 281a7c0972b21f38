"""Chooses an executor, and runs episodes on this machine: in this process, or in worker processes."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from typing import NamedTuple

import cloudpickle
from loky import cpu_count

from jaywalk.core.errors import InputError, ServerLost
from jaywalk.core.processes import CLEAN_UP_SECONDS, ChildDied, ChildProcess, Handler, wait_for_replies
from jaywalk.experiments.executors.shipping import ONE_THREAD, pack
from jaywalk.experiments.executors.tasks import DIED_TWICE, EpisodeTask, Executor, Job, Row
from jaywalk.sim.backends import EMBEDDED, open_simulator, world_of

_EMBEDDED_EXIT_SECONDS = 10.0
"""How long a worker with no server to restore may take to exit. One that hangs in native code is then killed."""


@dataclass(frozen=True)
class ExecutorConfig:
    """Where episodes run."""

    workers: int | None = None
    """The number of episodes that run at once. By default there is one for each core, here or in the cluster."""
    ray: str | None = None
    """The address of a Ray cluster. Without one, episodes run on this machine."""

    def __post_init__(self) -> None:
        if self.workers is not None and self.workers < 1:
            raise InputError(f"workers should be at least 1, not {self.workers}.")

    def check(self, addresses: Sequence[str]) -> None:
        """Raise `InputError` if the simulators at these addresses cannot be used with this executor."""
        if self.ray is not None and any(world_of(address) != EMBEDDED for address in addresses):
            raise InputError("--ray runs the embedded simulator only. Repeat --sim to share several CARLA servers.")

    def executor(self, job: Job, episodes: int, servers: Sequence[str] = (EMBEDDED,)) -> "closing[Executor]":
        """Start the executor for a job of so many episodes. Each CARLA server gets one worker.

        If there is only one worker, it is this process.
        """
        if self.ray is not None:
            from jaywalk.experiments.executors.cluster import RayExecutor

            return closing(RayExecutor(job, self.ray, self.workers))
        if world_of(servers[0]) == EMBEDDED:
            servers = [EMBEDDED] * min(self.workers or cpu_count(), max(episodes, 2))
        return closing(_InProcessExecutor(job, servers[0]) if len(servers) == 1 else _ProcessExecutor(job, servers))


class _InProcessExecutor:
    def __init__(self, job: Job, address: str) -> None:
        # As in a worker, the user's own objects are left untouched, if they can be copied at all.
        with suppress(InputError):
            job = cloudpickle.loads(pack(job))
        self._job, self._simulator = job, open_simulator(address)

    def run(self, tasks: Iterable[EpisodeTask]) -> Generator[Row]:
        for task in (rest := iter(tasks)):
            try:
                yield self._job.run(task, self._simulator)
            except ServerLost as error:
                yield from (left.failed(error) for left in (task, *rest))

    def close(self) -> None:
        self._simulator.close()


@contextmanager
def _episode_service(packed_job: bytes, address: str) -> Iterator[Handler]:
    """In a worker process, answer each task with its row, or with the error if the server is lost."""
    with closing(open_simulator(address)) as simulator:
        job: Job = cloudpickle.loads(packed_job)

        def handle(task: EpisodeTask) -> Row | ServerLost:
            try:
                return job.run(task, simulator)
            except ServerLost as error:
                return error

        yield handle


class _Attempt(NamedTuple):
    task: EpisodeTask
    is_retry: bool = False


class _ProcessExecutor:
    """Keeps one worker process for each simulator address, and replaces any that dies.

    A lost server's episode goes to the other servers. Once all are lost, the remaining episodes fail.
    """

    def __init__(self, job: Job, addresses: Sequence[str]) -> None:
        self._packed_job, self._lost_message = pack(job), ""
        self._workers: dict[ChildProcess, str] = {}
        self._running: dict[ChildProcess, _Attempt] = {}
        for address in addresses:
            self._start_worker(address)

    def _start_worker(self, address: str) -> None:
        self._workers[ChildProcess(_episode_service, self._packed_job, address, env=ONE_THREAD)] = address

    def run(self, tasks: Iterable[EpisodeTask]) -> Generator[Row]:
        rest, ready = iter(tasks), deque[_Attempt]()
        while True:
            # One more task is made while the workers are busy, so that none has to wait for it.
            for worker in (*(each for each in self._workers if each not in self._running), None):
                if not ready and (task := next(rest, None)):
                    ready.append(_Attempt(task))
                if worker and ready:
                    self._running[worker] = attempt = ready.pop()
                    worker.send(attempt.task)
            if not self._running:
                break
            for worker in wait_for_replies(self._running):
                if (row := self._collect(worker, ready)) is not None:
                    yield row
        yield from (left.failed(self._lost_message) for left in (*(attempt.task for attempt in ready), *rest))

    def _collect(self, worker: ChildProcess, ready: deque[_Attempt]) -> Row | None:
        """Return a worker's row, or else put its task back among those that are ready."""
        attempt = self._running.pop(worker)
        try:
            reply: Row | ServerLost = worker.receive()
        except ChildDied:
            worker.close()
            self._start_worker(self._workers.pop(worker))
            if attempt.is_retry:
                return attempt.task.failed(DIED_TWICE)
            ready.append(attempt._replace(is_retry=True))
            return None
        if not isinstance(reply, ServerLost):
            return reply
        worker.close()
        del self._workers[worker]
        self._lost_message = str(reply)
        ready.append(attempt)
        return None

    def close(self) -> None:
        # All are told first, so that they clean up at the same time.
        for worker in self._workers:
            if worker in self._running:
                worker.cancel()
            else:
                worker.disconnect()
        for worker, address in self._workers.items():
            worker.close(_EMBEDDED_EXIT_SECONDS if world_of(address) == EMBEDDED else CLEAN_UP_SECONDS)
