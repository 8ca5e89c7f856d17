"""What his own page has in every pathway. Its words are for a reader of twelve."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from desktop_app.outlook.content import Aid, Cautions, Message, Outlook, Part, Prose
from desktop_app.outlook.wording import INTENDED_USE
from models.timeline import spell

UPKEEP = (
    "The words for patients were last reviewed in January 2027, as they are when a model or source "
    "changes. Prostate Horizon has no declared funder; each model's paper names its own."
)
_UNSURE = "The numbers come from studies of other men. No one can know which man you will be."
_CHECK = "Some things in your record could change these numbers. Ask your doctor about them."


@dataclass(frozen=True)
class Draft:
    """The pathway's own share of the page."""

    decision: Sequence[Part]
    numbers: Sequence[Part]
    doubts: str
    options: Sequence[Part]
    dates: Sequence[str]
    questions: Sequence[str]
    sources: str


def with_aid(outlook: Outlook, draft: Draft) -> Outlook:
    visit, as_of = outlook.patient.next_visit, outlook.as_of
    booked = spell(visit) if visit and isinstance(as_of, date) and visit > as_of else "_" * 16
    cautions = (Cautions((_CHECK,)),) if outlook.cautions else ()
    messages = (
        Message("Your decision", tuple(draft.decision)),
        Message("Your numbers", (*draft.numbers, *cautions)),
        Message("How sure is this?", (Prose((f"{_UNSURE} {draft.doubts}",)),)),
        Message("Your options", tuple(draft.options)),
        Message("Next dates", (Prose((*draft.dates, f"Your next visit: {booked}")),)),
        Message("Questions to ask", (Prose(tuple(f"• {each}" for each in draft.questions)),)),
    )
    small_print = (
        f"Numbers: {outlook.model}, whose sources and limits follow.",
        outlook.basis,
        draft.sources,
        UPKEEP,
        INTENDED_USE,
    )
    return replace(outlook, aid=Aid(messages, " ".join(filter(None, small_print))))
