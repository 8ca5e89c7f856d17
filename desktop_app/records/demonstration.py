"""Simulated patients to try the app on, in a store of their own."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta

import numpy as np

from desktop_app.records.storage.store import Store
from models.catalogue import load_joint_model
from models.joint.part import Array
from models.joint.simulation import simulate_men
from models.language import tr
from models.patient import MriScan, Patient, Psa, PsaResult
from models.simulating import dated
from models.surveillance.simulation import simulate
from models.timeline import DAY, DAYS_PER_YEAR, Clock

_WITH_A_SCAN = tr("Worrying MRI")
# What each shows, his years on surveillance, and a seed whose draw shows it.
_CASES = (
    (tr("Steady PSA"), 2.5, 10),
    (tr("Rising PSA"), 2.5, 34),
    (tr("First year"), 0.75, 9),
    (_WITH_A_SCAN, 2.0, 5),
    (tr("Upgraded"), 1.5, 11),
)


def demonstration_store(today: date) -> Store:
    """Kept in memory and dated back from today, so that the men never age out of the model."""
    store = Store(None)
    men = [*_at_diagnosis(today), *_on_surveillance(today), *_later(today)]
    for number, (case, patient) in enumerate(men, 1):
        key = f"DEMO-{number:02}"
        named = replace(patient, patient_id=key, name=tr("{} (simulated)", case))
        store.apply({key: (None, named)})
    return store


def _at_diagnosis(today: date) -> Iterator[tuple[str, Patient]]:
    clear = Patient(
        simulated=True, diagnosis_date=today - timedelta(days=21), cores_taken=12,
        admitted=False, metastasis=False, nodes=False, intraductal=False,
    )  # fmt: skip
    yield tr("New diagnosis"), replace(
        clear, age_at_diagnosis=68, psa_at_diagnosis=Psa(11.2), t_stage="T2a", grade_group=2,
        gleason="3+4", cores_positive=5,
    )  # fmt: skip


def _on_surveillance(today: date) -> Iterator[tuple[str, Patient]]:
    model = load_joint_model("prias")
    for case, years, seed in _CASES:
        start = date.fromordinal(today.toordinal() - round(years * DAYS_PER_YEAR) - 14)
        (drawn,) = simulate(model, 1, np.random.default_rng(seed), years + 14 * DAY)
        born = start - timedelta(days=round((drawn.age_at_surveillance or 0) * DAYS_PER_YEAR))
        patient = replace(dated(drawn, start), birth_date=born, age_at_surveillance=None)
        scans = (MriScan(Clock(start).when(years), 4, True),) if case == _WITH_A_SCAN else ()
        yield case, replace(patient, prostate_volume_ml=45.0, scans=scans)


def _results(
    model: str, facts: dict[str, float], start: date, times: Array, seed: int
) -> list[PsaResult]:
    joint, rng = load_joint_model(model), np.random.default_rng(seed)
    man = simulate_men(joint.structure, joint.estimates, facts, joint.horizon_years, rng)
    measured = zip(times, man.measure("psa", times, rng)[:, 0], strict=True)
    return [
        PsaResult(Clock(start).when(t), Psa(max(round(float(psa), 1), 0.1))) for t, psa in measured
    ]


def _later(today: date) -> Iterator[tuple[str, Patient]]:
    end = today - timedelta(days=1475)
    facts = {"psa": 12.0, "t_stage": 2, "grade_group": 2, "eqd2": 74}
    irradiated = Patient(
        simulated=True, radiotherapy_end=end, psa_at_diagnosis=Psa(12), t_stage="T2b",
        grade_group=2, dose_gy=74, fractions=37, planned_hormones=False,
    )  # fmt: skip
    results = _results("sene-m2b", facts, end, np.arange(0.5, 4.1, 0.5), seed=1)
    yield tr("After radiotherapy"), irradiated.with_entries(results)

    start = today - timedelta(days=215)
    resistant = Patient(
        simulated=True, docetaxel_start=start, castration_resistant=True, first_line_docetaxel=True
    )
    results = _results("desmee-current", {}, start, np.arange(11) * 21 * DAY, seed=5)
    yield tr("On docetaxel"), resistant.with_entries(results)
