"""Each printed report's inputs and model, from which it can be made again."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic import TypeAdapter

from desktop_app.records.storage.database import reporting
from desktop_app.records.storage.store import Store, stamp
from models.catalogue import parse_model
from models.language import tr
from models.model_file import ModelFile
from models.patient import Patient
from models.timeline import When


@dataclass(frozen=True)
class Report:
    patient: Patient
    as_of: When
    request: dict[str, Any]
    title: str
    model: str
    text: str  # what it said, which a later version of the app may word or work out otherwise


@dataclass(frozen=True)
class KeptReport:
    at: datetime
    who: str
    report: Report
    model_digest: str


_REPORT = TypeAdapter(Report)


def keep(store: Store, key: str, report: Report, model: ModelFile) -> None:
    file = model.model_dump_json()
    digest = hashlib.sha256(file.encode()).hexdigest()
    with store.writing() as database:
        database.execute("INSERT OR IGNORE INTO models VALUES (?, ?)", (digest, file))
        database.execute(
            "INSERT INTO reports (key, at, who, model, report) VALUES (?, ?, ?, ?, ?)",
            (key, *stamp(), digest, _REPORT.dump_json(report, exclude_defaults=True).decode()),
        )


def kept(store: Store, key: str) -> list[KeptReport]:
    """The newest first."""
    rows = store.query(
        "SELECT at, who, report, model FROM reports WHERE key = ? ORDER BY number DESC", key
    )
    with reporting(store.path):
        return [
            KeptReport(datetime.fromisoformat(at), who, _REPORT.validate_json(report), digest)
            for at, who, report, digest in rows
        ]


def model_of(store: Store, report: KeptReport) -> ModelFile:
    ((file,),) = store.query("SELECT file FROM models WHERE digest = ?", report.model_digest)
    return parse_model(file, tr("The stored model"))
