"""Tables to and from pandas."""

import numpy as np
import pandas as pd

from greyflow.model.errors import UserError
from greyflow.model.messages import msg
from greyflow.model.table import Array, Table
from greyflow.tables.cells import text_of


def to_frame(table: Table) -> pd.DataFrame:
    return pd.DataFrame(table.columns)


def from_frame(frame: pd.DataFrame) -> Table:
    """An index that has a name, or that holds labels, becomes a column."""
    names = [text_of(name) for name in (*filter(None, frame.index.names), *frame.columns)]
    if len(set(names)) < len(names):
        repeated = next(name for name in names if names.count(name) > 1)
        raise UserError(msg("read.repeated_in_frame", name=repeated))
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index()
    return Table({text_of(name): _cells(column) for name, column in frame.items()})


def _cells(column: pd.Series) -> Array:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iuf":
        return column.to_numpy(copy=True)
    cells = column.to_numpy(dtype=object, na_value="", copy=True)
    if isinstance(column.dtype, pd.StringDtype):
        return cells
    return np.array(
        [cell if type(cell) in (str, int, float) else text_of(cell) for cell in cells], object
    )
