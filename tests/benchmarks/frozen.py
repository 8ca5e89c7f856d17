"""Builds the standalone program into dist/, then times its window and commands, on Linux.

python -m tests.benchmarks.frozen [seed]

It needs packaging/requirements-build.txt, Xvfb, openbox and xdotool.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from desktop_app.records.storage.location import store_path
from desktop_app.records.storage.store import Store
from tests.benchmarks import records, speed, workbench
from tests.packaging.screen import running, virtual_screen
from tests.packaging.timing import MAIN, PROGRAM, RUNS, cpu_of

BUILD = Path(__file__).resolve().parents[2] / "packaging" / "build.py"


def start_with_the_imported_men():
    with closing(Store(store_path())) as store:
        store.keep_settings(surveillance_model="prias")
        count, runs = len(store.listings()), []
    with virtual_screen() as screen:
        for _ in range(RUNS):
            began = time.perf_counter()
            with running([PROGRAM], env=screen.environment) as app:
                screen.wait_for(MAIN)
                runs.append((time.perf_counter() - began, cpu_of(app)))
                screen.press(MAIN, "ctrl+q")
                app.wait(60)
    wall, cpu = map(statistics.median, zip(*runs, strict=True))
    print(f"start with {count:,} men, until it takes keys: {wall:.2f} s, {cpu:.2f} s of CPU")


def main(seed=181_000):
    os.environ.pop("QT_QPA_PLATFORM", None)  # the other benchmarks draw off screen
    for step in ([BUILD], ["-m", "tests.packaging.timing"]):
        if status := subprocess.call([sys.executable, *step]):
            sys.exit(status)
    with tempfile.TemporaryDirectory() as name:
        folder, command = Path(name), [PROGRAM]
        records.importing(folder, seed, command, records.FILES[1:])
        start_with_the_imported_men()
        speed.command_line(seed, folder, command)
        for men in workbench.SIZES["sene-m2b"]:
            workbench.run_jobs(folder, seed, "sene-m2b", men, ["fit"], command)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
