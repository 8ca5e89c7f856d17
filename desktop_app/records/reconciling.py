"""A man's stored PSA results and a file's, with the laboratory's corrections applied."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from desktop_app.records.draft import BY_THE_LABORATORY, Withdrawal
from desktop_app.records.problems import SKIP, InputError, Options, Question
from desktop_app.records.same_day import NOT_KEPT
from models.language import tr
from models.patient import Bound, Patient, PsaResult
from models.timeline import When, spell


def reconciled(
    record: Patient, incoming: Patient, withdrawals: Sequence[Withdrawal], options: Options
) -> Iterable[PsaResult]:
    results = _Results(record, incoming, options)
    corrected = {each.when for each in withdrawals if each.corrects}
    reopened = results.unite(corrected)
    for withdrawal in withdrawals:
        results.keep_withdrawn(withdrawal)
        # On a reopened day the file could be an old one, so the user says which result counts.
        if not (withdrawal.corrects and withdrawal.when in reopened):
            results.withdraw(withdrawal)
    results.exclude_moved(corrected)
    return results.held.values()


class _Results:
    def __init__(self, record: Patient, incoming: Patient, options: Options) -> None:
        self.record, self.incoming, self.options = record, incoming, options
        self.held = {(result.when, result.psa): result for result in record.psa_results}
        self.standing = {(result.when, result.psa) for result in incoming.psa_results}

    def unite(self, corrected: set[When]) -> set[When]:
        """One that either side excludes is excluded, so a laboratory's list cannot revive it.

        But a new correction or answer reopens what an earlier one, and no clinician, excluded.
        Gives the days that were reopened.
        """
        given, reopened = self.incoming.psa_results, set()
        decided = corrected | {each.when for each in given if each.excluded_reason == NOT_KEPT}
        for result in given:
            held = self.held.setdefault((result.when, result.psa), result)
            reason = held.excluded_reason
            by_a_file = reason == NOT_KEPT or reason.endswith(BY_THE_LABORATORY)
            if result.excluded_reason:
                self._mark(held, reason or result.excluded_reason)
            elif result.when in decided and by_a_file:
                self._mark(held, "")
                reopened.add(result.when)
        return reopened

    def keep_withdrawn(self, withdrawal: Withdrawal) -> None:
        """Its original may come in a later file, and must not count then."""
        when, psa, reason, _ = withdrawal
        if psa and all(day != when for day, _ in self.standing):
            self.held.setdefault((when, psa), PsaResult(when, psa, reason))

    def withdraw(self, withdrawal: Withdrawal) -> None:
        when, psa, reason, corrects = withdrawal
        for held in self._only_stored():
            meant = held.when == when and psa in (None, held.psa)
            if meant and (psa or corrects or self._confirmed(held)):
                self._mark(held, reason)

    def exclude_moved(self, corrected: set[When]) -> None:
        """A correction of a day without a result may have moved one from another day."""
        days = corrected - {result.when for result in self.record.psa_results}
        moved = {psa for when, psa in self.standing if when in days and psa.bound is Bound.EXACT}
        for held in self._only_stored():
            if held.psa in moved and self._confirmed(held):
                self._mark(held, "corrected" + BY_THE_LABORATORY)

    def _only_stored(self) -> list[PsaResult]:
        """Those that count, and that the file does not give."""
        return [
            held
            for key, held in self.held.items()
            if not held.excluded_reason and key not in self.standing
        ]

    def _mark(self, held: PsaResult, reason: str) -> None:
        self.held[held.when, held.psa] = replace(held, excluded_reason=reason)

    def _confirmed(self, held: PsaResult) -> bool:
        """A cancellation without a value, for one, may be of a duplicate order."""
        answers = (("apply", tr("Exclude {}", held.psa)), (SKIP, tr("Keep {}", held.psa)))
        question = Question("withdrawal", answers, f"{self.record.patient_id} {held.when}".strip())
        if (answer := self.options.get(*question.key)) is None:
            cause = tr(
                "the laboratory took back what may or may not be his {} of {}",
                held.psa,
                spell(held.when),
            )
            raise InputError(cause, question)
        return answer != SKIP
