"""What a column is: numbers, text, or bookkeeping such as a year or a serial number."""

import re

import numpy as np

from greyflow.model.table import Array
from greyflow.tables.cells import Kind, Numbers, kind_of, narrow, text_of
from greyflow.tables.dates import with_serial_dates
from greyflow.tables.header import YEAR_LABEL

_CODE = re.compile(
    r".*(序[号號]|[编編][号號码碼]|代[码碼]|学号|工号|[试实]验号|邮编)"
    r"|(.*[ _.])?(id|code|serial)|unnamed.*",
    re.I,
)
_COUNTER = re.compile(
    r"(.*[ _.])?(no\.?|nr\.?|#|n|s/?n|num|number|index|idx|row|order|seq|run|trial|sample|c1)"
    r"|.*[号號]",
    re.I,
)
_RANK = re.compile("(综合)?(排名|排序|名次)|rank(ing)?", re.I)
_NEARLY_A_NUMBER = re.compile(
    r"[-+<>≤≥~约]? ?[\d.,]*\d[\d.,oO ]*\D{0,6}|#[A-Z/0]+[!?]|-?inf(inity)?", re.I
)
_MOST_LEVELS = 12


def is_bookkeeping(name: str) -> bool:
    return bool(_CODE.fullmatch(narrow(name)))


def is_year_or_serial(name: str, values: Array, is_first: bool) -> bool:
    """By name and values together. By values alone only where no measurement would look so."""
    if not (values[:100] == np.round(values[:100])).all():
        return False
    name = narrow(name)
    years = bool(((values >= 1800) & (values <= 2200)).all())
    if is_bookkeeping(name) or (YEAR_LABEL.fullmatch(name) and (years or values.min() > 180_000)):
        return True
    if years and re.search("year|年", name, re.IGNORECASE):
        return True
    if not any(type(cell) is float for cell in with_serial_dates(name, values[:100].tolist())):
        return True
    if _RANK.fullmatch(name):
        return bool(values.min() == 1 and values.max() <= len(values))
    steps = np.diff(values)
    counting = len(values) > 1 and bool((steps == 1).all())
    if years and len(values) > 3 and (counting or bool((steps == -1).all())):
        return True
    named = _COUNTER.fullmatch(name) or YEAR_LABEL.fullmatch(name) or not name
    return counting and bool(named or (is_first and len(values) > 5 and values[0] in (0, 1)))


def is_plainly_text(cells: Array) -> bool:
    """Told from a spread of cells, which spares parsing a million names."""
    if cells.dtype != object:
        return cells.dtype.kind == "b"
    sample = cells[:: max(1, len(cells) // 300)].tolist()
    kinds = set(map(kind_of, sample))
    if Kind.NUMBER not in kinds:
        return Kind.TEXT in kinds and not all(
            _NEARLY_A_NUMBER.fullmatch(narrow(cell)) and narrow(cell)[0] in "#<>" for cell in sample
        )
    texts = [text for text in map(text_of, sample) if text]
    padded = any(re.fullmatch(r"0\d+", text) for text in texts)
    return padded and all(text.isdigit() for text in texts) and len(set(map(len, texts))) == 1


def is_meant_as_numbers(cells: Array, numbers: Numbers) -> bool:
    """Numbers with typos among them, and not text with a number or two."""
    bad = cells[numbers.bad]
    nearly = np.mean(
        [bool(_NEARLY_A_NUMBER.fullmatch(narrow(cell))) for cell in bad[:200].tolist()] or [False]
    )
    good = np.count_nonzero(~np.isnan(numbers.values))
    return bool(2 * (good + nearly * len(bad)) >= good + len(bad))


def is_ordered_labels(cells: Array, numbers: Numbers) -> bool:
    """Levels such as 2, 3, 4 and `5more`: few of them, and none a one-off."""
    bad = [text_of(cell) for cell in cells[numbers.bad].tolist()]
    levels = len(set(bad)) + len(np.unique(numbers.values))
    return levels <= _MOST_LEVELS and all(
        bad.count(text) >= 3 and text[0] != "#" for text in set(bad)
    )
