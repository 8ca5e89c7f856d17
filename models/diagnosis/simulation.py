"""Simulated men from diagnosis to death."""

import math
from collections.abc import Iterator

import numpy as np

from models.model_file import DiagnosisModel
from models.pathway import Pathway
from models.patient import Entry, Event, EventKind, Patient, Psa
from models.simulating import by_counts, to_the_hour

# The English cohort of Thurtle et al. 2019, Table 1: mean and standard deviation, or counts.
_AGE, _PSA = (69.9, 8.3), (18.4, 17.5)
_STAGES, _GRADE_GROUPS = (5421, 3213, 1378, 77), (3328, 3017, 1486, 1032, 1226)
_RADICAL = (1419 + 3495) / (1419 + 3495 + 1997)
# Our own choices.
_COMORBID, _CORES_KNOWN, _CORES, _LEAST_FOLLOW_UP_YEARS = 0.1, 0.5, 12, 5
_STEPS = 400


def simulate(model: DiagnosisModel, men: int, rng: np.random.Generator) -> Iterator[Patient]:
    """Each cause strikes by its own hazard. Radical treatment is given at random, at once."""
    log_spread = math.sqrt(math.log(1 + (_PSA[1] / _PSA[0]) ** 2))
    psa = rng.lognormal(math.log(_PSA[0]) - log_spread**2 / 2, log_spread, men)
    cores = np.where(rng.random(men) < _CORES_KNOWN, rng.integers(1, _CORES + 1, men), np.nan)
    facts = {
        "age": np.round(rng.normal(*_AGE, men)).clip(40, 95),
        "psa": np.round(psa, 1).clip(0.5, 99),
        "t_stage": by_counts(_STAGES, rng, men),
        "grade_group": by_counts(_GRADE_GROUPS, rng, men),
        "positive_cores_percent": 100 * cores / _CORES,
        "comorbidity": 1.0 * (rng.random(men) < _COMORBID),
        "brca": np.zeros(men),
    }
    structure, horizon, radical = model.structure, model.horizon_years, rng.random(men) < _RADICAL
    years = horizon * np.linspace(0.002, 1, _STEPS) ** 2
    days, ratio = years * structure.days_per_year, np.exp(model.values[structure.radical] * radical)
    hazards = (
        structure.prostate_cancer.cumulative_hazard(facts, days, model.values) * ratio,
        structure.other.cumulative_hazard(facts, days, model.values),
    )
    thresholds = rng.exponential(size=(2, men))
    leaves = rng.uniform(min(_LEAST_FOLLOW_UP_YEARS, horizon / 3), 1.2 * horizon, men).clip(
        0, horizon
    )
    endings = (EventKind.PROSTATE_CANCER_DEATH, EventKind.OTHER_DEATH, EventKind.LAST_CONTACT)
    for man in range(men):
        deaths = (
            np.interp(threshold[man], hazard[:, man], years, right=np.inf)
            for threshold, hazard in zip(thresholds, hazards, strict=True)
        )
        times = np.array([*deaths, leaves[man]])
        entries: list[Entry] = [
            Event(float(to_the_hour(times.min() + 1e-4)), endings[times.argmin()])
        ]
        entries += [Event(0.0, EventKind.PROSTATECTOMY)] * int(radical[man])
        counted = not math.isnan(cores[man])
        yield Patient(
            simulated=True, years_from=Pathway.DIAGNOSIS, age_at_diagnosis=float(facts["age"][man]),
            psa_at_diagnosis=Psa(float(facts["psa"][man])), t_stage=f"T{facts['t_stage'][man]:g}",
            grade_group=int(facts["grade_group"][man]), comorbidity=bool(facts["comorbidity"][man]),
            cores_taken=_CORES if counted else None,
            cores_positive=int(cores[man]) if counted else None,
            metastasis=False, nodes=False, intraductal=False,
        ).with_entries(entries)  # fmt: skip
