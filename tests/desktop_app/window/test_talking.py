"""Replaying visits, supposing the next one, and showing it to him."""

import re

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QWidget

from desktop_app.outlook.pathways import outlook_of
from models.catalogue import load_model
from models.patient import Psa
from tests.men import FIGURE_5, FIGURE_5_RISK, day, man

PRIAS = load_model("prias")


@pytest.fixture
def window(clinician):
    opened = clinician.start(a=man(dated=True, name="Himself"), b=man(dated=True, name="Another"))
    clinician.choose("a")
    opened.consultation.set_as_of(day(2))
    clinician.outlook()
    return opened


def risk(outlook):
    return int(re.search(r"about (\d+)", outlook.headline)[1])


def test_the_slider_replays_each_visit(clinician, window, qtbot):
    assert risk(clinician.outlook()) == pytest.approx(100 * FIGURE_5_RISK[2], abs=1.5)
    window.inputs.as_of.slider.setFocus()
    clinician.press("Left")
    earlier = day(FIGURE_5[-2][0])
    assert clinician.outlook().as_of == earlier
    alone = outlook_of(man(FIGURE_5[:-1], dated=True), PRIAS, earlier)
    assert clinician.outlook().headline == alone.headline
    qtbot.waitUntil(lambda: window.inputs.as_of.field.text() in window.change.text())
    clinician.press("End")
    assert window.inputs.as_of.today.isChecked()


def test_a_what_if_is_marked_and_never_leaves_the_screen(clinician, window):
    before = clinician.stored
    clinician.press("Ctrl+I")
    clinician.type("9,5\n")
    when = window.consultation.what_if.when
    as_fact = outlook_of(man([*FIGURE_5, (2.5, 9.5)], dated=True), PRIAS, day(2.5))
    assert abs((when - day(2.5)).days) <= 1
    assert clinician.outlook().headline == f"What if: {as_fact.headline}"
    for keys in ("F9", "Ctrl+S", "Ctrl+P", "Ctrl+Shift+P", "Ctrl+D"):
        clinician.press(keys)
        assert "Close it first" in clinician.messages.pop()
        clinician.activate()
    clinician.push("and a biopsy were clear")
    assert f"your last biopsy ({window.what_if.day.text()})" in clinician.outlook().explanation
    clinician.press("F11")
    assert "not a real result" in window.patient_view.page.accessibleDescription()
    assert clinician.stored == before
    assert not window.record.done


def test_dragging_sets_the_psa_under_the_pointer(clinician, window):
    view = clinician.chart("PSA, fitted")

    def at(psa):
        return view.canvas.mapFromScene(view.plot.vb.mapViewToScene(QPointF(2.5, psa)))

    canvas, left = view.canvas.viewport(), Qt.MouseButton.LeftButton
    QTest.mouseClick(canvas, left, pos=at(4))
    assert window.consultation.what_if is None
    clinician.press("Ctrl+I")
    clinician.outlook()
    start, end = at(4), at(9)
    QTest.mousePress(canvas, left, pos=start)
    clinician.outlook()
    QTest.mouseMove(canvas, end + QPoint(5, 0))
    QTest.mouseRelease(canvas, left, pos=end)
    assert float(window.what_if.psa.text()) == pytest.approx(9, abs=0.3)


@pytest.mark.parametrize("leave", ["Ctrl+I", "Ctrl+3", "another man", "another day"])
def test_a_what_if_and_its_typing_slips_end_with_their_grounds(clinician, window, leave):
    clinician.press("Ctrl+I")
    assert window.consultation.what_if.psa == Psa(FIGURE_5[-1][1])
    clinician.fill(window.what_if.day, "1 Jan 2001")
    assert "or later" in window.results.message.text()
    if leave == "another man":
        clinician.choose("b")
    elif leave == "another day":
        clinician.push("Last visit"), clinician.push("Today")
    else:
        clinician.press(leave)
    assert "What if" not in clinician.outlook().headline
    assert not window.what_if.isVisible()


def test_the_patient_view_shows_one_message_and_no_other_man(clinician, window):
    clinician.press("Ctrl+L")
    assert window.worklist.isVisible()
    clinician.activate()
    clinician.press("F11")
    view, seen = window.patient_view, []
    for _ in range(8):
        seen.append(view.page.accessibleName())
        assert not view.page.pixmap().isNull()
        clinician.press("Right")
    assert seen[:2] + seen[-2:] == ["Your decision", "Your numbers", *["Where this comes from"] * 2]
    assert "not as of today" in view.page.accessibleDescription()
    clinician.press("Ctrl+F")
    clinician.push("Show the details")
    assert window.results.isVisible()
    clinician.press("Ctrl+L")
    shown = [each for each in window.findChildren(QWidget) if each.isVisible()]
    assert not {window.patients, window.worklist} & set(shown)
    assert not any("Another" in each.text() for each in shown if isinstance(each, QLabel))


def test_the_patient_view_never_keeps_the_last_mans_numbers(clinician, window):
    clinician.press("F11")
    window.record.open("b")
    assert window.patient_view.page.pixmap().isNull()
