"""Lines to the terminal. Users' text cannot move the cursor, and no console's encoding can fail."""

import io
import os
import sys

# Style: (to standard output?, colour).
_STYLES = {
    "result": (True, ""),
    "heading": (True, "1"),
    "note": (False, ""),
    "quiet": (False, "2"),
    "warning": (False, "33"),
    "error": (False, "31"),
}
_CONTROLS = {code: f"\\x{code:02x}" for code in (*range(10), *range(11, 32), *range(127, 160))}
_CONTROLS |= {code: f"\\u{code:04x}" for code in (*range(0x202A, 0x202F), *range(0x2066, 0x206A))}


def prepare() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def printable(text: str) -> str:
    return text.translate(_CONTROLS)


def say(text: str, style: str = "result") -> None:
    is_result, colour = _STYLES[style]
    stream = sys.stdout if is_result else sys.stderr
    text = printable(text)
    # The old Windows console prints colour codes as they are.
    coloured = "NO_COLOR" not in os.environ and (os.name != "nt" or "WT_SESSION" in os.environ)
    if colour and coloured and stream.isatty():
        text = f"\x1b[{colour}m{text}\x1b[0m"
    print(text, file=stream, flush=True)
