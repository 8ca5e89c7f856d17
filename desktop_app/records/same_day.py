"""Two different PSA results on one day: the user says which counts, and the other is excluded."""

from collections.abc import Iterable
from dataclasses import replace

from desktop_app.records.problems import InputError, Options, Question
from models.language import english, tr
from models.patient import PsaResult
from models.timeline import When, spell

NOT_KEPT = english("another result of that day was kept")


class SameDayError(InputError):
    def __init__(self, rivals: list[PsaResult], subject: str) -> None:
        first, last = rivals[0], rivals[-1]
        answers = (("first", tr("Keep {}", first.psa)), ("last", tr("Keep {}", last.psa)))
        cause = tr("{} has two PSA results ({} and {})", spell(last.when), first.psa, last.psa)
        super().__init__(cause, Question("same_day", answers, subject))
        self.result = last


def one_a_day(results: Iterable[PsaResult], who: str, options: Options) -> list[PsaResult]:
    """`results` are distinct, and in the order that they were given."""
    found = list(results)
    if len({result.when for result in found}) == len(found):
        return found
    days: dict[When, list[PsaResult]] = {}
    for result in found:
        if not result.excluded_reason:
            days.setdefault(result.when, []).append(result)
    losers = set()
    for when, rivals in days.items():
        if len(rivals) > 1:
            subject = f"{who} {when}".strip()
            by_size = sorted(rivals, key=lambda result: (result.psa.value, result.psa.bound))
            rules = {
                "first": rivals[0],
                "last": rivals[-1],
                "lowest": by_size[0],
                "highest": by_size[-1],
            }
            if (kept := rules.get(options.get("same_day", subject) or "")) is None:
                raise SameDayError(rivals, subject)
            losers |= set(rivals) - {kept}
    return [replace(r, excluded_reason=NOT_KEPT) if r in losers else r for r in found]
