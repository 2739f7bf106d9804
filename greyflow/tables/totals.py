"""Total and mean rows. A row is one only if its label says so and its values confirm it."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from greyflow.model.table import Array
from greyflow.tables.cells import narrow

_CHINESE = (
    "合[计計]|[总總][计計和数數额体]|小[计計]|共[计計]|[汇彙][总總]|平均|均值|全[国國省市县区部]"
)
_ENGLISH = r"\b(?:sub-?|grand )?(?:totals?|sum|mean|average|avg|overall|all)\b"
_WORD = re.compile(f"{_CHINESE}|{_ENGLISH}")
_HINTS = (*"合总總小共汇彙均全", "total", "sum", "mean", "av", "all")
_MOST_CANDIDATES = 2000


def labelled_as_totals(labels: Sequence[Array]) -> Array:
    rows: set[int] = set()
    for column in labels:
        cells = column.tolist()
        try:
            joined = "\n".join(cells).lower()
        except TypeError:
            joined = "\n".join(cell for cell in cells if isinstance(cell, str)).lower()
        # One letter is found many times faster than a word.
        if any(all(part in joined for part in (*hint, hint)) for hint in _HINTS):
            found = {
                cell
                for cell in set(cells)
                if isinstance(cell, str) and _WORD.search(narrow(cell).lower())
            }
            rows.update(row for row, cell in enumerate(cells) if cell in found)
    return np.array(sorted(rows), dtype=np.intp)


def says_only_total(label: str) -> bool:
    return bool(re.fullmatch(rf"(?:{_CHINESE}|{_ENGLISH}|[ 值数:])+", narrow(label).lower()))


def confirmed_totals(
    candidates: Array, values: Sequence[Array], keys: Sequence[Array]
) -> list[int]:
    """Those of `candidates` that are the sum or the mean of other rows."""
    if not len(values) or not 0 < len(candidates) <= _MOST_CANDIDATES:
        return []
    ordinary = np.ones(len(values[0]), dtype=bool)
    ordinary[candidates] = False
    return [
        row
        for row in candidates.tolist()
        if any(_confirms(row, parts, values) for parts in _groups(row, ordinary, candidates, keys))
    ]


def _groups(row: int, ordinary: Array, candidates: Array, keys: Sequence[Array]) -> Iterator[Array]:
    """What a total could be of: its period or object, a block of rows beside it, or all."""
    if len(keys) == 2:
        yield from (np.flatnonzero(ordinary & (key == key[row])) for key in keys)
    parts = np.flatnonzero(ordinary)
    yield parts
    above, below = parts[parts < row], parts[parts > row]
    if len(above):
        yield above[above > max(candidates[candidates < above[-1]], default=-1)]
    if len(below):
        yield below[below < min(candidates[candidates > below[0]], default=len(ordinary))]
    # A firm called Total, or a town called 平均, may be among the parts.
    if len(candidates) > 1:
        yield np.delete(np.arange(len(ordinary)), row)


def _confirms(row: int, parts: Array, values: Sequence[Array]) -> bool:
    sums = means = between = stated = 0
    for column in values:
        total, others = column[row], column[parts]
        others = others[~np.isnan(others)]
        if np.isnan(total) or len(others) < 2:
            continue
        stated += 1
        slack = _half_unit(column[row : row + 1]) + 1e-9 * abs(total)
        # Parts rounded for print need not add up to their rounded total.
        drift = _half_unit(others[:200]) * min(len(others), 3 * len(others) ** 0.5)
        if abs(others.sum() - total) <= slack + drift and not others.min() < total < others.max():
            sums += 1
        elif abs(others.mean() - total) <= slack + drift / len(others):
            means += 1
        elif others.min() <= total <= others.max() or abs(others.sum() - total) <= slack:
            between += 1
    # A total row shows a weighted mean, somewhere between the parts, for a rate.
    return 2 * (sums + means) > stated or (sums > 0 and sums + means + between == stated)


def _half_unit(values: Array) -> float:
    """Half of the last decimal place that these values were printed with."""
    with np.errstate(all="ignore"):
        places = next((n for n in range(10) if np.array_equal(np.round(values, n), values)), 10)
    return 0.5 * 10.0**-places
