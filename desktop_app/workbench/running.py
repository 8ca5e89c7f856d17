"""Running a job, here or in a process of its own."""

import multiprocessing
import os
import time
from contextlib import closing, suppress
from multiprocessing.connection import Connection

from desktop_app.records.problems import InputError
from desktop_app.records.storage.database import StoreError
from desktop_app.workbench.findings import Findings
from desktop_app.workbench.job import Job
from models.catalogue import ModelError
from models.fitting.cohort import FitError
from models.language import in_our_language, tr
from models.progress import Progress

_REPORT_EVERY = 0.05  # seconds


def run(job: Job, progress: Progress) -> Findings:
    from desktop_app.workbench import fitting, recalibrating, simulating, validating

    jobs = (fitting.fit, recalibrating.recalibrate, validating.validate, simulating.simulate)
    try:
        return next(each for each in jobs if each.__name__ == job.command)(job, progress)
    except FitError as error:
        raise InputError(str(error)) from None


def _serve(job: Job, pipe: Connection) -> None:
    due = 0.0

    def progress(what: str, share: float) -> None:
        nonlocal due
        if time.monotonic() >= due:
            pipe.send((what, share))  # which ends this process if the window has gone
            due = time.monotonic() + _REPORT_EVERY

    if hasattr(os, "nice"):
        os.nice(10)
    with suppress(BrokenPipeError):
        try:
            pipe.send(run(job, progress))
        except (InputError, ModelError, StoreError) as error:
            pipe.send(error)
        except Exception as error:  # its text might quote a record
            pipe.send(
                InputError(tr("the work failed ({}); nothing was changed", type(error).__name__))
            )


def run_apart(job: Job, progress: Progress) -> Findings:
    """A thread would share Python's lock with the consultation, and slow it for as long."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    process, state = (
        context.Process(target=in_our_language(_serve), args=(job, sender), daemon=True),
        (tr("Starting"), 0.0),
    )
    with closing(sender):
        process.start()
    try:
        while True:
            progress(*state)
            if receiver.poll(_REPORT_EVERY):
                message = receiver.recv()
                if isinstance(message, Findings):
                    return message
                if isinstance(message, Exception):
                    raise message
                state = message
    except EOFError:
        raise InputError(
            tr("the work stopped before its end, perhaps for lack of memory")
        ) from None
    finally:
        process.kill()
        process.join()
        receiver.close()
