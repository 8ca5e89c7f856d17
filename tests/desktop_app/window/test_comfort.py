"""The preview, tables behind charts, names for screen readers, themes, help and faults."""

import re
import sys

import pytest
from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtGui import QAccessible, QColor
from PySide6.QtWidgets import QApplication, QToolButton, QToolTip, QWidget

from desktop_app.outlook import palette
from desktop_app.window import faults, layout_memory
from desktop_app.window.help_window import MANUAL
from desktop_app.window.style import apply_style
from desktop_app.window.theme import DARK, shaded_markup
from tests.men import day, man
from tests.pdf import page_texts


@pytest.fixture
def window(clinician):
    opened = clinician.start(a=man(dated=True, name="Secret Name"))
    clinician.choose("a")
    opened.consultation.set_as_of(day(2))
    clinician.outlook()
    return opened


def in_the_dialog(clinician, keys, work):
    """What `work` makes of the dialog that these keys open."""
    found, timer = [], QTimer(interval=10)

    def look():
        if dialog := QApplication.activeModalWidget():
            timer.stop()
            try:
                found.append(work(dialog))
            finally:
                dialog.isVisible() and dialog.reject()

    timer.timeout.connect(look)
    timer.start()
    clinician.press(keys) if isinstance(keys, str) else keys()
    clinician.qtbot.waitUntil(lambda: bool(found))
    return found[0]


def test_the_preview_has_the_pages_of_the_pdf_and_the_letterhead(clinician, window, tmp_path):
    def head(dialog):
        dialog.letterhead.clinic.setText("Riverside Urology")
        dialog.accept()

    in_the_dialog(clinician, window.set_up_clinic, head)
    clinician.activate()
    clinician.pick_file(path := tmp_path / "a.pdf")

    def save(dialog):
        dialog.pages.updatePreview()
        count = dialog.pages.pageCount()
        dialog.done(dialog.SAVE)
        return count

    count = in_the_dialog(clinician, "Ctrl+Shift+P", save)
    clinician.qtbot.waitUntil(path.exists)
    assert [True] * count == ["Riverside Urology" in page for page in page_texts(path)]


def test_a_table_stands_behind_each_chart(clinician, window):
    def read(dialog):
        rows = [dialog.rows.topLevelItem(n) for n in range(dialog.rows.topLevelItemCount())]
        return dialog.charts.count(), {row.text(0): row.text(1) for row in rows}

    count, rows = in_the_dialog(clinician, "Ctrl+T", read)
    assert (count, rows["14 Jul 2022"]) == (5, "PSA 6.9 ng/mL")


def test_every_control_has_a_name_and_the_keyboard_reaches_it(clinician, window):
    actions = [action for menu in window.menuBar().actions() for action in menu.menu().actions()]
    for tab in "1234":
        clinician.press(f"Ctrl+{tab}")
        clinician.outlook()
        for widget in window.findChildren(QWidget):
            if not (widget.isVisible() and widget.isEnabled()):
                continue
            if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
                name = QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)
                assert name or widget.accessibleName(), widget
            elif isinstance(widget, QToolButton) and widget.text() not in ("", "?"):
                assert widget.defaultAction() in actions, widget.text()


def test_a_field_is_explained_from_the_keyboard(clinician, window):
    field = window.inputs.details.fields["prostate_volume_ml"]
    field.setFocus()
    clinician.press("Shift+F1")
    assert field.accessibleDescription()[:20] in QToolTip.text()


def contrast(*colours):
    """As WCAG 2 defines it."""

    def luminance(colour):
        channels = QColor(colour).getRgbF()[:3]
        linear = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
        return sum(w * c for w, c in zip((0.2126, 0.7152, 0.0722), linear, strict=True))

    darker, lighter = sorted(map(luminance, colours))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("shade", [str, DARK.get])
def test_text_stands_out_in_both_themes(shade):
    inks = (palette.INK, palette.MUTED, palette.ACCENT, palette.ALERT)
    pairs = [(ink, ground) for ink in inks for ground in (palette.PAPER, palette.PANEL)]
    pairs += [(palette.ALERT, palette.ALERT_WASH), (palette.CAUTION, palette.CAUTION_WASH)]
    assert min(contrast(*map(shade, pair)) for pair in pairs) >= 4.5


def test_the_dark_theme_darkens_the_screen_and_nothing_else(clinician, window, qapp, tmp_path):
    clinician.answers = ["Change"]
    window.menus.dark.trigger()
    assert (window.isVisible(), window.changes_theme, layout_memory.wants_dark()) == (
        False,
        True,
        True,
    )
    apply_style(qapp, dark=True)
    try:
        clinician.window = window.successor()
        clinician.window.show()
        clinician.activate()
        assert clinician.outlook().patient.name == "Secret Name"
        assert clinician.chart("PSA").canvas.grab().toImage().pixelColor(1, 1).lightness() < 50
        assert shaded_markup(f"<p>{palette.INK}</p>") == f"<p>{palette.INK}</p>"
        assert "Your decision" in clinician.saved_pdf(tmp_path / "a.pdf")
    finally:
        apply_style(qapp)


def test_the_layout_is_remembered(clinician, window):
    window.patients.parent().setSizes([260, 1000])
    wide = window.patients.width()
    layout_memory.remember(window)
    again = clinician.start()
    assert again.patients.width() < 200 < wide
    layout_memory.show_as_remembered(again)
    again.resize(1366, 768)  # the test's screen is smaller
    QApplication.processEvents()
    assert again.patients.width() == wide


def test_the_manual_opens_and_its_links_stay_inside(clinician, window):
    clinician.press("F1")
    text = window.help.text
    assert text.toPlainText().startswith("The consultation")
    text.anchorClicked.emit(QUrl("records.md#history"))
    assert text.textCursor().block().text() == "History"
    for page in MANUAL.glob("*.md"):
        for name, anchor in re.findall(r"\]\(([\w-]+\.md)#?([\w-]*)\)", page.read_text("utf-8")):
            text.anchorClicked.emit(QUrl(f"{name}#{anchor}"))
            title = (MANUAL / name).read_text("utf-8").partition("\n")[0]
            assert text.toPlainText().startswith(title.lstrip("# "))
            assert not anchor or anchor[-4:] in text.textCursor().block().text().lower().replace(
                " ", "-"
            )


def test_an_unexpected_error_is_told_calmly_and_logged_without_him(clinician, window, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    faults.catch_unexpected(window.consultation.withdrawn.emit)
    QTimer.singleShot(0, lambda: int(window.record.patient.name))
    clinician.qtbot.waitUntil(lambda: bool(clinician.messages))
    logged = faults.log_path().read_text()
    assert "ValueError" in logged
    assert "test_comfort.py" in logged
    assert "Secret" not in logged + clinician.messages[0]
    assert window.results.shown is None
    clinician.activate()
    clinician.press("F5")
    assert "men like you" in clinician.outlook().headline
