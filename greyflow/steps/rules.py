from typing import ClassVar

import numpy as np

from greyflow.methods import rules
from greyflow.methods.rough import DecisionTable
from greyflow.model.blocks import Block, Figure, Formula, Paragraph, Section, TableBlock, by_row
from greyflow.model.charts import Bars
from greyflow.model.errors import UserError
from greyflow.model.messages import Text, msg, sentences
from greyflow.model.options import Names, Ref
from greyflow.model.result import Result
from greyflow.model.step import Context, Step
from greyflow.model.table import Array, Table, as_column
from greyflow.steps.parts.decision_table import Coded, code_table, encode
from greyflow.steps.parts.intervals import binned

_FORMULA = (
    r"\mathrm{confidence} = \frac{\left|C \cap D\right|}{\left|C\right|}, "
    r"\quad \mathrm{coverage} = \frac{\left|C \cap D\right|}{\left|D\right|}"
)


class Rules(Step):
    """Minimal IF-THEN rules for a decision, which can be applied to new rows."""

    outputs: ClassVar = {"rules": Table, "predictions": Table}

    data: Ref[Table]
    """A table of labels or whole-number codes."""
    decision: str
    """The decision column."""
    attributes: Names | None = None
    """The columns that rules may use. By default all but the keys and the decision."""
    apply: Ref[Table] | None = None
    """New rows to decide, cut at the same points as `data`. By default, `data` itself."""

    def run(self, context: Context) -> Result:
        table = context.get(self.data)
        coded = code_table(table, self.decision, self.attributes)
        try:
            found = rules.induce(DecisionTable(coded.codes, coded.decisions), context.progress)
        except rules.TooManyRulesError:
            raise UserError(msg("rules.too_many"), option="data") from None
        listed = Table.from_rows(
            ("rule", "decision", "support", "confidence", "coverage"),
            [
                (
                    coded.rule_text(r.conditions, coded.outcomes[r.decision]),
                    coded.outcomes[r.decision],
                    r.support,
                    r.confidence,
                    r.coverage,
                )
                for r in found
            ],
        )
        new = table if self.apply is None else context.get(self.apply)
        used = rules.apply(
            found, coded.codes if self.apply is None else _code_like(new, table, coded, found)
        )
        predictions = new.keyed({
            "decision": as_column([*listed["decision"], None])[used],
            "confidence": np.r_[listed["confidence"], np.nan][used],
            "rule": as_column([*listed["rule"], None])[used],
        })  # fmt: skip
        return Result(
            {"rules": listed, "predictions": predictions},
            self._section(coded, found, listed, predictions, used),
        )

    def preview(self, context: Context) -> None:
        code_table(context.get(self.data), self.decision, self.attributes)

    def _section(
        self, coded: Coded, found: list[rules.Rule], listed: Table, predictions: Table, used: Array
    ) -> Section:
        conditions = as_column([coded.conditions_text(rule.conditions) for rule in found])
        certain, strongest = (
            int((listed["confidence"] == 1).sum()),
            int(np.lexsort((-listed["support"], -listed["confidence"]))[0]),
        )
        findings: list[Text] = [
            msg(
                "rules.finding",
                name=coded.decision,
                certain=certain,
                possible=len(found) - certain,
                conditions=conditions[strongest],
                outcome=listed["decision"][strongest],
                support=listed["support"][strongest],
            )
        ]
        labels = [f"R{number + 1} → {outcome}" for number, outcome in enumerate(listed["decision"])]
        results: list[Block] = [
            TableBlock(
                msg("rules.table"),
                Table({"conditions": conditions} | listed.without(["rule"]).columns),
                row_numbers=True,
                percent=["confidence", "coverage"],
            ),
            Figure(
                msg("rules.chart"),
                Bars(labels, listed["support"], msg("rules.column_support"), order="descending"),
            ),
        ]
        if self.apply is not None:
            findings.append(msg("rules.applied", count=len(used), undecided=int((used < 0).sum())))
            shown = Table(
                predictions.columns | {"rule": np.where(used < 0, np.nan, used + 1)},
                predictions.id,
                predictions.time,
            )
            results.append(by_row(msg("rules.predictions"), shown, percent=["confidence"]))
        about = sentences([msg("rules.method"), *coded.blank_remarks()])
        return Section(
            msg("rules.title"),
            findings,
            method=[Paragraph(about), Formula(_FORMULA)],
            results=results,
            references=[msg("references.pawlak")],
        )


def _code_like(new: Table, table: Table, coded: Coded, found: list[rules.Rule]) -> Array:
    """The new rows in the codes of the old; -1 for a value that was never seen."""
    source = new.original if new.cuts and new.original is not None else new
    index, codes = source.column_index(), np.full((len(new), len(coded.names)), -1, order="F")
    for j in sorted({j for rule in found for j, _ in rule.conditions}):
        name = coded.names[j]
        own = index.find(name, "apply")
        if name in table.cuts and source[own].dtype == object:
            source.matrix([own])
        values, labels = encode(
            binned(source[own], table.cuts[name]) if name in table.cuts else source[own]
        )
        known = {label: code for code, label in enumerate(coded.labels[j])}
        codes[:, j] = np.array([known.get(label, -1) for label in labels])[values]
    return codes
