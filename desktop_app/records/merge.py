"""Adding what was read to a man's record."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from desktop_app.records.columns import DETAILS
from desktop_app.records.decisions import united
from desktop_app.records.draft import Withdrawal, same_detail
from desktop_app.records.problems import SKIP, InputError, Options, Question, quoted
from desktop_app.records.reconciling import reconciled
from desktop_app.records.same_day import one_a_day
from desktop_app.records.values import is_blank
from models.consistency import first_contradiction
from models.language import tr
from models.pathway import AGE_AT, START_OF, Pathway
from models.patient import Patient, PsaResult

SAME_MAN, LEAVE_HIM_OUT = ("same", tr("The same man")), (SKIP, tr("Leave this man out"))


def checked(patient: Patient) -> Patient:
    if contradiction := first_contradiction(patient):
        raise InputError(contradiction.cause)
    return patient


def needs_pathway(patient: Patient) -> bool:
    """Whether he has a start, an age or years that do not say which pathway's they are."""
    return bool(patient.start_date or patient.age or not (patient.is_dated or patient.years_from))


def evident_pathway(patient: Patient) -> Pathway | None:
    """The one pathway that those can belong to."""
    named = [pathway for pathway, name in START_OF.items() if getattr(patient, name)]
    if patient.start_date or len(named) > 1:
        return None
    return named[0] if named else None if patient.entries() else Pathway.DIAGNOSIS


def bound(patient: Patient, pathway: Pathway) -> Patient:
    """A record spans pathways, so a start, an age and years have to say whose they are."""
    own: dict[str, Any] = {
        name: getattr(patient, name) or value
        for name, value in (
            (START_OF[pathway], patient.start_date),
            (AGE_AT[pathway], patient.age),
            ("years_from", None if patient.is_dated else pathway),
        )
    }
    return replace(patient, start_date=None, age=None, **own)


def merge(
    record: Patient,
    incoming: Patient,
    withdrawals: Sequence[Withdrawal] = (),
    options: Options | None = None,
) -> Patient:
    """Only his next visit is overwritten: any other detail that differs is a conflict."""
    details, options = {}, options or Options()
    for name, column in DETAILS.items():
        held, given = getattr(record, name), getattr(incoming, name)
        if is_blank(held) or (name == "simulated" and record == Patient()):
            details[name] = given
        elif name == "next_visit":
            details[name] = given or held
        elif not is_blank(given) and not same_detail(name, held, given):
            question = None
            if name == "name" and incoming.patient_id:
                question = Question("patient", (SAME_MAN, LEAVE_HIM_OUT), incoming.patient_id)
                if options.get(*question.key) == "same":
                    continue
            new, old = (quoted(column.kind.show(value)) for value in (given, held))
            raise InputError(
                tr("{} is {} here, but {} in his record", column.label, new, old), question
            )
    if incoming.decisions:
        record = record.with_decisions(united(record.decisions, incoming.decisions))
    results = reconciled(record, incoming, withdrawals, options)
    counted = one_a_day(results, record.patient_id, options)
    others = (e for e in (*record.entries(), *incoming.entries()) if not isinstance(e, PsaResult))
    return checked(replace(record, **details).with_entries([*counted, *others]))
