"""The encoding of a flow or a table."""

import re

import chardet

ENCODINGS = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5", "cp1252",
)  # fmt: skip
_SAMPLE = 100_000


def detect_encoding(content: bytes) -> str:
    # A long file is sampled where it stops being ASCII, since only that tells encodings apart.
    telling = None if content.isascii() else re.search(rb"[\x80-\xff]", content)
    start = max(0, telling.start() - 1000) // 2 * 2 if telling else 0
    sample = content[start : start + _SAMPLE + 4]
    found = chardet.detect(
        sample, max_bytes=_SAMPLE, include_encodings=ENCODINGS, compat_names=False
    )
    return found["encoding"] or "utf-8"
