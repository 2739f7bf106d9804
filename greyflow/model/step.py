"""The base class of every step, built in or not."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar, cast

from greyflow.model.options import InputFile, Options, Ref, WeightsOption
from greyflow.model.result import Result, Study
from greyflow.model.table import Array, Table
from greyflow.model.weights import match_weights

T = TypeVar("T", bound=Table)


@dataclass(frozen=True)
class Context:
    """A step's only door to the outside: what does not come through it is not in the cache key."""

    inputs: dict[str, Table]
    read: Callable[[InputFile], bytes]
    progress: Callable[[int, int], None]
    study: Study | None = None

    def get(self, ref: Ref[T]) -> T:
        return cast(T, self.inputs[ref.text])

    def weights(
        self, option: WeightsOption, table: Table, names: Sequence[str] | None = None
    ) -> Array:
        """A `weights:` option as a vector over the table's indicators, summing to 1."""
        given = self.get(option) if isinstance(option, Ref) else option
        return match_weights(
            given, table.indicator_names if names is None else names, table.removed
        )


class Step(Options):
    """Fields are the options. `outputs` gives each output's kind; the first is the default."""

    outputs: ClassVar[dict[str, type[Table]]] = {}

    def run(self, context: Context) -> Result:
        raise TypeError(f"{type(self).__name__} has no run method")

    def preview(self, context: Context) -> Result | None:
        """For `greyflow check`: raise what `run` would that needs no real computing.

        Outputs given back need only the right names and marks, and let later steps be checked.
        """
        return None


class StudyStep(Step):
    """A step that shows the study itself. It gets `Context.study`, all of which is in its key."""

    def included(self) -> Sequence[Ref[Any]] | None:
        """The steps it waits for; None for all."""
        return None
