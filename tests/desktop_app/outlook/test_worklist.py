import pytest

from desktop_app.outlook.change import Change, KeyRisk
from desktop_app.outlook.pathways import outlook_of
from desktop_app.outlook.worklist.process import Apart, Clinic
from desktop_app.outlook.worklist.standing import Facts, Prediction
from desktop_app.outlook.worklist.table import COLUMNS, Row, ordered, soonest_first
from desktop_app.records.storage.approvals import Library
from desktop_app.records.storage.snapshot import Snapshot, snapshots
from models.catalogue import DEFAULT_MODELS
from models.pathway import Pathway
from models.patient import Biopsy, Event, EventKind, MriScan, Patient
from models.progress import CancelledError
from tests.men import FIGURE_5_RISK, SLOW_RISE, day, diagnosed, irradiated, man, on_docetaxel

LIBRARY = Library({}, DEFAULT_MODELS)
COLUMN = {column.title: column for column in COLUMNS}
STEADY = ((0, 5.0), (0.5, 5.1), (1, 4.9), (1.5, 5.0), (2, 5.0))


@pytest.fixture
def row_of(store):
    def filled(patient, years=2):
        store.apply({"k": (store.load("k"), patient)})
        row, clinic = Row(*snapshots(store)), Clinic(LIBRARY, day(years))
        row.take(clinic.facts(row.man))
        if not row.has_prediction:
            row.take(clinic.prediction(row.man))
        return row

    return filled


def cell(row, title):
    return COLUMN[title].text(row)


def test_the_risk_is_that_of_the_papers_figure(row_of):
    row = row_of(man(), years=30)  # without dates, he stays at his last visit
    assert row.prediction.risk.risk == pytest.approx(FIGURE_5_RISK[2.0], abs=0.01)
    assert "As of his last visit, at year 2." in row.summary
    assert cell(row, "Overdue") == ""


@pytest.mark.parametrize(
    ("patient", "years"),
    [(man(dated=True), 2.3), (irradiated(dated=True), 4.2)],
    ids=["surveillance", "radiotherapy"],
)
def test_the_risk_is_that_of_his_consultation(row_of, patient, years):
    outlook = outlook_of(patient, Clinic(LIBRARY, day(years)).model(patient), day(years))
    assert f"about {cell(row_of(patient, years), 'Risk in 100')} would" in outlook.headline


def test_a_rise_in_psa_is_a_rise_in_risk(row_of):
    row = row_of(irradiated((*SLOW_RISE[:-1], (4, 3.2)), dated=True), 4)
    assert cell(row, "Change").startswith("+")


def test_diagnosis_has_a_risk_and_no_change(row_of):
    row = row_of(diagnosed())
    assert cell(row, "Risk in 100").isdigit()
    assert (cell(row, "Pathway"), cell(row, "Change")) == ("Diagnosis", "")


@pytest.mark.parametrize("wanted", [None, False, True])
def test_survival_is_shown_only_if_he_wants_it(row_of, wanted):
    row = row_of(on_docetaxel(wants_survival=wanted))
    assert bool(cell(row, "Risk in 100")) == bool(cell(row, "Change")) == bool(wanted)
    assert ("only if he wants" in row.summary) != bool(wanted)


def test_a_withheld_man_has_the_reason_and_no_number(row_of):
    row = row_of(man(dated=True, entries=[Biopsy(day(2), 2)]))
    assert cell(row, "Risk in 100") == cell(row, "Change") == ""
    assert "showed grade group 2" in cell(row, "Risk of, or why there is none")


def test_a_man_whose_psa_is_beyond_the_model_stands_out(row_of):
    row = row_of(irradiated((*SLOW_RISE, (4.5, 25))))
    assert (cell(row, "Risk in 100"), cell(row, "Finding")) == ("", "Assess now")


# PRIAS biopsies at years 1, 4 and 7. His last PSA is at year 2.
@pytest.mark.parametrize(
    ("details", "years", "overdue"),
    [
        ({}, 2.49, ""),
        ({}, 2.52, "PSA"),
        ({}, 4.1, "Biopsy and PSA"),
        ({"biopsies": ()}, 2, "Biopsy"),
        ({}, 20, "PSA"),  # past the horizon
        ({"entries": [Event(day(2.2), EventKind.PROSTATECTOMY)]}, 4.1, ""),
        ({"entries": [Event(day(2.2), EventKind.OTHER_DEATH)]}, 4.1, ""),
    ],
)
def test_what_is_overdue(row_of, details, years, overdue):
    assert cell(row_of(man(STEADY, dated=True, **details), years), "Overdue") == overdue


def test_psa_is_overdue_on_later_pathways(row_of):
    assert cell(row_of(irradiated(dated=True), 4.6), "Overdue") == "PSA"
    assert cell(row_of(on_docetaxel(dated=True), 1.1), "Overdue") == "PSA"


def test_a_finding_that_the_model_does_not_see_is_flagged(row_of):
    assert cell(row_of(man(STEADY)), "Finding") == ""
    row = row_of(man(STEADY, entries=[MriScan(2.0, 5)]))
    assert cell(row, "Finding") == "Consider biopsy"
    assert "PI-RADS 5" in row.alerts[0]


def test_an_empty_record_and_a_damaged_one_spoil_only_their_own_rows(store):
    store.apply({"a": (None, Patient()), "b": (None, man()), "c": (None, man())})
    store.query("UPDATE patients SET record = '{secret' WHERE key = 'b'")
    clinic = Clinic(LIBRARY, day(2))
    empty, damaged, sound = (clinic.facts(each) for each in sorted(snapshots(store)))
    assert "too little" in empty.no_outlook
    assert damaged.no_outlook == "His outlook could not be worked out (ValidationError)."
    assert sound.pathway is Pathway.SURVEILLANCE


def made(key, pathway=Pathway.SURVEILLANCE, risk=None, before=None, visit=None):
    row = Row(Snapshot(key, key, "", "", visit))
    row.take(Facts(pathway))
    change = None if before is None else Change(before, risk, "", "")
    row.take(Prediction(None if risk is None else KeyRisk(risk, "", 1), change))
    return row


def keys(rows):
    return [row.man.key for row in rows]


def test_columns_sort_as_numbers_within_pathways_with_blanks_last():
    rows = [
        made("P2"),
        made("P100", Pathway.RADIOTHERAPY, 0.5),
        made("P10", risk=0.09, before=0.2),
        made("P9", risk=0.3, before=0.28),
    ]
    assert keys(ordered(rows, COLUMN["ID"], False)) == ["P2", "P9", "P10", "P100"]
    assert keys(ordered(rows, COLUMN["Risk in 100"], True)) == ["P9", "P10", "P100", "P2"]
    assert keys(ordered(rows, COLUMN["Risk in 100"], False)) == ["P100", "P10", "P9", "P2"]
    assert keys(ordered(rows, COLUMN["Change"], False))[:2] == ["P10", "P9"]
    assert [cell(row, "Change") for row in rows] == ["", "", "−11", "+2"]


def test_men_due_soonest_are_worked_out_first():
    visits = {"past": day(1), "none": None, "later": day(3), "today": day(2)}
    rows = [made(key, visit=visit) for key, visit in visits.items()]
    assert keys(soonest_first(rows, day(2)))[:2] == ["today", "later"]


def test_the_answer_to_a_cancelled_question_is_never_given_to_the_next(store):
    def cancel():
        raise CancelledError

    store.apply({"a": (None, man()), "b": (None, irradiated())})
    first, second = sorted(snapshots(store))
    clinic, apart = Clinic(LIBRARY, day(2)), Apart()
    with pytest.raises(CancelledError):
        apart.map(clinic.facts, [first], cancel)
    (facts,) = apart.map(clinic.facts, [second], lambda: None)
    apart.close()
    assert facts.pathway is Pathway.RADIOTHERAPY
