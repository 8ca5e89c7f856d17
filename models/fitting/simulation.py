"""Simulated men from a model that no pathway knows."""

import math
from dataclasses import replace

import numpy as np

from models.fitting.cohort import Cohort, FitError, Visits
from models.joint.part import Array
from models.joint.simulation import simulate_men
from models.language import tr
from models.model_file import JointModel, Spread
from models.progress import Progress, unwatched

_VISITS = 12
_TREATED = 0.3
_MEN_AT_ONCE = 500


def _drawn(spread: Spread, men: int, rng: np.random.Generator) -> Array:
    """A fact of two values keeps them; any other is normal, within its range."""
    share = (spread.mean - spread.least) / (spread.most - spread.least or 1)
    if math.isclose(
        spread.deviation, (spread.most - spread.least) * math.sqrt(share * (1 - share))
    ):
        return np.where(rng.random(men) < share, spread.most, spread.least)
    return rng.normal(spread.mean, spread.deviation, men).clip(spread.least, spread.most)


def simulate_cohort(
    model: JointModel, men: int, rng: np.random.Generator, progress: Progress = unwatched
) -> Cohort:
    """Seen at even intervals. Leaving, and any second treatment, come at random."""
    horizon, structure, known = model.horizon_years, model.structure, model.population.facts
    if missing := structure.facts - known.keys():
        raise FitError(tr("the model does not say how {} varies", ", ".join(sorted(missing))))
    facts = {name: _drawn(known[name], men, rng) for name in sorted(structure.facts)}
    treated = rng.random(men) < _TREATED * structure.knows_treatment
    starts = np.where(treated, rng.uniform(0.1, 1, men) * horizon, np.inf)
    times, events, values = (
        np.arange(_VISITS) * horizon / _VISITS,
        np.zeros(men),
        np.zeros((_VISITS, men)),
    )
    for some in np.array_split(np.arange(men), men // _MEN_AT_ONCE + 1):
        progress(tr("Simulating"), some[0] / men)
        own = {name: fact[some] for name, fact in facts.items()}
        drawn = simulate_men(structure, model.estimates, own, horizon, rng, len(some))
        events[some] = drawn.treated(starts[some], horizon, rng).event_times
        values[:, some] = structure.markers["psa"].transform.forward(
            drawn.measure("psa", times, rng)
        )
    ends = np.minimum(events, np.minimum(rng.uniform(0.2, 1.4, men), 1) * horizon)
    visit, owners = np.nonzero(times[:, None] < np.minimum(ends, starts))
    visits = Visits(owners, times[visit], values[visit, owners], np.zeros(len(visit)))
    cohort = Cohort.plain(ends, 1.0 * (events <= ends), facts, psa=visits)
    return replace(cohort, treated_from=np.where(starts < ends, starts, np.inf))
