"""The workbench's commands."""

import time
from argparse import Namespace
from collections.abc import Callable, Mapping

from desktop_app.commands.answers import options_in
from desktop_app.records.files import write_table
from desktop_app.records.problems import InputError
from desktop_app.workbench.findings import Findings, save_model
from desktop_app.workbench.job import Job
from desktop_app.workbench.running import run
from desktop_app.workbench.settings import SETTINGS
from models.model_file import ModelFile

_PROGRESS_EVERY = 5  # seconds


def _to_workbook(given: Namespace) -> bool:
    return bool(given.out and given.out.suffix.lower() == ".xlsx")


def _job(given: Namespace, approved: Mapping[str, ModelFile]) -> Job:
    typed = {each.name: getattr(given, each.name, None) for each in SETTINGS}
    settings = {
        n: ",".join(text) if isinstance(text, list) else text for n, text in typed.items() if text
    }
    if save := getattr(given, "save", None):
        settings.setdefault("name", save.stem)
    whole = save or given.report or _to_workbook(given)
    file, visits = (getattr(given, name, None) for name in ("file", "visits"))
    return Job(given.command, settings, file, visits, options_in(given), approved, bool(whole))


def run_job(
    given: Namespace, approved: Mapping[str, ModelFile], say: Callable[[str], None]
) -> Findings:
    """Writes every output but the main table."""
    due = time.monotonic() + _PROGRESS_EVERY

    def progress(what: str, share: float) -> None:
        nonlocal due
        if time.monotonic() > due:
            say(f"{what}: {share:.0%}")
            due = time.monotonic() + _PROGRESS_EVERY

    found = run(_job(given, approved), progress)
    for note in found.notes:
        say(note)
    visits_out = getattr(given, "visits_out", None)
    if found.visits and visits_out:
        write_table(visits_out, found.visits.header, found.visits.rows)
    elif visits_out or (found.visits and not _to_workbook(given)):
        cause = (
            "this model's visits need a file of their own"
            if found.visits
            else "a patient table holds its own visits"
        )
        raise InputError(cause, place="--visits-out")
    if save := getattr(given, "save", None):
        if found.model is None:
            raise InputError("there is no locally fitted model to save", place="--save")
        save_model(save, found.model)
    if given.report:
        from desktop_app.drawing.application import application
        from desktop_app.drawing.report import save_findings

        application(headless=True)
        save_findings(given.report, found)
    return found
