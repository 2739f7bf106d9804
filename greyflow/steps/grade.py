from dataclasses import replace
from typing import Annotated, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from greyflow.methods import grades
from greyflow.model.blocks import Block, Figure, Paragraph, Section, TableBlock, by_row
from greyflow.model.charts import Bars
from greyflow.model.errors import UserError
from greyflow.model.messages import msg
from greyflow.model.options import ONE_OR_MORE, Number, Ref
from greyflow.model.ranking import Ranking
from greyflow.model.result import Result
from greyflow.model.step import Context, Step
from greyflow.model.table import Array, Table, as_column
from greyflow.steps.parts.rankings import in_period
from greyflow.steps.parts.requirements import refuse_together, require_distinct


class Grade(Step):
    """Turn a ranking's scores into named grades."""

    outputs: ClassVar = {"grades": Table, "limits": Table}

    data: Ref[Ranking]
    """The ranking. A panel's periods are graded together, by the same limits."""
    grades: Annotated[list[str], Field(min_length=2, max_length=50)]
    """The grades' names, best first."""
    limits: Annotated[list[Number], ONE_OR_MORE] | None = None
    """The scores between grades, one fewer than the grades. A score on a limit gets the better."""
    method: Literal["jenks", "equal", "quantile"] = "jenks"
    """Without `limits`: natural breaks, equal intervals of the scores' range, or equal counts."""

    @model_validator(mode="after")
    def _limits_fit(self) -> Self:
        require_distinct(self.grades, "grades")
        refuse_together(
            limits=self.limits, method=self.method if "method" in self.model_fields_set else None
        )
        if self.limits is not None:
            steps = np.diff(self.limits)
            if len(self.limits) != len(self.grades) - 1 or not (
                (steps > 0).all() or (steps < 0).all()
            ):
                raise UserError(
                    msg("grade.bad_limits", count=len(self.grades) - 1), option="limits"
                )
        return self

    def run(self, context: Context) -> Result:
        ranking = context.get(self.data)
        sign = -1 if ranking.smallest_first else 1
        limits = self._limits(sign * ranking.scores, sign)
        codes, names = grades.assign(sign * ranking.scores, limits), as_column(self.grades)
        bounds = Table.of(
            grade=names,
            limit=np.r_[sign * limits, np.nan],
            count=np.bincount(codes, minlength=len(names)),
        )
        starts = ranking.period_starts
        counts = np.array(
            [np.bincount(part, minlength=len(names)) for part in np.split(codes, starts[1:])]
        )
        tally = [
            msg("words.with_value", name=name, value=count)
            for name, count in zip(self.grades, counts[-1].tolist(), strict=True)
        ]
        if ranking.is_panel:
            chart = Bars(
                ranking[ranking.keys[1]][starts],
                counts,
                msg("columns.count"),
                self.grades,
                stacked=True,
            )
        else:
            chart = Bars(names, counts[0], msg("columns.count"))
        graded = ranking.keyed({"grade": names[codes]})
        shown = replace(
            graded, columns=graded.columns | {ranking.score: ranking.scores, "rank": ranking.ranks}
        )
        how = msg("grade.by_limits" if self.limits else f"grade.by_{self.method}")
        method: list[Block] = [Paragraph(msg("grade.method", method=ranking.method, how=how))]
        is_jenks = self.limits is None and self.method == "jenks"
        if is_jenks and len(ranking) > grades.EXACT_JENKS_UP_TO:
            method.append(Paragraph(msg("grade.approximate", count=grades.EXACT_JENKS_UP_TO)))
        section = Section(
            msg("grade.title"),
            [in_period(ranking, msg("grade.finding", method=ranking.method, tally=tally))],
            method=method,
            results=[
                TableBlock(
                    msg("grade.limits"),
                    bounds,
                    msg("grade.limits_upper" if sign < 0 else "grade.limits_lower"),
                ),
                by_row(msg("grade.table"), shown, order_by="rank"),
                Figure(msg("grade.chart"), chart),
            ],
            references=[msg("references.jenks")] if is_jenks else [],
        )
        return Result({"grades": graded, "limits": bounds}, section)

    def _limits(self, scores: Array, sign: int) -> Array:
        if self.limits is not None and len(scores):
            return np.sort(sign * np.array(self.limits))[::-1]
        distinct = len(np.unique(np.round(scores[:100_000], 12)))
        try:
            if distinct > 1:
                return grades.limits(scores, len(self.grades), self.method)
        except ValueError:
            pass
        raise UserError(
            msg("grade.too_few_scores", distinct=distinct, count=len(self.grades)), option="grades"
        )
