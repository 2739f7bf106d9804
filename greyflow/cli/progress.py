"""A progress bar that appears only once something has taken long enough to need one."""

import sys
import threading
import time
from typing import Any

from greyflow.cli.terminal import printable, say

DELAY_SECONDS = 0.7
PLAIN_INTERVAL_SECONDS = 5


class Progress:
    """Off a terminal it prints a plain line now and then, for logs."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._counts: tuple[int, int | None] = 0, None
        self._started = time.monotonic()
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._show, daemon=True)
        self._thread.start()

    def update(self, done: int, total: int) -> None:
        self._counts = done, total

    def stop(self) -> None:
        self._stopped.set()
        self._thread.join()

    def _show(self) -> None:
        if not sys.stderr.isatty():
            while not self._stopped.wait(PLAIN_INTERVAL_SECONDS):
                done, total = self._counts
                count = f"{done}/{total}, " if total else ""
                say(f"  ... {self.name} ({count}{time.monotonic() - self._started:.0f} s)", "quiet")
        elif not self._stopped.wait(DELAY_SECONDS):
            with _bar() as bar:
                task = bar.add_task(printable(self.name), total=None)
                while not self._stopped.wait(0.1):
                    done, total = self._counts
                    bar.update(task, completed=done, total=total, refresh=True)


def _bar() -> Any:
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        progress.TextColumn("  {task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
    )
