"""A man's outlook on docetaxel."""

from dataclasses import replace
from functools import partial

from desktop_app.outlook.aid import with_aid
from desktop_app.outlook.axes import time_axis
from desktop_app.outlook.content import Charts, Figure, Figures, Notes, Outlook, Part
from desktop_app.outlook.frame import framed
from desktop_app.outlook.history import PsaPlot, latest_psa, now_mark, withheld_outlook
from desktop_app.outlook.metastatic import survival
from desktop_app.outlook.metastatic.aid import draft
from desktop_app.outlook.request import Request
from desktop_app.outlook.wording import psa_figure
from models.language import filled, tr
from models.metastatic.assessment import Assessment, assess
from models.metastatic.period import BASELINE_YEARS
from models.model_file import JointModel
from models.patient import Bound, Patient
from models.timeline import When
from models.withheld import Withheld

BASIS = tr(
    "This comes from one arm of one trial, from before today's drugs. On real patients its "
    "accuracy is poor at the start of treatment."
)
ESCAPE = tr(
    "Escape is when the model expects docetaxel to stop holding PSA back. It is no reason to stop "
    "treatment."
)
_HIDDEN = tr("Survival is shown only if he wants to know.")
_plot = partial(PsaPlot, first=-BASELINE_YEARS, logarithmic=True)


def outlook(patient: Patient, model: JointModel, as_of: When, request: Request) -> Outlook:
    result = assess(patient, model, as_of, request.model_named, survival.AHEAD_YEARS)
    if isinstance(result, Withheld):
        return withheld_outlook(patient, model, as_of, result, _plot)

    period, horizon = result.period, model.horizon_years
    # Further on, the forecast is of levels that few men live to reach.
    band = result.forecast.psa.until(period.now + 1)
    x, plot = time_axis(period.clock, 0, horizon), _plot(period)
    psa = plot.fitted(
        band, x, now_mark(period.now, x, plot.axis(band)), tr("The scale is logarithmic.")
    )
    figures: list[Part] = [Figures(_figures(result, horizon)), Notes((ESCAPE,))]
    parts: list[Part]
    if (time := survival.time_told(result)) is not None:
        answer = survival.answer(result, time)
        parts = [Charts((psa, survival.chart(result, x)), 180), *survival.words(result), *figures]
    else:
        ended = tr("He is too near the model's horizon for it to give a survival.")
        answer = (_psa_answer(result, horizon), ended if patient.wants_survival else _HIDDEN)
        parts = [Charts((psa,), 220), *figures]
    whole = replace(
        framed(patient, period.patient, model, as_of, answer),
        basis=" ".join([BASIS, *model.disclosures]),
        cautions=tuple(result.cautions),
        parts=tuple(parts),
    )
    return with_aid(whole, draft(result, psa, _psa_answer(result, horizon)))


def _psa_answer(result: Assessment, horizon: float) -> str:
    time = min(result.period.now + survival.AHEAD_YEARS[0], horizon)
    estimate, lower, upper = map(psa_figure, result.forecast.psa.at(time))
    return tr(
        "By {}, your PSA is likely to be about {} ng/mL (range {} to {}).",
        result.period.clock.month(time),
        estimate,
        lower,
        upper,
    )


def _figures(result: Assessment, horizon: float) -> tuple[Figure, ...]:
    period, figures = result.period, [latest_psa(result.period)]
    first, last = period.psa[0], period.psa[-1]
    if first.time == 0 and last.time > 0 and first.side == last.side == Bound.EXACT:
        change = filled("{:+.0%}", last.value / first.value - 1).replace("-", "−")
        figures.append(
            Figure(tr("Change since the start"), change, tr("from {:g} ng/mL", first.value))
        )
    if escape := result.forecast.escape_years:
        middle, lower, upper = (
            period.clock.month(time) if time <= horizon else tr("past month {:g}", 12 * horizon)
            for time in escape
        )
        figures.append(
            Figure(tr("Likely escape from treatment"), middle, tr("range {} to {}", lower, upper))
        )
    return tuple(figures)
