"""Importing and pasting through the window: all of it, or none."""

from functools import partial

from PySide6.QtWidgets import QWidget

from desktop_app.outlook.wording import counted, identity
from desktop_app.records.importing import Plan
from desktop_app.records.problems import Options
from desktop_app.records.source import Source
from desktop_app.records.storage.store import Store
from desktop_app.window import dialogs
from desktop_app.window.consultation import Consultation
from desktop_app.window.import_dialog import ImportDialog
from desktop_app.window.open_record import OpenRecord
from desktop_app.window.tasks import wait_for
from models.language import tr

_MOST_FOR_THE_UNDO_KEY = 100  # men; a larger import is undone from the menu, with a progress bar


def _previewed(parent: QWidget, source: Source, options: Options) -> Plan | None:
    dialog = ImportDialog(parent, source, options)
    accepted, attempt = dialog.exec(), dialog.attempt
    dialog.deleteLater()
    if not (accepted and attempt):
        return None
    source.remember(attempt.options)
    return attempt.plan


def import_source(parent: QWidget, record: OpenRecord, source: Source) -> str:
    """Returns what to tell the user."""
    if record.key and record.patient and record.store is source.store:
        source.on_screen = (record.key, identity(record.patient))
    plan = _previewed(parent, source, Options())
    if plan is None:
        return tr("Nothing was imported.")
    if plan.changes:
        wait_for(parent, tr("Importing"), partial(source.store.import_, plan.changes, source.name))
    first = next(iter([*plan.changes, *plan.unchanged]), None)
    undoable = plan.changes if len(plan.changes) <= _MOST_FOR_THE_UNDO_KEY else {}
    record.take_up(source.store, undoable, first)
    return f"{source.title}. {plan.summary}"


def undo_import(parent: QWidget, record: OpenRecord, store: Store) -> str:
    if not store.men_in_last_import:
        return tr("There is no import to undo.")
    men = counted(store.men_in_last_import, tr("patient"), tr("patients"))
    if not dialogs.ask(parent, tr("Undo the last import, of {}?", men), [("yes", tr("Undo it"))]):
        return ""
    wait_for(parent, tr("Undoing the import"), store.undo_import)
    record.take_up(store, {}, record.key)
    return tr("The import was undone.")


def paste_rows(parent: QWidget, consultation: Consultation, text: str, header: list[str]) -> None:
    """Into the record on screen. Only a doubt, or something left out, needs the preview."""
    record = consultation.record
    if record.patient is None:
        return
    source = Source.of_text(text, header, record.store)
    source.into = record.key
    options = Options(pathway=record.patient.years_from or consultation.pathway)
    attempt = source.attempt(options)
    plan = attempt.plan
    if plan is None or (attempt.reading and attempt.reading.left_out):
        plan = _previewed(parent, source, attempt.options)
    for _, pasted in plan.changes.values() if plan else ():
        record.edit(pasted)
