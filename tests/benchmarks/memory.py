"""The window's memory while the patient is changed among 400 men of all pathways, on Linux.

python -m tests.benchmarks.memory [changes] [seed]
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the app sets it

import gc
import sys
from functools import partial

import numpy as np
from PySide6.QtWidgets import QApplication

from models.catalogue import load_model
from tests.benchmarks.driving import drive, seen_last_week
from tests.benchmarks.measuring import megabytes, peak_megabytes
from tests.benchmarks.speed import MEN

MODELS = ("predict-1.1", "prias", "sene-m2b", "desmee-current")


def mixed_men(seed):
    men = {}
    for number in range(400):
        name = MODELS[number % len(MODELS)]
        man = MEN[name](load_model(name), seed + number)
        men[f"Man {number}"] = seen_last_week(man) if man.last_visit else man
    return men


def change_patients(keys, window):
    """The app's own timer collects the garbage. Each man stays until all his results are shown."""
    sizes, answered = [], 0
    for count, key in enumerate(keys, 1):
        window.record.open(str(key))
        yield "explained"
        answered += bool(window.consultation.outlook.aid)
        sizes.append(megabytes())
        if count % 100 == 0:
            print(
                f"after {count}: {sizes[-1]:.0f} MB, {len(gc.get_objects())} objects, "
                f"{len(QApplication.allWidgets())} widgets"
            )
    later = sizes[len(sizes) // 2 :]
    growth = 100 * np.polyfit(range(len(later)), later, 1)[0]
    print(f"{answered} had a patient's page; {peak_megabytes():.0f} MB at the peak")
    print(f"over the second half: {growth:+.1f} MB for each 100 changes")


def main(changes=1000, seed=190_000):
    men = mixed_men(seed)
    keys = np.random.default_rng(seed).choice(list(men), changes)
    return drive(men, partial(change_patients, keys))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
