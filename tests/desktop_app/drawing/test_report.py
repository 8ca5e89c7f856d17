import os
import re
import subprocess
import sys
from contextlib import closing

import numpy as np
import pypdfium2
import pytest
from PySide6.QtGui import QColor, QImage, QPageLayout
from PySide6.QtPrintSupport import QPrinter

from desktop_app.drawing.letterhead import Letterhead
from desktop_app.drawing.report import print_reports, save_pdf
from desktop_app.outlook import palette
from desktop_app.outlook.pathways import outlook_of
from desktop_app.outlook.request import Request
from models.catalogue import load_model
from models.patient import Biopsy, Bound, MriScan, Psa, PsaResult
from models.timeline import spell
from tests.men import FIGURE_5, FIGURE_5_RISK, START, day, irradiated, man, save_prias_sheet
from tests.pdf import page_texts, pdf_text

pytestmark = pytest.mark.usefixtures("qapp")
ZOOM = 5


def outlook(patient):
    return outlook_of(patient, load_model("prias"), day(2), Request("paper"))


def words_on(page):
    """Each word, with its centre in pixels of the page's picture."""
    text = page.get_textpage()
    for found in re.finditer(r"\S+", text.get_text_range()):
        boxes = np.array([text.get_charbox(index) for index in range(*found.span())])
        left, bottom, right, top = (*boxes[:, :2].min(axis=0), *boxes[:, 2:].max(axis=0))
        yield found[0], ZOOM * (left + right) / 2, ZOOM * (page.get_height() - (bottom + top) / 2)


def assert_ticks_and_data_agree(path):
    """Where the printed labels put a value, the rendered page has its dot."""
    with closing(pypdfium2.PdfDocument(path)) as document:
        page = document[1]
        picture = page.render(ZOOM, rev_byteorder=True).to_numpy()[:, :, :3].astype(int)
        words = list(words_on(page))
        assert not [x for x in page.get_objects() if isinstance(x, pypdfium2.PdfImage)]
    top, bottom = (next(y for text, _, y in words if text == key) for key in ("forecast", "Dots:"))
    numbers = [(int(t), x, y) for t, x, y in words if t.isdigit() and top + 20 < y < bottom - 20]
    middle = picture.shape[1] / 2
    for on_left, colour, points in (
        (True, palette.INK, FIGURE_5),
        (False, palette.RISK, [(2, 100 * FIGURE_5_RISK[2])]),
    ):
        own = [label for label in numbers if (label[1] < middle) == on_left]
        years = [((START.replace(n, 1, 1) - START).days / 365.25, x) for n, x, _ in own if n > 2000]
        edge = min(x for n, x, _ in own if n == 0)
        heights = [(n, y) for n, x, y in own if n < 2000 and abs(x - edge) < 7 * ZOOM]
        assert min(len(years), len(heights)) >= 3
        across, up = (np.polyfit(*np.transpose(ticks), 1) for ticks in (years, heights))
        for time, value in points:
            x, y = round(np.polyval(across, time)), round(np.polyval(up, value))
            patch = picture[y - 3 : y + 4, x - 3 : x + 4]  # wider than any line
            assert np.abs(patch - QColor(colour).getRgb()[:3]).max() < 12, (time, value)


@pytest.mark.parametrize("resolution", [96, 300, 1200])
def test_ticks_and_data_agree_in_the_pdf(tmp_path, resolution):
    save_pdf(path := tmp_path / "report.pdf", [outlook(man(dated=True))], resolution)
    assert_ticks_and_data_agree(path)


def test_ticks_and_data_agree_on_a_high_resolution_printer(tmp_path):
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setOutputFileName(str(path := tmp_path / "printed.pdf"))
    Letterhead().set_up(printer)
    print_reports(printer, [outlook(man(dated=True))])
    assert_ticks_and_data_agree(path)


@pytest.mark.parametrize("screen", [{"QT_FONT_DPI": "72"}, {"QT_SCALE_FACTOR": "1.5"}])
def test_ticks_and_data_agree_whatever_the_screen(tmp_path, screen):
    sheet, path = save_prias_sheet(tmp_path / "a.xlsx"), tmp_path / "report.pdf"
    command = [
        sys.executable,
        "-m",
        "desktop_app",
        "report",
        sheet,
        "--model",
        "prias",
        "--out",
        path,
    ]
    subprocess.run(command, env=os.environ | screen, check=True)
    assert_ticks_and_data_agree(path)


def test_the_report_is_searchable_and_complete(tmp_path):
    extra = [PsaResult(day(0.1), Psa(0.1, Bound.BELOW), "wrong <i>sample</i>")]
    shown = outlook(man(dated=True, entries=extra, name="<b>Å & B</b>", patient_id="007"))
    save_pdf(path := tmp_path / "report.pdf", [shown])
    text = pdf_text(path)
    for words in (
        shown.headline, shown.basis, "fitted and forecast", "14 Jul 2022 6.9", "<0.1", "<i>sample",
        "Every year now, Mar 2025", "BJU International", "AUC", "does not see MRI",
        "not a certified medical device",
    ):  # fmt: skip
        assert words in text
    assert all(page.startswith("<b>Å & B</b> · ID 007") for page in page_texts(path))


def test_a_long_record_runs_over_pages_and_loses_nothing(tmp_path):
    results = [(step / 100, 5 + step / 1000) for step in range(1, 200)]
    save_pdf(
        path := tmp_path / "report.pdf", [outlook(man(results, dated=True, name="Long " * 40))]
    )
    pages = page_texts(path)
    assert f"page {len(pages)} of {len(pages)}" in pages[-1]
    assert all(f" {value:.10g}" in " ".join(pages) for _, value in results)


def test_landscape_paper_loses_nothing(tmp_path):
    printer = QPrinter()
    printer.setOutputFileName(str(path := tmp_path / "printed.pdf"))
    printer.setPageOrientation(QPageLayout.Orientation.Landscape)
    print_reports(printer, [outlook(man(dated=True))])
    assert "PRIAS protocol Sep 2024" in pdf_text(path)


def test_each_man_has_his_own_pages_and_a_simulated_one_is_marked(tmp_path):
    upgraded = man(dated=True, entries=[Biopsy(day(2), 2)], name="Second", simulated=True)
    save_pdf(path := tmp_path / "report.pdf", [outlook(man(dated=True)), outlook(upgraded)])
    *first, second = page_texts(path)
    assert not any("Second" in page or "Simulated" in page for page in first)
    assert "Simulated demonstration patient" in second
    assert "showed grade group 2" in second
    assert "men like you" not in second


def test_many_past_visits_run_over_pages(tmp_path):
    results = [(1 + step / 20, 1) for step in range(70)]
    patient = irradiated(results, dated=True)
    save_pdf(
        path := tmp_path / "a.pdf",
        [outlook_of(patient, load_model("sene-m2b"), patient.last_visit, Request("paper"))],
    )
    assert all(f"{spell(day(time))} 1.0 ng/mL" in pdf_text(path) for time, _ in results)


@pytest.mark.parametrize(("paper", "points"), [("A4", (595, 842)), ("Letter", (612, 792))])
def test_his_page_is_one_page_however_crowded(tmp_path, paper, points):
    crowded = man(
        dated=True, name="Long " * 40, simulated=True, entries=[MriScan(day(1.9), 5, True)],
        risk_threshold_percent=7, own_biopsy_dates=(day(1), day(3)),
    )  # fmt: skip
    letterhead = Letterhead("<i>St Anne</i> Urology", paper=paper)
    save_pdf(path := tmp_path / "a.pdf", [outlook(crowded)], letterhead=letterhead)
    pages = page_texts(path)
    for words in ("Your decision", "Your own dates", "Your notes", "have not endorsed it"):
        assert words in pages[0]
    assert "For the clinician" in pages[1]
    assert all("<i>St Anne</i> Urology" in page for page in pages)
    with closing(pypdfium2.PdfDocument(path)) as document:
        assert document[0].get_size() == pytest.approx(points, abs=1)
        assert max(y for _, _, y in words_on(document[0])) < ZOOM * (points[1] - 14 / 25.4 * 72)


def test_the_command_line_heads_each_page_with_the_logo(tmp_path, run):
    logo = QImage(4000, 1000, QImage.Format.Format_RGB32)
    logo.fill(QColor("green"))
    logo.save(str(tmp_path / "logo.jpg"))
    command = ("report", save_prias_sheet(tmp_path / "a.xlsx"), "--model", "prias", "--out")
    path = tmp_path / "a.pdf"
    assert run(*command, path, "--logo", tmp_path / "logo.jpg")[0] == 0
    with closing(pypdfium2.PdfDocument(path)) as document:
        for page in document:
            (image,) = (x for x in page.get_objects() if isinstance(x, pypdfium2.PdfImage))
            left, bottom, right, top = image.get_bounds()
            assert (right - left) / (top - bottom) == pytest.approx(4, rel=0.02)
    status, _, message = run(*command, path, "--logo", tmp_path / "a.xlsx")
    assert (status, "a.xlsx is not a PNG or JPEG" in message) == (1, True)
