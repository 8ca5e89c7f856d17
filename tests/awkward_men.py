"""Seeded histories that strain the engine: 1 to 60 visits, outliers, jumps and censored results."""

import numpy as np

from models.joint.simulation import simulate_men
from models.patient import Biopsy, Bound, Examination, Patient, Psa, PsaResult
from models.radiotherapy.period import AfterRadiotherapy
from tests.men import irradiated, on_docetaxel

KINDS = ("plain", "plain", "plain", "outliers", "jump", "jump", "censored", "undetectable", "high")


def awkward_man(model, seed):
    rng = np.random.default_rng(seed)
    kind, age = KINDS[seed % len(KINDS)], rng.uniform(48, 85)
    man = simulate_men(model.structure, model.estimates, {"age": age}, model.horizon_years, rng)
    visits = int(rng.choice([1, 2, 3, 5, 8, 12, 20, 30, 60]))
    times = np.sort(rng.uniform(0, rng.uniform(0.3, model.horizon_years), visits))
    values = np.maximum(man.measure("psa", times, rng)[:, 0], 0.02)
    if kind == "outliers":
        odd = rng.random(visits) < 0.2
        values[odd] *= rng.choice([0.1, 3, 10], odd.sum())
    elif kind == "jump":
        values[-rng.integers(1, 5) :] *= rng.choice([0.3, 1.6, 2, 3, 5])
    elif kind == "high":
        values *= rng.choice([5, 10, 30])
    results = [Psa(float(value)) for value in values]
    if kind == "censored":
        limit = float(np.quantile(values, 0.3))
        results = [Psa(limit, Bound.BELOW) if psa.value <= limit else psa for psa in results]
        results[-1] = Psa(0.1, Bound.BELOW) if rng.random() < 0.5 else results[-1]
    elif kind == "undetectable":
        results = [Psa(0.1, Bound.BELOW)] * visits

    entries = [PsaResult(float(time), psa) for time, psa in zip(times, results, strict=True)]
    if rng.random() < 0.7:
        entries.append(Biopsy(float(rng.uniform(0, times[-1])), 1))
    if "dre" in model.structure.markers:
        felt = man.measure("dre", times[::2], rng)[:, 0] + (rng.random() < 0.2)
        entries += [Examination(float(t), bool(f)) for t, f in zip(times[::2], felt, strict=True)]
    return Patient(
        patient_id=f"{kind}-{seed}", age_at_surveillance=age, years_from=model.pathway
    ).with_entries(entries)


def simulated_irradiated(model, seed):
    """A man of the model, free of recurrence at his last visit; and his true effects."""
    rng = np.random.default_rng(seed)
    while True:
        details = {
            "psa_at_diagnosis": Psa(round(rng.lognormal(2.1, 0.7), 1)),
            "t_stage": f"T{rng.choice([1, 2, 3], p=[0.4, 0.5, 0.1])}",
            "gleason": str(rng.choice([6, 7, 8], p=[0.6, 0.3, 0.1])),
            "dose_gy": float(rng.choice([66, 70, 74, 78])),
        }
        facts = dict(
            AfterRadiotherapy.of(irradiated([], **details), model.pathway, 0.0).history().facts
        )
        man = simulate_men(model.structure, model.estimates, facts, 10, rng)
        last = rng.uniform(1, 8)
        times = np.append(np.sort(rng.uniform(0.1, last, rng.choice([1, 3, 7, 15, 29]))), last)
        if man.event_times[0] > last:
            return irradiated(_results(times, man.measure("psa", times, rng)[:, 0]), **details), man


def simulated_on_docetaxel(model, seed, visits=(1, 3, 6, 10, 15, 20, 30)):
    rng = np.random.default_rng(seed)
    times = np.arange(rng.choice(visits)) * 21 / 365.25
    while True:
        man = simulate_men(model.structure, model.estimates, {}, 2.5, rng)
        if man.event_times[0] > times[-1]:
            return on_docetaxel(_results(times, man.measure("psa", times, rng)[:, 0])), man


def _results(times, values):
    return [
        (
            float(time),
            Psa(
                min(max(float(value), 0.01), 50_000), Bound(int(value > 50_000) - int(value < 0.01))
            ),
        )
        for time, value in zip(times, values, strict=True)
    ]


def registry_man(seed):
    rng = np.random.default_rng(seed)
    return Patient(
        patient_id=f"R{seed}", age_at_diagnosis=int(rng.integers(45, 90)),
        psa_at_diagnosis=Psa(round(rng.lognormal(2.3, 0.7) + 0.1, 1)),
        t_stage=str(rng.choice(["T1c", "T2", "T2a", "T3"])),
        grade_group=int(rng.integers(1, 6)),
        cores_taken=12, cores_positive=int(rng.integers(1, 13)),
        comorbidity=bool(rng.random() < 0.1),
    )  # fmt: skip
