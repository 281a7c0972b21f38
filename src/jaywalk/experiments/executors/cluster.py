"""Runs episodes on a Ray cluster, whose machines have the same jaywalk and share no disk with this one."""

import logging
import os
import socket
from collections.abc import Generator, Iterable
from contextlib import closing
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import cloudpickle

from jaywalk.core.errors import InputError, SimulatorError
from jaywalk.experiments.executors.shipping import ONE_THREAD, ShippedFile, installation, pack_for_cluster
from jaywalk.experiments.executors.tasks import DIED_TWICE, EpisodeTask, Job, Row
from jaywalk.sim.embedded.simulator import EmbeddedSimulator

_SECONDS_TO_CONNECT = 10


@lru_cache(maxsize=1)
def _fetch_job(packed: Any) -> Job:
    import ray

    job: Job = cloudpickle.loads(ray.get(packed))
    return job


@lru_cache(maxsize=64)
def _fetch_file(reference: Any) -> str:
    import ray

    return str(ray.get(reference).unpack())


def _run_task(task: EpisodeTask, expected_installation: str, references: list[Any]) -> Row:
    """Run a task on a Ray worker, which fetches `references` once: the job, and then the scenario's files."""
    os.environ.update(ONE_THREAD)
    if installation() != expected_installation:
        return task.failed(f"{socket.gethostname()} has another jaywalk than this machine. Install the same on both.")
    files = dict(zip(task.scenario.files, map(_fetch_file, references[1:]), strict=True))
    task = task._replace(scenario=task.scenario.with_files(files))
    with closing(EmbeddedSimulator()) as simulator:
        return _fetch_job(references[0]).run(task, simulator)


def _check_reachable(address: str) -> None:
    """Fail at once if nothing listens at the address, which Ray itself would try for many minutes."""
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        if not parts.hostname or parts.port is None or parts.scheme not in ("", "ray"):
            raise ValueError
    except ValueError:
        raise InputError(f"--ray {address}: write it as HOST:PORT, ray://HOST:PORT, or auto.") from None
    try:
        socket.create_connection((parts.hostname, parts.port), _SECONDS_TO_CONNECT).close()
    except OSError as error:
        raise SimulatorError(f"no Ray cluster answers at {address}: {error}. Start one with 'ray start'.") from None


class RayExecutor:
    """Runs tasks on a Ray cluster, with at most `workers` of them in flight.

    It never starts a cluster. A connection that the user's program has made is used as it is, and left open.
    """

    def __init__(self, job: Job, address: str, workers: int | None) -> None:
        os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
        if address == "auto":
            # Ray would follow this variable too, and start a cluster of its own if it says "local".
            address = os.environ.get("RAY_ADDRESS") or address
        if address.removeprefix("ray://").startswith(("127.", "localhost:")):
            # Otherwise Ray swaps it for this machine's outward address, where a private cluster does not listen.
            os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        try:
            import ray
        except ImportError:
            raise InputError("--ray needs Ray. Install jaywalk with its extra: '.[ray]'.") from None
        packed, self._owns_connection, self._workers = pack_for_cluster(job), not ray.is_initialized(), workers
        if self._owns_connection:
            if address != "auto":
                _check_reachable(address)
            try:
                ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
            except (OSError, ValueError, RuntimeError) as error:
                raise SimulatorError(f"cannot join the Ray cluster at {address}: {error}") from None
        self._ray: Any = ray
        self._remote_run, self._packed = ray.remote(num_cpus=1, max_retries=1)(_run_task), ray.put(packed)
        self._files: dict[Path, Any] = {}
        self._pending: dict[Any, EpisodeTask] = {}

    def _submit(self, task: EpisodeTask) -> None:
        references = [self._packed]
        for file in task.scenario.files.values():
            if file not in self._files:
                self._files[file] = self._ray.put(ShippedFile.of(file))
            references.append(self._files[file])
        self._pending[self._remote_run.remote(task, installation(), references)] = task

    def run(self, tasks: Iterable[EpisodeTask]) -> Generator[Row]:
        """Yield each task's row as soon as it is done."""
        ray, rest = self._ray, iter(tasks)
        # Twice the cores keeps each one busy, and shows a cluster that can grow that there is more to do.
        window = self._workers or max(2 * int(ray.cluster_resources().get("CPU", 0)), 2)
        while True:
            for task in islice(rest, window - len(self._pending)):
                self._submit(task)
            if not self._pending:
                return
            (done,), _ = ray.wait(list(self._pending))
            task = self._pending.pop(done)
            try:
                yield ray.get(done)
            except ray.exceptions.WorkerCrashedError:
                yield task.failed(DIED_TWICE)
            except ray.exceptions.RayError as error:
                yield task.failed(f"on the cluster: {str(error).strip().splitlines()[-1]}")

    def close(self) -> None:
        """Leave the cluster or, if the connection is the user's, cancel the pending tasks."""
        if self._owns_connection:
            self._ray.shutdown()
            return
        for pending in self._pending:
            self._ray.cancel(pending)
