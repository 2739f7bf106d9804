"""Writes a run's files and its `run.json`. It never writes over an input."""

import contextlib
import errno
import itertools
import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from greyflow.engine import keys
from greyflow.engine.folders import RECORD, read_record, seen_from
from greyflow.engine.outcome import Outcome
from greyflow.engine.plan import Plan, PlannedStep
from greyflow.flow.document import built_in_flows
from greyflow.flow.nodes import Node
from greyflow.model.errors import GreyflowError, Problem, UserError
from greyflow.model.messages import msg, render
from greyflow.system.files import Identity, file_sha256, identities, sha256, write_atomically

_EDITABLE = (".docx", ".xlsx", ".md")


@dataclass
class Delivery:
    """`written` maps each file to its SHA-256. `kept` are copies of files the user had edited.

    With `gather`, files that the flow sends elsewhere go to `folder` too: a flow that is run on
    many datasets names the same file every time.
    """

    plan: Plan
    folder: Path
    data: Path | None = None
    gather: bool = False
    protected: frozenset[Identity] = frozenset()
    written: dict[Path, str] = field(default_factory=dict)
    kept: list[Path] = field(default_factory=list)

    def deliver(self, outcome: Outcome) -> None:
        """A step whose files cannot be written is marked as failed."""
        earlier = read_record(self.folder).get("outputs")
        self._earlier: dict[str, str] = earlier if isinstance(earlier, dict) else {}
        for record in outcome.steps.values():
            planned = self.plan.steps[record.name]
            try:
                # Last first, so that a document is replaced only once its figures are there.
                for name, content in reversed(record.files.items()):
                    self._write(self._target(planned, name), content)
            except UserError as error:
                place = planned.writes[0].place if planned.writes else planned.place
                record.status, record.reason = "failed", error.text
                record.problem = Problem(error.text, place)
            record.files = {}
        if not outcome.problems:
            self._remove_stale_figures()
        try:
            self.write(self.folder / RECORD, self.record(outcome))
        except UserError as error:
            raise GreyflowError(
                [*outcome.problems, Problem(error.text)], self.plan.flow.language
            ) from None

    def record(self, outcome: Outcome) -> bytes:
        flow, folder = self.plan.flow, self.folder
        # After a failure the earlier files are still there, and still ours.
        outputs = dict(self._earlier) if outcome.problems else {}
        outputs |= {seen_from(folder, path): found for path, found in self.written.items()}
        inputs = {source.path: source.sha256 for source in flow.document.sources} | outcome.inputs
        record = {
            "flow": seen_from(folder, flow.document.path),
            "data": self.data and seen_from(folder, self.data),
            "parameters": {name: _plain(value) for name, value in flow.params.items()},
            "inputs": {seen_from(folder, path): found for path, found in inputs.items()},
            "versions": keys.versions([planned.use for planned in self.plan.steps.values()]),
            "checks": [
                {
                    "step": name,
                    "passed": bool(check.passed),
                    "text": render(check.text, flow.language),
                }
                for name, step in outcome.steps.items()
                for check in step.checks
            ],
            "steps": {
                name: {
                    "status": step.status,
                    "reason": render(step.reason, flow.language),
                    "seconds": round(step.seconds, 4),
                }
                for name, step in outcome.steps.items()
            },
            "outputs": outputs,
        }
        return json.dumps(record, indent=2, ensure_ascii=False).encode("utf-8", "backslashreplace")

    def write(self, path: Path, content: bytes) -> None:
        self._refuse_input(path)
        try:
            write_atomically(path, [content])
        except OSError as error:
            if error.errno == errno.ENOSPC:
                key = "run.disk_full"
            elif isinstance(error, PermissionError) and os.path.isfile(path):
                key = "run.file_open"
            else:
                key = "run.unwritable"
            raise UserError(msg(key, file=str(path), detail=error.strerror)) from None

    def _target(self, planned: PlannedStep, name: str) -> Path:
        built_in = self.plan.flow.document.path in built_in_flows().values()
        for file in planned.writes:
            if file.name == name and not (self.gather or built_in):
                return file.path
        return self.folder / name

    def _refuse_input(self, path: Path) -> None:
        sources = [source.path for source in self.plan.flow.document.sources]
        read = [file.path for step in self.plan.steps.values() for file in step.reads]
        for target in identities([path]):
            if target in self.protected or target in identities([*sources, *read]):
                raise UserError(msg("run.overwrites_input", file=str(path)))

    def _write(self, path: Path, content: bytes) -> None:
        self._refuse_input(path)
        if any(
            os.path.abspath(path) == os.path.abspath(other)
            for other in (*self.written, self.folder / RECORD)
        ):
            raise UserError(msg("run.written_twice", file=str(path)))
        wanted, found = sha256(content), file_sha256(path)
        if found != wanted:
            ours = self._earlier.get(seen_from(self.folder, path))
            if path.suffix in _EDITABLE and found and ours and found != ours:
                self._keep_edited(path)
            self.write(path, content)
        self.written[path] = wanted

    def _keep_edited(self, path: Path) -> None:
        names = (path.with_stem(f"{path.stem}-edited-{n}") for n in itertools.count(1))
        self.kept.append(next(name for name in names if not name.exists()))
        self.write(self.kept[-1], path.read_bytes())

    def _remove_stale_figures(self) -> None:
        for path in self.folder.glob("figures/*"):
            ours = self._earlier.get(seen_from(self.folder, path))
            if path not in self.written and ours and ours == file_sha256(path):
                with contextlib.suppress(OSError, UserError):
                    self._refuse_input(path)
                    path.unlink()


def _plain(value: Node) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list) else value
