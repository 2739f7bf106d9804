from typing import ClassVar

from greyflow.methods import weighting
from greyflow.model.blocks import Formula, Paragraph, Section, TableBlock
from greyflow.model.errors import UserError
from greyflow.model.messages import msg
from greyflow.model.options import Ref
from greyflow.model.result import Result
from greyflow.model.step import Context, Step
from greyflow.model.table import Table
from greyflow.model.weights import Weights
from greyflow.steps.parts.requirements import require_directions, require_scaled
from greyflow.steps.parts.weighing import equal_weights_preview, weights_figure, weights_finding

_FORMULA = r"C_j = s_j \sum_{k} (1 - r_{jk}), \quad w_j = \frac{C_j}{\sum_{k} C_k}"


class Critic(Step):
    """CRITIC weights: more for an indicator that varies much, and repeats others little."""

    outputs: ClassVar = {"weights": Weights}

    data: Ref[Table]
    """A normalised table. Directions are needed, since they give the correlations their signs."""

    def run(self, context: Context) -> Result:
        table = context.get(self.data)
        require_scaled(table)
        try:
            found = weighting.critic(table.matrix(), require_directions(table))
        except weighting.NoContrastError:
            raise UserError(msg("weights.no_conflict"), option="data") from None
        weights = Weights.named(
            table.indicator_names, found.weights, msg("weights.critic_name"), table.removed
        )
        details = Table.of(
            indicator=table.indicator_names,
            deviation=found.deviation,
            conflict=found.conflict,
            weight=found.weights,
        )
        section = Section(
            msg("weights.critic_title"),
            [weights_finding(weights)],
            method=[Paragraph(msg("weights.critic_method")), Formula(_FORMULA)],
            results=[TableBlock(msg("weights.critic_table"), details), weights_figure(weights)],
            references=[msg("references.diakoulaki")],
        )
        return Result({"weights": weights}, section)

    def preview(self, context: Context) -> Result:
        require_scaled(table := context.get(self.data))
        require_directions(table)
        return equal_weights_preview(table)
