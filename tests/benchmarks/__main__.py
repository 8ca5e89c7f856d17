"""Runs benchmarks in turn, each in its own process. By default, those of time and memory."""

import argparse
import subprocess
import sys

TIMING = ("speed", "features", "memory", "records", "worklist", "workbench", "frozen")
STATISTICAL = ("accuracy", "coverage", "recovery")
GROUPS = {"timing": TIMING, "statistical": STATISTICAL}
CHOICES = {name: (name,) for name in TIMING + STATISTICAL} | GROUPS


def main():
    parser = argparse.ArgumentParser("python -m tests.benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", default=["timing"], help=", ".join(CHOICES))
    chosen, failed = parser.parse_args().names, []
    if unknown := [name for name in chosen if name not in CHOICES]:
        parser.error(f"there is no {', '.join(unknown)}; choose from {', '.join(CHOICES)}")
    for name in dict.fromkeys(name for choice in chosen for name in CHOICES[choice]):
        print(f"\n== {name}", flush=True)
        if subprocess.call([sys.executable, "-u", "-m", f"tests.benchmarks.{name}"]):
            failed.append(name)
    if failed:
        sys.exit(f"\nThese did not finish: {', '.join(failed)}")


if __name__ == "__main__":
    main()
