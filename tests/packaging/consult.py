"""Starts the app as its command does, imports a sheet, and saves the report at the last visit.

python consult.py SHEET REPORT.pdf
"""

import sys

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QFileDialog

import desktop_app
from desktop_app.__main__ import main


def steps(app):
    while not app.activeModalWidget():
        yield
    window = app.activeModalWidget().parent()
    app.activeModalWidget().accept()
    while not window.consultation.outlook:
        yield
    QTimer.singleShot(0, window.menus.import_.trigger)
    while not getattr(app.activeModalWidget(), "attempt", None):
        yield
    app.activeModalWidget().import_button.click()
    while window.record.patient is None or window.record.patient.simulated:
        yield
    window.inputs.as_of.last_visit.click()
    window.menus.pdf.trigger()
    while "Saved" not in window.statusBar().currentMessage():
        yield
    print(
        desktop_app.__file__,
        not window.windowIcon().pixmap(32).isNull(),
        window.fontInfo().family(),
    )
    window.close()


if __name__ == "__main__":
    QFileDialog.getOpenFileName = lambda *_: (sys.argv[1], "")
    QFileDialog.getSaveFileName = lambda *_: (sys.argv[2], "")
    script, timer = steps(QApplication([])), QTimer(interval=20)
    timer.timeout.connect(lambda: next(script, None))
    timer.start()
    sys.exit(main([]))
