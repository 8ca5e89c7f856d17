"""Every screen and page of a consultation, in the pseudo-language of tests/pseudo.py."""

import re
from dataclasses import replace
from datetime import date

import pytest
from PySide6.QtWidgets import QApplication

from desktop_app.drawing.letterhead import Letterhead
from desktop_app.drawing.report import save_pdf
from desktop_app.outlook.content import Choices
from desktop_app.outlook.letter import letter
from desktop_app.outlook.pathways import outlook_of
from desktop_app.outlook.request import Request
from desktop_app.records.demonstration import demonstration_store
from desktop_app.window.chart_tables import ChartTables
from desktop_app.window.clinic_setup import ClinicSetup
from desktop_app.window.decision_dialog import DecisionDialog
from desktop_app.window.timeline_dialog import TimelineDialog
from models.catalogue import installed_models, load_model
from models.pathway import Pathway
from models.patient import Biopsy, Event, EventKind, Examination, MriScan, Patient
from tests.men import FIGURE_5_RISK, day, diagnosed, irradiated, man
from tests.pdf import pdf_text
from tests.pseudo import on_screen, plain

# IDs, stages, and the names of the app (which a PDF gives word by word), a paper and a model.
ALLOWED = (
    r"DEMO-\d+|T[1-4][a-c]|Prostate Horizon|^(Prostate|Horizon|Letter)$|proust-lima"
    r"|^Export\.*$"  # an action of pyqtgraph, which no menu shows
)


def men():
    store = demonstration_store(date.today())
    found = [store.load(key) for key in sorted(x.key for x in store.listings())]
    store.close()
    entries = [Examination(day(1), True), MriScan(day(1.5), 4, True), Biopsy(day(1), 0)]
    busy = man(dated=True, entries=[*entries, Event(day(0.4), EventKind.ASSAY_CHANGE)])
    return [
        *found,
        replace(found[-1], wants_survival=True),
        replace(found[0], brca=True, grade_group=5, gleason="5+4", t_stage="T3", cores_taken=None),
        replace(found[1], risk_threshold_percent=7.5, own_biopsy_dates=(day(1), date(2099, 1, 1))),
        replace(found[6], hormones_at_psa=9.5, hormones_from=date.today()),
        irradiated([(1, 1.0), (2, 3.5)], entries=[Event(2.1, EventKind.HORMONE_THERAPY)]),
        diagnosed(),
        busy,
        man(),
        Patient(),
    ]


@pytest.mark.parametrize("patient", men())
def test_the_window(clinician, patient):
    window = clinician.start(a=patient)
    window.record.open("a")
    consultation, seen = window.consultation, set()
    own = consultation.pathway
    for pathway in (*Pathway, own):
        consultation.set_pathway(pathway)
        outlook = clinician.outlook()
        seen |= {*on_screen(window.centralWidget())}
    for choice in (c for part in outlook.parts if isinstance(part, Choices) for c in part.choices):
        for value, _ in choice.options[:5] * (choice.field == "view"):
            consultation.ask(view=value)
            clinician.outlook()
            seen |= {*on_screen(window.results)}
    seen |= {*on_screen(DecisionDialog(window, consultation))}
    seen |= {*on_screen(TimelineDialog(window, patient))}
    clinician.press("Ctrl+I")
    clinician.outlook()
    clinician.press("F11")
    for _ in range(6):
        seen |= {*on_screen(window.patient_view)}
        clinician.press("Right")
    assert plain(seen | {*on_screen(window)}, ALLOWED) == set()


def test_the_other_windows(clinician, qtbot):
    window = clinician.start()
    window.show_patients(1)
    clinician.choose("DEMO-03")
    chart = clinician.outlook() and clinician.chart("").chart
    qtbot.waitUntil(lambda: bool(window.change.text()))
    ChartTables(window, [chart])
    ClinicSetup(window, window.consultation.library, None, Letterhead(), True)
    window.show_worklist()
    rows = window.worklist.worklist.rows.values()
    qtbot.waitUntil(lambda: bool(rows) and all(row.has_prediction for row in rows), timeout=60_000)
    QApplication.processEvents()
    assert plain({*on_screen(window), *(row.summary for row in rows)}, ALLOWED) == set()


@pytest.mark.parametrize("patient", men())
def test_the_report_and_the_letter(qapp, tmp_path, patient):
    as_of = date.today() if patient.simulated else patient.last_visit or 0.0
    models = installed_models(patient.latest_pathway or Pathway.DIAGNOSIS)
    outlooks = [outlook_of(patient, model, as_of, Request("letter")) for model in models]
    save_pdf(path := tmp_path / "a.pdf", [outlook_of(patient, models[0], as_of, Request("paper"))])
    words = [*pdf_text(path).split(), *(x for o in outlooks for x in letter(o).splitlines())]
    assert plain(words, ALLOWED) == set()


def test_the_numbers_are_the_same_and_written_in_the_locales_way():
    outlook = outlook_of(man(dated=True), load_model("prias"), day(2), Request("paper"))
    risk = int(re.findall(r"\d+", outlook.headline)[1])
    assert risk == pytest.approx(100 * FIGURE_5_RISK[2], abs=1.5)
    assert ("14 Ιουλ 2022", "6,9") in [row[:2] for table in outlook.inputs for row in table.rows]
