"""Biopsy schedules compared over simulated men, whose times of upgrading are known."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from models.fitting.cohort import Cohort
from models.fitting.cohort import Visits as Results
from models.joint.part import Array
from models.language import english, tr
from models.model_file import JointModel
from models.phrase import Phrase
from models.progress import Progress, unwatched
from models.surveillance.protocol import protocol_biopsies
from models.surveillance.schedules import Chosen
from models.surveillance.simulation import Watched, watch
from models.timeline import least_gap
from models.validation.forecasts import Predictor, forecast

_MEN_AT_ONCE = 500


@dataclass(frozen=True, eq=False)
class Burden:
    biopsies: Array  # by man, until one finds upgrading or the horizon comes
    delays: Array  # years; NaN for a man who does not upgrade by the horizon


def _risks_since(model: JointModel, watched: Watched) -> Array:
    """(man, origin, visit): the risk since a clear biopsy at the origin, from results so far."""
    times, men = watched.visits.times, len(watched.ages)
    owners, days = np.tile(np.arange(men), len(times)), watched.times.ravel()
    visits = {n: Results(owners, days, x.ravel(), 0 * days) for n, x in watched.findings.items()}
    cohort = replace(
        Cohort.plain(np.zeros(men), np.zeros(men), {"age": watched.ages}, **visits),
        is_modelled=False,
    )
    risks = np.zeros((men, len(times) + 1, len(times)))
    for visit in np.flatnonzero(times >= least_gap(1))[:-1]:
        known = cohort.known_at(np.zeros(men), np.full(men, times[visit]))
        found = forecast(
            Predictor(model.structure, model.estimates), known, watched.times[: visit + 1]
        )
        risks[:, 1 : visit + 2, visit] = -np.expm1(found.hazards - found.hazards[-1]).T
    risks[:, 0] = risks[:, 1]
    return risks


def _burden(watched: Watched, due: Chosen) -> Array:
    times, had = watched.visits.times, watched.visits.closed(due)
    finding = had & (times >= watched.upgrades[:, None])
    found = np.where(finding, times, np.inf).min(axis=1)
    upgraded = finding.any(axis=1)
    delays = np.where(upgraded, found, np.nan) - np.where(upgraded, watched.upgrades, 0)
    return np.array([(had & (times <= found[:, None])).sum(axis=1), delays])


def compare_schedules(
    model: JointModel,
    men: int,
    seed: int,
    percents: Sequence[float],
    progress: Progress = unwatched,
) -> dict[str, Burden]:
    """A risk schedule is decided afresh at each visit. All end with a biopsy at the horizon."""
    rng, parts = np.random.default_rng(seed), []
    for done in range(0, men, _MEN_AT_ONCE):
        progress(tr("Following the men"), done / men)
        watched = watch(model, min(men - done, _MEN_AT_ONCE), rng, punctual=True)
        visits, risks = watched.visits, _risks_since(model, watched)
        due: dict[str, Chosen] = {
            Phrase(english("risk-{:g}"), percent): visits.walk(risks >= percent / 100)
            for percent in percents
        }
        for name, years in ((Phrase(english("annual")), 1), (Phrase(english("biennial")), 2)):
            due[name] = visits.walk(visits.gaps[None] >= least_gap(years))
        due["prias"] = protocol_biopsies(visits, (), watched.findings["psa"])
        parts.append({name: _burden(watched, chosen) for name, chosen in due.items()})
    return {name: Burden(*np.hstack([part[name] for part in parts])) for name in parts[0]}
