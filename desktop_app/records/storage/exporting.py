"""Writing stored patients to a file."""

import secrets
from collections.abc import Sequence
from pathlib import Path

from desktop_app.records.export import patient_table, pseudonymised
from desktop_app.records.files import write_table
from desktop_app.records.storage.store import Store
from models.language import tr
from models.progress import Progress, unwatched, watched

SUFFIXES = (".csv", ".xlsx")


def export(
    store: Store, keys: Sequence[str], path: Path, pseudonyms: bool, progress: Progress = unwatched
) -> None:
    """The audit trail records each man's export, with his pseudonym."""
    loaded = ((key, store.load(key)) for key in watched(keys, len(keys), tr("Reading"), progress))
    men = {key: patient for key, patient in loaded if patient}
    if pseudonyms:
        if (secret := store.setting("pseudonym_secret")) is None:
            store.keep_settings(pseudonym_secret=(secret := secrets.token_hex(32)))
        coded = ((key, pseudonymised(patient, key, secret)) for key, patient in men.items())
        men = dict(sorted(coded, key=lambda pair: pair[1].patient_id))  # not in order of name
    progress(tr("Writing"), 0)
    header, rows = patient_table(list(men.values()), whole=True)
    count = sum(len(patient.entries()) for patient in men.values())
    write_table(path, header, watched(rows, count, tr("Writing"), progress), for_excel=True)
    store.note(
        {key: "Exported" + f" as {man.patient_id}" * pseudonyms + "." for key, man in men.items()}
    )
