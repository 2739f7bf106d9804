"""The body of a large text file, by pandas' parser, in pieces on a few threads."""

import io
import itertools
import os
import re
import warnings
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pandas as pd

from greyflow.model.errors import UserError
from greyflow.model.messages import msg
from greyflow.model.table import Array

PIECE_BYTES = 4_000_000
_MOST_THREADS = 4


def read_columns(
    content: bytes, end: int, file: str, delimiter: str,
    above: int, width: int, texts: Collection[int], decimal: str,
) -> list[Array]:  # fmt: skip
    """The columns of `content[:end]`, without its first `above` rows."""
    blanks: Any = {column: [""] for column in range(width) if column not in texts}
    mark = delimiter if delimiter.isascii() else "\x1f"

    def parse(span: tuple[int, int]) -> pd.DataFrame:
        piece = content[span[0] : span[1]]
        return pd.read_csv(
            io.BytesIO(piece if mark == delimiter else piece.replace(delimiter.encode(), b"\x1f")),
            sep=mark,
            header=None,
            names=range(width),
            index_col=False,
            skiprows=0 if span[0] else above,
            skipinitialspace=True,
            skip_blank_lines=False,
            dtype=dict.fromkeys(texts, object),
            keep_default_na=False,
            na_values=blanks,
            decimal=decimal,
            low_memory=False,
        )

    inner = (content.find(b"\n", at, end) + 1 for at in range(PIECE_BYTES, end, PIECE_BYTES))
    spans = itertools.pairwise(sorted({0, *inner, end}))
    try:
        # pandas only warns of a first line that is too long, and drops its end.
        with (
            warnings.catch_warnings(action="error", category=pd.errors.ParserWarning),
            ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1)) as pool,
        ):
            frames = list(pool.map(parse, spans))
    except (pd.errors.ParserError, pd.errors.ParserWarning, pd.errors.EmptyDataError):
        # A piece ended inside quotes, or the file has a fault, whose line only one pass can tell.
        try:
            frames = [parse((0, end))]
        except pd.errors.ParserError as error:
            raise _refusal(error, file) from None
    return [_joined([frame[j].to_numpy() for frame in frames]) for j in range(width)]


def _joined(parts: list[Array]) -> Array:
    """Truths among numbers stay truths, to be refused."""
    kinds = {part.dtype.kind for part in parts}
    return np.concatenate(parts, dtype=object if "b" in kinds and len(kinds) > 1 else None)


def _refusal(error: Exception, file: str) -> UserError:
    line = re.search(r"(line|row) (\d+)", str(error))
    key = "read.long_line" if "fields" in str(error) else "read.open_quote"
    return UserError(msg(key, file=file, line=int(line[2]) + (line[1] == "row") if line else 0))
