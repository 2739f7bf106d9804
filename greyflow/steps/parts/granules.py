"""Cutting a time-ordered table into granules."""

from typing import Literal

import numpy as np

from greyflow.model.errors import UserError
from greyflow.model.messages import msg
from greyflow.model.table import Array, Table, as_column, factorise, label_of
from greyflow.tables.dates import Period, form_of, parse_period

Span = Literal["year", "quarter", "month", "week", "day"]


def by_size(table: Table, size: int) -> tuple[Array, list[str]]:
    starts = range(0, len(table), size)
    return np.arange(len(table)) // size, [
        f"{start + 1}–{min(len(table), start + size)}" for start in starts
    ]


def by_column(table: Table, name: str, span: Span | None) -> tuple[Array, list[str]]:
    """Each row's granule, and the granules in time order; other labels as they first appear."""
    codes, values = factorise(table[name])
    labels = [label_of(value) for value in values]
    if None in labels:
        raise table.cell_error(
            int((codes == labels.index(None)).argmax()), name, "evolution.blank_granule"
        )
    read = [parse_period(label, day_first=False) for label in labels]
    periods = [period for period in read if period is not None]
    is_timed = len(periods) == len(read) and len(set(map(form_of, periods))) == 1
    if (is_timed and read != [parse_period(label, day_first=True) for label in labels]) or (
        span and not is_timed
    ):
        raise UserError(
            msg("evolution.not_dates", name=name), option="period" if span else "granule"
        )
    if not is_timed:
        return codes, list(map(str, labels))
    distinct, inverse = np.unique(
        [_within(period, span, name) for period in periods], return_inverse=True
    )
    return inverse[codes], [str(label_of(period)) for period in as_column(distinct).tolist()]


def _within(period: Period, span: Span | None, name: str) -> Period:
    form, text = form_of(period), str(period)
    if span is None or span == form or (span, form) == ("year", "number"):
        return period
    if span == "year":
        return text[:4]
    if span == "quarter" and form in ("month", "date"):
        return f"{text[:4]}Q{(int(text[5:7]) + 2) // 3}"
    if form != "date":
        raise UserError(msg("evolution.too_fine", name=name, span=span), option="period")
    day = np.datetime64(text[:10])
    monday = day - np.timedelta64((int(day.astype(int)) + 3) % 7, "D")
    return {"month": text[:7], "day": text[:10], "week": str(monday)}[span]
