import re
from dataclasses import replace
from datetime import date

import pytest

from desktop_app.outlook.change import key_risk
from desktop_app.outlook.chart import Points
from desktop_app.outlook.chart_table import chart_table
from desktop_app.outlook.content import Alert, Charts, Lead, Notes, Prose, Table
from desktop_app.outlook.letter import letter, lines
from desktop_app.outlook.pathways import outlook_of
from desktop_app.outlook.request import Request
from desktop_app.outlook.worklist.standing import facts_of
from desktop_app.records.decisions import WORDS
from desktop_app.records.demonstration import demonstration_store
from desktop_app.records.storage.approvals import library
from models.catalogue import load_model
from models.pathway import Pathway
from models.patient import Biopsy, Decision, Event, EventKind, MriScan, Planned, Psa, Step
from tests.men import FIGURE_5_RISK, day, diagnosed, irradiated, man

TODAY = date(2027, 1, 4)


@pytest.fixture(scope="module")
def shown():
    """Each demonstration man's report, by the case that he is named for."""
    store = demonstration_store(TODAY)
    models, found = library(store), {}
    for listing in store.listings():
        patient = store.load(listing.key)
        model = models.named(models.defaults[patient.latest_pathway])
        name = patient.name.removesuffix(" (simulated)")
        found[name] = outlook_of(patient, model, TODAY, Request("paper"))
        if name == "On docetaxel":
            found["Told"] = outlook_of(replace(patient, wants_survival=True), model, TODAY)
    store.close()
    return found


def parts(outlook):
    return [part for message in outlook.aid.messages for part in message.parts]


def words(outlook):
    return " ".join(line for part in parts(outlook) for line in lines(part))


def syllables(word):
    return max(len(re.findall("[aeiouy]+", re.sub("(?<!l)e$|(?<![td])ed$", "", word.lower()))), 1)


CASES = [
    "New diagnosis",
    "Steady PSA",
    "Worrying MRI",
    "After radiotherapy",
    "On docetaxel",
    "Told",
]


@pytest.mark.parametrize("case", CASES)
def test_a_reader_of_twelve_can_read_his_page(shown, case):
    """Flesch-Kincaid grade 7 is the school year of that age."""
    prose = (p for p in parts(shown[case]) if isinstance(p, Prose | Lead | Notes | Alert))
    text = " ".join(line for part in prose for line in lines(part))
    counts = [syllables(word) for word in re.findall("[A-Za-z0-9']+", text)]
    sentences = len(re.findall(r"[.?](?: |$)", text))
    assert 0.39 * len(counts) / sentences + 11.8 * sum(counts) / len(counts) - 15.59 < 7


@pytest.mark.parametrize("case", CASES)
def test_his_page_has_what_a_decision_aid_must(shown, case):
    aid = shown[case].aid
    titles = (
        "Your decision, Your numbers, How sure is this?, Your options, Next dates, Questions to ask"
    )
    assert ", ".join(message.title for message in aid.messages) == titles
    assert any(isinstance(part, Charts) for part in aid.messages[1].parts)
    (options,) = (part for part in aid.messages[3].parts if isinstance(part, Table))
    assert len(options.rows) > 2
    assert all(all(row) for row in options.rows)
    for needed in ("reviewed in", "funder", "not a certified medical device", shown[case].basis):
        assert needed in aid.small_print


def test_his_words_and_his_picture_give_the_papers_risk():
    outlook = outlook_of(man(dated=True), load_model("prias"), day(2))
    lead, pictures, *_ = outlook.aid.messages[1].parts
    would, would_not = map(int, re.findall(r"[Aa]bout (\d+)", lead.text))
    assert would == pytest.approx(100 * FIGURE_5_RISK[2], abs=1.5)
    assert would + would_not == 100
    marks = [len(layer.x) for layer in pictures.charts[0].layers if isinstance(layer, Points)]
    assert marks == [would, would_not]


def test_harms_are_the_trials_in_both_framings(shown):
    table = shown["New diagnosis"].aid.messages[3].parts[0]
    assert table.rows[3][1:] == ("2 (98 do not)", "17 (83 do not)", "4 (96 do not)")


def test_a_finding_that_the_model_misses_is_on_his_page():
    model = load_model("prias")
    scanned = man(dated=True, entries=[MriScan(day(1.9), 5, True)])
    assert "You may need a biopsy now" in words(outlook_of(scanned, model, day(2)))


def test_survival_is_told_only_to_a_man_who_wants_it(shown):
    assert not re.search("alive|died|surviv", words(shown["On docetaxel"]), re.IGNORECASE)
    assert "would be alive" in words(shown["Told"])


def test_demonstration_men_show_what_they_are_named_for(shown):
    assert shown["Upgraded"].aid is None
    alerted = {case for case, o in shown.items() if any(isinstance(p, Alert) for p in o.parts)}
    assert alerted == {"Rising PSA", "Worrying MRI"}
    assert not shown["Steady PSA"].cautions


def test_every_chart_has_a_table_behind_it(shown):
    rows = (
        part for outlook in shown.values() for part in outlook.parts if isinstance(part, Charts)
    )
    tables = {c.title: chart_table(c) for row in rows for c in row.charts if c.title}
    assert all(table.rows for table in tables.values())
    assert ("Surgery", "17 in 100") in tables["Leaking urine"].rows


def decided(**changes):
    plan = (Planned(date(2024, 5, 1), Step.PSA_TEST), Planned(date(2024, 8, 2), Step.BIOPSY))
    decision = Decision(day(2), Pathway.SURVEILLANCE, WORDS["biennial"]).with_plan(plan)
    return replace(man(dated=True, **changes), decisions=(decision,))


def test_his_page_and_the_letter_give_the_dates_that_he_chose():
    outlook = outlook_of(decided(), load_model("prias"), day(2))
    for text in (words(outlook), letter(outlook)):
        assert all(x in text for x in ("Biopsies every 2 years", "1 May 2024", "2 Aug 2024"))
    assert "test: Sep 2024" not in words(outlook)
    assert "You chose" not in words(outlook_of(decided(), load_model("prias"), day(1.9)))


def test_the_worklist_misses_no_planned_day(store):
    def overdue(patient, today):
        facts = facts_of(patient, library(store), today)
        return [x for x in (*facts.overdue_psa, *facts.overdue_biopsy) if "planned for" in x]

    assert overdue(decided(), date(2024, 5, 1)) == []
    assert len(overdue(decided(), date(2024, 8, 3))) == 2
    (left,) = overdue(decided(entries=[Biopsy(date(2024, 7, 20), 1)]), date(2024, 8, 3))
    assert "PSA test planned for 1 May 2024" in left


def test_days_after_a_biopsy_he_is_told_of_the_year_ahead():
    outlook = outlook_of(
        man(dated=True, entries=[Biopsy(day(2), 1)]), load_model("prias"), day(2.03)
    )
    assert "would have a higher grade by Mar 2025" in words(outlook)
    assert "in Mar 2025" in outlook.headline


def test_near_the_horizon_no_plan_seems_to_cost_no_wait():
    late = man([(t / 2, 5) for t in range(12)], dated=True, entries=[Biopsy(day(4), 1)])
    options = outlook_of(late, load_model("prias"), day(5.8)).aid.messages[3]
    assert len(options.parts[1].header) == 2
    assert "cannot compare" in options.parts[2].paragraphs[0]


def test_a_treated_man_is_not_asked_to_choose():
    patient = diagnosed(diagnosis_date=date(2024, 1, 9))
    patient = patient.with_entries([Event(date(2024, 3, 1), EventKind.PROSTATECTOMY)])
    model = load_model("predict-1.1")
    assert (outlook_of(patient, model, TODAY).aid, key_risk(patient, model, TODAY)) == (None, None)
    assert outlook_of(patient, model, date(2024, 2, 1)).aid


@pytest.mark.parametrize(("psa", "warned"), [(19, False), (21, True)])
def test_monitoring_is_not_offered_evenly_at_high_risk(psa, warned):
    outlook = outlook_of(diagnosed(psa_at_diagnosis=Psa(psa)), load_model("predict-1.1"), TODAY)
    assert ("may not be safe" in words(outlook)) == warned


@pytest.mark.parametrize("name", ["sene-m1", "sene-m2b", "sene-m4b"])
def test_both_pages_give_or_withhold_the_risk_on_hormones(name):
    outlook = outlook_of(irradiated(), load_model(name), irradiated().last_visit)
    (now,) = (row for row in outlook.aid.messages[3].parts[1].rows if row[0] == "Start now")
    assert (f"it would be {now[1]} " in outlook.explanation) == (now[1] != "not known")
    assert ("Starting it now" in outlook.explanation) == (now[1] != "not known")
    assert "not been tested on real men" in words(outlook)
