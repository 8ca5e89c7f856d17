"""How a joint model meets a cohort over the whole of its follow-up."""

from dataclasses import dataclass

import numpy as np

from models.fitting.batch import Outcome
from models.fitting.cohort import Cohort
from models.joint.exposure import long_spans
from models.joint.part import Array
from models.progress import Progress, unwatched
from models.validation.forecasts import Predictor, cumulative_hazards

_STEPS = 24


@dataclass(frozen=True, eq=False)
class Residuals:
    """Each is averaged over the man's posterior, given all his data."""

    visit_times: Array  # of the exact results
    fitted: Array
    weighted: Array  # the result less his curve, over the scale of the errors
    first_fitted: Array  # by man; NaN for one without results
    cox_snell: Array  # by man: the hazard that he met, which is his expected count of events
    after_treatment: Array  # the part of it that he met on the second treatment
    times: Array
    mean_survival: Array


def hazard_met(survived: Array, gained: Array) -> Array:
    """Before an event that came at some time while `gained` more would have been met."""
    gained = np.clip(gained.astype(float), 1e-9, 50)
    return np.asarray(survived + 1 - gained / np.expm1(gained))


def residuals(
    predictor: Predictor, cohort: Cohort, with_event: bool = True, progress: Progress = unwatched
) -> Residuals:
    structure, columns, count = predictor.structure, [np.zeros((3, 0))], len(cohort)
    last = np.quantile(cohort.times, 0.98)
    times = np.union1d(np.linspace(0, 1, _STEPS + 1) ** 1.5 * last, structure.baseline.from_years)
    met, after, sums = np.zeros(count), np.zeros(count), np.zeros(len(times))
    first = np.full(count, np.nan)
    # No man's treatment is known past his follow-up, so then only those at risk are averaged.
    at_risk_only = bool(np.isfinite(cohort.treated_from).any())
    seen = np.minimum(times[:, None], cohort.times if at_risk_only else np.full(count, np.inf))
    for men, theta, effects, shares in predictor.posteriors(cohort, progress, None, with_event):
        if "psa" in men.results:
            visits, observed = men.results["psa"]
            (scale,) = theta.select(structure.markers["psa"].noise.parameter_names())
            fitted = (structure.value("psa", visits)(effects) * shares).sum(axis=2, keepdims=True)
            first[men.men] = np.where(observed.present[0] > 0, fitted[0], np.nan)[:, 0]
            exact = (observed.present > 0) & (observed.sides == 0)
            found = (visits, fitted, (observed.values - fitted) / scale)
            columns.append(np.array([column[exact] for column in found]))
        if with_event:
            outcome, own = Outcome(men, theta), men.cohort
            hazard = hazard_met(outcome.survived(effects)[0], outcome.within(effects)[0])
            begun = np.minimum(own.treated_from, own.free_until)
            treated = men.exposure(theta, begun, own.free_until, long_spans(structure))(effects)[0]
            met[men.men], after[men.men] = ((x * shares).sum(axis=1) for x in (hazard, treated))
            cumulative = cumulative_hazards(men, theta, seen[:, men.men], effects).clip(0, 60)
            sums += ((cumulative if at_risk_only else np.exp(-cumulative)) * shares).sum(
                axis=(1, 2)
            )
    survival = sums / count
    if at_risk_only:
        rates = np.diff(sums) / np.maximum(np.diff(seen.sum(axis=1)), 1e-12)
        survival = np.exp(-np.append(0, np.cumsum(rates * np.diff(times))))
    visit_times, fitted, weighted = np.hstack(columns)
    return Residuals(visit_times, fitted, weighted, first, met, after, times, survival)
