"""His own page after radiotherapy."""

from desktop_app.outlook.aid import BLANK, Draft, true_number
from desktop_app.outlook.content import Alert, Lead, Notes, Prose, Table
from desktop_app.outlook.hundred import would_and_would_not
from desktop_app.outlook.radiotherapy.charts import look
from desktop_app.outlook.wording import about, men, per_hundred
from models.language import tr
from models.radiotherapy.assessment import Assessment
from models.radiotherapy.forecast import Comparison

SOURCES = tr(
    "Prostate Cancer UK, How hormone therapy affects you; Mayo Clinic, Hormone therapy for "
    "prostate cancer."
)
_HAD = tr("You have had radiotherapy for prostate cancer. Blood tests (PSA) watch for signs of it.")
_TO_START = tr("You can start hormone therapy now, start it later, or go on without it.")
_STARTED = tr("You are on hormone therapy. You can talk about how long to go on with it.")
_WITH = tr(
    "Hormone therapy can hold the cancer back. It can bring hot flushes, tiredness, low mood, "
    "less sex drive and soft erections. You may gain fat and lose muscle. Bones may get thin."
)
_WITHOUT = tr(
    "Going without it spares you those effects for now. But the cancer may be more likely to show "
    "up again, and you may worry about your PSA. You would still have blood tests."
)
_OTHERS = tr(
    "A scan, or more treatment to the prostate, may be options too. We have no numbers for them."
)
_UNTESTED = tr("This model has not been tested on real men, so it is a rough guide.")
_DOUBTS = tr(
    "The effect of hormone therapy was not measured in a trial. The numbers do not tell how long "
    "you will live. A rise in PSA alone does not count as cancer found again."
)
_OUTRUN = Alert(tr("Your PSA is rising fast."), (tr("Your risk may be higher than this."),))
_QUESTIONS = (
    tr("Should I have a scan first?"),
    tr("What PSA level would change our plan?"),
    tr("What help is there if I get side effects?"),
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
        else (name, tr("not known"), tr("not known"))
        for name in (look(each.scenario, clock).text for each in compared)
    )
    if not untreated:
        rows += ((tr("Pause or stop it"), tr("not known"), tr("not known")),)
    header = (
        tr("Hormone therapy"),
        tr("Found again by {}, in 100", month),
        tr("Not found again, in 100"),
    )
    lead = tr(
        "Of 100 men like you, {} would have cancer found again by {} {}. {} would not.",
        about(risk),
        month,
        tr("without hormone therapy") if untreated else tr("on hormone therapy"),
        about(1 - per_hundred(risk) / 100).capitalize(),
    )
    outrun = bool(assessment.forecast and assessment.forecast.is_outrun)
    pictures = would_and_would_not(
        dict(list(risks.items())[:2]), tr("Found again"), tr("Not found again")
    )
    return Draft(
        decision=[Prose((f"{_HAD} {_TO_START if untreated else _STARTED}",))],
        numbers=[Lead(lead), *pictures, *[_OUTRUN] * outrun],
        doubts=[true_number(lower, upper), _UNTESTED * (not assessment.model.is_local), _DOUBTS],
        options=[
            Prose((_WITH, _WITHOUT)),
            Table(tr("Your options"), header, rows),
            Notes((_OTHERS,)),
        ],
        next_psa=BLANK,
        questions=_QUESTIONS,
        sources=tr("Side effects: {}", SOURCES),
    )
