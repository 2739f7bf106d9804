"""The text of the flow that `greyflow init` writes: a built-in study, with a `load` of its own."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from greyflow.flow.document import Document
from greyflow.flow.nodes import Node
from greyflow.model.messages import catalogue, msg, render
from greyflow.model.table import Table

_PLAIN = re.compile(r"[\w(（][\w .()（）/%+-]*(?<! )")


@dataclass(frozen=True)
class Draft:
    """`options` are those of `load`. `directions` is None for a study that needs none."""

    base: Document
    file: str
    data: str
    language: str
    table: Table
    options: dict[str, Node]
    params: dict[str, Node]
    directions: dict[str, str | None] | None

    @property
    def later_steps(self) -> str:
        """The study's own text from its second step on."""
        second = list(self.base.steps)[1]
        steps = self.base.sources[0].text.partition("\nsteps:\n")[2]
        return steps[steps.index(f"\n  {second}:") + 1 :]

    @property
    def kept_params(self) -> list[str]:
        return [name for name in self.base.params if re.search(rf"\${name}\b", self.later_steps)]

    @property
    def unfilled(self) -> list[str]:
        return [
            name
            for name in self.kept_params
            if self.base.params[name].required and name not in self.params
        ]


def _scalar(text: str, is_key: bool = False) -> str:
    if not is_key or "${" in text:
        text = re.sub(r"\$(?=[\w{])", "$$", text)
    if _PLAIN.fullmatch(text) and text != "null":
        return text
    return "'" + text.replace("'", "''") + "'" if text.isprintable() else json.dumps(text)


def _value(node: object) -> str:
    if isinstance(node, list):
        return f"[{', '.join(map(_value, node))}]"
    if isinstance(node, dict):
        pairs = (f"{_scalar(key, True)}: {_value(item)}" for key, item in node.items())
        return "{" + ", ".join(pairs) + "}"
    return "null" if node is None else _scalar(str(node))


def _line(text: str, comment: str = "") -> str:
    return f"{text:<34} # {comment}" if comment else text


def flow_text(draft: Draft) -> str:
    def say(key: str) -> str:
        known = key in catalogue("init")
        return render(msg(f"init.{key}", file=draft.file), draft.language) if known else ""

    title = re.sub(r"\.\w+$", "", draft.data.rpartition("/")[2])
    lines = [
        f"# {say('header')}",
        f"title: {_scalar(title)}",
        _line(f"language: {draft.language}", say("language")),
    ]
    lines += [_line("params:", say("params")), f"  data: {_scalar(draft.data)}"]
    for name in draft.kept_params:
        parameter = draft.base.params[name]
        value, comment = _value(draft.params.get(name, parameter.default)), parameter.description
        if name in draft.unfilled:
            value, comment = "{required: true}", f"{say('fill_in')}: {comment}"
        lines.append(_line(f"  {name}: {value}", comment))
    lines += ["steps:", "  data:", "    use: load", "    path: $data"]
    options = {"id": draft.table.id, "time": draft.table.time, "missing": "keep", **draft.options}
    for name, option in options.items():
        if option is not None and not (name in ("cost", "indicators") and draft.directions):
            lines.append(_line(f"    {name}: {_value(option)}", say(name)))
    if draft.directions:
        lines += [
            f"    # {say('directions')}",
            f"    # {say('directions_more')}",
            "    indicators:",
        ]
        lines += _tree(draft, draft.directions)
    else:
        lines.append(
            f"    # {', '.join(' '.join(name.split()) for name in list(draft.table.columns)[:40])}"
        )
    return "\n".join([*lines, draft.later_steps])


def _tree(draft: Draft, directions: dict[str, str | None]) -> Iterator[str]:
    indicators = [indicator for indicator in draft.table.indicators if indicator.name in directions]
    groups = list(
        dict.fromkeys(
            indicator.group[:depth]
            for indicator in indicators
            for depth in range(len(indicator.group) + 1)
        )
    )

    def members(group: tuple[str, ...]) -> Iterator[str]:
        indent = "  " * (len(group) + 3)
        for indicator in (own for own in indicators if own.group == group):
            entry = f"{indent}{_scalar(indicator.name, True)}: {directions[indicator.name] or ''}"
            unit = " ".join((indicator.unit or "").split())
            yield _line(entry.rstrip(), "" if f"{unit})" in indicator.name else unit)
        for child in (own for own in groups if own and own[:-1] == group):
            yield f"{indent}{_scalar(child[-1], True)}:"
            yield from members(child)

    return members(())
