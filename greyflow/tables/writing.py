"""Tables as CSV, JSON and worksheets. Text stays text: no cell can become a formula."""

import csv
import datetime
import io
import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from greyflow.model.errors import display_width
from greyflow.model.table import Array, Table

SHEET_ROWS, SHEET_COLUMNS = 1_048_576, 16_384
_CHUNK_CELLS = 200_000
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def _values(column: Array) -> list[Any]:
    """Python values, with None for a blank."""
    if column.dtype.kind == "f" and (blank := np.isnan(column)).any():
        return np.where(blank, None, column).tolist()  # type: ignore[call-overload,no-any-return]
    return column.tolist()  # type: ignore[no-any-return]


def _chunks(table: Table) -> Iterator[Table]:
    rows = max(1, _CHUNK_CELLS // max(1, len(table.columns)))
    return (table.take(slice(start, start + rows)) for start in range(0, len(table), rows))


def _flat(cell: Any) -> Any:
    return ", ".join(map(str, cell)) if isinstance(cell, list) else cell


def _guarded(cell: Any) -> Any:
    """An apostrophe is how a spreadsheet is told that what follows is text."""
    cell = _flat(cell)
    is_formula = isinstance(cell, str) and cell.startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula and not re.fullmatch(r"[-+][\d.]*", cell) else cell


def csv_chunks(table: Table, line_end: str = "\r\n") -> Iterator[str]:
    def lines(rows: Any) -> str:
        stream = io.StringIO()
        csv.writer(stream, lineterminator=line_end).writerows(rows)
        return stream.getvalue()

    yield lines([map(_guarded, table.columns)])
    for chunk in _chunks(table):
        columns = [
            map(_guarded, c.tolist()) if c.dtype == object else _values(c)
            for c in chunk.columns.values()
        ]
        yield lines(zip(*columns, strict=True))


def json_chunks(table: Table, ascii_only: bool = False) -> Iterator[str]:
    yield "["
    for number, chunk in enumerate(_chunks(table)):
        rows = zip(*map(_values, chunk.columns.values()), strict=True)
        records = [dict(zip(table.columns, row, strict=True)) for row in rows]
        yield (
            ", " * bool(number)
            + json.dumps(records, ensure_ascii=ascii_only, allow_nan=False)[1:-1]
        )
    yield "]\n"


def new_workbook(stream: io.BytesIO) -> Any:
    import xlsxwriter

    plain = {"strings_to_formulas": False, "strings_to_urls": False, "constant_memory": True}
    book = xlsxwriter.Workbook(stream, plain | {"use_zip64": True})
    book.set_properties({"created": datetime.datetime(2000, 1, 1)})
    return book


def write_sheets(
    book: Any, name: str, headings: Sequence[str], columns: Sequence[Array]
) -> list[str]:
    """A table under a frozen header, going on over further sheets where one is not enough."""
    bold = book.add_format({"bold": True, "bottom": 1})
    names = []
    for left in range(0, len(columns), SHEET_COLUMNS):
        for top in range(0, max(1, len(columns[0])), SHEET_ROWS - 1):
            sheet = book.add_worksheet(_sheet_name(name, book))
            part = [
                column[top : top + SHEET_ROWS - 1]
                for column in columns[left : left + SHEET_COLUMNS]
            ]
            sheet.freeze_panes(1, 0)
            for j, (heading, column) in enumerate(zip(headings[left:], part, strict=False)):
                texts = [heading, *(map(str, column[:50]) if column.dtype == object else ())]
                widest = max(map(display_width, texts))
                sheet.set_column(j, j, min(60, max(12, widest + 2)))
                write_text(sheet, 0, j, heading, bold)
            _write_rows(sheet, part)
            names.append(sheet.name)
    return names


def _write_rows(sheet: Any, columns: Sequence[Array]) -> None:
    writers = {float: sheet.write_number, int: sheet.write_number, bool: sheet.write_boolean}
    step = max(1, _CHUNK_CELLS // len(columns))
    for start in range(0, len(columns[0]), step):
        rows = zip(*(_values(column[start : start + step]) for column in columns), strict=True)
        for i, row in enumerate(rows, start + 1):
            for j, cell in enumerate(row):
                if write := writers.get(type(cell)):
                    write(i, j, cell)
                elif cell is not None:
                    write_text(sheet, i, j, str(_flat(cell)))


def write_text(sheet: Any, row: int, column: int, text: str, style: Any = None) -> None:
    # XlsxWriter takes a string wrapped in <r>...</r> for ready-made markup.
    sheet.write_string(row, column, f"{text} " if text.startswith("<r>") else text, style)


def _sheet_name(name: str, book: Any) -> str:
    name = re.sub(r"[\[\]:*?/\\\x00-\x1f']", " ", name).strip() or "table"
    taken = {sheet.name.lower() for sheet in book.worksheets()} | {"history"}
    candidates = (
        name[:31].strip() if n == 1 else f"{name[:25]} ({n})" for n in range(1, len(taken) + 2)
    )
    return next(candidate for candidate in candidates if candidate.lower() not in taken)
