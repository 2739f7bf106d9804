"""Columns of numbers as columns of interval labels."""

import itertools

import numpy as np

from greyflow.methods.discretise import assign
from greyflow.model.table import Array, as_column


def interval_labels(cuts: Array) -> list[str]:
    """`≤ 2`, `(2, 5]`, `> 5`, with the cuts written out exactly."""
    ends = [f"{cut:.15g}" for cut in cuts]
    if not ends:
        return ["any"]
    return [
        f"≤ {ends[0]}",
        *(f"({low}, {high}]" for low, high in itertools.pairwise(ends)),
        f"> {ends[-1]}",
    ]


def readable(cuts: Array, values: Array) -> Array:
    """Each cut to as few digits, from four, as still divide the values the same way."""
    found = []
    for cut in cuts.tolist():
        below = np.count_nonzero(values <= cut)
        shorter = (float(f"{cut:.{digits}g}") for digits in range(4, 15))
        found.append(
            next((near for near in shorter if np.count_nonzero(values <= near) == below), cut)
        )
    return np.unique(found)


def binned(values: Array, cuts: Array) -> Array:
    labels = as_column([*interval_labels(cuts), None])
    return np.asarray(labels[np.where(np.isnan(values), -1, assign(values, cuts))])
