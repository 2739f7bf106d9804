"""Everything a plugin needs to define a step. See the manual's page on extending."""

from greyflow.model.blocks import Bullets, Check, Figure, Formula, Paragraph, Section, TableBlock
from greyflow.model.charts import Bars, Heatmap, Line, Lines
from greyflow.model.errors import UserError
from greyflow.model.options import Count, InputFile, Names, Number, Ref, Share, WeightsOption
from greyflow.model.ranking import Ranking
from greyflow.model.result import Result
from greyflow.model.step import Context, Step
from greyflow.model.table import Table
from greyflow.model.weights import Weights

__all__ = [
    "Bars", "Bullets", "Check", "Context", "Count", "Figure", "Formula", "Heatmap", "InputFile",
    "Line", "Lines", "Names", "Number", "Paragraph", "Ranking", "Ref", "Result", "Section",
    "Share", "Step", "Table", "TableBlock", "UserError", "Weights", "WeightsOption",
]  # fmt: skip
