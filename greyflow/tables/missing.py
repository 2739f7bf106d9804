"""Filling blanks. In a panel, each object is filled from its own periods."""

from dataclasses import dataclass, replace

import numpy as np

from greyflow.model.errors import UserError
from greyflow.model.messages import msg
from greyflow.model.periods import timeline
from greyflow.model.table import Array, Table, factorise, group_rows
from greyflow.tables.cells import is_empty


@dataclass(frozen=True)
class Filled:
    column: str
    rows: Array


def blank_rows(table: Table) -> Array:
    """Rows that lack an indicator or, in a table of labels alone, any label."""
    names = table.indicator_names or [name for name in table.columns if name not in table.carried]
    return np.flatnonzero(np.any([is_empty(table[name]) for name in names], axis=0))


def fill_blanks(table: Table, method: str) -> tuple[Table, list[Filled]]:
    if method == "interpolate" and table.time is None:
        raise UserError(msg("read.interpolate_needs_time"), option="missing")
    codes = factorise(table[table.keys[0]])[0] if table.is_panel else np.zeros(len(table), np.intp)
    groups = group_rows(codes)
    at = timeline(table[table.time]).positions if table.time else np.zeros(len(table))
    columns, filled = dict(table.columns), []
    for name in table.indicator_names:
        if table[name].dtype == object or not (blank := np.isnan(table[name])).any():
            continue
        values = columns[name] = table[name].copy()
        for rows in (groups[code] for code in np.unique(codes[blank])):
            gaps, known = rows[blank[rows]], rows[~blank[rows]]
            if not len(known):
                raise table.cell_error(int(gaps[0]), name, "read.nothing_to_fill_from")
            values[gaps] = (
                values[known].mean()
                if method == "mean"
                else np.interp(at[gaps], at[known], values[known])
            )
        filled.append(Filled(name, np.flatnonzero(blank)))
    return replace(table, columns=columns), filled
