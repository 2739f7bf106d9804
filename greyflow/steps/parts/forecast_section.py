"""The report's account of a series forecast."""

from dataclasses import dataclass

import numpy as np

from greyflow.model.blocks import Block, Check, Figure, Formula, Paragraph, Section, TableBlock
from greyflow.model.charts import Line, Lines, Panels
from greyflow.model.messages import Message, msg, sentences, some_of
from greyflow.model.table import Array, Table, as_column, factorise
from greyflow.steps.parts.rankings import time_axis
from greyflow.steps.parts.series import AllSeries

_DRAWN, _NAMED = 12, 4
_TESTS = ("mean_error", "c", "p", "grade", "ratio_test")
_FORMULAS = {
    "linear": r"\hat{x}(k) = a + b k",
    "gm11": r"x(k) = -a z(k) + b, \quad \hat{x}(k) = (b - a x(1)) \frac{e^{a} - 1}{a} e^{-a(k-1)}",
    "dgm11": r"X(k+1) = a X(k) + b, \quad \hat{x}(k) = \hat{X}(k) - \hat{X}(k-1)",
    "verhulst": (
        r"X(k) - X(k-1) = -a z(k) + b z(k)^2, "
        r"\quad \hat{X}(k+1) = \frac{a X(1)}{b X(1) + (a - b X(1)) e^{ak}}"
    ),
}


@dataclass(frozen=True)
class Account:
    """`refused` numbers the series that got no forecast."""

    series: AllSeries
    outputs: dict[str, Table]
    refused: Array
    is_auto: bool
    shift: float
    max_error: float

    @property
    def kept(self) -> Array:
        return np.delete(np.arange(len(self.outputs["models"])), self.refused)

    def checks(self, poor: Message) -> list[Check]:
        models, backtest, kept = self.outputs["models"], self.outputs["backtest"], self.kept
        checks = [Check(False, poor)] if len(self.refused) else []
        failures = {
            "ratio": ~models["ratio_test"]
            & ((models["model"] == "gm11") | (models["model"] == "dgm11")),
            "unfit": models["grade"] == 4,
            "no_better": backtest["error"] > backtest["repeat_error"] + 1e-9,
        }
        for key, fails in failures.items():
            if len(found := kept[fails[kept]]):
                names = some_of([self.series.name(k) for k in found[:8].tolist()], len(found))
                checks.append(Check(False, msg(f"forecast.{key}", count=len(found), names=names)))
        return checks or [Check(True, msg("forecast.passed", count=len(kept)))]

    def section(self) -> Section:
        outputs, kept = self.outputs, self.kept
        ahead, models = outputs["forecast"], outputs["models"]
        horizon = len(ahead) // len(kept)
        last = ahead.take(slice(horizon - 1, None, horizon))
        ends = [
            msg(
                "forecast.reaches",
                name=self.series.name(number),
                value=last["value"][k],
                period=str(last["time"][k]),
                model=_model(models["model"][number]),
            )
            for k, number in enumerate(kept[:_NAMED].tolist())
        ]
        key = "forecast.finding" if len(kept) <= _NAMED else "forecast.finding_many"
        used = factorise(models["model"])[1]
        about = [msg("forecast.auto")] if self.is_auto else []
        about += [msg("forecast.file_order")] if self.series.table.time is None else []
        about += [msg("forecast.shifted", shift=self.shift)] if self.shift else []
        method: list[Block] = [Paragraph(sentences(about))] if about else []
        for name in (name for name in _FORMULAS if name in used):
            method += [Paragraph(msg(f"forecast.about_{name}")), Formula(_FORMULAS[name])]
        method.append(Paragraph(msg("forecast.tests", limit=self.max_error)))
        note = (
            msg("forecast.chart_note", count=_DRAWN, total=len(kept))
            if len(kept) > _DRAWN
            else None
        )
        results: list[Block] = [
            TableBlock(msg("forecast.table"), _named(ahead)),
            Figure(
                msg("forecast.chart"),
                Panels([self._panel(k, horizon) for k in range(min(_DRAWN, len(kept)))]),
                note,
            ),
            TableBlock(
                msg("forecast.parameters"), _named(models).without(_TESTS), precise=["a", "b"]
            ),
            TableBlock(
                msg("forecast.models"),
                _named(models).without(["a", "b"]),
                msg("forecast.models_note"),
                percent=["mean_error"],
            ),
        ]
        has_backtest = not np.isnan(outputs["backtest"]["error"]).all()
        backtest = TableBlock(
            msg("forecast.backtest"),
            _named(outputs["backtest"]),
            msg("forecast.backtest_note"),
            percent=["error", "repeat_error"],
        )
        return Section(
            msg("forecast.title"),
            [msg(key, ends=ends, count=len(kept))],
            method=method,
            results=results,
            robustness=[backtest] if has_backtest else [],
            appendix=[TableBlock(msg("forecast.fitted"), _named(outputs["fitted"]))],
            references=[msg("references.liu")] if used != ["linear"] else [],
        )

    def _panel(self, k: int, horizon: int) -> Lines:
        number, fitted = int(self.kept[k]), self.outputs["fitted"]
        lengths = np.zeros(len(self.outputs["models"]), dtype=np.intp)
        for batch in self.series.batches:
            lengths[batch.numbers] = batch.values.shape[1]
        past = fitted.take(slice(int(lengths[:number].sum()), int(lengths[: number + 1].sum())))
        ahead = self.outputs["forecast"].take(slice(k * horizon, (k + 1) * horizon))
        x, ticks = time_axis(np.concatenate([past["time"], ahead["time"]]))
        lines = [
            Line(msg("forecast.column_actual"), x[: len(past)], past["actual"], "points"),
            Line(msg("forecast.line_fitted"), x[: len(past)], past["value"], "line", 1),
            Line(
                msg("forecast.line_forecast"),
                x[len(past) - 1 :],
                np.r_[past["value"][-1], ahead["value"]],
                "dashed",
                1,
            ),
        ]
        return Lines(lines, "", "", ticks, title=self.series.name(number))


def _model(name: str) -> Message:
    return msg(f"forecast.model_{name}")


def _named(table: Table) -> Table:
    """With the models' names as they are printed."""
    if "model" not in table.columns:
        return table
    codes, names = factorise(table["model"])
    return Table(table.columns | {"model": as_column(list(map(_model, names)))[codes]}, table.id)
