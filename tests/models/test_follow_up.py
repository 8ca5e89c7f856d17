from datetime import date

import numpy as np
import pytest

from desktop_app.workbench.pathways import PROTOCOLS
from models.patient import Biopsy, Event, Patient, Psa, PsaResult
from models.patient import EventKind as Kind
from tests.cohorts import cohort_of

RESULTS = [PsaResult(time, Psa(2.0)) for time in (0.1, 1.5, 2.5, 3.5)]
DETAILS = {
    "age": 66,
    "psa_at_diagnosis": Psa(8),
    "t_stage": "T2",
    "grade_group": 1,
    "comorbidity": False,
}


def outcome(pathway, *entries, **details):
    """His time, event, time known free of it, and count of results; or why he is left out."""
    found = PROTOCOLS[pathway].follow(
        Patient(**DETAILS | details).with_entries([*RESULTS, *entries])
    )
    return (
        found
        if isinstance(found, str)
        else (found.time, found.event, found.free_until, len(found.measurements))
    )


@pytest.mark.parametrize(
    ("pathway", "entries", "expected"),
    [
        ("surveillance", [], (3.5, 0, 0, 4)),
        ("surveillance", [Biopsy(1.0, 0), Biopsy(3.0, 2), Biopsy(3.2, 1)], (3, 1, 1, 3)),
        (
            "surveillance",
            [Biopsy(1.0, 1), Event(2.0, Kind.PROSTATECTOMY), Biopsy(3.0, 3)],
            (1.5, 0, 1, 2),
        ),
        (
            "surveillance",
            [Biopsy(3.0, 1), Event(1.0, Kind.FINASTERIDE), Event(5.0, Kind.LAST_CONTACT)],
            (3, 0, 3, 1),
        ),
        ("surveillance", [Biopsy(0.0, 2)], "outside the model's population"),
        ("radiotherapy", [Event(6.0, Kind.LAST_CONTACT)], (6, 0, 6, 4)),
        (
            "radiotherapy",
            [Event(2.0, Kind.HORMONE_THERAPY), Event(3.0, Kind.METASTASIS)],
            (3, 1, 3, 2),
        ),
        ("radiotherapy", [Event(4.0, Kind.PROSTATE_CANCER_DEATH)], (4, 1, 4, 4)),
        ("radiotherapy", [Event(4.0, Kind.DEATH)], (4, 0, 4, 4)),
        (
            "radiotherapy",
            [Event(2.0, Kind.PROSTATECTOMY), Event(3.0, Kind.METASTASIS)],
            (2, 1, 2, 2),
        ),
        (
            "radiotherapy",
            [Event(2.0, Kind.NEWER_HORMONAL_DRUG)],
            (2, 0, 2, 2),
        ),
        ("radiotherapy", [Event(0.5, Kind.HORMONE_THERAPY)], "outside the model's population"),
        ("metastatic", [Event(1.0, Kind.CHEMOTHERAPY), Event(4.0, Kind.OTHER_DEATH)], (4, 1, 4, 1)),
        ("diagnosis", [Event(9.0, Kind.OTHER_DEATH), Event(9.0, Kind.DEATH)], (9, 2, 9, 0)),
        ("diagnosis", [Event(9.0, Kind.DEATH)], (9, 3, 9, 0)),
        (
            "diagnosis",
            [Event(0.2, Kind.HORMONE_THERAPY)],
            "hormone therapy alone, which the model does not offer",
        ),
    ],
)
def test_what_became_of_him(pathway, entries, expected):
    assert outcome(pathway, *entries) == expected


def test_a_missing_detail_is_named_and_treatment_counts_in_the_first_year_only():
    assert outcome("radiotherapy", t_stage="") == "no t_stage"
    start, follow = date(2015, 1, 1), PROTOCOLS["diagnosis"].follow
    for year, radical in ((2015, True), (2017, False)):
        man = Patient(**DETAILS, diagnosis_date=start, radiotherapy_end=date(year, 9, 1))
        assert (
            follow(man.with_entries([Event(date(2020, 1, 1), Kind.LAST_CONTACT)])).facts["radical"]
            is radical
        )


@pytest.mark.parametrize("pathway", ["surveillance", "radiotherapy", "metastatic"])
def test_a_man_first_seen_long_after_the_start_brings_no_immortal_time(pathway):
    assert "joined late" in PROTOCOLS[pathway].follow(Patient(**DETAILS).with_entries(RESULTS[1:]))


def test_a_landmark_uses_one_assay_as_a_consultation_does():
    man = Patient(**DETAILS).with_entries([*RESULTS, Event(2.0, Kind.ASSAY_CHANGE)])
    cohort = cohort_of("radiotherapy", [man])
    used = [cohort.known_at(t, t).visits["psa"].times.tolist() for t in np.array([[2.2], [3]])]
    assert used == [[0.1, 1.5], [2.5]]
