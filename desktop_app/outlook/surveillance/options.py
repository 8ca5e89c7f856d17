"""The biopsy schedules side by side: on a dated axis, in a table, and burden against delay."""

from dataclasses import dataclass

import numpy as np

from desktop_app.outlook import palette
from desktop_app.outlook.axes import number_axis
from desktop_app.outlook.chart import Axis, Chart, Label, Layer, Line, Points, Reading, Symbol
from desktop_app.outlook.content import Cautions, Notes, Table
from desktop_app.outlook.surveillance.charts import marks, surveillance_axis
from desktop_app.outlook.wording import counted, per_hundred
from models.language import filled, tr
from models.surveillance.assessment import Assessment
from models.surveillance.cautions import PSA_INTERVAL_YEARS
from models.surveillance.period import Surveillance
from models.surveillance.schedules import DELAY_LIMIT_YEARS, Schedule
from models.timeline import months

_LOOKS: dict[str, tuple[str, Symbol]] = {
    "risk-5": (palette.INDIGO, "up"),
    "risk-10": (palette.BLUE, "diamond"),
    "risk-15": (palette.TEAL, "down"),
    "automatic": (palette.GREEN, "star"),
    "annual": (palette.WINE, "square"),
    "biennial": (palette.OLIVE, "left"),
    "prias": (palette.PURPLE, "circle"),
    "own": (palette.INK, "plus"),
}
_OTHER_THRESHOLD: tuple[str, Symbol] = (palette.ORANGE, "right")
_NAMES = {
    "annual": tr("Every year"),
    "biennial": tr("Every 2 years"),
    "prias": tr("PRIAS protocol"),
    "own": tr("Own dates"),
}


@dataclass(frozen=True)
class Options:
    chart: Chart
    trade_off: Chart
    words: tuple[Cautions, Table, Notes]


@dataclass(frozen=True)
class Option:
    key: str
    name: str
    schedule: Schedule
    colour: str
    symbol: Symbol
    chosen: bool

    @property
    def delay(self) -> str:
        over = self.schedule.expected_delay > DELAY_LIMIT_YEARS
        return months(self.schedule.expected_delay) + tr(" (over the limit)") * over


def listed_options(assessment: Assessment) -> list[Option]:
    wanted = assessment.period.patient.risk_threshold_percent
    listed = []
    for key, schedule in assessment.schedules.items():
        percent = (
            filled("{:.4g}%", 100 * schedule.threshold) if schedule.threshold else tr("yearly")
        )
        name = _NAMES.get(
            key, tr("Automatic ({})", percent) if key == "automatic" else tr("Risk {}", percent)
        )
        chosen = wanted is not None and key == f"risk-{wanted:g}"
        listed.append(Option(key, name, schedule, *_LOOKS.get(key, _OTHER_THRESHOLD), chosen))
    return listed


def psa_tests(period: Surveillance, horizon: float) -> list[float]:
    first = max(period.psa[-1].time + PSA_INTERVAL_YEARS, period.now)
    return [first, *map(float, np.arange(first, horizon, PSA_INTERVAL_YEARS)[1:])]


def when(period: Surveillance, time: float) -> str:
    return tr("now") if time == period.now else period.clock.month(time)


def _dates(period: Surveillance, schedule: Schedule) -> str:
    dates = ", ".join(when(period, time) for time in schedule.times)
    return (
        dates
        if schedule.due is None
        else tr("{} (counted at {})", when(period, schedule.due), dates)
    )


def _timeline(assessment: Assessment, listed: list[Option], tests: list[float]) -> Chart:
    period, x = assessment.period, surveillance_axis(assessment)
    horizon = listed[0].schedule.times[-1]
    names = [tr("PSA tests"), *(option.name for option in reversed(listed))]
    y = Axis("", -0.6, len(listed) + 1.4, tuple(enumerate(names)))
    shown = tuple(time for time in tests if time <= horizon)
    layers: list[Layer] = [
        Line((horizon, horizon), (y.low, y.high), palette.RULE, 1),
        Points(shown, (0,) * len(shown), palette.MUTED, size=5),
        *marks(period, x, y),
    ]
    if horizon - period.now > 0.35 * horizon:
        layers.append(Label(horizon, y.high, tr("Horizon"), palette.MUTED, (1, 0)))
    readings = [Reading(time, 0, tr("PSA test: {}", when(period, time))) for time in shown]
    for row, option in enumerate(reversed(listed), 1):
        times = option.schedule.times
        layers += [
            Line((period.now, horizon), (row, row), option.colour, 3 if option.chosen else 1),
            Points(times, (row,) * len(times), option.colour, option.symbol, 11),
        ]
        readings += [
            Reading(t, row, tr("{}: biopsy {}", option.name, when(period, t))) for t in times
        ]
        if (due := option.schedule.due) is not None:
            layers.append(Points((due,), (row,), option.colour, option.symbol, 11, filled=False))
            readings.append(Reading(due, row, tr("{}: due {}", option.name, when(period, due))))
    return Chart(
        tr("When the biopsies would be"),
        tr("Each mark is a biopsy, planned as if the earlier ones find no upgrading.")
        + tr(" Hollow: when it falls due.") * any(each.schedule.due is not None for each in listed),
        x,
        y,
        tuple(layers),
        tuple(readings),
        y_axis_width=112,
    )


def _trade_off(listed: list[Option]) -> Chart:
    schedules = [option.schedule for option in listed]
    limit = 12 * DELAY_LIMIT_YEARS
    most = max(schedule.expected_biopsies for schedule in schedules)
    ticks = number_axis(tr("Expected biopsies"), 1, max(most, 2))
    margin = 0.05 * (ticks.high - ticks.low)
    x = Axis(ticks.label, ticks.low - margin, ticks.high + margin, ticks.ticks)
    y = number_axis(
        tr("Delay (months)"), 0, max(limit, *(12 * s.expected_delay for s in schedules)) + 3
    )
    layers: list[Layer] = [
        Line((x.low, x.high), (limit, limit), palette.ALERT, 1, dashed=True),
        Label(x.high, limit, tr("{}-year limit", DELAY_LIMIT_YEARS), palette.ALERT, (1, 0)),
    ]
    texts: dict[tuple[float, float], list[Option]] = {}
    for option in listed:
        point = (option.schedule.expected_biopsies, 12 * option.schedule.expected_delay)
        # Each later mark on the same spot is larger, so that none is hidden.
        size = 10 + 4 * len(texts.setdefault(point, []))
        texts[point].append(option)
        layers.append(
            Points(point[:1], point[1:], option.colour, option.symbol, size, option.chosen)
        )
    readings = tuple(
        Reading(
            *point,
            tr(
                "{}: {:.1f} biopsies, delay {}",
                ", ".join(option.name for option in same),
                point[0],
                same[0].delay,
            ),
        )
        for point, same in texts.items()
    )
    caption = tr("If he upgrades. Marks as in the schedules.")
    return Chart(tr("Burden against delay"), caption, x, y, tuple(layers), readings)


def _table(period: Surveillance, listed: list[Option]) -> Table:
    header = (
        tr("Schedule"),
        tr("Biopsy dates"),
        tr("Biopsies if he\nnever upgrades"),
        tr("Expected biopsies\nif he upgrades"),
        tr("Expected delay\nif he upgrades"),
    )
    rows = tuple(
        (
            option.name,
            _dates(period, option.schedule),
            str(len(option.schedule.times)),
            filled("{:.1f}", option.schedule.expected_biopsies),
            option.delay,
        )
        for option in listed
    )
    chosen = next((row for row, option in enumerate(listed) if option.chosen), None)
    return Table(tr("Biopsy schedules"), header, rows, chosen)


def options(assessment: Assessment) -> Options | None:
    period, plans = assessment.period, assessment.forecast.plans
    if plans is None:
        return None
    listed = listed_options(assessment)
    horizon = listed[0].schedule.times[-1]
    tests = psa_tests(period, horizon)
    notes = [
        tr(
            "The last biopsy in each schedule ({}) marks the model's horizon, not the end of "
            "surveillance. It is there so that the schedules can be compared.",
            when(period, horizon),
        ),
        tr(
            "The delay is the time from upgrading to the biopsy that finds it. The paper takes {} "
            "as the longest delay with limited harm.",
            counted(DELAY_LIMIT_YEARS, tr("year"), tr("years")),
        ),
        tr(
            "PSA tests go on every six months, whichever schedule he follows. The next is due {}.",
            tr("now") if tests[0] == period.now else tr("in {}", period.clock.month(tests[0])),
        ),
        tr(
            "Biopsies are planned at the protocol's visits, at least a year apart. A risk schedule "
            "plans one when the risk since the one before reaches its threshold. The automatic "
            "threshold best balances biopsies against delay."
        ),
        tr(
            "The PRIAS protocol depends on PSA results still to come. Its dates are the most "
            "frequent ones, found in {} of 100 simulations.",
            per_hundred(plans.protocol_share),
        ),
    ]
    if plans.planner.visits.confirmatory is not None:
        notes.insert(
            0, tr("Every schedule includes the confirmatory biopsy that is due at year 1.")
        )
    cautions = Cautions(tuple(assessment.schedule_cautions))
    words = (cautions, _table(period, listed), Notes(tuple(notes)))
    return Options(_timeline(assessment, listed, tests), _trade_off(listed), words)
