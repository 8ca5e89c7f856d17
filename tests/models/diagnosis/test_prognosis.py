from datetime import date

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models.catalogue import load_model
from models.diagnosis.guards import cautions, reason_to_withhold
from models.diagnosis.presentation import presentation
from models.diagnosis.prognosis import prognosis, whole_men
from models.patient import Biopsy, Bound, Event, EventKind, Psa, PsaResult
from tests.men import DIAGNOSED_MEN, diagnosed

MODEL = load_model("predict-1.1")
TODAY = date(2026, 6, 1)


def doubts(patient, model=MODEL):
    return cautions(patient, presentation(patient), TODAY, model.structure.facts)


def test_the_web_tools_worked_example():
    found = prognosis(MODEL, [presentation(diagnosed())])
    for outcomes, year, expected in (
        (found.conservative, 10, (0.0804965, 0.1920038, 0.7274997)),
        (found.conservative, 15, (0.1690181, 0.3652533, 0.4657286)),
        (found.radical, 10, (0.0426492, 0.1966803, 0.7606705)),
        (found.radical, 15, (0.0952259, 0.3856944, 0.5190797)),
    ):
        ours = [each[year, 0] for each in vars(outcomes).values()]
        assert ours == pytest.approx(expected, abs=1e-7)
    # At the paper's 0.38, not the web tool's 0.35, which gives 0.071.
    assert found.radical_upper[15, 0] - 0.4657286 == pytest.approx(0.068, abs=5e-4)


@given(
    st.sampled_from(["predict-1.0", "predict-1.1"]), st.lists(DIAGNOSED_MEN, min_size=1, max_size=4)
)
def test_outcomes_sum_to_one_are_monotone_and_ignore_the_batch(name, patients):
    men = list(map(presentation, patients))
    found, alone = (prognosis(load_model(name), batch) for batch in (men, men[-1:]))
    for each in (found.conservative, found.radical):
        assert (
            np.abs(each.prostate_cancer_death + each.other_death + each.survival - 1).max() < 1e-12
        )
        for rising in (each.prostate_cancer_death, each.other_death, -each.survival):
            assert (np.diff(rising, axis=0) >= 0).all()
    survivals = [
        found.conservative.survival, found.radical_lower, found.radical.survival,
        found.radical_upper, found.without_cancer_deaths,
    ]  # fmt: skip
    assert (np.diff(survivals, axis=0) >= 0).all()
    assert found.radical.other_death[:, -1] == pytest.approx(
        alone.radical.other_death[:, 0], abs=1e-15
    )


@pytest.mark.parametrize(
    ("details", "reason"),
    [
        ({"metastasis": True}, "spread"),
        ({"nodes": True}, "spread"),
        ({"docetaxel_start": date(2025, 1, 1)}, "spread"),
        ({"events": (Event(date(2025, 1, 1), EventKind.METASTASIS),)}, "spread"),
        ({"castration_resistant": True}, "spread"),
        ({"events": (Event(0.0, EventKind.DOCETAXEL),)}, "spread"),
        ({"psa_results": (PsaResult(TODAY, Psa(180)),)}, "100 ng/mL or more"),
        ({"intraductal": True}, "intraductal"),
        ({"psa_at_diagnosis": Psa(100)}, "100 ng/mL or more"),
        ({"psa_at_diagnosis": Psa(50, Bound.ABOVE)}, "only as >50"),
        ({"age_at_diagnosis": 34.9}, "35 to 95"),
        ({"age_at_diagnosis": 96}, "35 to 95"),
        ({"grade_group": None, "gleason": "7"}, "3+4 or 4+3"),
        ({"comorbidity": None, "admitted": True}, "comorbidity"),
        ({"t_stage": "", "psa_at_diagnosis": None}, "before biopsy, the T stage"),
    ],
)
def test_no_number_only_the_reason(details, reason):
    patient = diagnosed(**details)
    assert (
        reason
        in reason_to_withhold(
            patient, presentation(patient), TODAY, load_model("predict-1.1")
        ).reason
    )


@pytest.mark.parametrize(
    ("details", "caution"),
    [
        ({"nodes": None}, "Spread is not answered"),
        ({"metastasis": None}, "Spread is not answered"),
        ({"intraductal": None}, "Histology"),
        ({"t_stage": "T4"}, "T4"),
        ({"grade_group": 4}, "grade group 4"),
        ({"psa_at_diagnosis": Psa(99.9)}, "over 50"),
        ({"admitted": False, "charlson_condition": True}, "serious illness"),
        ({"other_illness": True}, "serious illness"),
        ({"t_stage": "T1a"}, "TURP"),
        ({"psa_results": (PsaResult(TODAY, Psa(25)),)}, "these figures use 10"),
        ({"cores_taken": 12}, "one of the two"),
        ({"diagnosis_date": date(2023, 1, 1)}, "time since"),
        ({"events": (Event(date(2026, 5, 1), EventKind.PROSTATECTOMY),)}, "prostatectomy"),
        ({"biopsies": (Biopsy(date(2026, 5, 1), 3),)}, "grade group 3"),
    ],
)
def test_cautions(details, caution):
    patient = diagnosed(**details)
    (found,) = doubts(patient)
    assert caution in found
    assert (
        reason_to_withhold(patient, presentation(patient), TODAY, load_model("predict-1.1")) is None
    )


def test_an_ordinary_man_has_no_caution_but_the_papers_model_owns_up_to_brca():
    assert doubts(diagnosed(brca=True, age_at_diagnosis=95, psa_at_diagnosis=Psa(50))) == []
    assert "ignores his BRCA" in doubts(diagnosed(brca=True), load_model("predict-1.0"))[0]


def test_empty_details_are_proposed_from_the_record():
    patient = diagnosed(
        age_at_diagnosis=None, psa_at_diagnosis=None, grade_group=None,
        birth_date=date(1950, 3, 2), diagnosis_date=date(2020, 3, 1),
    ).with_entries(
        [
            PsaResult(date(2020, 1, 5), Psa(7)), PsaResult(date(2020, 2, 5), Psa(30), "infection"),
            PsaResult(date(2020, 3, 5), Psa(12)), Biopsy(date(2020, 3, 1), 1), Biopsy(TODAY, 3),
        ]
    )  # fmt: skip
    assert presentation(patient)[:4] == (69, Psa(7), "T2", 1)


@settings(max_examples=300)
@given(DIAGNOSED_MEN)
def test_whole_men_never_come_back_from_the_dead(patient):
    found = prognosis(MODEL, [presentation(patient)])
    for years, exact in zip(whole_men(found), (found.conservative, found.radical), strict=True):
        assert (np.diff(np.array(years) * [-1, 1, 1], axis=0) >= 0).all()
        truth = np.hstack([exact.survival, exact.prostate_cancer_death, exact.other_death])
        assert np.abs(years - 100 * truth).max() < 1.5
