from dataclasses import replace
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from greyflow.methods import discretise
from greyflow.model.blocks import Check, Paragraph, Section, TableBlock, by_row
from greyflow.model.errors import UserError
from greyflow.model.messages import msg, sentences
from greyflow.model.options import AS_NUMBER, ONE_OR_MORE, Number, Ref
from greyflow.model.result import Result
from greyflow.model.step import Context, Step
from greyflow.model.table import Array, Table
from greyflow.steps.parts.decision_table import encode
from greyflow.steps.parts.intervals import binned, interval_labels, readable

_MOST_CLASSES = 100


class Discretise(Step):
    """Cut numeric columns into labelled intervals, as `reduct` and `rules` need."""

    outputs: ClassVar = {"table": Table, "cuts": Table}

    data: Ref[Table]
    """The table. Each numeric indicator is cut."""
    method: Literal["quantile", "width", "mdlp"] = "quantile"
    """Equal counts, equal widths, or the cuts that best predict `decision`."""
    bins: Annotated[int, Field(ge=2, le=1000), AS_NUMBER] = 3
    """How many intervals, for quantile and width."""
    cuts: dict[str, Annotated[list[Number], ONE_OR_MORE]] = Field(default_factory=dict)
    """Your own cut points for some columns. A value on a cut is in the interval below it."""
    decision: str | None = None
    """The decision column. It is left as it is, unless it has `cuts`."""

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if self.method == "mdlp" and self.decision is None:
            raise UserError(msg("discretise.needs_decision"), option="method")
        for name, cuts in self.cuts.items():
            if (np.diff(cuts) <= 0).any():
                raise UserError(msg("discretise.cuts_order", name=name), option=("cuts", name, 0))
        return self

    def run(self, context: Context) -> Result:
        table = context.get(self.data)
        stated, decision, names = self._columns(table)
        if not names:
            return Result(
                {"table": table, "cuts": _intervals(table, {})}, Section(msg("discretise.title"))
            )
        cuts, classes = dict(stated), None
        if self.method == "mdlp" and decision is not None:
            classes = self._classes(table, decision, stated)
        for name in (name for name in names if name not in stated):
            known = ~np.isnan(table[name])
            values = table[name][known]
            if not len(values):
                raise table.cell_error(0, name, "table.blank", count=len(table))
            if classes is not None:
                found = discretise.mdlp(values, classes[known])
            else:
                found = (
                    discretise.quantiles if self.method == "quantile" else discretise.equal_width
                )(values, self.bins)
            cuts[name] = readable(found, values)
        columns = table.columns | {name: binned(table[name], cuts[name]) for name in names}
        cut = replace(
            table, columns=columns, indicators=(), scaling=None, original=table, cuts=cuts
        )
        intervals = _intervals(table, {name: cuts[name] for name in names})
        about = (
            [msg(f"discretise.{self.method}", bins=self.bins)] if len(stated) < len(names) else []
        )
        about += [msg("discretise.stated", names=list(stated))] if stated else []
        section = Section(
            msg("discretise.title"),
            method=[Paragraph(sentences([*about, msg("discretise.closed")]))],
            results=[
                TableBlock(msg("discretise.intervals"), intervals.without(["lower", "upper"]))
            ],
            appendix=[
                by_row(
                    msg("discretise.table"),
                    Table(columns, table.id, table.time),
                    verbatim=list(columns),
                )
            ],
            references=[msg("references.fayyad")] if self.method == "mdlp" else [],
        )
        whole = [name for name in names if not len(cuts[name])]
        return Result(
            {"table": cut, "cuts": intervals},
            section,
            [Check(False, msg("discretise.uncut", names=whole))] if whole else [],
        )

    def preview(self, context: Context) -> None:
        self._columns(context.get(self.data))

    def _columns(self, table: Table) -> tuple[dict[str, Array], str | None, list[str]]:
        index = table.column_index()
        stated = {
            index.find(name, ("cuts", name)): np.array(cuts) for name, cuts in self.cuts.items()
        }
        decision = None if self.decision is None else index.find(self.decision, "decision")
        for name in stated:
            if table[name].dtype.kind != "f" or name in table.keys:
                raise UserError(msg("discretise.not_numbers", name=name), option=("cuts", name))
        numeric = {
            name
            for name in table.indicator_names
            if table[name].dtype.kind == "f" and name != decision
        }
        names = [name for name in table.columns if name in numeric or name in stated]
        return stated, decision, names

    def _classes(self, table: Table, decision: str, stated: dict[str, Array]) -> Array:
        codes, labels = encode(
            binned(table[decision], stated[decision]) if decision in stated else table[decision]
        )
        if None in labels:
            raise table.cell_error(int(codes.argmax()), decision, "rough.blank_decision")
        if len(labels) > _MOST_CLASSES:
            raise UserError(
                msg("discretise.many_classes", name=decision, count=len(labels)), option="decision"
            )
        return codes


def _intervals(table: Table, cuts: dict[str, Array]) -> Table:
    rows: list[tuple[Any, ...]] = []
    for name, own in cuts.items():
        counts = np.diff([0, *(np.count_nonzero(table[name] <= cut) for cut in (*own, np.inf))])
        rows += [
            (name, *row)
            for row in zip(
                interval_labels(own), (np.nan, *own), (*own, np.nan), counts, strict=True
            )
        ]
    return Table.from_rows(("attribute", "interval", "lower", "upper", "count"), rows)
