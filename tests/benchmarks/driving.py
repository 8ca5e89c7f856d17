"""The app as its command starts it, worked by a script from the app's own event loop.

A nested loop would put off Qt's deletions, and so seem to leak.
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the app sets it
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import tempfile
import traceback
from contextlib import closing
from dataclasses import replace
from datetime import date, timedelta

from PySide6.QtCore import QTimer

from desktop_app.drawing.application import application
from desktop_app.records.storage.location import store_path
from desktop_app.records.storage.store import Store
from desktop_app.window.main_window import MainWindow
from desktop_app.window.start import run_window
from models.simulating import dated

_PATIENCE_MS = 60_000


def seen_last_week(patient):
    days = round(365.25 * patient.last_visit) + 7
    return dated(patient, date.today() - timedelta(days=days))


def drive(men, script):
    """`script(window)` yields what it waits for: "ready", "explained", or None for one turn."""
    app = application()
    watchdog = QTimer(singleShot=True, interval=_PATIENCE_MS)
    window = steps = awaited = None

    def begin():
        nonlocal window, steps
        (window,) = (each for each in app.topLevelWidgets() if isinstance(each, MainWindow))
        window.showNormal()
        window.resize(1366, 768)
        window.consultation.ready.connect(lambda: arrive("ready"))
        window.consultation.explained.connect(lambda: arrive("explained"))
        steps = script(window)
        advance()

    def arrive(event):
        nonlocal awaited
        if event == awaited:
            awaited = None
            turn.start()

    def advance():
        nonlocal awaited
        watchdog.start()
        try:
            if (awaited := next(steps)) is None:
                turn.start()
        except StopIteration:
            end(0)
        except Exception:  # which the app would only log
            traceback.print_exc()
            end(1)

    def give_up():
        print(f"gave up waiting until {awaited}")
        end(1)

    def end(status):
        window.close()
        app.exit(status)

    turn = QTimer(singleShot=True, interval=1)
    turn.timeout.connect(advance)
    watchdog.timeout.connect(give_up)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PROSTATE_HORIZON_DATA"] = folder
        with closing(Store(store_path())) as store:
            store.keep_settings(surveillance_model="prias")
            store.apply(
                {key: (None, replace(man, patient_id=key, name=key)) for key, man in men.items()}
            )
        QTimer.singleShot(0, begin)
        return run_window()
