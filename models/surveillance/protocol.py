"""The PRIAS protocol: biopsies in set years, and yearly while PSA doubles within ten years."""

from collections.abc import Sequence

import numpy as np

from models.joint.likelihood import Measurement
from models.joint.parameters import Parameters
from models.joint.part import Array
from models.joint.prediction import Prediction
from models.kinetics import slope_weights
from models.surveillance.period import has_had_biopsy_of
from models.surveillance.schedules import Chosen, Visits
from models.timeline import DAY

PROTOCOL_YEARS = (1, 4, 7, 10, 15)
_DOUBLINGS_A_YEAR = 0.1
_LOWEST_PSA = 0.1
_SIMULATIONS = 4096


def next_protocol_year(last_biopsy: float) -> float:
    return next((y for y in PROTOCOL_YEARS if not has_had_biopsy_of(y, last_biopsy)), np.inf)


def protocol_schedule(
    prediction: Prediction, estimates: Parameters, visits: Visits
) -> tuple[Chosen, float]:
    """The most frequent schedule over his simulated PSA results, and its share of them."""
    results = [m for m in prediction.history.measurements if m.marker == "psa" and m.side == 0]
    marker = prediction.structure.markers["psa"]
    future = visits.times[1:]
    rng = np.random.default_rng(0)
    # As the authors do: a fresh draw of his curve at each visit, plus normal noise.
    curves = prediction.structure.value("psa", future)(prediction.posterior.equal_effects)
    picks = rng.integers(curves.shape[1], size=(len(future), _SIMULATIONS))
    (scale,) = estimates.select(marker.noise.parameter_names())
    modelled = np.take_along_axis(curves, picks, axis=1) + scale * rng.standard_normal(picks.shape)
    due = protocol_biopsies(visits, results, marker.transform.inverse(modelled))
    alike = due[_most_frequent(visits.closed(due))]
    return alike[_most_frequent(alike)][0], len(alike) / _SIMULATIONS


def protocol_biopsies(visits: Visits, results: Sequence[Measurement], future: Array) -> Chosen:
    """After these results, for each series (visit, series) of PSA at the visits to come."""
    simulated = np.log2(np.maximum(future, _LOWEST_PSA))
    measured = np.log2([result.value for result in results])
    times = np.concatenate(
        [[result.time for result in results], visits.times[len(visits.times) - len(future) :]]
    )
    weights = np.zeros((len(visits.times), len(times)))
    for visit in range(len(visits.times)):
        if known := len(times) - (len(visits.times) - 1 - visit):
            weights[visit, :known] = slope_weights(times[:known])
    past, ahead = np.split(weights, [len(results)], axis=1)
    rising = (past @ measured)[:, None] + ahead @ simulated >= _DOUBLINGS_A_YEAR

    years = np.array([*PROTOCOL_YEARS, np.inf])
    due_year = years[np.searchsorted(years, visits.origins + DAY, side="right")]
    due_year = np.maximum(due_year, next_protocol_year(visits.last_biopsy))
    return visits.walk((visits.times + DAY >= due_year[:, None])[None], rising.T)


def _most_frequent(plans: Chosen) -> Chosen:
    """Which rows hold the most frequent plan."""
    packed = np.ascontiguousarray(np.packbits(plans, axis=1))
    rows = packed.view(f"V{packed.shape[1]}")[:, 0]
    distinct, counts = np.unique(rows, return_counts=True)
    return np.asarray(rows == distinct[counts.argmax()])
