"""Answers a run in which nothing has changed from its record, before any library is imported.

"Nothing" is by content: the arguments, the installed code, and every file read or written.
"""

import json
import os
import sys
from pathlib import Path
from typing import Any

from greyflow.engine.store import DiskStore
from greyflow.system.files import digest, file_sha256, write_atomically
from greyflow.system.installation import (
    EVERYTHING,
    installed_versions,
    package_path,
    source_digest,
)


def _name(arguments: list[str]) -> str:
    code = source_digest(package_path("greyflow"))
    return "r" + digest(json.dumps([arguments, os.getcwd(), sys.version, code]).encode())


def _surroundings() -> list[Any]:
    return [source_digest(package_path("greyflow.templates"), EVERYTHING), installed_versions()]


class Replay:
    """Made before the run, so that code edited during it is not taken for the code that ran."""

    def __init__(self, arguments: list[str]) -> None:
        self.name = _name(arguments)
        self.store = DiskStore()
        self.surroundings = _surroundings()

    def save(
        self,
        plugins: dict[str, str],
        files: dict[Path, str],
        run_record: tuple[Path, bytes, bytes],
        said: list[tuple[str, str]],
        status: int,
    ) -> None:
        """`run_record` is the path of `run.json`, its content now, and that of a cached run."""
        path, now, cached = run_record
        record = {
            "plugins": plugins,
            "surroundings": self.surroundings,
            "files": {str(file): found for file, found in files.items()},
            "run": [str(path), now.decode(), cached.decode()],
            "said": said,
            "status": status,
        }
        self.store.put(self.name, json.dumps(record).encode())

    def answer(self) -> tuple[list[tuple[str, str]], int] | None:
        """What to print and the exit status, or None if the run has to be made."""
        if (payload := self.store.get(self.name)) is None:
            return None
        record = json.loads(bytes(payload))
        path, first, cached = record["run"]
        try:
            found = Path(path).read_bytes().decode()
            if (
                record["surroundings"] != self.surroundings
                or found not in (first, cached)
                or any(
                    source_digest(package_path(name)) != was
                    for name, was in record["plugins"].items()
                )
                or any(file_sha256(file) != was for file, was in record["files"].items())
            ):
                return None
            if found != cached:
                write_atomically(Path(path), [cached.encode()])
        except (OSError, ImportError, ValueError):
            return None
        return record["said"], record["status"]
