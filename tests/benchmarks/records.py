"""Importing, a full store in the window, and refusals at the limits, on Linux.

python -m tests.benchmarks.records [seed]
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the app sets it
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import gc
import sys
import tempfile
import time
import zipfile
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import numpy as np
from PySide6.QtCore import QTimer

from desktop_app.drawing.application import application
from desktop_app.records.export import patient_table
from desktop_app.records.files import write_table
from desktop_app.records.source import Source
from desktop_app.records.storage.location import store_path
from desktop_app.records.storage.store import Store
from desktop_app.window.main_window import MainWindow
from desktop_app.window.style import apply_style
from models.catalogue import load_model
from models.simulating import dated
from models.surveillance.simulation import simulate
from tests.benchmarks.measuring import COMMAND, clocks, peak_megabytes, show, timed, until_painted

FILES = ((200_000, "csv"), (1, "csv"), (2000, "csv"), (2000, "xlsx"), (20_000, "csv"))

# Starts the app as its command does, opens a patient, and quits once his charts are painted.
FIRST_OUTLOOK = """
import os, sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from desktop_app.__main__ import main
app = QApplication([])
def open_first():
    (window,) = (w for w in app.topLevelWidgets() if hasattr(w, "consultation"))
    window.consultation.ready.connect(lambda: (window.repaint(), os._exit(0)))
    window.record.open(window.patients.shown[0].key)
QTimer.singleShot(0, open_first)
sys.exit(main([]))
"""


def write_cohort(path, count, seed):
    """Each man has 15 results, and is still within the model's horizon."""
    model, rng = load_model("prias"), np.random.default_rng(seed)
    drawn = [
        dated(man, date.today() - timedelta(weeks=274))
        for man in simulate(model, 600, rng, 5.2)
        if len(man.psa_results) == 15
    ]
    men = [replace(drawn[n % len(drawn)], patient_id=str(n), name=f"Man {n}") for n in range(count)]
    write_table(path, *patient_table(men))
    return path


def importing(folder, seed, command=COMMAND, files=FILES):
    """Leaves the data folder set to the last file's store."""
    for count, suffix in files:
        os.environ["PROSTATE_HORIZON_DATA"] = str(folder / f"store-{count}-{suffix}")
        path = write_cohort(folder / f"{count}.{suffix}", count, seed)
        timed(f"import {path.name}", *command, "import", path)
    timed("the same again", *command, "import", path)
    timed(f"export of {count:,}", *command, "export", "--out", folder / "out.csv")


def window(folder, seed):
    os.environ["PROSTATE_HORIZON_DATA"] = str(folder / "window")
    apply_style(app := application())
    main = MainWindow(store := Store(store_path()))
    store.keep_settings(surveillance_model="prias")
    main.show()
    gc.disable()
    ticks = [time.perf_counter()]

    def press_import():
        ticks.append(time.perf_counter())
        if getattr(dialog := app.activeModalWidget(), "attempt", None):
            dialog.import_button.click()

    (timer := QTimer(interval=10)).timeout.connect(press_import)
    timer.start()
    main.records.import_all([Source.of_file(folder / "20000.csv", store)])
    timer.stop()
    print(
        f"window: import of 20,000: {time.perf_counter() - ticks[0]:.2f} s, "
        f"{peak_megabytes():.0f} MB, longest freeze {1000 * np.diff(ticks).max():.0f} ms"
    )
    until_painted(main, main.consultation.refresh)
    rng, searches = np.random.default_rng(seed), []
    for words in (
        f"man {number}"[:length] for number in rng.integers(20_000, size=10) for length in range(9)
    ):
        began = clocks()
        main.patients.search.setText(words)
        app.processEvents()
        searches.append(clocks() - began)
    show("window: search", searches)
    main.patients.search.clear()
    keys = rng.choice([listing.key for listing in store.listings()], 100)
    show(
        "window: switch patient", [until_painted(main, main.record.open, str(key)) for key in keys]
    )
    main.close()
    store.close()
    timed("start to first outlook", sys.executable, "-c", FIRST_OUTLOOK)


def limits(folder):
    def zipped(name, piece, count):
        with zipfile.ZipFile(folder / name, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr("xl/worksheets/sheet1.xml", piece * count)

    (folder / "size.csv").write_bytes(b"x" * 301_000_000)
    (folder / "rows.csv").write_bytes(
        b"date,psa\n" + (b"2021-04-03," + b"5" * 60 + b"\n") * 4_100_000
    )
    (folder / "columns.csv").write_bytes(b"date,psa" + b",x" * 100_000_000)
    (folder / "nesting.json").write_bytes(b'{"a":' * 9_000_000)
    (folder / "size.json").write_bytes(b'{"a":"' + b"x" * 290_000_000)
    zipped("unpacked.xlsx", b" ", 301_000_000)
    zipped("rows.xlsx", b"<row>" + b" " * 270 + b"</row>", 1_050_000)
    zipped("nesting.xlsx", b"<a>", 90_000_000)
    for path in sorted(folder.iterdir()):
        timed(f"refusal of {path.name}", *COMMAND, "read", path, status=1)


def main(seed=171_000):
    with tempfile.TemporaryDirectory() as folder:
        importing(Path(folder), seed)
        window(Path(folder), seed)
    with tempfile.TemporaryDirectory() as folder:
        limits(Path(folder))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
