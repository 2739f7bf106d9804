"""A table's id and time columns: read, filled down where merged, and proved distinct."""

import collections
from dataclasses import replace

import numpy as np

from greyflow.model.messages import msg
from greyflow.model.table import Array, as_column, factorise
from greyflow.tables import roles
from greyflow.tables.cells import is_empty, narrow, read_texts
from greyflow.tables.dates import (
    Period,
    form_of,
    parse_period,
    with_dotted_months,
    with_serial_dates,
)
from greyflow.tables.header import YEAR_LABEL
from greyflow.tables.records import Column, Records
from greyflow.tables.request import Request

_MOST_LABELS = 12
_NEARLY_ALL = 0.8


def fill_down(cells: Array) -> Array:
    """A cell merged down a column has its text in its first row only."""
    empty = is_empty(cells)
    return (
        cells[np.maximum.accumulate(np.where(empty, 0, np.arange(len(cells))))]
        if empty.any()
        else cells
    )


def with_found_keys(records: Records, request: Request) -> Request:
    """The request with a column of periods as its `time`, and one of names or codes as its `id`."""
    index = records.index()
    taken = {found for name in (*request.asked, *request.text) for found in index.alike(name)}
    free = [c for c in records.columns if c.name not in (*taken, request.id, request.time)]
    time = request.time or next((c.name for c in free if _holds_periods(c)), None)
    by_name = {column.name: column for column in records.columns}
    periods = fill_down(by_name[time].cells).tolist() if time else [None] * len(records)
    labels = [c for c in free if c.name != time and roles.is_plainly_text(c.cells)]
    codes = [c for c in free if c.name != time and (roles.is_bookkeeping(c.name) or c.name == "c1")]
    name = request.id
    if name is None and (time is None or len(set(periods)) < len(records)):
        # A name typed twice is still the id, and is then refused as a repeat.
        shares = {
            c.name: len(set(zip(fill_down(c.cells).tolist(), periods, strict=True))) / len(records)
            for c in (*labels, *codes)
        }
        name = next((own for own, share in shares.items() if share >= _NEARLY_ALL), None)
    if (
        name
        and not request.time
        and len(set(read_texts(by_name[name].cells).tolist())) == len(records)
    ):
        time = None
    found = [
        msg(f"read.found_{key}", name=new)
        for key, old, new in (("id", request.id, name), ("time", request.time, time))
        if new != old
    ]
    records.notes.extend(found)
    return replace(request, id=name, time=time)


def _holds_periods(column: Column) -> bool:
    head = column.cells[:200]
    cells = with_serial_dates(column.name, head[~is_empty(head)].tolist())
    periods = [parse_period(cell, True) or parse_period(cell, False) for cell in cells]
    dated = sum(
        isinstance(own, str) or (isinstance(own, int) and 1800 <= own <= 2200) for own in periods
    )
    is_named = YEAR_LABEL.fullmatch(narrow(column.name)) or column.name == "c1"
    return 2 * dated > len(periods) and bool(is_named or roles.is_plainly_text(column.cells))


def read_ids(records: Records, column: Column) -> Array:
    ids = read_texts(column.cells)
    if (blank := np.equal(ids, None)).any():  # type: ignore[call-overload]
        raise records.error(int(blank.argmax()), column, "read.blank_key")
    return ids


def read_periods(records: Records, column: Column, dates: str | None) -> tuple[Array, Array]:
    """The periods, and each row's place in their order."""
    codes, distinct = factorise(column.cells)

    def refuse(code: int, key: str) -> Exception:
        return records.error(int((codes == code).argmax()), column, key)

    read = with_dotted_months(with_serial_dates(column.name, distinct))
    if None in read and None not in distinct:
        raise refuse(read.index(None), "read.which_month")
    distinct, texts = read, list(map(str, read))
    if {"99", "00"} <= set(texts) and "50" not in texts:  # years without their century
        raise refuse(texts.index("00"), "read.bad_period")
    periods = [parse_period(cell, dates == "day_first") for cell in distinct]
    if dates is None and any("/" in str(cell) or "-" in str(cell)[:3] for cell in distinct):
        other = [parse_period(cell, True) for cell in distinct]
        if None not in periods and None not in other and other != periods:
            raise refuse(
                next(k for k, period in enumerate(other) if period != periods[k]), "read.which_date"
            )
        periods = other if other.count(None) < periods.count(None) else periods
    known: list[Period] = [period for period in periods if period is not None]
    if len(known) < len(periods):
        code = periods.index(None)
        raise refuse(
            code,
            "read.blank_key" if is_empty(as_column([distinct[code]]))[0] else "read.bad_period",
        )
    forms = list(map(form_of, known))
    [(usual, count)] = collections.Counter(forms).most_common(1)
    if count < len(forms):
        raise refuse(next(k for k, form in enumerate(forms) if form != usual), "read.mixed_periods")
    if usual == "date":
        timed = any(str(period)[11:] not in ("", "00:00:00") for period in known)
        known = [f"{period} 00:00:00"[: 19 if timed else 10] for period in known]
    values = np.array(known)
    order = np.searchsorted(np.unique(values), values)
    return as_column(values)[codes], order[codes]


def is_a_log(periods: Array, others: list[Column]) -> bool:
    """Dated records, or records of a few labels each: many of those can share one time."""
    few = min(_MOST_LABELS, len(periods) // 2)
    return form_of(periods.item(0)) == "date" or all(
        len(set(c.cells[:2000].tolist())) <= few for c in others
    )


def refuse_repeats(records: Records, columns: list[Column], keys: list[Array]) -> None:
    if len(keys) == 1:
        # Distinct hashes settle it, and sorting them is quicker than filling a set.
        hashes = np.sort(np.fromiter(map(hash, keys[0].tolist()), np.int64, len(records)))
        if (hashes[1:] != hashes[:-1]).all():
            return
        codes = factorise(keys[0])[0]
    else:
        codes = factorise(keys[0])[0] * len(records) + factorise(keys[1])[0]
    _, firsts, inverse = np.unique(codes, return_index=True, return_inverse=True)
    if len(firsts) < len(codes):
        row = int((firsts[inverse] != np.arange(len(codes))).argmax())
        first = records.place(int(firsts[inverse[row]]), columns[0])
        label = " ".join(str(key.item(row)) for key in keys)
        hint = msg("read.hint_panel") if len(keys) == 1 else ""
        raise records.error(
            row, columns[0], "read.repeated_key", label=label, first=first, hint=hint
        )
