"""One piece of work, done by us and by a peer."""

from collections.abc import Callable
from typing import Any

Work = Callable[[], Any]


class Job:
    """`ours` and `theirs` set up untimed, each in its own process, and give back what is timed.

    `goal` is the least ratio of their time to ours. `environment` is None for our own.
    """

    title: str
    peer: str
    goal: float = 2
    environment: str | None = "methods"
    repeats = 5
    tolerance = 1e-6
    is_whole_process = False
    stated_seconds: float | None = None

    def make_input(self) -> None:
        """Write to the working folder what both sides read."""

    def ours(self) -> Work:
        raise TypeError("a job must say what we do")

    def theirs(self) -> Work:
        raise TypeError("a job must say what the peer does")

    def figures(self, result: Any) -> Any:
        """The numbers in either side's result that should agree."""
        return result
