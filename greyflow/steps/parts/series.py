"""A table as evenly spaced series, gathered into batches that span the same periods."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from greyflow.model.errors import UserError
from greyflow.model.messages import msg
from greyflow.model.periods import Timeline, timeline
from greyflow.model.table import Array, Table, factorise, group_rows
from greyflow.steps.parts.requirements import require_one_row_a_period


@dataclass(frozen=True)
class Batch:
    """`values` has a series in each row: every column of the first object, then of the next.

    `rows` has the table's rows for each object; `numbers` places each series among all of them.
    """

    values: Array
    rows: Array
    numbers: Array
    positions: Array


@dataclass(frozen=True)
class AllSeries:
    table: Table
    columns: Sequence[str]
    objects: Array | None
    batches: list[Batch]
    time: Timeline
    step: float

    def name(self, number: int) -> str:
        owner, column = divmod(number, len(self.columns))
        if self.objects is None:
            return self.columns[column]
        return str(self.objects[owner]) + f" {self.columns[column]}" * (len(self.columns) > 1)


def gather(table: Table, columns: Sequence[str]) -> AllSeries:
    if table.time is None and (table.id or table.carried):
        raise UserError(msg("forecast.no_time"), option="data")
    require_one_row_a_period(table)
    matrix = table.matrix(columns)
    codes, periods = factorise(table[table.time] if table.time else np.arange(1, len(table) + 1))
    time = timeline(np.array(periods, dtype=object if isinstance(periods[0], str) else None))
    step = float(np.diff(time.positions).min()) if len(periods) > 1 else 1.0
    owners, names = (
        factorise(table[table.id]) if table.id else (np.zeros(len(table), dtype=np.intp), [])
    )
    order, lengths = np.argsort(owners, kind="stable"), np.bincount(owners)
    at, starts = time.positions[codes[order]], np.cumsum(lengths) - lengths
    gaps = np.abs(np.diff(at) - step) > 1e-6 * step
    gaps[starts[1:] - 1] = False
    if gaps.any():
        before = int(gaps.argmax())
        period = str(time.label(at[before : before + 1] + step)[0])
        raise table.cell_error(int(order[before]), str(table.time), "forecast.gap", period=period)
    batches = []
    for group in group_rows(factorise(codes[order[starts]] * (len(periods) + 1) + lengths)[0]):
        rows = order[starts[group, None] + np.arange(lengths[group[0]])]
        values = matrix[rows].transpose(0, 2, 1).reshape(-1, rows.shape[1])
        numbers = (group[:, None] * len(columns) + np.arange(len(columns))).ravel()
        batches.append(Batch(values, rows, numbers, time.positions[codes[rows[0]]]))
    return AllSeries(
        table, columns, np.array(names, dtype=object) if table.id else None, batches, time, step
    )
