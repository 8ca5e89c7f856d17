"""Harrell's C, with its pairs counted by sorting."""

import numpy as np

from models.fitting.cohort import Places
from models.joint.part import Array
from models.validation.scores import Score, concordant_share


def _outranked(stages: Places, ranks: Places, weights: Array) -> Array:
    """For each man, the weight of those at a later stage and of a lower rank; ties count a half.

    Two stages first differ at one binary digit, so each digit's pairs are counted by one sort.
    """
    found, width = np.zeros(len(stages)), ranks.max() + 1
    for digit in range(int(stages.max()).bit_length()):
        later, group = (stages >> digit) & 1 == 1, (stages >> digit + 1) * width
        keys = group + ranks
        order = np.argsort(keys[later], kind="stable")
        ordered, below = keys[later][order], np.append(0, np.cumsum(weights[later][order]))
        first = below[np.searchsorted(ordered, group[~later])]
        for side in ("left", "right"):
            found[~later] += (below[np.searchsorted(ordered, keys[~later], side)] - first) / 2
    return found


def harrell(times: Array, events: Array, risks: Array) -> Score:
    """A censoring tied with an event counts as later; two events at one time are not compared."""
    struck, ones = 1.0 * (events > 0), np.ones(len(times))
    stages = 2 * np.unique(times, return_inverse=True)[1] + (events == 0)
    ranks = np.unique(risks, return_inverse=True)[1]

    def in_order(ranks: Places) -> Array:
        as_later = _outranked(stages.max() - stages, ranks.max() - ranks, struck)
        return struck * _outranked(stages, ranks, ones) + as_later

    return concordant_share(in_order(ranks), 2 * in_order(0 * ranks))
