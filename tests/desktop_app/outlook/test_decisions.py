from dataclasses import replace
from datetime import date, timedelta

import pytest

from desktop_app.outlook.decisions import offer
from desktop_app.outlook.inputs import input_tables
from desktop_app.outlook.pathways import outlook_of
from desktop_app.records.decisions import without_free_text
from desktop_app.records.problems import InputError
from models.catalogue import load_model
from models.pathway import Pathway
from models.patient import Biopsy, Decision, Event, EventKind, Planned, Step
from tests.men import day, diagnosed, irradiated, man, on_docetaxel

PRIAS, PAIRING = load_model("prias"), load_model("sene-pairing")
PREDICT, DESMEE = load_model("predict-1.1"), load_model("desmee-current")


def plans(found):
    assert all(without_free_text(option.words) == option.words for option in found.options)
    return {option.words: [each.when for each in option.plan] for option in found.options}


def test_schedules_stop_short_of_the_biopsy_that_marks_the_horizon():
    """He began on 10 Mar 2022, had a biopsy at year 1, and the horizon is year 6."""
    found = offer(man(dated=True, risk_threshold_percent=7.5), PRIAS, day(2))
    dates = plans(found)
    assert dates["Biopsies every year"] == [day(2), day(3), day(4), day(5)]
    assert dates["Biopsies every 2 years"] == [date(2025, 3, 10), date(2027, 3, 10)]
    assert dates["Biopsies at risk 10%"][0] == day(2)  # his risk is 17% in the paper's Figure 5
    assert {"Biopsies at risk 7.5%", "Not decided yet"} < dates.keys()
    assert max(max(each, default=day(2)) for each in dates.values()) <= day(5)
    assert found.psa_test == date(2024, 9, 8)  # half a year after 9 Mar 2024


def test_a_biopsy_that_gave_way_to_the_horizons_keeps_its_own_date():
    """With a horizon at year 3, the one due at year 2.5 is counted at year 3."""
    found = offer(man(dated=True, biopsies=(1.5,)), load_model("prias-kcl"), day(2))
    assert plans(found)["Biopsies every year"] == [day(2.5)]
    assert plans(found)["Biopsies every 2 years"] == []


def test_own_dates_near_or_past_the_horizon_are_kept_and_past_ones_are_not():
    own = [date(2023, 6, 1), date(2025, 5, 5), date(2028, 3, 1), date(2030, 1, 1)]
    found = offer(man(dated=True, own_biopsy_dates=tuple(own)), PRIAS, day(2))
    assert plans(found)["Biopsies on own dates"] == own[1:]


def test_an_overdue_psa_test_is_due_that_day():
    assert offer(man(dated=True), PRIAS, day(3)).psa_test == day(3)


def test_a_man_outside_the_model_has_no_schedules():
    found = offer(man(dated=True, entries=[Biopsy(day(2), 3)]), PRIAS, day(2))
    assert (list(plans(found)), "no schedules" in found.notes[0]) == (["Not decided yet"], True)


def test_the_scenarios_after_radiotherapy():
    patient = irradiated(dated=True, hormones_from=date(2026, 9, 1), hormones_at_psa=5.0)
    assert plans(offer(patient, PAIRING, date(2026, 3, 10))) == {
        "No hormone therapy": [],
        "Start hormone therapy now": [date(2026, 3, 10)],
        "Start hormone therapy in 1 year": [date(2027, 3, 10)],
        "Start hormone therapy in 2 years": [date(2028, 3, 10)],
        "Start hormone therapy on a set date": [date(2026, 9, 1)],
        "Start hormone therapy at PSA 5": [],
        "Not decided yet": [],
    }
    treated = irradiated(dated=True, entries=[Event(day(3), EventKind.HORMONE_THERAPY)])
    assert plans(offer(treated, PAIRING, day(4)))["Continue hormone therapy"] == []


@pytest.mark.parametrize(
    ("patient", "as_of", "cause"),
    [
        (man(), 2.0, "in years, not dates"),
        (man(dated=True), date.today() + timedelta(days=2), "in the future"),
        (man(dated=True), day(-1), "before the start of surveillance"),
        (man(dated=True, entries=[Event(day(2), EventKind.DEATH)]), day(3), "after his death"),
    ],
)
def test_a_day_that_cannot_be_that_of_a_decision(patient, as_of, cause):
    with pytest.raises(InputError, match=cause):
        offer(patient, PRIAS, as_of)


@pytest.mark.parametrize(
    ("patient", "model", "years"),
    [
        (diagnosed(), PREDICT, 1),
        (man(dated=True), PRIAS, 2),
        (irradiated(dated=True), PAIRING, 4),
        (on_docetaxel(dated=True, wants_survival=True), DESMEE, 0.6),
    ],
)
def test_a_decision_and_a_next_visit_change_no_figure(patient, model, years):
    found = offer(patient, model, as_of := day(years))
    decision = found.decision(found.options[1], as_of + timedelta(days=30))
    decided = replace(patient, next_visit=day(9)).with_decisions([decision])
    before, after = (outlook_of(each, model, as_of) for each in (patient, decided))
    for name in ("headline", "explanation", "observed", "basis", "cautions", "parts"):
        assert getattr(after, name) == getattr(before, name)
    assert after.inputs[-1].title == "Decisions"


def test_the_inputs_list_those_made_by_the_consultation():
    start = Planned(date(2025, 3, 9), Step.HORMONE_THERAPY)
    decision = Decision(date(2024, 3, 9), Pathway.RADIOTHERAPY, "Wait", (start,))
    patient = diagnosed().with_decisions([decision, replace(decision, when=date(2024, 3, 10))])
    assert input_tables(patient, date(2024, 3, 9))[-1].rows == (
        ("9 Mar 2024", "Wait (radiotherapy). Start of hormone therapy: 9\xa0Mar\xa02025."),
    )
