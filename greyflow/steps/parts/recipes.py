"""Making a ranking again from its recipe, with something changed."""

from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from greyflow.methods import gra, normalise, sensitivity
from greyflow.methods.arrays import Array
from greyflow.model.errors import UserError
from greyflow.model.ranking import Ranking, Recipe
from greyflow.model.table import Table
from greyflow.steps.parts.relating import compare
from greyflow.steps.parts.requirements import cost_mask
from greyflow.steps.parts.scaling import scale


@dataclass(frozen=True)
class Remaker:
    """Its scores are always larger for the better object."""

    ranking: Ranking
    recipe: Recipe

    @property
    def ranks_factors(self) -> bool:
        return "column" in self.recipe.settings.get("reference", "")

    @property
    def weight_names(self) -> Array | list[str]:
        return self.recipe.data.labels() if self.ranks_factors else self.recipe.data.indicator_names

    def scorer(self, data: Table | None = None, rho: float | None = None) -> sensitivity.Scorer:
        data, settings = self.recipe.data if data is None else data, self.recipe.settings
        if self.recipe.method == "topsis":
            return sensitivity.Closeness(data.matrix(), cost_mask(data))
        if self.recipe.method == "score":
            return sensitivity.Linear(data.matrix())
        found = compare(data, settings["reference"])
        relation = gra.deng(
            found.series,
            found.reference,
            None,
            rho or settings["rho"],
            settings["extrema"],
            keep_coefficients=True,
        )
        assert relation.coefficients is not None
        return sensitivity.Linear(
            -relation.coefficients if self.ranking.smallest_first else relation.coefficients
        )

    def scores(self, data: Table | None = None, rho: float | None = None) -> Array:
        return np.asarray(self.scorer(data, rho).scores(self.recipe.weights[None])[0])

    def unscaled(self) -> Table | None:
        """The data before `normalise`, if scaling it again gives what was ranked."""
        data = self.recipe.data
        if data.original is None or data.original.indicator_names != data.indicator_names:
            return None
        again = self.rescaled(data.original)
        same = again is not None and all(
            np.allclose(again[name], data[name]) for name in data.indicator_names
        )
        return data.original if same else None

    def rescaled(self, original: Table) -> Table | None:
        try:
            return scale(
                replace(original, original=None), cast(normalise.Method, self.recipe.data.scaling)
            )
        except UserError:
            return None
