"""What his own page has in every pathway. Its words are for a reader of twelve."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from desktop_app.outlook.content import Aid, Cautions, Message, Outlook, Part, Prose
from desktop_app.outlook.wording import INTENDED_USE, men
from desktop_app.records.decisions import option_in_words
from models.language import tr
from models.patient import Step
from models.timeline import order, spell

UPKEEP = tr(
    "The words for patients were last reviewed in January 2027, as they are when a model or source "
    "changes. Prostate Horizon has no declared funder; each model's paper names its own."
)
_UNSURE = tr("The numbers come from studies of other men. No one can know which man you will be.")
_CHECK = tr(
    "These numbers may not fit you well. Your risk may be higher or lower. Ask your doctor why."
)
_MOST_STEPS = 3
BLANK = "_" * 14  # to write on


@dataclass(frozen=True)
class Draft:
    """The pathway's own share of the page."""

    decision: Sequence[Part]
    numbers: Sequence[Part]
    doubts: Sequence[str]
    options: Sequence[Part]
    questions: Sequence[str]
    sources: str
    next_psa: str = ""


def true_number(lower: float, upper: float) -> str:
    """Nothing, where the range has one end."""
    words = tr("The true number may be as low as {}, or as high as {}.", men(lower), men(upper))
    return words * (men(lower) != men(upper))


def _dates(outlook: Outlook, draft: Draft) -> Iterator[str]:
    """What he has decided comes before what the model proposes."""
    visit, as_of, planned = outlook.patient.next_visit, outlook.as_of, []
    if decision := outlook.decision:
        yield tr("You chose on {}: {}.", spell(decision.when), option_in_words(decision.option))
        planned = [step for step in decision.plan if order(step.when) >= order(as_of)]
    tests = (spell(step.when) for step in planned if step.step is Step.PSA_TEST)
    if next_psa := next(tests, draft.next_psa):
        yield tr("Your next PSA blood test: {}", next_psa)
    for step in [each for each in planned if each.step is not Step.PSA_TEST][:_MOST_STEPS]:
        yield tr("Planned {}: {}", tr(step.step), spell(step.when))
    booked = visit and isinstance(as_of, date) and visit > as_of
    yield tr("Your next visit: {}", spell(visit) if visit and booked else BLANK)


def with_aid(outlook: Outlook, draft: Draft) -> Outlook:
    cautions = (Cautions((_CHECK,)),) if outlook.cautions else ()
    doubts = " ".join(filter(None, (_UNSURE, *draft.doubts)))
    messages = (
        Message(tr("Your decision"), tuple(draft.decision)),
        Message(tr("Your numbers"), (*draft.numbers, *cautions)),
        Message(tr("How sure is this?"), (Prose((doubts,)),)),
        Message(tr("Your options"), tuple(draft.options)),
        Message(tr("Next dates"), (Prose(tuple(_dates(outlook, draft))),)),
        Message(tr("Questions to ask"), (Prose(tuple(f"• {each}" for each in draft.questions)),)),
    )
    small_print = (
        tr("Numbers: {}.", outlook.model),
        outlook.basis,
        draft.sources,
        UPKEEP,
        INTENDED_USE,
    )
    return replace(outlook, aid=Aid(messages, " ".join(filter(None, small_print))))
