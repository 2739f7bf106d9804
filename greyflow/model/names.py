"""Matching the names a user typed to the names that exist."""

import difflib
import re
import unicodedata
from collections.abc import Iterable

from greyflow.model.errors import UserError
from greyflow.model.messages import Message, Text, msg


def fold(name: str) -> str:
    """A name without its case, spacing, underscores and character width."""
    plain = unicodedata.normalize("NFKC", name).casefold().replace("_", " ")
    return "".join(plain.replace("【", "[").replace("】", "]").split())


def canonical(typed: str, words: Iterable[str]) -> str:
    """The one of our own `words` that this is, whatever its case or width; else as it is."""
    words = list(words)
    return typed if typed in words else next((w for w in words if fold(w) == fold(typed)), typed)


def split_unit(name: str) -> tuple[str, str | None]:
    """`GDP (billion)` as its name and what the closing brackets hold."""
    found = re.fullmatch(r"(.+?)\s*[(（\[]([^(（\[]+)[)）\]]", name)
    return (found[1], found[2].strip()) if found else (name, None)


def suggest(name: str, known: Iterable[str]) -> Message:
    """The sentence "Did you mean ...?", or else a list of what there is."""
    names = list(known)
    folded = {fold(other): other for other in names[:2000]}
    if close := difflib.get_close_matches(fold(name), folded, n=1):
        return msg("words.did_you_mean", name=folded[close[0]])
    return msg("words.choices", names=names) if names else msg("words.no_choices")


class NameIndex:
    """Finds a name as typed, or else whatever its case, spacing, bracket width or unit."""

    def __init__(self, known: Iterable[str], noun: Text) -> None:
        self.known = dict.fromkeys(known)
        self.noun = noun
        self._folded: dict[str, list[str]] = {}
        self._bare: dict[str, list[str]] = {}

    def alike(self, name: str) -> list[str]:
        if name in self.known:
            return [str(name)]
        if not self._folded:
            for other in self.known:
                self._folded.setdefault(fold(other), []).append(other)
                self._bare.setdefault(fold(split_unit(other)[0]), []).append(other)
        return self._folded.get(fold(name)) or self._bare.get(fold(name), [])

    def find(self, name: str, option: str | tuple[str | int, ...] = ()) -> str:
        found = self.alike(name)
        if len(found) == 1:
            return found[0]
        if found:
            text = msg("words.ambiguous", name=name, names=found)
        else:
            text = msg("words.unknown", noun=self.noun, name=name, hint=suggest(name, self.known))
        raise UserError(text, option=option)
