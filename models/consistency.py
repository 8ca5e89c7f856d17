"""Facts that are each possible but cannot all be true of one man."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from models.language import tr
from models.pathway import AGE_AT, START_OF
from models.patient import Entry, Event, Patient, PsaResult, grade_groups
from models.timeline import DAYS_PER_YEAR, spell

YOUNGEST, OLDEST = 18, 110
MAX_ENTRIES = 2000
_FRACTION_GY = (1, 30)
_STARTS = ("start_date", *START_OF.values())


@dataclass(frozen=True)
class Contradiction:
    subject: str | Entry  # the name of a detail, or an entry
    cause: str


def first_contradiction(patient: Patient) -> Contradiction | None:
    return next(_in_details(patient), None) or next(_in_entries(patient), None)


def _age_fault(patient: Patient, when: date) -> str:
    if patient.birth_date is None:
        return ""
    if YOUNGEST <= (when - patient.birth_date).days / DAYS_PER_YEAR <= OLDEST:
        return ""
    return tr(
        "a man born on {} is not aged {} to {} on {}",
        spell(patient.birth_date),
        YOUNGEST,
        OLDEST,
        spell(when),
    )


def _in_ages(patient: Patient, born: date, starts: dict[str, date]) -> Iterator[Contradiction]:
    ages = {name: (start - born).days / DAYS_PER_YEAR for name, start in starts.items()}
    possible = {"age": list(ages.values())}
    possible |= {AGE_AT[each]: [ages[name]] for each, name in START_OF.items() if name in ages}
    for name, found in possible.items():
        given = getattr(patient, name)
        if given and found and all(abs(age - given) > 1.01 for age in found):
            cause = tr("his birth date makes him {} at the start, not {:g}", int(found[0]), given)
            yield Contradiction(name, cause)


def _in_details(patient: Patient) -> Iterator[Contradiction]:
    starts = {name: getattr(patient, name) for name in _STARTS if getattr(patient, name)}
    for name, start in starts.items():
        if fault := _age_fault(patient, start):
            yield Contradiction(name, fault)
        if patient.diagnosis_date and start < patient.diagnosis_date:
            diagnosed = spell(patient.diagnosis_date)
            yield Contradiction(
                name, tr("{} is before his diagnosis on {}", spell(start), diagnosed)
            )
    if patient.birth_date:
        yield from _in_ages(patient, patient.birth_date, starts)
    if patient.comorbidity not in (None, patient.has_comorbidity):
        cause = tr("comorbidity means both an admission to hospital and a Charlson condition")
        yield Contradiction("comorbidity", cause)
    taken, positive = patient.cores_taken, patient.cores_positive
    if taken and positive and positive > taken:
        yield Contradiction(
            "cores_positive", tr("{} positive cores is more than {} taken", positive, taken)
        )
    if patient.gleason and patient.grade_group not in (None, *grade_groups(patient.gleason)):
        cause = tr("Gleason {} is not grade group {}", patient.gleason, patient.grade_group)
        yield Contradiction("gleason", cause)
    for name in ("own_biopsy_dates", "hormones_from", "phoenix_by"):
        planned = getattr(patient, name)
        for when in planned if isinstance(planned, tuple) else (planned,):
            if when is not None and isinstance(when, date) != patient.is_dated:
                cause = (
                    tr("his visits are in dates, so this must be too")
                    if patient.is_dated
                    else tr("his visits are in years from the start, so this must be too")
                )
                yield Contradiction(name, cause)
    if patient.dose_gy and patient.fractions:
        each = patient.dose_gy / patient.fractions
        if not _FRACTION_GY[0] <= each <= _FRACTION_GY[1]:
            cause = tr(
                "that makes {:.2g} Gy a fraction; give the total dose and their number", each
            )
            yield Contradiction("fractions", cause)


def _in_entries(patient: Patient) -> Iterator[Contradiction]:
    entries = patient.entries()
    if len(entries) > MAX_ENTRIES:
        yield Contradiction(
            entries[MAX_ENTRIES], tr("a record holds {} entries at most", MAX_ENTRIES)
        )
    seen: dict[tuple[type, object], Entry] = {}
    for entry in entries:
        if isinstance(entry.when, date) != isinstance(entries[0].when, date):
            yield Contradiction(entry, tr("his visits mix dates with years from the start"))
        if isinstance(entry.when, date) and (fault := _age_fault(patient, entry.when)):
            yield Contradiction(entry, fault)
        other = seen.setdefault((type(entry), entry.when), entry)
        if other is entry or isinstance(entry, Event):
            continue
        cause = tr("{} has two findings; keep the right one", spell(entry.when))
        if isinstance(entry, PsaResult) and isinstance(other, PsaResult):
            # An excluded result may stand beside its repeat, but not beside a copy that counts.
            if entry.psa != other.psa and (entry.excluded_reason or other.excluded_reason):
                seen[PsaResult, entry.when] = other if entry.excluded_reason else entry
                continue
            cause = tr(
                "{} has two PSA results ({} and {}); keep the right one",
                spell(entry.when),
                other.psa,
                entry.psa,
            )
        yield Contradiction(entry, cause)
