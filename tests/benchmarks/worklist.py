"""The worklist over 200 and 20,000 stored men: opening, filling, stalls and memory, on Linux.

python -m tests.benchmarks.worklist [seed]
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the app sets it
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import gc
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import numpy as np

FILLING_SECONDS = 15
DIFFERENT_MEN = 503  # a prime, so that a day has no man twice, whom the engine would remember


def stock(store, count, seed):
    """Men in their first five years of surveillance, with visits over the next 100 days."""
    from models.catalogue import load_model
    from models.simulating import dated
    from models.surveillance.simulation import simulate

    model, rng, today, drawn = load_model("prias"), np.random.default_rng(seed), date.today(), []
    for years in rng.uniform(1, 5, min(count, DIFFERENT_MEN)):
        (man,) = simulate(model, 1, rng, years)
        drawn.append(dated(man, today - timedelta(days=round(365.25 * years))))
    men = (
        replace(
            drawn[n % len(drawn)],
            patient_id=str(n),
            name=f"Man {n}",
            next_visit=today + timedelta(days=n % 100),
        )
        for n in range(count)
    )
    store.apply({man.patient_id: (None, man) for man in men})


def run_until(done, most=600):
    """The seconds taken, and the longest wait between turns of the event loop."""
    from PySide6.QtCore import QEventLoop, Qt, QTimer

    loop, turns = QEventLoop(), [time.perf_counter()]

    def turn():
        turns.append(time.perf_counter())
        if len(turns) % 10 == 0 and (done() or turns[-1] - turns[0] > most):
            loop.quit()

    timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(turn)
    timer.start()
    loop.exec()
    timer.stop()
    return turns[-1] - turns[0], max(np.diff(turns))


def measure(app, store, count):
    from desktop_app.window.main_window import MainWindow
    from desktop_app.window.worklist_window import WorklistWindow
    from tests.benchmarks.measuring import clocks, peak_megabytes, show, until_painted

    def painted(action, *arguments):
        began = clocks()
        action(*arguments)
        app.processEvents()
        return clocks() - began

    main = MainWindow(store)
    painted(main.show)
    until_painted(main, main.record.open, "0")
    show(
        "consultation alone", [until_painted(main, main.record.open, str(n)) for n in range(1, 21)]
    )
    before, began = peak_megabytes(), time.perf_counter()
    window = WorklistWindow(main, main.consultation, store)
    painted(window.show)
    print(f"open, with names: {1000 * (time.perf_counter() - began):.0f} ms")

    rows = window.worklist.rows.values()
    seconds, stall = run_until(lambda: all(row.has_facts for row in rows))
    print(f"overdue tests of all: {seconds:.1f} s, longest stall {1000 * stall:.0f} ms")
    seconds, stall = run_until(lambda: all(row.has_prediction for row in rows), FILLING_SECONDS)
    rate = sum(row.has_prediction for row in rows) / seconds
    print(f"risks: {rate:.1f} men a second, longest stall {1000 * stall:.0f} ms")
    if count > DIFFERENT_MEN:
        opened = [until_painted(main, main.record.open, str(n)) for n in range(21, 41)]
        show("consultation while it fills", opened)
    show("sort", [painted(window.sort.setCurrentIndex, n) for n in range(window.sort.count())])
    show("search", [painted(window.search.setText, "man 123"[:n]) for n in range(8)])
    print(f"memory: {before:.0f} MB before, {peak_megabytes():.0f} MB with it and its process")
    print(f"shut down: {1000 * painted(window.shut_down)[0]:.0f} ms")
    main.close()


def main(seed=171_000):
    # Imported late, since the worklist's process imports this module too, and needs no Qt.
    from desktop_app.drawing.application import application
    from desktop_app.records.storage.store import Store
    from desktop_app.window.style import apply_style

    app = application()
    apply_style(app)
    gc.disable()  # as in the app: Qt objects must not be collected on a worker's thread
    for count in (200, 20_000):
        print(f"{count:,} men")
        with (
            tempfile.TemporaryDirectory() as folder,
            closing(Store(Path(folder) / "patients.sqlite")) as store,
        ):
            stock(store, count, seed)
            measure(app, store, count)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
