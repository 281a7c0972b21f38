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
from jaywalk.experiments.executors.shipping import ONE_THREAD, ShippedFile, installation, pack_whole
from jaywalk.experiments.executors.tasks import DIED_TWICE, EpisodeTask, Job, Row
from jaywalk.sim.embedded.simulator import EmbeddedSimulator

_SECONDS_TO_CONNECT = 10


@lru_cache(maxsize=1)
def _job(packed: Any) -> Job:
    import ray

    job: Job = cloudpickle.loads(ray.get(packed))
    return job


@lru_cache(maxsize=64)
def _road_file(parcel: Any) -> str:
    import ray

    return str(ray.get(parcel).unpack())


def _run_order(order: EpisodeTask, expected: str, stored: list[Any]) -> Row:
    """`stored` refers to the job, and to the order's map if it has one. Each worker fetches them once."""
    os.environ.update(ONE_THREAD)
    if installation() != expected:
        return order.failed(f"{socket.gethostname()} has another jaywalk than this machine. Install the same on both.")
    if len(stored) > 1:
        road = order.scenario.road.model_copy(update={"file": _road_file(stored[1])})
        order = order._replace(scenario=order.scenario.model_copy(update={"road": road}))
    with closing(EmbeddedSimulator()) as simulator:
        return _job(stored[0]).run(order, simulator)


def _require_answer(address: str) -> None:
    """Ray itself would try a dead address for many minutes."""
    try:
        place = urlsplit(address if "://" in address else f"//{address}")
        if not place.hostname or place.port is None or place.scheme not in ("", "ray"):
            raise ValueError
    except ValueError:
        raise InputError(f"--ray {address}: write it as HOST:PORT, ray://HOST:PORT, or auto.") from None
    try:
        socket.create_connection((place.hostname, place.port), _SECONDS_TO_CONNECT).close()
    except OSError as error:
        raise SimulatorError(f"no Ray cluster answers at {address}: {error}. Start one with 'ray start'.") from None


class Cluster:
    def __init__(self, job: Job, address: str, workers: int | None) -> None:
        """A connection that the user's program has made is used as it is, and left open."""
        os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
        if address.startswith(("127.", "localhost:")):
            # Otherwise Ray swaps it for this machine's outward address, where a private cluster does not listen.
            os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        try:
            import ray
        except ImportError:
            raise InputError("--ray needs Ray. Install jaywalk with its extra: '.[ray]'.") from None
        packed, self._is_own, self._workers = pack_whole(job), not ray.is_initialized(), workers
        if self._is_own:
            if address != "auto":
                _require_answer(address)
            try:
                ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
            except (OSError, ValueError, RuntimeError) as error:
                raise SimulatorError(f"cannot join the Ray cluster at {address}: {error}") from None
        self._ray: Any = ray
        self._task, self._packed = ray.remote(num_cpus=1, max_retries=1)(_run_order), ray.put(packed)
        self._maps: dict[str, Any] = {}
        self._pending: dict[Any, EpisodeTask] = {}

    def _submit(self, order: EpisodeTask) -> None:
        stored = [self._packed]
        if file := order.scenario.road.file:
            if file not in self._maps:
                self._maps[file] = self._ray.put(ShippedFile.of(Path(file)))
            stored.append(self._maps[file])
        self._pending[self._task.remote(order, installation(), stored)] = order

    def run(self, orders: Iterable[EpisodeTask]) -> Generator[Row]:
        ray, rest = self._ray, iter(orders)
        # Twice the cores keeps each one busy, and shows a cluster that can grow that there is more to do.
        window = self._workers or max(2 * int(ray.cluster_resources().get("CPU", 0)), 2)
        while True:
            for order in islice(rest, window - len(self._pending)):
                self._submit(order)
            if not self._pending:
                return
            (done,), _ = ray.wait(list(self._pending))
            order = self._pending.pop(done)
            try:
                yield ray.get(done)
            except ray.exceptions.WorkerCrashedError:
                yield order.failed(DIED_TWICE)
            except ray.exceptions.RayError as error:
                yield order.failed(f"on the cluster: {str(error).strip().splitlines()[-1]}")

    def close(self) -> None:
        if self._is_own:
            self._ray.shutdown()
            return
        for pending in self._pending:
            self._ray.cancel(pending)
