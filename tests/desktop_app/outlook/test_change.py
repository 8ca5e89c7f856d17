import pytest

from desktop_app.outlook.change import key_risk, latest_change
from desktop_app.outlook.what_if import WhatIf
from models.catalogue import load_model
from models.pathway import Pathway
from models.patient import Biopsy, Psa, PsaResult
from tests.men import FIGURE_5, FIGURE_5_RISK, day, irradiated, man

PRIAS = load_model("prias")


def test_the_change_ends_at_the_papers_risk_and_starts_without_the_result():
    change = latest_change(man(dated=True), PRIAS, day(2))
    assert change.after == pytest.approx(FIGURE_5_RISK[2], abs=0.01)
    assert change.before == key_risk(man(FIGURE_5[:-1], dated=True), PRIAS, day(2)).risk


def test_a_later_or_excluded_result_is_not_the_latest():
    others = [PsaResult(day(2.1), Psa(40), "infection"), PsaResult(day(3), Psa(40))]
    assert latest_change(man(dated=True, entries=others), PRIAS, day(2.2)) == latest_change(
        man(dated=True), PRIAS, day(2.2)
    )


def test_a_clear_biopsy_lowers_the_risk_for_the_same_date():
    change = latest_change(man(dated=True, entries=[Biopsy(day(2.1), 1)]), PRIAS, day(2.1))
    assert "biopsy" in change.sentence
    assert "lowered the risk of a higher grade by" in change.sentence
    assert change.before > FIGURE_5_RISK[2]  # since it counts to a year ahead


def test_a_rise_after_radiotherapy_raises_the_risk():
    patient = irradiated([(1, 1.0), (2, 0.8), (3, 0.9), (4, 1.9)])
    assert "raised" in latest_change(patient, load_model("sene-m2b"), 4.0).sentence


def test_a_first_result_changes_nothing_that_was_known():
    assert latest_change(man(FIGURE_5[:1]), PRIAS, 0.1) is None


def test_a_what_if_goes_on_from_the_visit_being_replayed():
    patient = man()
    what_if = WhatIf.proposed(patient, Pathway.SURVEILLANCE, 0.0)
    assert what_if == WhatIf(0.5, Psa(FIGURE_5[0][1]))
    assert [result.when for result in what_if.applied(patient, 0.0).psa_results] == [0, 0.5]


def test_a_result_that_the_model_ignores_gives_no_reassurance():
    assert latest_change(irradiated(), load_model("sene-m1"), irradiated().last_visit) is None
