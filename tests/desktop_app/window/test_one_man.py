"""His decisions and his timeline, in the real window."""

from datetime import date

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from models.pathway import Pathway
from models.patient import Planned, Step
from tests.men import FIGURE_5, RESPONDING, SLOW_RISE, day, man

DIAGNOSED, IRRADIATED, DOCETAXEL = date(2014, 3, 10), date(2017, 3, 10), date(2024, 3, 10)


def within(clinician, open_it, work):
    """Does `work` in the dialog that `open_it` shows, then closes it."""

    def run():
        dialog = QApplication.activeModalWidget()
        try:
            dialog.activateWindow()
            clinician.qtbot.waitUntil(dialog.isActiveWindow)
            work(dialog)
        finally:
            dialog.reject()

    QTimer.singleShot(0, run)
    result = open_it()
    clinician.activate()
    return result


def in_decisions(clinician, work):
    within(clinician, lambda: clinician.press("Ctrl+D"), work)
    return clinician.window.statusBar().currentMessage()


def cells(view):
    items = map(view.topLevelItem, range(view.topLevelItemCount()))
    return [tuple(map(item.text, range(view.columnCount()))) for item in items]


def pick(clinician, dialog, words):
    clinician.press("End")
    for _ in range([row[0] for row in cells(dialog.options)][::-1].index(words)):
        clinician.press("Up")


def decide(clinician, words):
    def work(dialog):
        pick(clinician, dialog, words)
        clinician.type("\n")

    return in_decisions(clinician, work)


def test_one_man_through_all_four_pathways(clinician, tmp_path):
    window = clinician.start()
    inputs = window.inputs

    def enter(pathway, results=(), start=None, **details):
        clinician.press(f"Ctrl+{list(Pathway).index(pathway) + 1}")
        for name, text in details.items():
            if name in inputs.details.answers:
                clinician.pick(inputs.details.answers[name], text)
            else:
                clinician.fill(inputs.details.fields[name], str(text))
        if results:
            clinician.press("Ctrl+R")
            clinician.type("".join(f"{day(years, start)}\t{psa}\n" for years, psa in results))

    def add(tab, when, what):
        inputs.tabs.setCurrentIndex(tab)
        inputs.tabs.currentWidget().setFocus()
        inputs.tabs.currentWidget().go_to_new_row()
        clinician.type(f"{when}\t{what}\n")

    clinician.press("Ctrl+N")
    enter(
        Pathway.DIAGNOSIS, name="Arthur Example", patient_id="H123", birth_date="1948-03-10",
        diagnosis_date=DIAGNOSED, psa_at_diagnosis=8.7, t_stage="T1c", grade_group=1,
        admitted="no", metastasis="no", nodes="no", intraductal="no",
    )  # fmt: skip
    clinician.fill(inputs.as_of.field, "2014-03-20")
    assert "From age 66, PSA 8.7, T1, grade group 1" in clinician.outlook().basis
    assert decide(clinician, "Monitoring") == "Recorded for 20 Mar 2014: Monitoring."

    enter(Pathway.SURVEILLANCE, FIGURE_5, DIAGNOSED)
    add(0, day(1, DIAGNOSED), 1)
    clinician.push("Last visit")
    assert "about 17 would have a higher grade" in clinician.outlook().headline  # Figure 5A
    decide(clinician, "Biopsies every 2 years")
    add(0, "2016-11-01", 2)

    enter(
        Pathway.RADIOTHERAPY, SLOW_RISE, IRRADIATED, radiotherapy_end=IRRADIATED, dose_gy=70,
        psa_before_radiotherapy=10, t_stage_before_radiotherapy="T2", planned_hormones="no",
    )  # fmt: skip
    # The reference case 'slow rise', which his years on surveillance must not disturb.
    assert "about 17 would have cancer found again by Mar 2024" in clinician.outlook().headline
    decide(clinician, "Start hormone therapy in 1 year")
    add(3, "2022-03-10", "hormone therapy")
    add(3, "2023-11-20", "metastasis")

    enter(
        Pathway.METASTATIC, RESPONDING, DOCETAXEL, docetaxel_start=DOCETAXEL,
        castration_resistant="yes", first_line_docetaxel="yes", wants_survival="yes",
    )  # fmt: skip
    assert clinician.outlook().basis
    decide(clinician, "Continue treatment")
    report = clinician.saved_pdf(tmp_path / "report.pdf")
    assert all(words in report for words in ("Decisions", "Monitoring", "Continue treatment"))

    key = window.record.key
    window = clinician.start()
    clinician.choose(key)
    assert window.consultation.pathway is Pathway.METASTATIC
    assert [(x.when, x.pathway, [p.when for p in x.plan]) for x in clinician.stored.decisions] == [
        (date(2014, 3, 20), "diagnosis", []),
        (
            date(2016, 3, 9),
            "surveillance",
            [date(2016, 9, 8), date(2017, 3, 10), date(2019, 3, 10)],
        ),
        (date(2021, 3, 10), "radiotherapy", [date(2022, 3, 10)]),
        (date(2024, 9, 15), "metastatic", []),
    ]

    def look(dialog):
        rows = cells(dialog.rows)
        assert [what for _, what, _ in rows if what != "PSA"] == [
            "Diagnosed", "Surveillance began", "Decision", "Biopsy", "Decision", "Biopsy",
            "Radiotherapy ended", "Decision", "Hormone therapy", "Metastasis", "Docetaxel began",
            "Decision",
        ]  # fmt: skip
        assert sum(what == "PSA" for _, what, _ in rows) == 7 + 6 + 10
        clinician.press("End")
        assert dialog.view.chart.layers[-1].x == ((date(2024, 9, 15) - DIAGNOSED).days / 365.25,)

    within(clinician, lambda: clinician.press("Ctrl+E"), look)


def test_a_calendar_file_then_removing_and_undoing(clinician, tmp_path):
    clinician.open_at_last_visit(man(dated=True, name="Arthur Example", patient_id="H123"))
    clinician.pick_file(path := tmp_path / "plan.ics")

    def work(dialog):
        clinician.type("\n")
        assert clinician.stored.decisions == ()  # nothing is picked for him
        pick(clinician, dialog, "Biopsies every 2 years")
        clinician.fill(dialog.psa_test, "1 Jan 2024")
        assert "before the decision" in dialog.fault.text()
        clinician.fill(dialog.psa_test, "2 Jul 2024")
        clinician.type("\t ")

    assert in_decisions(clinician, work) == "Saved plan.ics."
    text, (decision,) = path.read_text(), clinician.stored.decisions
    assert [x[-8:] for x in text.splitlines() if x.startswith("DTSTART")] == [
        "20240702", "20250310", "20270310",
    ]  # fmt: skip
    assert not any(words in text for words in ("Arthur", "H123"))

    assert "replaces" in decide(clinician, "Not decided yet")
    assert clinician.stored.decisions[0].plan == (Planned(date(2024, 9, 8), Step.PSA_TEST),)
    assert "Removed" in in_decisions(clinician, lambda dialog: dialog.remove_button.click())
    assert clinician.stored.decisions == ()
    for _ in range(2):
        clinician.window.record.undo()
    assert clinician.stored.decisions == (decision,)


def test_enter_on_close_records_nothing(clinician):
    clinician.open_at_last_visit(man(dated=True))

    def work(dialog):
        pick(clinician, dialog, "Biopsies every year")
        clinician.press("Shift+Tab")
        assert QApplication.focusWidget().text() == "Close"
        clinician.type("\n")

    assert (in_decisions(clinician, work), clinician.stored.decisions) == ("", ())


@pytest.mark.parametrize("entered", ["\n", ""])
def test_it_is_refused_while_a_field_is_at_fault(clinician, entered):
    window = clinician.open_at_last_visit(man(dated=True))
    window.inputs.details.fields["prostate_volume_ml"].setFocus()
    clinician.type("large" + entered)
    clinician.press("Ctrl+D")
    assert "Prostate volume" in clinician.messages[0]


def test_a_record_in_years_is_told_why_not(clinician):
    clinician.open_at_last_visit(man())

    def work(dialog):
        assert "in years, not dates" in dialog.fault.text()
        assert not dialog.record_button.isEnabled()

    assert in_decisions(clinician, work) == ""


def test_his_next_visit_is_typed_and_moves_no_date(clinician):
    window = clinician.open_at_last_visit(man(dated=True))
    clinician.fill(window.inputs.details.fields["next_visit"], "1 Mar 2040")
    assert (clinician.stored.next_visit, window.consultation.as_of) == (date(2040, 3, 1), day(2))
