"""Adding what was read to a man's record."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from desktop_app.records.columns import DETAILS
from desktop_app.records.decisions import united
from desktop_app.records.draft import BY_THE_LABORATORY, Withdrawal, same_detail
from desktop_app.records.problems import SKIP, InputError, Options, Question, quoted
from desktop_app.records.same_day import NOT_KEPT, one_a_day
from desktop_app.records.values import is_blank
from models.consistency import first_contradiction
from models.language import tr
from models.pathway import AGE_AT, START_OF, Pathway
from models.patient import Bound, Patient, PsaResult
from models.timeline import spell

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
    results = _results(record, incoming, withdrawals, options)
    counted = one_a_day(results, record.patient_id, options)
    others = (e for e in (*record.entries(), *incoming.entries()) if not isinstance(e, PsaResult))
    return checked(replace(record, **details).with_entries([*counted, *others]))


def _results(
    record: Patient, incoming: Patient, withdrawals: Sequence[Withdrawal], options: Options
) -> Iterable[PsaResult]:
    """One that either side excludes is excluded, so a laboratory's list cannot revive it."""
    results = {(result.when, result.psa): result for result in record.psa_results}
    standing = {(result.when, result.psa) for result in incoming.psa_results}
    # But a new correction or answer reopens what an earlier one, and no clinician, excluded.
    decided = {each.when for each in withdrawals if each.corrects}
    decided |= {each.when for each in incoming.psa_results if each.excluded_reason == NOT_KEPT}
    reopened = set()
    for result in incoming.psa_results:
        held = results.setdefault(key := (result.when, result.psa), result)
        reason = held.excluded_reason
        if result.excluded_reason:
            results[key] = replace(held, excluded_reason=reason or result.excluded_reason)
        elif result.when in decided and (reason == NOT_KEPT or reason.endswith(BY_THE_LABORATORY)):
            results[key] = replace(held, excluded_reason="")
            reopened.add(result.when)
    for when, psa, reason, corrects in withdrawals:
        if psa and all(day != when for day, _ in standing):
            # Its original may come in a later file, and must not count then.
            results.setdefault((when, psa), PsaResult(when, psa, reason))
        if corrects and when in reopened:
            continue  # the file could be an old one, so the user says which result counts
        for key, held in results.items():
            meant = held.when == when and psa in (None, held.psa) and key not in standing
            if (
                meant
                and not held.excluded_reason
                and (psa or corrects or _confirmed(held, record, options))
            ):
                results[key] = replace(held, excluded_reason=reason)
    # A correction of a day without a result may have moved one from another day.
    moved = {each.when for each in withdrawals if each.corrects} - {
        r.when for r in record.psa_results
    }
    values = {psa for when, psa in standing if when in moved and psa.bound is Bound.EXACT}
    for key, held in results.items():
        if (
            held.psa in values
            and key not in standing
            and not held.excluded_reason
            and _confirmed(held, record, options)
        ):
            results[key] = replace(held, excluded_reason="corrected" + BY_THE_LABORATORY)
    return results.values()


def _confirmed(held: PsaResult, record: Patient, options: Options) -> bool:
    """A cancellation without a value, for one, may be of a duplicate order."""
    answers = (("apply", tr("Exclude {}", held.psa)), (SKIP, tr("Keep {}", held.psa)))
    question = Question("withdrawal", answers, f"{record.patient_id} {held.when}".strip())
    if (answer := options.get(*question.key)) is None:
        cause = tr(
            "the laboratory took back what may or may not be his {} of {}",
            held.psa,
            spell(held.when),
        )
        raise InputError(cause, question)
    return answer != SKIP
