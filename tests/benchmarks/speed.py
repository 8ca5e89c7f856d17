"""Times and memory of the engine, the window and the command line, on Linux.

python -m tests.benchmarks.speed [first seed]
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the app sets it
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import gc
import sys
import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from desktop_app.commands.batch import rows_by_man
from desktop_app.outlook.pathways import outlook_of
from desktop_app.outlook.request import Request
from desktop_app.records.export import patient_table
from desktop_app.records.files import write_table
from desktop_app.records.storage.approvals import library
from desktop_app.records.storage.store import Store
from models.catalogue import load_model
from models.patient import Psa
from tests.awkward_men import (
    awkward_man,
    registry_man,
    simulated_irradiated,
    simulated_on_docetaxel,
)
from tests.benchmarks.measuring import COMMAND, clocks, peak_megabytes, show, timed, until_painted

MEN = {
    "predict-1.1": lambda _, seed: registry_man(seed),
    "prias": awkward_man,
    "prias-dre": awkward_man,
    "sene-m2b": lambda model, seed: simulated_irradiated(model, seed)[0],
    "desmee-current": lambda model, seed: replace(
        simulated_on_docetaxel(model, seed, [30])[0], wants_survival=True
    ),
}


def engine(seeds):
    for name, make in MEN.items():
        model, seconds = load_model(name), []
        for patient in (make(model, seed) for seed in seeds):
            began = clocks()
            list(rows_by_man([(patient, patient.last_visit or 0.0)], model, Request()))
            seconds.append(clocks() - began)
        show(f"{name}, all of one man's figures", seconds)


def window(seeds, folder):
    from desktop_app.drawing.application import application
    from desktop_app.drawing.report import save_pdf
    from desktop_app.window.main_window import MainWindow
    from desktop_app.window.style import apply_style

    apply_style(application())
    main = MainWindow(store := Store(folder / "window.sqlite"))
    main.show()
    gc.disable()

    psa, fields = main.inputs.psa.entries, main.inputs.details.fields
    edit_psa = {"edit a PSA": lambda: psa.setData(psa.index(0, 1), "6.1")}
    slider = main.results.controls["schedules"].slider
    on_surveillance = edit_psa | {"move the threshold": lambda: slider.setValue(12)}
    actions = {
        "predict-1.1": {
            "edit a PSA": lambda: fields["psa_at_diagnosis"].take(Psa(31.15)),
            "another view": lambda: main.consultation.ask(view="Curves"),
            "edit under the curves": lambda: fields["psa_at_diagnosis"].take(Psa(6.15)),
        },
        "prias": on_surveillance,
        "prias-dre": on_surveillance,
        "sene-m2b": edit_psa
        | {
            "past visits": lambda: main.consultation.ask(view="Past visits"),
            "compare models": lambda: main.consultation.ask(view="Compare models"),
            "parameter interval": lambda: main.consultation.ask(view="", parameter_interval=True),
        },
        "desmee-current": edit_psa,
    }
    for name, make in MEN.items():
        model, seconds = load_model(name), defaultdict(list)
        for seed in seeds:
            main.record.open(None)
            main.consultation.ask(view="")
            if model.pathway == "surveillance":
                store.keep_settings(surveillance_model=name)
                main.consultation.set_library(library(store))
            store.apply({(key := f"{name}{seed}"): (None, patient := make(model, seed))})
            seconds["open a patient"].append(until_painted(main, main.record.open, key))
            for action, act in actions[name].items():
                seconds[action].append(until_painted(main, act))
            began = clocks()
            printed = outlook_of(patient, model, main.consultation.as_of, Request("paper"))
            save_pdf(folder / "report.pdf", [printed])
            seconds["PDF"].append(clocks() - began)
        for action, found in seconds.items():
            show(f"{name}, window: {action}", found)
    print(f"window, after {len(MEN) * len(seeds)} men: {peak_megabytes():.0f} MB at the peak")
    main.close()


def command_line(seed, folder, command=COMMAND):
    for name, counts in {
        "predict-1.1": (1, 10_000, 100_000),
        "prias": (1, 200, 2000),
        "sene-m2b": (1, 200, 2000),
        "desmee-current": (1, 200, 2000),
    }.items():
        made = [MEN[name](load_model(name), seed + n) for n in range(2000)]
        for count in counts:
            batch = [replace(made[n % len(made)], patient_id=str(n)) for n in range(count)]
            write_table(path := folder / "batch.csv", *patient_table(batch))
            times = ("--times", "10,15") * (name == "predict-1.1")
            predict = ("predict", path, "--model", name, *times, "--out", folder / "out.csv")
            timed(f"predict, {name}, {count} men", *command, *predict)
            if count == 1:
                report = ("report", path, "--model", name, "--out", folder / "report.pdf")
                timed(f"report, {name}", *command, *report)


def main(first_seed=181_000):
    engine(range(first_seed, first_seed + 360))
    with tempfile.TemporaryDirectory() as folder:
        window(range(first_seed + 1000, first_seed + 1045), Path(folder))
        command_line(first_seed, Path(folder))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
