"""Runs the user's command that starts the nodes, and keeps what it prints."""

import os
import re
import signal
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from jaywalk.core.errors import StageError
from jaywalk.core.processes import ProcessTree
from jaywalk.stack.activity import how_it_ended
from jaywalk.stack.adapters.ros2.domains import local_environment
from jaywalk.stack.adapters.ros2.settings import RosSettings

_STOP_SECONDS = 3.0
_INPUT_SUFFIXES = (".py", ".sh", ".bash", ".launch", ".xml", ".yaml", ".yml")
_TAIL_BYTES, _TAIL_LINES = 3000, 12


def launched_files(settings: RosSettings) -> list[Path]:
    """Return the programs, scripts and parameter files that `launch` names. Any other file may be its output."""
    launch = settings.launch or ()
    words = re.split(r"""[\s;&|<>()"']+""", launch) if isinstance(launch, str) else launch
    named = (Path(settings.folder or "", os.path.expanduser(word.rpartition("=")[2])) for word in words)
    files = {path.resolve() for path in named if os.path.isfile(path)}
    return sorted(file for file in files if file.suffix in _INPUT_SUFFIXES or os.access(file, os.X_OK))


class Launch:
    """One run of the command, in one DDS domain."""

    def __init__(self, settings: RosSettings, domain: int) -> None:
        command = ("bash", "-c", settings.launch) if isinstance(settings.launch, str) else settings.launch or ()
        with ExitStack() as stack:
            folder = Path(stack.enter_context(TemporaryDirectory(prefix="jaywalk-ros2-")))
            self._log = folder / "output.txt"
            env = os.environ | {"ROS_DOMAIN_ID": str(domain), "PYTHONUNBUFFERED": "1"}
            env |= local_environment(folder) if settings.discovery == "local" else {}
            try:
                with self._log.open("ab") as output:
                    self._tree = ProcessTree(
                        command,
                        env=env,
                        cwd=settings.folder,
                        output=output,
                        stop_signal=signal.SIGINT,
                        stop_seconds=_STOP_SECONDS,
                    )
            except OSError as error:
                raise StageError(f"the ROS 2 `launch` command cannot start: {error}.") from None
            stack.callback(self._tree.close)
            self.close = stack.pop_all().close

    def ending(self, seconds: float = 0.0) -> str | None:
        """Say how the command ended, or return None if it still runs after so long."""
        return None if (code := self._tree.wait(seconds)) is None else how_it_ended(code)

    def tail(self) -> str:
        """Return the last lines that it printed, indented."""
        with self._log.open("rb") as log:
            log.seek(max(log.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
            lines = log.read(_TAIL_BYTES).decode(errors="replace").strip().splitlines()
        return "\n".join(f"  {line}" for line in lines[-_TAIL_LINES:])
