"""Times the standalone program in dist/, on a virtual screen: python -m tests.packaging.timing"""

import os
import resource
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from tests.men import save_prias_sheet
from tests.packaging.screen import eventually, running, virtual_screen

PROGRAM = Path(__file__).resolve().parents[2] / "dist/prostate-horizon/prostate-horizon"
MAIN, RUNS = "Prostate Horizon", 7


def cpu_of(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def cpu_of_children():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def in_the_window(screen, folder):
    """A first start, which asks for the clinic's settings and shows a demonstration patient."""
    start, settings = time.monotonic(), {"PROSTATE_HORIZON_DATA": str(folder / "records")}
    with running([PROGRAM], env=screen.environment | settings) as app:
        screen.wait_for("Clinic settings")
        yield "start, until it takes keys", time.monotonic() - start, cpu_of(app)
        screen.press("Clinic settings", "Return")
        screen.press(MAIN, "ctrl+s")
        screen.wait_for("Save the report")
        screen.ask("xdotool", "type", str(report := folder / "report.pdf"))
        time.sleep(0.5)
        start, cpu = time.monotonic(), cpu_of(app)
        screen.ask("xdotool", "key", "Return")
        eventually(report.exists, "the report")
        yield "first PDF from the window", time.monotonic() - start, cpu_of(app) - cpu
        screen.press(MAIN, "ctrl+q")
        app.wait()


def by_command(folder):
    sheet = save_prias_sheet(folder / "prias.xlsx")
    for arguments in (["report", sheet, "--model", "prias"], ["self-check"]):
        start, cpu = time.monotonic(), cpu_of_children()
        command = [PROGRAM, *arguments, "--out", folder / "out.pdf"]
        subprocess.run(command, check=True, capture_output=True)
        yield (
            f"{arguments[0]} to PDF, by command",
            time.monotonic() - start,
            cpu_of_children() - cpu,
        )


if __name__ == "__main__":
    figures = defaultdict(list)
    with virtual_screen() as screen:
        for _ in range(RUNS):
            with tempfile.TemporaryDirectory() as name:
                for what, *times in (*in_the_window(screen, Path(name)), *by_command(Path(name))):
                    figures[what].append(times)
    for what, runs in figures.items():
        wall, cpu = map(statistics.median, zip(*runs, strict=True))
        print(f"{what}: {wall:.2f} s, {cpu:.2f} s of CPU")
