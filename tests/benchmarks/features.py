"""The window's aids to a consultation, on records of 5 and of 200 results, on Linux.

python -m tests.benchmarks.features [men of each kind] [seed]
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the app sets it

import sys
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from desktop_app.drawing.report import save_pdf
from models.catalogue import load_model
from models.joint.simulation import simulate_men
from models.patient import Psa
from models.radiotherapy.period import AfterRadiotherapy
from tests.benchmarks.driving import drive, seen_last_week
from tests.benchmarks.measuring import clocks, show
from tests.men import irradiated, man, on_docetaxel

# For each model: the maker of a record, the years that it spans, and the model's covariates.
KINDS = {
    "prias": (man, 3, lambda _: {"age": 66.0}),
    "sene-m2b": (
        irradiated,
        4,
        lambda model: dict(
            AfterRadiotherapy.of(irradiated([]), model.pathway, 0.0).history().facts
        ),
    ),
    "desmee-current": (partial(on_docetaxel, wants_survival=True), 0.7, lambda _: {}),
}


def simulated(name, results, rng):
    model, (make, years, facts) = load_model(name), KINDS[name]
    times = np.linspace(0.1 * (name == "sene-m2b"), years, results)
    while True:
        drawn = simulate_men(model.structure, model.estimates, facts(model), years + 1, rng)
        values = drawn.measure("psa", times, rng)[:, 0].clip(0.01, 5000).round(2)
        if drawn.event_times[0] > years:
            return seen_last_week(make(zip(times.tolist(), map(Psa, values.tolist()), strict=True)))


class Stopwatch:
    """Wall and CPU seconds from the last start, once all that waits has been painted."""

    def __init__(self):
        self.laps = defaultdict(list)
        self.start()

    def start(self):
        self._began = clocks()

    def lap(self, what):
        QApplication.processEvents()
        self.laps[what].append(clocks() - self._began)

    def show(self, indent=""):
        for what, laps in self.laps.items():
            show(indent + what, laps)


def redraw(watch, what, action, *arguments):
    watch.start()
    action(*arguments)
    yield "ready"
    watch.lap(what)


def talk(window, watch, key):
    yield from redraw(watch, "open him", window.record.open, key)
    yield "explained"
    watch.lap("open him, until the change sentence")
    slider = window.inputs.as_of.slider
    for _ in range(3):
        yield from redraw(watch, "step of the slider", slider.setValue, slider.value() - 1)
        yield "explained"
    window.inputs.as_of.today.click()
    yield "explained"
    window.what_if.toggle()
    yield "explained"
    psa = window.consultation.what_if.psa.value
    for step in (1, 2, 3):
        dragged = (psa + 0.1) * 1.1**step + 0.1 * step
        yield from redraw(watch, "what-if drag", window.results.psa_dragged.emit, dragged)
    window.what_if.toggle()
    yield "explained"
    window.menus.private.trigger()
    yield
    for _ in window.patient_view.messages[1:]:
        watch.start()
        window.patient_view.turn(1)
        watch.lap("page of the patient view")
    window.menus.private.trigger()
    yield


def open_dialogs(window, watch):
    menus = window.menus
    for what, action in (
        ("print preview", menus.preview),
        ("timeline", menus.timeline),
        ("decision", menus.decision),
    ):
        watch.start()
        QTimer.singleShot(0, action.trigger)  # since it returns only when the dialog closes
        while not (dialog := QApplication.activeModalWidget()):
            yield
        watch.lap(what)
        dialog.reject()
        yield


def report(window, watch):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "report.pdf"
        watch.start()
        window.send("paper", lambda _, outlook, __: save_pdf(path, [outlook]) or "Saved.")
        while not path.exists():
            yield
        watch.lap("PDF")


def use_all(groups, window):
    for heading, men in groups.items():
        watch, answered = Stopwatch(), 0
        for key in men:
            yield from talk(window, watch, key)
            answered += bool(window.consultation.outlook.aid)
            yield from open_dialogs(window, watch)
            yield from report(window, watch)
        print(f"{heading}: {answered} of {len(men)} men have numbers")
        watch.show("  ")
    watch = Stopwatch()
    window.show_help()
    watch.lap("open the manual")
    for row in range(1, window.help.contents.count()):
        watch.start()
        window.help.contents.setCurrentRow(row)
        watch.lap("page of the manual")
    watch.show()


def main(count=5, seed=170_000):
    rng = np.random.default_rng(seed)
    groups = {
        f"{name}, {results} results": {
            f"{name}-{results}-{n}": simulated(name, results, rng) for n in range(count)
        }
        for name in KINDS
        for results in (5, 200)
    }
    men = {key: patient for group in groups.values() for key, patient in group.items()}
    return drive(men, partial(use_all, groups))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
