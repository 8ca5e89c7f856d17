import re
from dataclasses import replace
from datetime import date

import pytest

from desktop_app.outlook.chart import Points
from desktop_app.outlook.chart_table import chart_table
from desktop_app.outlook.content import Alert, Charts, Lead, Notes, Prose, Table
from desktop_app.outlook.letter import lines
from desktop_app.outlook.pathways import outlook_of
from desktop_app.outlook.request import Request
from desktop_app.records.demonstration import demonstration_store
from desktop_app.records.storage.approvals import library
from models.catalogue import load_model
from models.patient import MriScan
from tests.men import FIGURE_5_RISK, day, man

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
