"""The user's files that a study has loaded. They become known only as it runs, so they are kept beside its plan."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from jaywalk.core.errors import InputError
from jaywalk.experiments.studies.journal import JOURNAL, is_finished
from jaywalk.experiments.studies.plan import Plan
from jaywalk.results.folders import free_name, replace_file, to_json
from jaywalk.stack.adapters.ros2 import hides_its_code
from jaywalk.stack.user_code.origins import Origin
from jaywalk.stack.user_code.source_files import SourceFile, content_hash, listing, shown

SOURCES = "sources.json"


def read_sources(folder: Path) -> list[dict[str, Any]]:
    """Return the `role`, the `arms` and the `files` of each piece of a user's code that a folder's study ran."""
    try:
        return [
            {"role": each["role"], "arms": list(each["arms"]), "files": list(map(_stored_file, each["files"]))}
            for each in json.loads((folder / SOURCES).read_bytes())
        ]
    except FileNotFoundError:
        return []
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder / SOURCES} is damaged: {error}") from None


def _stored_file(listed: dict[str, str]) -> SourceFile:
    return SourceFile(str(Path(listed["path"]).absolute()), str(listed["sha256"]), str(listed["module"]))


def changed_files(stored: Iterable[SourceFile], origin: Origin) -> list[str]:
    """Return the files that some code loads, or would load, in the place of stored ones with other content."""
    loaded = {file.module: file for file in origin.files() if file.module}
    changed = []
    for file in stored:
        now = loaded.get(file.module) or SourceFile(path := origin.path_now(file), content_hash(path))
        if now.sha256 != file.sha256:
            changed.append(shown(now.path))
    return changed


def open_folder(parent: Path, name: str, plan: Plan) -> Path:
    """Return the folder that the same command left unfinished with the same code, or else a new one."""

    def is_taken(folder: Path) -> bool:
        record = SourceRecord(folder, plan)
        return is_finished(folder) or record.may_be_outdated or bool(record.changes())

    return free_name(parent, name, is_taken)


class SourceRecord:
    """Keeps a study folder's list of files in step with what its plan's code has loaded."""

    def __init__(self, folder: Path, plan: Plan) -> None:
        self._folder, self._origins = folder, plan.origins
        self._saved: list[list[SourceFile]] = []
        components = (each for arm in plan.arms for each in (*arm.stack.components.values(), arm.agent))
        self._has_hidden_code = any(hides_its_code(each.role, each.describe()) for each in components)

    @property
    def may_be_outdated(self) -> bool:
        """Whether the folder holds episodes of code whose changes cannot be seen."""
        journal = self._folder / JOURNAL
        return self._has_hidden_code and (
            is_finished(self._folder) or (journal.exists() and journal.stat().st_size > 0)
        )

    def _stored(self) -> list[tuple[Origin, list[SourceFile]]]:
        return [
            (origin, each["files"]) for origin, each in zip(self._origins, read_sources(self._folder), strict=False)
        ]

    def changes(self) -> list[str]:
        """Return the files that have changed since the folder's episodes ran."""
        return sorted({path for origin, files in self._stored() for path in changed_files(files, origin)})

    def resume(self) -> None:
        """Take over the stored list, in a locked folder. Raise `InputError` if any of its files has changed."""
        if changed := self.changes():
            raise InputError(
                f"{self._folder} holds a study with other settings or code (it differs in {', '.join(changed)}). "
                "Choose another --out."
            )
        if self.may_be_outdated:
            raise InputError(
                f"{self._folder} holds earlier results, and jaywalk cannot tell whether the ROS 2 nodes have changed "
                "since. Choose another --out. A study resumes if it was started with their option `version`."
            )
        for origin, files in self._stored():
            loaded = {file.module for file in origin.files() if file.module}
            origin.add(file._replace(path=origin.path_now(file)) for file in files if file.module not in loaded)

    def save(self) -> None:
        """Write the list if it has grown. Call this before storing an episode."""
        files = [origin.files() for origin in self._origins]
        if files != self._saved and any(files):
            content = [
                {"role": role, "arms": arms, "files": listing(own)}
                for (role, arms), own in zip(self._origins.values(), files, strict=True)
            ]
            replace_file(self._folder / SOURCES, to_json(content).encode())
            self._saved = files
