from datetime import date

import pytest
from PySide6.QtWidgets import QApplication

from desktop_app.records import columns
from desktop_app.records.storage.location import store_path
from desktop_app.records.storage.store import Store
from models.patient import Bound, Event, EventKind, MriScan, Psa, PsaResult
from tests.men import day, man

FIRST = man(dated=True, name="First", patient_id="A")
SECOND = man(dated=True, name="Second", patient_id="B")


@pytest.fixture
def window(clinician):
    opened = clinician.start(a=FIRST, b=SECOND)
    clinician.choose("a")
    return opened


def added(clinician):
    return [entry for entry in clinician.stored.entries() if entry not in set(FIRST.entries())]


def paste(clinician, text):
    QApplication.clipboard().setText(text)
    clinician.press("Ctrl+R")
    clinician.press("Ctrl+V")
    clinician.activate()


def test_editing_a_cell_can_be_undone_and_redone(clinician, window):
    clinician.click(window.inputs.psa, 0, 1)
    clinician.type("<0,1\n")
    assert added(clinician) == [PsaResult(day(0), Psa(0.1, Bound.BELOW))]
    clinician.press("Ctrl+Z")
    assert clinician.stored == FIRST
    window.menus.redo.trigger()
    assert window.inputs.psa.entries.index(0, 1).data() == "<0.1"


def test_a_bad_cell_stays_open_with_its_cause(clinician, window):
    clinician.press("Ctrl+R")
    clinician.type("2024-05-01\t4..5\n")
    assert "'4..5' is not a number" in window.inputs.fault.text()
    assert (QApplication.focusWidget().text(), clinician.stored) == ("4..5", FIRST)
    QApplication.focusWidget().selectAll()
    clinician.type("4.5\n")
    assert added(clinician) == [PsaResult(date(2024, 5, 1), Psa(4.5))]
    assert not window.inputs.fault.isVisible()


def test_a_second_result_on_one_day_is_refused(clinician, window):
    clinician.press("Ctrl+R")
    clinician.type(f"{day(0)}\t5\n")
    assert "two PSA results" in window.inputs.fault.text()
    assert clinician.stored == FIRST


def test_deleting_and_excluding(clinician, window):
    clinician.click(window.inputs.psa, 1, 2)
    clinician.type("infection\n")
    assert added(clinician) == [PsaResult(day(0.345), Psa(6.9), "infection")]
    clinician.click(window.inputs.psa, 1, 2)
    clinician.press("Del")
    assert clinician.stored == FIRST
    clinician.click(window.inputs.psa, 1, 0)
    clinician.press("Del")
    assert len(clinician.stored.psa_results) == 6


def test_scans_and_events_by_keyboard(clinician, window):
    for layout, keys in (
        (columns.SCANS, "2024-01-02\t4\tyes\n"),
        (columns.EVENTS, "2024-02-03\tprost\n"),
    ):
        window.inputs.tabs.setCurrentWidget(table := window.inputs.tables[layout])
        clinician.click(table, 0, 0)
        clinician.type(keys)
    assert added(clinician) == [
        MriScan(date(2024, 1, 2), 4, True), Event(date(2024, 2, 3), EventKind.PROSTATECTOMY),
    ]  # fmt: skip


@pytest.mark.parametrize(
    "text",
    ["13/05/2024\t4,5\r\n01/06/2024\t<0,1\r\n", "PSA\tDate\n4.5\t2024-05-13\n<0.1\t2024-06-01"],
)
def test_pasting_from_a_spreadsheet_is_one_step(clinician, window, text):
    paste(clinician, text)
    assert added(clinician) == [
        PsaResult(date(2024, 5, 13), Psa(4.5)), PsaResult(date(2024, 6, 1), Psa(0.1, Bound.BELOW)),
    ]  # fmt: skip
    clinician.press("Ctrl+Z")
    assert clinician.stored == FIRST


def test_an_ambiguous_paste_is_put_to_the_user(clinician, window):
    clinician.answers = ["Month first"]
    paste(clinician, "05/06/2024\t4.5")
    assert added(clinician) == [PsaResult(date(2024, 5, 6), Psa(4.5))]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2024-05-13\t4.5\n2024-06-01\tx", "row 2, column 'psa'"),
        ("2024-05-13,4,5\n2024-06-13,5,5", "more cells"),
        ("id\tdate\tpsa\nB\t2024-05-13\t4.5", "ID is 'B' here"),
    ],
)
def test_a_bad_paste_changes_nothing(clinician, window, text, cause):
    paste(clinician, text)
    assert cause in clinician.doubts[0]
    assert clinician.stored == FIRST


def test_a_bad_field_withdraws_the_outlook_until_it_is_mended(clinician, window):
    clinician.outlook()
    clinician.fill(window.inputs.details.fields["age_at_surveillance"], "666")
    assert (window.results.shown, clinician.stored) == (None, FIRST)
    assert "from 18 to 110" in window.results.message.text()
    clinician.press("Esc")
    assert clinician.outlook().patient == FIRST


def test_a_birth_year_of_two_digits_is_in_the_past(clinician, window):
    clinician.fill(window.inputs.details.fields["birth_date"], "21 Jun 55")
    assert window.inputs.details.fields["birth_date"].text() == "21 Jun 1955"


def test_two_men_cannot_share_an_id(clinician, window):
    clinician.fill(window.inputs.details.fields["patient_id"], "b")
    assert "another patient" in window.results.message.text()
    assert clinician.stored == FIRST


@pytest.mark.parametrize(
    ("answer", "start"), [("Diagnosis", "diagnosis_date"), ("end of radio", "radiotherapy_end")]
)
def test_an_import_asks_whose_start_it_has(clinician, window, table, answer, start):
    clinician.answers = [answer]
    clinician.import_file(table("id,start_date,date,psa\nC,2021-01-01,2021-04-03,6"))
    assert (getattr(clinician.stored, start), clinician.stored.start_date) == (
        date(2021, 1, 1),
        None,
    )


@pytest.mark.parametrize("leave", ["click", "shortcut", "import"])
def test_unfinished_typing_never_reaches_the_next_man(clinician, window, table, leave):
    clinician.click(window.inputs.psa, 0, 1)
    clinician.type("44")
    if leave == "click":
        clinician.choose("b")
    elif leave == "shortcut":
        clinician.press("Ctrl+N")
    else:
        clinician.import_file(table("id,date,psa\nC,2021-04-03,6"))
    assert window.record.key != "a"
    assert clinician.store.load("a").psa_results[0].psa == Psa(44)
    assert all(result.psa != Psa(44) for result in clinician.stored.psa_results)


def test_undo_never_alters_a_man_who_is_not_on_screen(clinician, window):
    clinician.fill(window.inputs.details.fields["age_at_surveillance"], "70")
    clinician.choose("b")
    clinician.press("Ctrl+Z")
    assert clinician.store.load("a").age_at_surveillance == 70


def test_deleting_a_patient_asks_and_can_be_undone(clinician, window):
    window.menus.delete.trigger()
    assert clinician.stored == FIRST
    clinician.answers = ["Delete"]
    window.menus.delete.trigger()
    assert (clinician.store.load("a"), window.results.shown) == (None, None)
    window.menus.undo.trigger()
    assert clinician.stored == FIRST


def test_an_edit_that_cannot_be_stored_is_not_shown_as_stored(clinician, window, qtbot):
    other = Store(store_path())
    other.apply({"a": (FIRST, man(dated=True, age=60.0))})
    other.close()
    clinician.fill(window.inputs.details.fields["age_at_surveillance"], "70")
    qtbot.waitUntil(lambda: bool(clinician.messages))
    assert "Another copy" in clinician.messages[0]
    assert window.inputs.details.fields["age_at_surveillance"].text() == "60"


def test_importing_many_men_is_one_step(clinician, window, table):
    clinician.import_file(table("id,date,psa,ward\nA,2024-05-13,4.5,x\nC,2021-04-03,6,y"))
    assert added(clinician) == [PsaResult(date(2024, 5, 13), Psa(4.5))]
    assert "1 new, 1 updated" in clinician.previews[0]
    assert "column 'ward'" in clinician.previews[0]
    window.menus.undo.trigger()
    assert (clinician.stored, len(window.patients.shown)) == (FIRST, 2)


def test_a_bad_import_changes_nothing(clinician, window, table):
    clinician.import_file(table("id,date,psa\nC,2021-04-03,6\nD,2021-04-03,-6"))
    assert "table.csv, row 3, column 'psa'" in clinician.doubts[0]
    assert len(clinician.store.listings()) == 2


def test_an_import_asks_what_it_cannot_know(clinician, window, table, qtbot):
    clinician.answers = ["Day first", "This man"]
    clinician.import_file(table("date,psa\n05/06/2024,4.5"))
    qtbot.waitUntil(lambda: added(clinician) == [PsaResult(date(2024, 6, 5), Psa(4.5))])


@pytest.mark.parametrize(
    ("keys", "cause"), [("2024-05-01\t", "incomplete"), ("2024-05-01\t4..5", "not a number")]
)
def test_a_row_that_is_not_in_the_record_stops_the_summary(clinician, window, keys, cause):
    QApplication.clipboard().setText("untouched")
    clinician.press("Ctrl+R")
    clinician.type(keys)
    clinician.press("F9")
    assert cause in clinician.messages[0]
    assert (QApplication.clipboard().text(), window.results.shown) == ("untouched", None)
    clinician.activate()
    clinician.press("Ctrl+R")
    clinician.press("Esc")
    assert clinician.outlook().patient == FIRST


def test_leaving_a_half_typed_row_is_not_silent(clinician, window, qtbot):
    clinician.press("Ctrl+R")
    clinician.type("2024-05-01\t")
    window.inputs.details.fields["name"].setFocus()
    assert "incomplete" in window.results.message.text()
    clinician.choose("b")
    qtbot.waitUntil(lambda: "not stored" in window.statusBar().currentMessage())
    assert clinician.outlook().patient == SECOND
