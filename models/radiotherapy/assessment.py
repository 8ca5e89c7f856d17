"""One man after radiotherapy, from his record to his risk under each scenario."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from models.catalogue import installed_models
from models.joint.part import Array
from models.joint.posterior import ImpreciseError
from models.language import tr
from models.model_file import JointModel
from models.pathway import Pathway
from models.patient import Patient
from models.period import FAR_BELOW
from models.radiotherapy import guards
from models.radiotherapy.forecast import Comparison, Forecast, forecast
from models.radiotherapy.nadir import Nadir
from models.radiotherapy.period import AfterRadiotherapy
from models.radiotherapy.scenarios import DEFAULT_WINDOW_YEARS, Scenario, scenarios
from models.timeline import When
from models.withheld import IMPRECISE, Withheld

_RISK_STEP_YEARS = 0.5


@dataclass(frozen=True)
class Extras:
    """The 2008 paper's optional effects."""

    dose: bool = False
    age: bool = False


@dataclass(frozen=True)
class Assessment:
    period: AfterRadiotherapy
    model: JointModel
    extras: Extras
    end: float  # of his window
    withheld: Withheld | None
    forecast: Forecast | None  # he may have a PSA curve and yet no risk

    @cached_property
    def nadir(self) -> Nadir | None:
        results = self.period.untreated_psa or self.period.psa
        return Nadir.of(results) if results else None

    @cached_property
    def scenarios(self) -> tuple[Scenario, ...]:
        return scenarios(self.period, self.model.structure)[0]

    @property
    def window(self) -> float:
        return _window(self.period.patient)

    @property
    def risk_times(self) -> Array:
        steps = np.arange(self.period.now, self.end - 1e-6, _RISK_STEP_YEARS)
        return np.append(steps, self.end)

    @property
    def phoenix_by(self) -> float | None:
        """None where he is past the mark or on treatment, or the date is outside the model."""
        period, chosen = self.period, self.period.patient.phoenix_by
        time = self.end if chosen is None else period.clock.years(chosen)
        open_question = self.nadir and not self.nadir.is_past_phoenix
        if self.withheld or not open_question or math.isfinite(period.hormones_from):
            return None
        if self.forecast is None or self.forecast.is_outrun:
            return None
        return time if period.now < time <= self.model.horizon_years else None

    def cautions(self, compared: list[Comparison]) -> list[str]:
        period, found = self.period, []
        if self.forecast is None:
            return []
        if self.nadir and self.nadir.may_be_bounce and not math.isfinite(period.hormones_from):
            found.append(
                tr(
                    "A rise this soon after radiotherapy may be a harmless bounce, which the model "
                    "cannot tell from a true rise. Repeat the test before deciding."
                )
            )
        if self.withheld:
            return found
        if self.forecast.is_outrun:
            found.append(
                tr("{} His risk may be higher than this. Repeat the test soon.", guards.OUTRUN)
            )
        if all(link.kind == "treatment" for link in self.model.structure.links):
            found.append(
                tr(
                    "This model ignores PSA, so it has no range, and it blames hormone therapy for "
                    "the risk of the men who were given it."
                )
            )
        elif any(each.predicts_harm for each in compared):
            found.append(
                tr(
                    "At his PSA this model predicts harm from starting hormone therapy. That is an "
                    "extrapolation, so the difference is withheld."
                )
            )
        if self.forecast.fixed.off_curve(period.untreated_psa[-1]) < 0:
            found.append(FAR_BELOW)
        found += period.slip_caution(self.forecast.fixed.stray())
        if self.end < period.now + self.window:
            found.append(tr("The window is cut at the model's horizon of {:g} years.", self.end))
        if period.patient.phoenix_by is not None and self.phoenix_by is None:
            found.append(tr("Your date for nadir + 2 does not apply, and is left out."))
        return [
            *found,
            *guards.cautions(period, self.end),
            *scenarios(period, self.model.structure)[1],
        ]

    def at_past_visits(self) -> list["Assessment"]:
        """As of each earlier result from year 1 on, while he was untreated."""
        period = self.period
        visits = (r.when for r in period.patient.psa_results if not r.excluded_reason)
        return [
            assess(period.patient, self.model, when, self.extras)
            for when in visits
            if guards.FIRST_YEAR <= period.clock.years(when) < min(period.now, period.hormones_from)
        ]

    def by_model(self) -> list["Assessment"]:
        return [
            assess(self.period.patient, model, self.period.as_of, self.extras)
            for model in installed_models(Pathway.RADIOTHERAPY)
            if isinstance(model, JointModel)
        ]


def _window(patient: Patient) -> float:
    return patient.window_years or DEFAULT_WINDOW_YEARS


def assess(
    patient: Patient, model: JointModel, as_of: When, extras: Extras, until: float = 0
) -> Assessment:
    """His record must have a start. The forecast reaches past his window to `until`."""
    period = AfterRadiotherapy.of(patient, Pathway.RADIOTHERAPY, as_of)
    end = min(period.now + _window(patient), model.horizon_years)
    withheld, numbers = guards.reason_not_to_fit(period, model), None
    if extras.age and period.age is None:
        withheld = withheld or Withheld.needing((None, "age", tr("his age")))
    if withheld is None:
        history = period.history(extras.dose, extras.age)
        try:
            numbers = forecast(model, history, min(max(end, until), model.horizon_years))
        except ImpreciseError:
            withheld = IMPRECISE
    if numbers and period.untreated_psa and numbers.fixed.off_curve(period.untreated_psa[-1]) > 0:
        withheld, numbers = guards.OFF_CURVE, None
    elif numbers and numbers.is_outrun and Nadir.of(period.untreated_psa).is_past_phoenix:
        withheld, numbers = guards.PAST_PHOENIX_AND_OUTRUN, None
    return Assessment(
        period, model, extras, end, withheld or guards.reason_for_no_risk(period), numbers
    )
