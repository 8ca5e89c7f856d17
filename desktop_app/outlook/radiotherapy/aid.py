"""His own page after radiotherapy."""

from desktop_app.outlook.aid import Draft
from desktop_app.outlook.content import Lead, Notes, Prose, Table
from desktop_app.outlook.hundred import would_and_would_not
from desktop_app.outlook.radiotherapy.charts import look
from desktop_app.outlook.wording import about, men, per_hundred
from models.radiotherapy.assessment import Assessment
from models.radiotherapy.forecast import Comparison

SOURCES = (
    "Prostate Cancer UK, How hormone therapy affects you; Mayo Clinic, Hormone therapy for "
    "prostate cancer."
)
_HAD = "You have had radiotherapy for prostate cancer. Blood tests (PSA) watch for signs of it."
_TO_START = "You can start hormone therapy now, start it later, or go on without it."
_STARTED = "You are on hormone therapy. You can talk about how long to go on with it."
_WITH = (
    "Hormone therapy can hold the cancer back. It can bring hot flushes, tiredness, low mood, "
    "less sex drive and soft erections. You may gain fat and lose muscle. Bones may get thin."
)
_WITHOUT = (
    "Going without it spares you those effects for now. But the cancer is more likely to show up "
    "again, and you may worry about your PSA. You would still have blood tests."
)
_OTHERS = (
    "A scan, or more treatment to the prostate, may be options too. We have no numbers for them."
)
_DOUBTS = (
    "Treat them as a rough guide. They come from records, not from a trial. They tell of cancer "
    "found again, not of how long you will live."
)
_QUESTIONS = (
    "Should I have a scan first?",
    "What PSA level would change our plan?",
    "What help is there if I get side effects?",
)


def draft(assessment: Assessment, compared: list[Comparison]) -> Draft:
    clock, end = assessment.period.clock, assessment.end
    month, untreated = clock.month(end), compared[0].scenario.is_untreated
    risk, lower, upper = compared[0].risk.at(end)
    # A risk that rests on an extrapolation is for his clinician's page alone.
    risks = {
        look(each.scenario, clock).text: each.risk.at(end)[0]
        for each in compared
        if each is compared[0] or each.difference
    }
    rows = tuple(
        (name, men(risks[name]), men(1 - per_hundred(risks[name]) / 100))
        if name in risks
        else (name, "not known", "not known")
        for name in (look(each.scenario, clock).text for each in compared)
    )
    header = ("Hormone therapy", f"Found again by {month}, in 100", "Not found again, in 100")
    lead = (
        f"Of 100 men like you, {about(risk)} would have cancer found again by {month} "
        f"{'without' if untreated else 'on'} hormone therapy. "
        f"{about(1 - per_hundred(risk) / 100).capitalize()} would not."
    )
    spread = f"The true number may be as low as {men(lower)}, or as high as {men(upper)}."
    pictures = would_and_would_not(dict(list(risks.items())[:2]), "Found again", "Not found again")
    return Draft(
        decision=[Prose((f"{_HAD} {_TO_START if untreated else _STARTED}",))],
        numbers=[Lead(lead), *pictures],
        doubts=" ".join([_DOUBTS, *[spread] * (men(lower) != men(upper))]),
        options=[Prose((_WITH, _WITHOUT)), Table("Your options", header, rows), Notes((_OTHERS,))],
        dates=[f"Your next PSA blood test: {'_' * 12}"],
        questions=_QUESTIONS,
        sources=f"Side effects: {SOURCES}",
    )
