"""The workbench's jobs through the command line: time, CPU time and memory.

python -m tests.benchmarks.workbench [seed]
"""

import sys
import tempfile
from pathlib import Path

from tests.benchmarks.measuring import COMMAND, timed

PEERS = Path(__file__).resolve().parents[3] / "shared" / "peers" / "data"
SIZES = {
    "sene-m2b": (2000, 20_000),
    "prias": (2000, 20_000),
    "predict-1.1": (2000, 20_000),
    "desmee-current": (400, 4000),
}
TEN_LANDMARKS = {
    "sene-m2b": ("--landmarks", "1,1.5,2,2.5,3,3.5,4,4.5,5,6"),
    "prias": ("--landmarks", "0.5,1,1.5,2,2.5,3,3.5,4,4.5,5"),
}


def run_jobs(folder, seed, name, men, jobs, command=COMMAND):
    """On a cohort that is simulated first."""
    file = folder / "men.csv"
    options = {
        "simulate": ("--men", men, "--seed", seed, "--out", file),
        "fit": (file,),
        "validate": (file, *TEN_LANDMARKS.get(name, ())),
        "recalibrate": (file, "--report", folder / "report.pdf"),
    }
    for job in ("simulate", *jobs):
        timed(f"{job} {name}, {men} men", *command, job, *options[job], "--model", name)


def main(seed=160_000):
    timed("start-up, by fit --help", *COMMAND, "fit", "--help")
    for name, options in (
        ("pbc2", "--covariates drug,age"),
        ("psa_sim", "--covariates high_risk --link value,slope --trajectory radiotherapy"),
    ):
        if (PEERS / name).is_dir():
            files = (PEERS / name / f"{table}.csv" for table in ("subjects", "visits"))
            timed(f"fit {name}", *COMMAND, "fit", *files, *options.split())
    with tempfile.TemporaryDirectory() as folder:
        for name, (few, many) in SIZES.items():
            run_jobs(Path(folder), seed, name, few, ("fit", "validate", "recalibrate"))
            run_jobs(Path(folder), seed, name, many, ("fit", "validate"))
    for study in ("desmee", "schedules"):
        timed(f"study {study}, 2000 men", *COMMAND, "simulate", "--study", study, "--men", 2000)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
