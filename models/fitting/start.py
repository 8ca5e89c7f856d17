"""Rough values for the search to start from."""

import math
from collections.abc import Mapping

import numpy as np

from models.fitting.batch import Batch, Outcome
from models.fitting.cohort import Cohort, FitError
from models.fitting.layout import Layout
from models.joint.parameters import Parameters
from models.joint.structure import Structure
from models.joint.trajectory import BasisTrajectory
from models.language import tr

_EM_STEPS = 15
_MEN_FOR_THE_LEVEL = 500


def marker_start(layout: Layout, cohort: Cohort, known: Mapping[str, float]) -> dict[str, float]:
    """The mixed model with normal errors, by EM. Other kinds start from a published model."""
    structure = layout.structure
    marker, visits = structure.markers["psa"], cohort.visits["psa"]
    names = [layout.names[p] for p in (*layout.means, *layout.scales, *layout.whitening)]
    if len(structure.markers) > 1 or not isinstance(marker.trajectory, BasisTrajectory):
        return {name: known.get(name, 0.0) for name in names}
    size, exact = structure.effect_count, visits.where(visits.sides == 0)
    if np.bincount(exact.men).max(initial=0) <= size or len(np.unique(exact.times)) < size:
        raise FitError(
            tr("this trajectory needs men with more than {} visits, at several times", size)
        )
    values = visits.values if cohort.is_modelled else marker.transform.forward(visits.values)
    if np.ptp(values) == 0:
        raise FitError(tr("the marker never varies"))

    rows = np.column_stack([marker.trajectory.basis(visits.times, 0), values])
    sums = np.zeros((len(cohort), size + 1, size + 1))
    np.add.at(sums, visits.men, rows[:, :, None] * rows[:, None])
    gram, moments, squares = sums[:, :-1, :-1], sums[:, :-1, -1:], sums[:, -1, -1].sum()
    design = (
        np.eye(size)[:, layout.mean_effects]
        * layout.mean_design(cohort.facts, len(cohort)).T[:, None]
    )
    pattern = layout.lower(np.ones(len(layout.names))) > 0
    variance = float(values.var())
    covariance = np.diag(len(values) * variance / np.diag(gram.sum(axis=0)))
    for _ in range(_EM_STEPS):
        precision = np.linalg.inv(covariance)
        spread = np.linalg.inv(precision + gram / variance)
        weighted = design.mT @ precision @ spread
        beta = np.linalg.lstsq((weighted @ gram @ design).sum(0), (weighted @ moments).sum(0))[0]
        effects = spread @ (precision @ design @ beta + moments / variance)
        deviations = effects - design @ beta
        covariance = (spread + deviations @ deviations.mT).mean(axis=0) * (pattern | pattern.T)
        second = spread + effects @ effects.mT
        residual = squares - 2 * (moments * effects).sum() + (gram * second).sum()
        variance = max(residual / len(values), variance / 10)
    scale = math.sqrt(variance) * (0.65 if marker.noise.heavy_tailed else 1)
    found = [*beta[:, 0], scale, *covariance[layout.rows, layout.columns]]
    return dict(zip(names, map(float, found), strict=True))


def level_baseline(
    structure: Structure, cohort: Cohort, values: Mapping[str, float]
) -> dict[str, float]:
    """The constant baseline under which men of typical curves would have the events seen."""
    baseline = structure.baseline
    flat = dict.fromkeys(baseline.parameter_names(), 0.0)
    theta = Parameters.from_estimates({**values, **flat})
    some = np.arange(0, len(cohort), len(cohort) // _MEN_FOR_THE_LEVEL + 1)
    men = Batch(structure, cohort, some, False)
    typical = structure.effect_mean(men.facts, theta) + np.zeros((len(some), 1))
    outcome = Outcome(men, theta)
    expected = (outcome.survived(typical) + outcome.within(typical) / 2).mean()
    if not expected:
        raise FitError(tr("no man is known to have been free of the event for any time"))
    return flat | dict.fromkeys(baseline.levels, math.log(np.mean(cohort.events > 0) / expected))
