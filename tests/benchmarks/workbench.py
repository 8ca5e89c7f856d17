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


def main(seed=60_000):
    timed("start-up, by fit --help", *COMMAND, "fit", "--help")
    for name, options in (
        ("pbc2", "--covariates drug,age"),
        ("psa_sim", "--covariates high_risk --link value,slope --trajectory radiotherapy"),
    ):
        if (PEERS / name).is_dir():
            files = (PEERS / name / f"{table}.csv" for table in ("subjects", "visits"))
            timed(f"fit {name}", *COMMAND, "fit", *files, *options.split())
    with tempfile.TemporaryDirectory() as folder:
        file, report = Path(folder) / "men.csv", Path(folder) / "report.pdf"
        for name, sizes in SIZES.items():
            for men in sizes:
                jobs = {
                    "simulate": ("--men", men, "--seed", seed, "--out", file),
                    "fit": (file,),
                    "validate": (file, *TEN_LANDMARKS.get(name, ())),
                }
                if men == sizes[0]:
                    jobs["recalibrate"] = (file, "--report", report)
                for job, options in jobs.items():
                    timed(f"{job} {name}, {men} men", *COMMAND, job, *options, "--model", name)
    for study in ("desmee", "schedules"):
        timed(f"study {study}, 2000 men", *COMMAND, "simulate", "--study", study, "--men", 2000)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
