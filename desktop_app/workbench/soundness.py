"""Faults of a cohort's records that would bias every figure, and so are refused by name."""

from collections.abc import Sequence
from datetime import date, timedelta
from itertools import compress

from desktop_app.records.problems import InputError
from models.causes import UNKNOWN_CAUSE
from models.follow_up import NO_FOLLOW_UP, Followed
from models.language import tr
from models.pathway import Pathway
from models.patient import DEATHS, Event, EventKind, Patient
from models.timeline import order

_NAMED = 5
# Our own limits.
_MOST_SILENT = 0.2
_SILENCE = timedelta(days=730)


def _refuse(cause: str, places: Sequence[str], faulty: Sequence[bool]) -> None:
    if named := [place for place, is_faulty in zip(places, faulty, strict=True) if is_faulty]:
        more = len(named) - _NAMED
        listed = [*named[:_NAMED], *[tr("and {:,} more", more)] * (more > 0)]
        raise InputError(f"{cause}: {'; '.join(listed)}")


def _has(patient: Patient, *kinds: EventKind) -> bool:
    return any(event.kind in kinds for event in patient.events)


def followed_to(patient: Patient, closing: date) -> Patient:
    """Where every death up to a date is known, a man with none was alive then."""
    if not patient.is_dated:
        raise InputError(tr("a closing date needs records with dates"), place="--followed-to")
    known = [entry for entry in patient.entries() if order(entry.when) <= order(closing)]
    patient = patient.with_entries(known)
    alive = [Event(closing, EventKind.LAST_CONTACT)] * (not _has(patient, *DEATHS))
    return patient.with_entries([*known, *alive])


def _is_seen_after_death(patient: Patient) -> bool:
    died = min((order(e.when) for e in patient.events if e.kind in DEATHS), default=None)
    return died is not None and order(patient.last_visit or 0) > died


def _is_silent(patient: Patient, pathway: Pathway, closing: date | None) -> bool:
    if _has(patient, EventKind.LAST_CONTACT, *DEATHS):
        return False
    last = patient.last_visit or patient.start_of(pathway) or 0.0
    if isinstance(last, date):
        return closing is not None and closing - last > _SILENCE
    return pathway is Pathway.DIAGNOSIS and last <= 1


def check(
    patients: Sequence[Patient],
    found: Sequence[Followed | str],
    places: Sequence[str],
    pathway: Pathway,
) -> None:
    counted = [isinstance(man, Followed) or man == NO_FOLLOW_UP for man in found]
    unknown = [isinstance(man, Followed) and man.event == UNKNOWN_CAUSE for man in found]
    _refuse(tr("a death needs its cause, prostate cancer or another"), places, unknown)
    men, places = list(compress(patients, counted)), list(compress(places, counted))
    _refuse(tr("there is an entry after his death"), places, list(map(_is_seen_after_death, men)))
    if pathway in (Pathway.DIAGNOSIS, Pathway.METASTATIC):
        # A death is recorded however long ago he was seen, so the living must be followed as far.
        closing = max((m.last_visit for m in men if isinstance(m.last_visit, date)), default=None)
        silent = [_is_silent(man, pathway, closing) for man in men]
        if sum(silent) > _MOST_SILENT * sum(not _has(man, *DEATHS) for man in men):
            cause = tr(
                "many living men have no recent entry, which would understate survival. Record "
                "their last contact, or give the date that the men were followed to"
            )
            _refuse(cause, places, silent)
