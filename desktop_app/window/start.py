"""Opening the window, or saying why the records cannot be opened."""

import gc
from contextlib import closing
from datetime import timedelta

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QTimer

from desktop_app.drawing.application import application
from desktop_app.qt_language import QtLanguage
from desktop_app.records.storage import backups
from desktop_app.records.storage.database import DamagedError, StoreError, claim
from desktop_app.records.storage.location import sound_store, store_path
from desktop_app.records.storage.store import Store
from desktop_app.window import dialogs
from desktop_app.window.faults import catch_unexpected
from desktop_app.window.layout_memory import remember, show_as_remembered, wants_dark
from desktop_app.window.main_window import MainWindow
from desktop_app.window.style import apply_style, local_time
from models.language import spoken, tr


def open_store() -> Store | None:
    """None if the user turns down a backup."""
    path = store_path()
    lock = claim(path)
    untried = backups.listed(path)
    try:
        while True:
            try:
                store = sound_store(path)
            except DamagedError as error:
                if not untried:
                    raise DamagedError(tr("{} There is no sound backup.", error)) from None
                backup = untried.pop(0)
                question = tr(
                    "{}\n\nGo back to the backup of {}? Later changes will be missing. The damaged "
                    "file is kept in the backups folder.",
                    error,
                    local_time(backup.at),
                )
                if not dialogs.ask(None, question, [("yes", tr("Restore"))]):
                    lock.close()
                    return None
                with dialogs.reporting_failure(None):
                    backups.restore(path, backup)
            else:
                store.lock = lock
                return store
    except StoreError:
        lock.close()
        raise


def run_window() -> int:
    apply_style(application(), wants_dark())
    if isinstance(language := spoken(), QtLanguage):
        language.install()
    with dialogs.reporting_failure(None):
        if store := open_store():
            with closing(store):
                return _run(store)
    return 1


def _run(store: Store) -> int:
    window = MainWindow(store)
    # Python collects garbage on any thread, but Qt objects must die on this one.
    gc.freeze()
    collector = GarbageCollector()
    if window.needs_setup:
        QTimer.singleShot(0, window.set_up_clinic)
    while True:
        catch_unexpected(window.consultation.withdrawn.emit)
        show_as_remembered(window)
        status = application().exec()
        remember(window)
        if not window.changes_theme:
            break
        apply_style(application(), wants_dark())
        window = window.successor()
    collector.timer.stop()
    if store.path:
        backups.back_up_if_due(store.path, timedelta(0))
    return status
