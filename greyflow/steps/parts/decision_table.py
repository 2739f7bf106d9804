"""A table of labels, as the codes that the rough-set methods work on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from greyflow.model.blocks import Check
from greyflow.model.errors import UserError
from greyflow.model.messages import Message, msg
from greyflow.model.table import Array, Table, factorise, label_of

MANY_VALUES = 20
BLANK = "(blank)"

Label = str | None
Conditions = Sequence[tuple[int, int]]


@dataclass(frozen=True)
class Coded:
    """`labels[j][code]` is the value of attribute j, and None is a blank."""

    names: list[str]
    codes: Array
    labels: list[list[Label]]
    decision: str | None
    decisions: Array | None
    outcomes: list[Label]

    def checks(self) -> list[Check]:
        many = [
            name
            for name, own in zip(self.names, self.labels, strict=True)
            if len(own) > MANY_VALUES or 4 < len(own) == len(self.codes)
        ]
        return [Check(False, msg("rough.many_values", names=many))] if many else []

    def blank_remarks(self) -> list[Message]:
        blank = [name for name, own in zip(self.names, self.labels, strict=True) if None in own]
        return [msg("rough.blanks", names=blank)] if blank else []

    def _pairs(self, conditions: Conditions) -> list[str]:
        pairs = ((self.names[j], self.labels[j][code] or BLANK) for j, code in conditions)
        return [f"{name} {_relation(value)}{value}" for name, value in pairs]

    def rule_text(self, conditions: Conditions, outcome: Label) -> str:
        premise = " AND ".join(self._pairs(conditions)) or "anything"
        return f"IF {premise} THEN {self.decision} = {outcome}"

    def conditions_text(self, conditions: Conditions) -> str:
        return " ∧ ".join(self._pairs(conditions)) or "∅"


def _relation(value: str) -> str:
    """What joins an attribute to a label, which may be an interval."""
    if value.startswith(("≤", ">")):
        return ""
    return "∈ " if value.startswith("(") and value.endswith("]") else "= "


def encode(column: Array) -> tuple[Array, list[Label]]:
    """Codes that do not depend on the order of the rows."""
    fits_a_byte = (
        column.dtype.kind == "f" and len(column) and 0 <= column.min() <= column.max() < 256
    )
    if fits_a_byte and (column == (small := column.astype(np.uint8))).all():
        present = np.bincount(small) > 0
        code_of = (np.cumsum(present) - 1).astype(np.uint8)
        return code_of[small], list(map(str, np.flatnonzero(present)))
    codes, values = factorise(column)
    labels, order = [label_of(value) for value in values], list(range(len(values)))
    if column.dtype == object:
        order.sort(key=lambda k: (labels[k] is None, labels[k] or ""))
    code_of = np.argsort(order).astype(np.min_scalar_type(len(labels)))
    return code_of[codes], [labels[k] for k in order]


def attribute_names(
    table: Table, listed: Sequence[str] | None, others: Sequence[str | None]
) -> list[str]:
    if listed is not None:
        index = table.column_index()
        wanted = {index.find(name, ("attributes", k)) for k, name in enumerate(listed)}
    else:
        wanted = table.columns.keys() - table.carried
    names = [
        name for name in table.columns if name in wanted and name not in (*table.keys, *others)
    ]
    if not names:
        raise UserError(msg("rough.no_attributes"), option="data")
    return names


def code_table(
    table: Table, decision: str | None, listed: Sequence[str] | None, skip: str | None = None
) -> Coded:
    if len(table) < 2:
        raise UserError(msg("table.too_few_rows", least=2, count=len(table)), option="data")
    decision = None if decision is None else table.column_index().find(decision, "decision")
    names = attribute_names(table, listed, [decision, skip])
    coded = [_labels_of(table, name) for name in names]
    codes = np.array([own for own, _ in coded]).T
    decisions, outcomes = (None, []) if decision is None else _labels_of(table, decision)
    if decision is not None and decisions is not None and None in outcomes:
        raise table.cell_error(int(decisions.argmax()), decision, "rough.blank_decision")
    return Coded(names, codes, [labels for _, labels in coded], decision, decisions, outcomes)


def _labels_of(table: Table, name: str) -> tuple[Array, list[Label]]:
    column = table[name]
    codes, labels = encode(column)
    if column.dtype.kind == "f":
        fractional = next((k for k, label in enumerate(labels) if label and float(label) % 1), None)
        if fractional is not None or len(labels) > max(MANY_VALUES, len(column) // 2):
            raise table.cell_error(
                int((codes == (fractional or 0)).argmax()),
                name,
                "rough.continuous",
                count=len(labels),
            )
    return codes, labels
