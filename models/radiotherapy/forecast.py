"""The model's numbers for one man: all the work that needs his posterior."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from models.catalogue import untreated_model
from models.joint.hazard import cumulative_hazard
from models.joint.likelihood import History, JointDensity
from models.joint.modes import highest_peak
from models.joint.parameter_interval import risks_by_parameters
from models.joint.part import Array, Curve
from models.joint.posterior import Precision, over_replicates
from models.joint.prediction import Band, Prediction, quantiles
from models.model_file import JointModel
from models.radiotherapy.nadir import PHOENIX_RISE, outruns
from models.radiotherapy.scenarios import Scenario
from models.timeline import DAY

PARAMETER_INTERVAL_DRAWS = 2000  # as in the paper
_FOR_ESTIMATES = Precision(standard_error=0.00025, effective_samples=1000, log2_first=8)
_FOR_BANDS = Precision(standard_error=0.002, log2_first=9)
_PHOENIX_POINTS = 25


@dataclass(frozen=True)
class Comparison:
    scenario: Scenario
    risk: Band
    # The risk without hormone therapy less this one; none where that says nothing sound.
    difference: Band | None
    predicts_harm: bool


class Forecast:
    """From the end of his event-free time to `end`. Bands are sampled only when asked for."""

    def __init__(self, model: JointModel, history: History, end: float) -> None:
        self.model, self.structure, self.history, self.end = model, model.structure, history, end
        self.fixed = Prediction(
            self.structure, model.estimates, model.estimates, history, end, _FOR_ESTIMATES
        )
        self.best_curve = self.fixed.posterior.mean_effects[:, None, None]
        if model.plug_in:  # from his results alone
            results = replace(history, event_free_until=0)
            self.best_curve = highest_peak(JointDensity(self.structure, model.estimates, results))

    @cached_property
    def spread(self) -> Prediction:
        model = self.model
        return Prediction(
            self.structure, model.estimates, model.draws, self.history, self.end, _FOR_BANDS
        )

    def psa(self, times: Array) -> Band:
        return replace(
            self.spread.level("psa", times), estimate=self._psa_of(self.best_curve, times)
        )

    def typical_psa(self, times: Array) -> Array:
        """Of men with his PSA before treatment, stage and grade."""
        return self._psa_of(
            self.structure.effect_mean(self.fixed.facts, self.model.estimates), times
        )

    @cached_property
    def is_outrun(self) -> bool:
        return outruns(
            self.history.measurements, self.structure, self.fixed.posterior.equal_effects
        )

    def phoenix_chance(self, nadir: float, by: float) -> float:
        """That his true PSA, untreated, rises 2 ng/mL above his nadir or above a later low."""
        times = np.linspace(self.history.event_free_until, by, _PHOENIX_POINTS)
        levels = self.structure.markers["psa"].transform.inverse(self.spread.curves("psa", times))
        lowest = np.minimum(np.minimum.accumulate(levels), nadir)
        return float((levels >= lowest + PHOENIX_RISE).any(axis=0).mean())

    def estimate(self, scenario: Scenario, times: Array) -> Array:
        """The risk at the published parameters."""
        if other := self._other(scenario):
            return other.estimate(scenario, times)
        if not self.model.plug_in:
            return self.fixed.mean_risk(self._cumulative(self.fixed, scenario, times))
        return np.asarray(
            -np.expm1(-self._hazard(self.fixed, scenario, times)(self.best_curve))[:, 0, 0]
        )

    def compare(
        self, scenarios: tuple[Scenario, ...], times: Array, parameters_only: bool
    ) -> list[Comparison]:
        """The first scenario is the one that the others are set against."""
        draws = self._draws(scenarios, times, parameters_only)
        estimates = [self.estimate(scenario, times) for scenario in scenarios]
        found = []
        for scenario, estimate, drawn in zip(scenarios, estimates, draws, strict=True):
            harm, difference = self._predicts_harm(scenario), None
            # Before a delayed start, two models would show their own gap as a benefit.
            waits = scenario.psa is not None or scenario.time > self.history.event_free_until
            if scenario is not scenarios[0] and not (
                harm or (waits and self.model.untreated_model)
            ):
                # Draws of two different models are not pairs.
                paired = (
                    np.full_like(drawn, np.nan) if self.model.untreated_model else draws[0] - drawn
                )
                difference = Band(times, estimates[0] - estimate, *quantiles(paired))
            found.append(
                Comparison(scenario, Band(times, estimate, *quantiles(drawn)), difference, harm)
            )
        return found

    def _draws(
        self, scenarios: tuple[Scenario, ...], times: Array, parameters_only: bool
    ) -> list[Array]:
        """For each scenario, equally likely risks (time, draw)."""
        if other := self._other(scenarios[0]):
            treated = self._draws(scenarios[1:], times, parameters_only) if scenarios[1:] else []
            return [*other._draws(scenarios[:1], times, parameters_only), *treated]
        if parameters_only:
            starts = [scenario.start(self.structure, self.end) for scenario in scenarios]
            theta = self.model.drawn(PARAMETER_INTERVAL_DRAWS)
            return list(risks_by_parameters(self.fixed, theta, times, starts))
        equal = self.spread.posterior.equally_weighted
        return [equal(-np.expm1(-self._cumulative(self.spread, s, times))) for s in scenarios]

    def _other(self, scenario: Scenario) -> "Forecast | None":
        if not (self.model.untreated_model and scenario.is_untreated):
            return None
        return forecast(untreated_model(self.model), self.history, self.end)

    def _hazard(self, prediction: Prediction, scenario: Scenario, times: Array) -> Curve:
        start, theta = scenario.start(self.structure, self.end), prediction.posterior.theta
        now = self.history.event_free_until
        return cumulative_hazard(self.structure, prediction.facts, theta, now, times, start)

    def _cumulative(self, prediction: Prediction, scenario: Scenario, times: Array) -> Array:
        return over_replicates(
            self._hazard(prediction, scenario, times), prediction.posterior.effects
        )

    def _psa_of(self, effects: Array, times: Array) -> Array:
        modelled = self.structure.value("psa", times)(effects)[:, 0, 0]
        return self.structure.markers["psa"].transform.inverse(modelled)

    def _predicts_harm(self, scenario: Scenario) -> bool:
        """Whether his hazard would jump up, not down, as treatment starts."""
        start = scenario.start(self.structure, self.end)
        time = start(self.best_curve).item() if callable(start) else start
        if time >= self.end:
            return False
        begun, facts, theta = np.array([time]), self.fixed.facts, self.model.estimates
        before, after = (
            self.structure.log_hazard(begun + DAY, facts, theta, treated)(self.best_curve).item()
            for treated in (None, begun)
        )
        return bool(after > before)


@lru_cache(maxsize=40)  # room for the past visits and models of one usual man, at 0.7 MB each
def forecast(model: JointModel, history: History, end: float) -> Forecast:
    return Forecast(model, history, end)
