"""A worker process that runs episodes, and whose parent can tell why it died or that it hangs."""

import mmap
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import cloudpickle

from jaywalk.core.errors import ServerLost
from jaywalk.core.processes import CLEAN_UP_SECONDS, ChildProcess, Handler
from jaywalk.experiments.executors.shipping import ONE_THREAD, pack
from jaywalk.experiments.executors.tasks import EpisodeTask, Job, Row
from jaywalk.sim.backends import EMBEDDED, open_simulator, world_of
from jaywalk.stack.activity import Activity, is_interrupt, running
from jaywalk.stack.instances import Instances
from jaywalk.stack.user_code.origins import ImportedCode
from jaywalk.stack.user_code.program_state import adopt, program_state

DIED = "the worker process died"
"""How the error of an episode begins, if its worker did not outlive it."""
_EMBEDDED_EXIT_SECONDS = 10.0
"""How long a worker with no server to restore may take to exit. One that hangs in native code is then killed."""


def _shared_activity(path: Path) -> Activity:
    with path.open("r+b") as file:
        return Activity(mmap.mmap(file.fileno(), Activity.SIZE))


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def pack_for_worker(job: Job) -> bytes:
    """Pickle a job, and the values that this program has given to its modules and classes."""
    origins = (*job.origins, ImportedCode.of(job.score))
    return pack((program_state({file: None for origin in origins for file in origin.loaded_here()}), pack(job)))


def _unpack(packed_job: bytes) -> Job:
    state, packed = cloudpickle.loads(packed_job)
    adopt(state)
    job: Job = cloudpickle.loads(packed)
    return job


class Worker(ChildProcess):
    """Answers a task with its row, or with the error if its server is lost, and None with whether the job loaded."""

    def __init__(self, packed_job: bytes, address: str, *, is_alone: bool) -> None:
        """A worker that `is_alone` may use every core, and the terminal."""
        with tempfile.NamedTemporaryFile(prefix="jaywalk-", delete=False) as file:
            file.write(bytes(Activity.SIZE))
        self.address, self._path = address, Path(file.name)
        self.activity = _shared_activity(self._path)
        env = None if is_alone else ONE_THREAD
        super().__init__(_episode_service, packed_job, address, self._path, is_alone, env=env)

    def end(self) -> str | None:
        """Wait for the process to end, or kill it if it hangs. If a user's code ended it, return how."""
        seconds = _EMBEDDED_EXIT_SECONDS if world_of(self.address) == EMBEDDED else CLEAN_UP_SECONDS
        exit_code = self.close(0 if self.activity.hangs() else seconds)
        _remove(self._path)
        return None if self.activity.was_killed_by_others(exit_code) else self.activity.problem(exit_code)


@contextmanager
def _episode_service(packed_job: bytes, address: str, activity_file: Path, is_alone: bool) -> Iterator[Handler]:
    _shared_activity(activity_file).publish()
    _remove(activity_file)
    if is_alone:
        # So that `breakpoint()` works in a stage.
        with suppress(OSError):
            sys.stdin = open(0, closefd=False)  # noqa: SIM115
    with closing(open_simulator(address)) as simulator, Instances():
        problem = None
        try:
            with running("a stage or an agent", "while it was being loaded"):
                job = _unpack(packed_job)
        except Exception as error:
            problem = f"a worker cannot load a stage or an agent ({error}). Name it by its file, or use 1 worker."

        def handle(task: EpisodeTask | None) -> Row | ServerLost | bool:
            if task is None:
                return problem is None
            try:
                return task.failed(problem) if problem else job.run(task, simulator)
            except ServerLost as error:
                return error
            except SystemError as error:
                if is_interrupt(error):
                    raise KeyboardInterrupt from None
                raise

        yield handle
