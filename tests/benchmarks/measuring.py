"""Timing, and the peak memory of a process, on Linux."""

import contextlib
import gc
import resource
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

COMMAND = (sys.executable, "-m", "desktop_app")


def clocks():
    """Wall and CPU seconds."""
    return np.array([time.perf_counter(), time.process_time()])


def show(what, laps):
    """Each lap is a difference of `clocks`."""
    wall, cpu = (
        "{:.0f}, {:.0f}, {:.0f}".format(*each)
        for each in 1000 * np.quantile(laps, [0.5, 0.95, 1], axis=0).T
    )
    print(f"{what}: {wall} ms; CPU {cpu} ms (median, 95th percentile, most)")


def megabytes(measure="VmRSS", process="self"):
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.partition(f"{measure}:")[2].split()[0]) / 1024


def peak_megabytes(process="self"):
    """With its child processes, whose shared pages are counted twice."""
    lists = Path(f"/proc/{process}/task").glob("*/children")
    children = [child for listed in lists for child in listed.read_text().split()]
    return megabytes("VmHWM", process) + sum(map(peak_megabytes, children))


def _children_cpu():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def timed(what, *command, status=0):
    began, peak, used = time.perf_counter(), 0, _children_cpu()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(list(map(str, command)), **quiet)
    while process.poll() is None:
        with contextlib.suppress(IndexError, OSError):  # it has just ended
            peak = max(peak, peak_megabytes(process.pid))
        time.sleep(0.01)
    assert process.returncode == status, what
    seconds, cpu = time.perf_counter() - began, _children_cpu() - used
    print(f"{what}: {seconds:.2f} s, {cpu:.2f} CPU s, {peak:.0f} MB", flush=True)


def until_painted(window, action, *arguments):
    """Wall and CPU seconds from an action to the redrawn outlook."""
    loop, began = QEventLoop(), clocks()
    window.consultation.ready.connect(loop.quit)
    action(*arguments)
    loop.exec()
    QApplication.processEvents()
    QApplication.processEvents()
    elapsed = clocks() - began
    window.consultation.ready.disconnect(loop.quit)
    gc.collect(1)  # the app collects on a timer
    return elapsed
