from dataclasses import replace
from typing import Annotated, ClassVar, Literal

import numpy as np
from pydantic import Field

from greyflow.methods import forecast
from greyflow.model.errors import UserError
from greyflow.model.messages import msg, some_of
from greyflow.model.options import AS_NUMBER, Names, Number, Positive, Ref
from greyflow.model.ranking import Ranking
from greyflow.model.result import Result
from greyflow.model.step import Context, Step
from greyflow.model.table import Array, Table, as_column
from greyflow.steps.parts import forecast_section
from greyflow.steps.parts.series import AllSeries, Batch, gather

Columns = dict[str, Array]


class Forecast(Step):
    """Forecast every series of a table, or a ranking's scores, with grey or linear models."""

    outputs: ClassVar = {"forecast": Table, "fitted": Table, "models": Table, "backtest": Table}

    data: Ref[Table | Ranking]
    """A table with `time`. In a panel, each object is forecast by itself."""
    columns: Annotated[Names, Field(min_length=1)] | None = None
    """By default every indicator, or a ranking's score."""
    horizon: Annotated[int, Field(ge=1, le=1000), AS_NUMBER] = 3
    """How many periods ahead."""
    model: Literal["auto", "linear", "gm11", "dgm11", "verhulst"] = "auto"
    """`auto` takes for each series the model with the least one-step error on its own past."""
    shift: Number = 0
    """Added before a grey model is fitted, and taken off after. It changes the answer."""
    max_error: Positive = 0.2
    """A series whose mean relative error of fit is above this gets no forecast."""

    def run(self, context: Context) -> Result:
        series = self._series(context)
        parts = [self._tables(series, batch) for batch in series.batches]
        outputs = {name: _table(series, [part[name] for part in parts]) for name in self.outputs}
        errors = outputs["models"]["mean_error"]
        refused = np.flatnonzero(~(errors <= self.max_error))
        named = [
            msg("forecast.with_error", name=series.name(k), error=errors[k])
            if np.isfinite(errors[k])
            else series.name(k)
            for k in refused[:8].tolist()
        ]
        poor = msg(
            "forecast.poor",
            count=len(refused),
            names=some_of(named, len(refused)),
            limit=self.max_error,
        )
        if len(refused) == len(errors):
            raise UserError(msg("forecast.none", reason=poor), option="max_error")
        account = forecast_section.Account(
            series, outputs, refused, self.model == "auto", self.shift, self.max_error
        )
        return Result(outputs, account.section(), account.checks(poor))

    def preview(self, context: Context) -> None:
        self._series(context)

    def _series(self, context: Context) -> AllSeries:
        table = context.get(self.data)
        names = [table.score] if isinstance(table, Ranking) else table.indicator_names
        if self.columns is not None:
            index = replace(table, id=None, time=None).without(table.keys).column_index()
            names = list(
                dict.fromkeys(
                    index.find(name, ("columns", k)) for k, name in enumerate(self.columns)
                )
            )
        if not len(table):
            raise UserError(msg("table.too_few_rows", least=3, count=0), option="data")
        series = gather(table, names)
        least = 3 if self.model == "auto" else forecast.LEAST_POINTS[self.model]
        for batch in series.batches:
            if (count := batch.values.shape[1]) < least:
                raise UserError(
                    msg(
                        "forecast.too_short",
                        name=series.name(int(batch.numbers[0])),
                        count=count,
                        least=least,
                    ),
                    option="data",
                )
            if (
                self.model not in ("auto", "linear")
                and (low := batch.values + self.shift <= 0).any()
            ):
                number, period = np.argwhere(low)[0].tolist()
                owner, column = divmod(number, len(names))
                raise table.cell_error(
                    int(batch.rows[owner, period]), names[column], "forecast.not_positive"
                )
        return series

    def _try(self, values: Array, model: forecast.Model) -> Columns:
        """One model on the series that it can take, with NaN for the others."""
        shift = 0 if model == "linear" else self.shift
        able = np.full(len(values), values.shape[1] >= forecast.LEAST_POINTS[model])
        able &= model == "linear" or values.min(axis=1) + shift > 0
        found = {name: np.full(len(values), np.nan) for name in ("a", "b", "backtest")}
        found["path"] = np.full((len(values), values.shape[1] + self.horizon), np.nan)
        if able.any():
            fit = forecast.fit(values[able] + shift, model, self.horizon)
            found["a"][able], found["b"][able], found["path"][able] = fit.a, fit.b, fit.path - shift
            found["backtest"][able] = forecast.backtest(values[able], model, shift)
        return found | {"mean_error": forecast.mean_error(values, found["path"], model)}

    def _tables(self, series: AllSeries, batch: Batch) -> dict[str, Columns]:
        values, (count, length) = batch.values, batch.values.shape
        models = forecast.MODELS if self.model == "auto" else (self.model,)
        trials = [self._try(values, model) for model in models]
        tried = {name: np.array([trial[name] for trial in trials]) for name in trials[0]}
        chosen = forecast.choose(tried["mean_error"], tried["backtest"], self.max_error)
        best = {name: own[chosen, np.arange(count)] for name, own in tried.items()}
        path, kept = best["path"], best["mean_error"] <= self.max_error
        c, p, grade = forecast.posterior_test(values, path)
        ahead = batch.positions[-1] + series.step * np.arange(1, self.horizon + 1)
        own = {"series": batch.numbers, "model": as_column(models)[chosen]}
        return {
            "forecast": {
                "series": np.repeat(batch.numbers[kept], self.horizon),
                "time": np.tile(series.time.label(ahead), kept.sum()),
                "value": path[kept, length:].ravel(),
            },
            "fitted": {
                "series": np.repeat(batch.numbers, length),
                "time": np.tile(series.time.label(batch.positions), count),
                "value": path[:, :length].ravel(),
                "actual": values.ravel(),
            },
            "models": own
            | {name: best[name] for name in ("a", "b", "mean_error")}
            | {
                "c": c,
                "p": p,
                "grade": grade,
                "ratio_test": forecast.passes_ratio_test(values + self.shift),
            },
            "backtest": own
            | {"error": best["backtest"], "repeat_error": forecast.backtest(values, None)},
        }


def _table(series: AllSeries, parts: list[Columns]) -> Table:
    """The batches put back in the table's order, with each series named."""
    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    order = np.argsort(columns["series"], kind="stable")
    columns = {
        name: np.where(np.isinf(own), np.nan, own)[order] if own.dtype.kind == "f" else own[order]
        for name, own in columns.items()
    }
    owners, numbers = np.divmod(columns["series"], len(series.columns))
    columns["series"] = as_column(series.columns)[numbers]
    if series.objects is None or series.table.id is None:
        return Table(columns)
    return Table({series.table.id: series.objects[owners]}, series.table.id).keyed(columns)
