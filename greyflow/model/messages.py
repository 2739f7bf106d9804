"""Prose as a key and its arguments, put into English or Chinese only when it is shown.

`msg("ahp.passed", cr=0.02)` is the entry `passed` of `templates/text/ahp.toml`. In an entry,
`{name}` takes a number, a text, a message or a list of them, and `{n:row|rows}` picks a plural.
"""

import functools
import string
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from greyflow.system.installation import package_path

LANGUAGES = ("en", "zh")
LONGEST_LIST = 12


@dataclass(frozen=True)
class Message:
    key: str
    args: dict[str, Any]

    def __str__(self) -> str:
        return render(self, "en")


# A plain string is shown as it is: users' own words, or a plugin's.
Text = Message | str


def msg(key: str, /, **args: Any) -> Message:
    return Message(key, args)


def sentences(parts: Sequence[Text]) -> Message:
    """One paragraph, spaced as the language wants."""
    return msg("words.sentences", parts=list(parts))


@functools.cache
def catalogue(area: str) -> dict[str, dict[str, str]]:
    path = package_path("greyflow.templates") / "text" / f"{area}.toml"
    return tomllib.loads(path.read_text("utf-8"))


def render(text: Text, language: str) -> str:
    if not isinstance(text, Message):
        return text
    area, _, name = text.key.partition(".")
    return _Formatter(language).vformat(catalogue(area)[name][language], (), text.args)


def format_number(value: float) -> str:
    """Four decimals, or four significant digits where those would say too little or too much."""
    size = abs(value)
    if size < 1e15 and value == round(value):
        return str(int(value))
    if size < 1e-3 or size >= 1e15:
        return f"{value:.4g}"
    return f"{value:.4f}" if size < 1000 else f"{value:.2f}"


class _Formatter(string.Formatter):
    def __init__(self, language: str) -> None:
        self.language = language

    def format_field(self, value: Any, format_spec: str) -> str:
        if "|" in format_spec:
            count = len(value) if isinstance(value, list | tuple) else value
            return format_spec.split("|")[int(count != 1)]
        if isinstance(value, Message):
            return render(value, self.language)
        if isinstance(value, list | tuple):
            return self._join(value, format_spec)
        if isinstance(value, float) and not format_spec:
            return format_number(value)
        return format(value, format_spec)

    def _join(self, values: list[Any] | tuple[Any, ...], style: str) -> str:
        """`{names}` is "a, b and c"; `{names:or}` "a, b or c"; `{names:all}` is never cut."""
        if style == "sentences":
            return render(msg("words.space"), self.language).join(
                self.format_field(value, "") for value in values
            )
        shown = values if style in ("all", "or") else values[:LONGEST_LIST]
        words = [self.format_field(value, "") for value in shown]
        comma = render(msg("words.comma"), self.language)
        if len(shown) < len(values):
            rest = len(values) - len(shown)
            cut = msg("words.cut_list", shown=comma.join(words), rest=rest, count=len(values))
            return render(cut, self.language)
        if len(words) < 2 or style == "all":
            return comma.join(words)
        last = msg("words.or" if style == "or" else "words.and")
        return comma.join(words[:-1]) + render(last, self.language) + words[-1]
