"""xlsx, xls and ods workbooks."""

import contextlib
import io
import re
import zipfile
import zlib
from collections.abc import Iterator

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from greyflow.model.errors import UserError
from greyflow.model.messages import msg
from greyflow.model.names import NameIndex
from greyflow.tables.grid import MAX_CELLS, Area, Grid, column_number, refuse_size

MAX_UNPACKED_BYTES = 2_000_000_000
MAX_UNPACKING_RATIO = 200
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_WIDE_CELL = re.compile(rb' r="([A-Z]{2,9})[A-Z]*\d+"[^>/]*>')
_ODS_ROW = re.compile(rb"<table:table-row([^>]*)(?<!/)>(.*?)</table:table-row>", re.DOTALL)
_ODS_CELL = re.compile(rb"<table:(?:covered-)?table-cell([^>]*)>")
_REPEATED = re.compile(rb'-repeated="(\d{1,12})"')


def is_workbook(content: bytes) -> bool:
    """By its content: a CSV is often named .xls."""
    return content.startswith((_ZIP, _OLD_EXCEL))


def read_sheets(content: bytes, file: str, sheet: str | None, area: Area) -> Iterator[Grid]:
    """The sheet asked for, or else every visible one."""
    with _failing_plainly(file):
        if content.startswith(_ZIP):
            _refuse_oversize(content, file)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    visible = [
        found.name
        for found in book.sheets_metadata
        if found.typ == SheetTypeEnum.WorkSheet and found.visible == SheetVisibleEnum.Visible
    ]
    for name in visible if sheet is None else [_find(sheet, book.sheet_names, visible)]:
        with _failing_plainly(file):
            cells = book.get_sheet_by_name(name, load_merged_cells=False)
            refuse_size(file, *(size + 1 for size in cells.end or (0, 0)))
            rows = cells.to_python(skip_empty_area=False, nrows=area.bottom, preserve_errors=True)
        grid = Grid(file, name, [], area.top, area.left)
        for row in rows[area.top :]:
            if CellError in map(type, row):
                row = [cell.value if isinstance(cell, CellError) else cell for cell in row]
            grid.rows.append(row[area.left : area.right])
        if sheet is None and len(visible) > 1:
            grid.notes.append(
                msg("read.other_sheets", names=[other for other in visible if other != name])
            )
        yield grid


def _find(sheet: str, names: list[str], visible: list[str]) -> str:
    index = NameIndex(names, msg("words.sheet"))
    if not index.alike(sheet) and sheet.isdecimal() and 1 <= int(sheet) <= len(visible):
        return visible[int(sheet) - 1]
    return index.find(sheet, "sheet")


@contextlib.contextmanager
def _failing_plainly(file: str) -> Iterator[None]:
    try:
        yield
    except UserError:
        raise
    except BaseException as error:
        damaged = (
            CalamineError,
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            OSError,
            RuntimeError,
            ValueError,
        )
        # A panic in the Rust reader arrives as a BaseException.
        if isinstance(error, damaged) or type(error).__name__ == "PanicException":
            raise UserError(msg("read.damaged", file=file, detail=str(error))) from None
        raise


def _refuse_oversize(content: bytes, file: str) -> None:
    """Before the reader sets memory aside for every cell between the first and the furthest."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        size = sum(part.file_size for part in archive.infolist())
        if size > min(MAX_UNPACKED_BYTES, max(50_000_000, MAX_UNPACKING_RATIO * len(content))):
            raise UserError(msg("read.unpacks", file=file, size=size // 1_000_000))
        for name in archive.namelist():
            if name == "content.xml":
                refuse_size(file, *_ods_extent(archive.read(name)))
            elif "worksheets/" in name and name.endswith(".xml"):
                refuse_size(file, *_xlsx_extent(archive.read(name)))


def _xlsx_extent(sheet: bytes) -> tuple[int, int]:
    """Only rows with enough digits to pass the limit are looked for; 0 if there are none."""
    widths = (column_number(letters.decode()) for letters in set(_WIDE_CELL.findall(sheet)))
    width = max(widths, default=26)
    digits = len(str(MAX_CELLS // width))
    rows = re.findall(rb' r="[A-Z]+(\d{%d,18})\d*"[^>/]*>' % digits, sheet)
    return max(map(int, rows), default=0), width


def _ods_extent(document: bytes) -> tuple[int, int]:
    def times(attributes: bytes) -> int:
        found = _REPEATED.search(attributes)
        return int(found[1]) if found else 1

    height = width = 0
    for sheet in document.split(b"</table:table>"):
        rows = 0
        for attributes, cells in _ODS_ROW.findall(sheet):
            rows += times(attributes)
            if (last := cells.rfind(b"office:value-type")) >= 0:
                filled = cells[: cells.find(b">", last) + 1]
                across = (
                    sum(map(times, _ODS_CELL.findall(filled)))
                    if b"-repeated" in filled
                    else filled.count(b"<table:table-cell")
                )
                height, width = max(height, rows), max(width, across)
    return height, width
