"""What a man can choose on each pathway, with the dates that follow from each choice."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple, cast

from desktop_app.records.decisions import WORDS
from desktop_app.records.problems import InputError
from models.language import tr
from models.model_file import JointModel, ModelFile
from models.pathway import START_NAMES, Pathway
from models.patient import DEATHS, Decision, Patient, Planned, Step
from models.period import Period, missing_start
from models.radiotherapy.period import AfterRadiotherapy
from models.radiotherapy.scenarios import scenarios
from models.surveillance.assessment import assess
from models.surveillance.cautions import PSA_INTERVAL_YEARS
from models.surveillance.period import Surveillance
from models.surveillance.schedules import Schedule
from models.timeline import When, order, spell
from models.withheld import Withheld

_WITHOUT_DATES = {
    Pathway.DIAGNOSIS: ("monitoring", "surgery", "radiotherapy"),
    Pathway.METASTATIC: ("continue", "change", "stop"),
}


class Option(NamedTuple):
    words: str
    plan: tuple[Planned, ...] = ()


UNDECIDED = Option(WORDS["undecided"])


@dataclass(frozen=True)
class Offer:
    when: date
    pathway: Pathway
    options: tuple[Option, ...]
    notes: tuple[str, ...] = ()
    psa_test: date | None = None  # where the pathway has a rule for the next

    def decision(self, option: Option, psa_test: date | None = None) -> Decision:
        if psa_test and psa_test < self.when:
            raise InputError(
                tr("{} is before the decision, on {}", spell(psa_test), spell(self.when))
            )
        tests = [Planned(psa_test, Step.PSA_TEST)] if psa_test else []
        return Decision(self.when, self.pathway, option.words).with_plan([*option.plan, *tests])


def offer(patient: Patient, model: ModelFile, as_of: When) -> Offer:
    """Raises InputError where no decision can be dated `as_of`."""
    day, pathway = _day_of_decision(patient, model.pathway, as_of), model.pathway
    if pathway in _WITHOUT_DATES:
        options = (Option(WORDS[key]) for key in _WITHOUT_DATES[pathway])
        return Offer(day, pathway, (*options, UNDECIDED))
    if missing := missing_start(patient, pathway, day):
        return Offer(day, pathway, (UNDECIDED,), (missing.reason,))
    offered = _schedules if pathway is Pathway.SURVEILLANCE else _scenarios
    return offered(patient, cast(JointModel, model), day)


def _day_of_decision(patient: Patient, pathway: Pathway, as_of: When) -> date:
    if not (patient.is_dated and isinstance(as_of, date)):
        raise InputError(
            tr(
                "his visits are in years, not dates, so a decision has no place in the calendar. "
                "To record one, give his visits as dates"
            )
        )
    consultation = tr("the consultation date, {},", spell(as_of))
    if as_of > date.today():
        raise InputError(tr("{} is in the future. Set 'As of' to the day he decided", consultation))
    if (start := patient.start_of(pathway)) and as_of < start:
        raise InputError(
            tr("{} is before {} on {}", consultation, tr(START_NAMES[pathway]), spell(start))
        )
    for event in patient.events:
        if event.kind in DEATHS and order(event.when) < order(as_of):
            raise InputError(tr("{} is after his death on {}", consultation, spell(event.when)))
    return as_of


def _day(period: Period, time: float) -> date:
    """The model's 'now' stops at its horizon, which may be the day before the consultation."""
    return max(cast(date, period.clock.when(time)), cast(date, period.as_of))


def _schedules(patient: Patient, model: JointModel, day: date) -> Offer:
    result = assess(patient, model, day)
    if isinstance(result, Withheld):
        note = tr("There are no schedules to choose from. {}", result)
        return Offer(day, Pathway.SURVEILLANCE, (UNDECIDED,), (note,))
    period = result.period
    options = (
        Option(_schedule_words(key, schedule), _biopsies(period, key, schedule))
        for key, schedule in result.schedules.items()
    )
    horizon = period.clock.month(model.horizon_years)
    reach = (
        tr(
            "The model plans only until {}, and the biopsy that marks that horizon is left out. "
            "Surveillance goes on after the last date here.",
            horizon,
        )
        if result.schedules
        else tr(
            "He has reached the model's horizon. Plan his biopsies by the clinic's own protocol."
        )
    )
    psa_test = _day(period, period.psa[-1].time + PSA_INTERVAL_YEARS)
    notes = (*result.triggers, *result.overdue, reach)
    return Offer(day, Pathway.SURVEILLANCE, (*options, UNDECIDED), notes, psa_test)


def _schedule_words(key: str, schedule: Schedule) -> str:
    if key == "automatic" and not schedule.threshold:
        return WORDS["automatic-yearly"]
    return WORDS[key.partition("-")[0]].format(f"{100 * (schedule.threshold or 0):.4g}")


def _biopsies(period: Surveillance, key: str, schedule: Schedule) -> tuple[Planned, ...]:
    times = schedule.times[:-1] if schedule.due is None else (schedule.due,)
    days = {_day(period, time) for time in times}
    if key == "own":
        # The model drops those near or past its horizon, but they are still his plan.
        own = map(period.clock.years, period.patient.own_biopsy_dates)
        days |= {_day(period, t) for t in own if t >= period.now and t > period.last_biopsy}
    return tuple(Planned(day, Step.BIOPSY) for day in sorted(days))


def _scenarios(patient: Patient, model: JointModel, day: date) -> Offer:
    """They need no risk, so a man whose risk is withheld can still choose."""
    period = AfterRadiotherapy.of(patient, Pathway.RADIOTHERAPY, day)
    found, doubts = scenarios(period, model.structure)
    options = []
    for scenario in found:
        words = WORDS[scenario.key].format(f"{scenario.psa or 0:g}")
        if scenario.is_untreated or scenario.key in ("at-psa", "started"):
            options.append(Option(words))
        else:
            start = Planned(_day(period, scenario.time), Step.HORMONE_THERAPY)
            options.append(Option(words, (start,)))
        if scenario.key == "started":
            options.append(Option(WORDS["stop"]))
    return Offer(day, Pathway.RADIOTHERAPY, (*options, UNDECIDED), tuple(doubts))
