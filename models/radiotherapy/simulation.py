"""Simulated men after radiotherapy."""

from collections.abc import Iterator

import numpy as np
from scipy.special import expit

from models.joint.simulation import simulate_men
from models.model_file import JointModel
from models.pathway import Pathway
from models.patient import Entry, Event, EventKind, Patient, Psa
from models.simulating import by_counts, jittered, results, split_normal, to_the_hour

# The pooled cohort of Proust-Lima et al. 2008, Table 1: percentiles 5, 50 and 95, or counts.
_AGE, _PSA = (57.7, 70.2, 79.4), (2.6, 9.6, 43.7)
_EQD2, _LAST_CONTACT = (58.2, 66, 80), (1.7, 5.4, 10.9)
_STAGES, _GRADES = (1314, 2618, 315), (2962, 987, 298)
_GRADE_GROUPS = np.array([1, 2, 4])
# Our own rule: from year 1, the log-odds of starting hormones at a visit, from its measured PSA.
_HORMONE_ODDS_AT_PSA_1, _HORMONE_ODDS_BY_LOG_PSA = -4.5, 1.6


def simulate(model: JointModel, men: int, rng: np.random.Generator) -> Iterator[Patient]:
    """PSA is measured every six months, and a recurrence is seen when it happens."""
    structure, horizon, scores = model.structure, model.horizon_years, rng.normal(size=(4, men))
    facts = {
        "psa": np.round(np.exp(split_normal(tuple(np.log(_PSA)), scores[0])), 1).clip(0.5, 99),
        "eqd2": 2 * np.round(split_normal(_EQD2, scores[1]).clip(56, 86) / 2),
        "t_stage": by_counts(_STAGES, rng, men),
        "grade_group": _GRADE_GROUPS[by_counts(_GRADES, rng, men).astype(int) - 1] * 1.0,
    }
    ages = np.round(split_normal(_AGE, scores[2]).clip(45, 92))
    leaves = to_the_hour(split_normal(_LAST_CONTACT, scores[3]).clip(1.1, horizon))
    unasked = dict.fromkeys(("eqd2_if_asked", "age_if_asked"), np.nan)
    drawn = simulate_men(structure, model.estimates, facts | unasked, horizon, rng, men)
    times = jittered(np.append(0.25, np.arange(0.5, horizon, 0.5)), men, rng)
    psa = drawn.measure("psa", times[..., None], rng)

    odds = _HORMONE_ODDS_AT_PSA_1 + _HORMONE_ODDS_BY_LOG_PSA * np.log(np.maximum(psa, 0.1))
    chosen = (rng.random(psa.shape) < expit(odds)) & (times > 1) & structure.knows_treatment
    hormones = np.where(chosen, times, np.inf).min(axis=0)
    recurs = to_the_hour(drawn.treated(hormones, horizon, rng).event_times + 1e-4)
    for man in range(men):
        end = float(min(recurs[man], leaves[man]))
        ending = EventKind.CLINICAL_RECURRENCE if recurs[man] <= end else EventKind.LAST_CONTACT
        entries: list[Entry] = [Event(end, ending)]
        if hormones[man] < end:
            entries.append(Event(float(hormones[man]), EventKind.HORMONE_THERAPY))
        entries += results(times[:, man], psa[:, man], min(end, hormones[man]))
        yield Patient(
            simulated=True, years_from=Pathway.RADIOTHERAPY, age_at_radiotherapy=float(ages[man]),
            psa_before_radiotherapy=Psa(float(facts["psa"][man])), planned_hormones=False,
            t_stage=f"T{facts['t_stage'][man]:g}", grade_group=int(facts["grade_group"][man]),
            dose_gy=float(facts["eqd2"][man]),
        ).with_entries(entries)  # fmt: skip
