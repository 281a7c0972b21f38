"""Chooses an executor, and runs episodes on this machine: in this process, or in worker processes."""

from collections import deque
from collections.abc import Generator, Iterable, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from multiprocessing import current_process
from typing import NamedTuple

import cloudpickle
from loky import cpu_count

from jaywalk.core.errors import InputError, ServerLost
from jaywalk.core.processes import ChildDied, wait_for_replies
from jaywalk.experiments.executors.shipping import pack
from jaywalk.experiments.executors.tasks import DIED_TWICE, EpisodeTask, Executor, Job, Row
from jaywalk.experiments.executors.workers import DIED, Worker, pack_for_worker
from jaywalk.sim.backends import EMBEDDED, open_simulator, world_of
from jaywalk.stack.instances import Instances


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

        A single worker is this process, unless the job has a user's code, which might crash it.
        """
        if self.ray is not None:
            from jaywalk.experiments.executors.cluster import RayExecutor

            return closing(RayExecutor(job, self.ray, self.workers))
        if world_of(servers[0]) == EMBEDDED:
            is_exclusive = any(each.capabilities.exclusive for each in job.components)
            servers = [EMBEDDED] * (1 if is_exclusive else min(self.workers or cpu_count(), max(episodes, 2)))
        return closing(_single_worker(job, servers[0]) if len(servers) == 1 else _ProcessExecutor(job, servers))


def _single_worker(job: Job, address: str) -> Executor:
    """Start a worker process for a user's code. Code that no other process can load runs in this one."""
    # A daemon, such as a worker of the user's own pool, may have no children.
    if not (all(each.capabilities.trusted for each in job.components) or current_process().daemon):
        with suppress(InputError), ExitStack() as stack:
            executor = stack.enter_context(closing(_ProcessExecutor(job, [address])))
            if executor.can_load_job():
                stack.pop_all()
                return executor
    return _InProcessExecutor(job, address)


class _InProcessExecutor:
    def __init__(self, job: Job, address: str) -> None:
        # As in a worker, the user's own objects are left untouched, if they can be copied at all.
        with suppress(InputError):
            job = cloudpickle.loads(pack(job))
        self._job, self._simulator, self._instances = job, open_simulator(address), Instances()

    def run(self, tasks: Iterable[EpisodeTask]) -> Generator[Row]:
        for task in (rest := iter(tasks)):
            try:
                with self._instances.active():
                    row = self._job.run(task, self._simulator)
                yield row
            except ServerLost as error:
                yield from (left.failed(error) for left in (task, *rest))

    def close(self) -> None:
        with closing(self._simulator):
            self._instances.close()


class _Attempt(NamedTuple):
    task: EpisodeTask
    is_retry: bool = False


class _ProcessExecutor:
    """Keeps one worker process for each simulator address, and replaces any that dies or hangs.

    A lost server's episode goes to the other servers. Once all are lost, the remaining episodes fail.
    """

    def __init__(self, job: Job, addresses: Sequence[str]) -> None:
        self._packed_job, self._lost_message = pack_for_worker(job), ""
        self._is_alone = len(addresses) == 1
        self._workers = [Worker(self._packed_job, address, is_alone=self._is_alone) for address in addresses]
        self._running: dict[Worker, _Attempt] = {}

    def can_load_job(self) -> bool:
        """Ask a worker. If loading kills it, it would kill this process too, so that counts as yes."""
        try:
            return bool(self._workers[0].call(None))
        except ChildDied:
            self._replace(self._workers[0])
            return True

    def _replace(self, worker: Worker) -> str | None:
        """Replace a worker that has died or hangs. If a user's code is to blame, return what it did."""
        problem = worker.end()
        self._workers[self._workers.index(worker)] = Worker(self._packed_job, worker.address, is_alone=self._is_alone)
        return problem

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
            for worker in wait_for_replies(self._running, lambda each: each.activity.hangs()):
                if (row := self._collect(worker, ready)) is not None:
                    yield row
        yield from (left.failed(self._lost_message) for left in (*(attempt.task for attempt in ready), *rest))

    def _collect(self, worker: Worker, ready: deque[_Attempt]) -> Row | None:
        """Return a worker's row, or else put its task back among those that are ready."""
        attempt = self._running.pop(worker)
        reply: Row | ServerLost | None = None
        if not worker.activity.hangs():
            with suppress(ChildDied):
                reply = worker.receive()
        if reply is None:
            # A stage that crashes only now and then must not pass on its second try.
            if (problem := self._replace(worker)) or attempt.is_retry:
                return attempt.task.failed(f"{DIED}: {problem}" if problem else DIED_TWICE)
            ready.append(attempt._replace(is_retry=True))
            return None
        if not isinstance(reply, ServerLost):
            return reply
        worker.end()
        self._workers.remove(worker)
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
        for worker in self._workers:
            worker.end()
