"""Steps' results in a store. Large arrays are stored apart, once, under their own hash."""

import json
from dataclasses import dataclass
from typing import Any

from greyflow.engine.codec import Codec
from greyflow.engine.store import Store
from greyflow.model.result import Result
from greyflow.system.files import Buffer, digest

FORMAT = 1
_APART_FROM_BYTES = 200_000


@dataclass(frozen=True)
class Entry:
    """`outputs` holds each output's content hash; `whole` covers the section and files too."""

    result: Result
    outputs: dict[str, str]
    whole: str


class Cache:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._codec = Codec()
        self._stored: set[str] = set()

    def content_hash(self, value: Any) -> str:
        return digest(self._codec.dumps(value, {}))

    def save(self, key: str, result: Result) -> Entry:
        buffers: dict[str, Buffer] = {}
        body = self._codec.dumps(result, buffers)
        outputs = {name: self.content_hash(table) for name, table in result.outputs.items()}
        inline = {at: data for at, data in buffers.items() if len(data) < _APART_FROM_BYTES}
        for at in buffers.keys() - inline.keys() - self._stored:
            self.store.put(f"b{at}", buffers[at])
            self._stored.add(at)
        sizes = {at: len(data) for at, data in inline.items()}
        head = json.dumps({"format": FORMAT, "outputs": outputs, "inline": sizes}).encode()
        self.store.put(f"e{key}", b"".join([head, b"\n", body, b"\n", *inline.values()]))
        return Entry(result, outputs, digest(body))

    def load(self, key: str) -> Entry | None:
        if (payload := self.store.get(f"e{key}")) is None:
            return None
        try:
            head_text, body, tail = bytes(payload).split(b"\n", 2)
            head = json.loads(head_text)
            if head["format"] != FORMAT:
                return None
            inline, start = {}, 0
            for at, size in head["inline"].items():
                inline[at], start = tail[start : start + size], start + size
            result = self._codec.loads(
                body, lambda at: inline[at] if at in inline else self._apart(at)
            )
            return Entry(result, head["outputs"], digest(body))
        except (LookupError, TypeError, ValueError):
            return None

    def _apart(self, at: str) -> Buffer:
        if (content := self.store.get(f"b{at}")) is None:
            raise LookupError(at)
        self._stored.add(at)
        return content

    def history(self, name: str) -> dict[str, Any]:
        """The parts of each step's key when the run called `name` last happened."""
        payload = self.store.get(_history_name(name))
        return {} if payload is None else dict(json.loads(bytes(payload)))

    def save_history(self, name: str, history: dict[str, Any]) -> None:
        self.store.put(_history_name(name), json.dumps(history).encode())


def _history_name(name: str) -> str:
    return "h" + digest(json.dumps([FORMAT, name]).encode())
