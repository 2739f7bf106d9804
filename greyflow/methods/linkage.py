"""Grouping things by their similarity."""

from typing import Literal

import numpy as np

from greyflow.methods.arrays import Array

ROUNDING = 1e-9


def agglomerate(similarity: Array, linkage: Literal["complete", "single"]) -> tuple[Array, Array]:
    """The merges, most alike first, and their levels. Merge k makes node n + k.

    Of equally alike pairs, the earliest merges first.
    """
    count = len(similarity)
    alike = np.round(similarity, 12)
    np.fill_diagonal(alike, -np.inf)
    nearest, nodes = alike.argmax(axis=1), np.arange(count)
    everyone = np.arange(count)
    merges, levels = np.empty((count - 1, 2), dtype=np.intp), np.empty(count - 1)
    for step in range(count - 1):
        first = int(alike[everyone, nearest].argmax())
        kept, gone = sorted((first, int(nearest[first])))
        merges[step], levels[step] = (nodes[kept], nodes[gone]), alike[kept, gone]
        nodes[kept] = count + step
        alike[kept] = alike[:, kept] = (np.minimum if linkage == "complete" else np.maximum)(
            alike[kept], alike[gone]
        )
        alike[gone] = alike[:, gone] = alike[kept, kept] = -np.inf
        if linkage == "single":
            nearest[nearest == gone] = kept
            stale = everyone == kept
        else:
            stale = ((nearest == kept) | (nearest == gone) | (everyone == kept)) & (nodes >= 0)
        nodes[gone] = -1
        nearest[stale] = alike[stale].argmax(axis=1)
    return merges, levels


def cut(merges: Array, levels: Array, threshold: float) -> Array:
    """Each leaf's group at the threshold, numbered from 0 by first member."""
    count = len(merges) + 1
    top = np.arange(2 * count - 1)
    for step in reversed(range(int((levels >= threshold - ROUNDING).sum()))):
        top[merges[step]] = top[count + step]
    return by_first_member(top[:count])


def by_first_member(labels: Array) -> Array:
    _, first, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return np.asarray(np.argsort(np.argsort(first))[inverse])


def representatives(similarity: Array, groups: Array) -> Array:
    """For each group, the member with the highest mean similarity within it."""
    members = (np.flatnonzero(groups == group) for group in range(groups.max() + 1))
    return np.array(
        [own[np.round(similarity[np.ix_(own, own)].mean(axis=1), 12).argmax()] for own in members]
    )
