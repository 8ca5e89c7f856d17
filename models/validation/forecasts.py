"""What a joint model would have told each man of a cohort at a landmark."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from models.fitting.batch import Batch, Outcome, batches
from models.fitting.cohort import Cohort, Mask, Places
from models.fitting.nodes import Rule, moments, normalised, posterior, predicting_rule
from models.joint.exposure import short_spans
from models.joint.noise import Scatter
from models.joint.parameters import Parameters
from models.joint.part import Array
from models.joint.structure import Structure
from models.language import tr
from models.progress import Progress, unwatched

_MOST_STEPS = 16
_MEN_FOR_THE_SHIFT = 200


@dataclass(frozen=True, eq=False)
class Predictor:
    structure: Structure
    theta: Parameters  # under cross-validation each man has values of his own
    plug_in: bool = False

    def of_men(self, men: Places) -> "Predictor":
        return Predictor(self.structure, self.theta.of_men(men), self.plug_in)

    def grid(self, span: float) -> Array:
        """Times from a landmark, between which the hazard is smooth."""
        steps = min(int(np.ceil(span / self.structure.panel_years - 1e-9)), _MOST_STEPS)
        return np.linspace(0, span, steps + 1)

    def posteriors(
        self, known: Cohort, progress: Progress, rule: Rule | None = None, with_event: bool = True
    ) -> Iterator[tuple[Batch, Parameters, Array, Array]]:
        """Batch by batch, with their parameters, nodes and shares."""
        structure, done = self.structure, 0
        rule = rule or predicting_rule(structure, self.plug_in)
        for men in batches(structure, known, lambda skewed: rule.count(structure, skewed)):
            progress(tr("Predicting"), (done := done + len(men.men)) / len(known))
            theta = self.theta.of_men(men.men)
            yield men, theta, *posterior(men, theta, rule, with_event)


@dataclass(frozen=True, eq=False)
class Forecasts:
    times: Array  # (time, man)
    hazards: Array  # cumulative from the landmark, of the risk averaged over his posterior
    rankings: Array  # the same, but for putting the men in order
    surprises: Array  # (outcome, man): minus the log density of each outcome that was given
    # For the guards: where his latest PSA lies about his curve, and his effects' moments.
    latest_ranks: Array
    means: Array  # (man, effect)
    spreads: Array  # (man, effect, effect)

    def of(self, men: Mask) -> "Forecasts":
        by_time = (
            self.times[:, men],
            self.hazards[:, men],
            self.rankings[:, men],
            self.surprises[:, men],
        )
        return Forecasts(*by_time, self.latest_ranks[men], self.means[men], self.spreads[men])

    def hazard(self, times: Array | float) -> Array:
        """At a time for each man, straight between his own."""
        return self._at(self.hazards, times)

    def rank(self, times: Array | float) -> Array:
        """Rounded, so that equal risks tie."""
        return np.round(np.log(np.maximum(self._at(self.rankings, times), 1e-300)), 3)

    def _at(self, hazards: Array, times: Array | float) -> Array:
        widths, gains = np.diff(self.times, axis=0), np.diff(hazards, axis=0)
        shares = np.clip((times - self.times[:-1]) / np.maximum(widths, 1e-12), 0, 1)
        return np.asarray(hazards[0] + (shares * gains).sum(axis=0))

    def risk(self, times: Array | float) -> Array:
        return np.asarray(-np.expm1(-self.hazard(times)))


def cumulative_hazards(men: Batch, theta: Parameters, times: Array, effects: Array) -> Array:
    """(time, man, node), from the first of each man's times."""
    gains = men.exposure(theta, times[:-1], times[1:], short_spans)(effects)
    return np.concatenate([np.zeros_like(gains[:1]), np.cumsum(gains, axis=0)])


def _averaged(
    men: Batch, theta: Parameters, times: Array, landmarks: Places, effects: Array, shares: Array
) -> Array:
    cumulative = cumulative_hazards(men, theta, times, effects)
    cumulative -= np.take_along_axis(cumulative, landmarks[None, :, None], 0)
    alive = np.einsum("tmn,mn->tm", np.exp(-cumulative.clip(-60, 60)), shares, dtype=float)
    return np.asarray(np.log(shares.sum(axis=1, dtype=float) / alive))


def _latest_ranks(men: Batch, theta: Parameters, effects: Array, shares: Array) -> Array:
    noise = men.structure.markers["psa"].noise
    if "psa" not in men.results or not isinstance(noise, Scatter):
        return np.full(len(men.men), 0.5)
    times, observed = men.results["psa"]
    last = (observed.present.sum(axis=0, keepdims=True) - 1).clip(0).astype(int)
    time, value, side = (
        np.take_along_axis(x, last, 0) for x in (times, observed.values, observed.sides)
    )
    truth = men.structure.value("psa", time)(effects)
    ranks = (noise.chance_below(value, truth, theta)[0] * shares).sum(axis=1)
    return np.where(side[0, :, 0] * (ranks - 0.5) < 0, 0.5, ranks)


def _for_ranking(predictor: Predictor, known: Cohort, times: Array) -> Parameters:
    """Each man's own parameters, less the part of them that moves every man's hazard alike.

    Leaving out a man who had the event lowers every risk, yet would seem to lower his alone.
    """
    structure, theta = predictor.structure, predictor.theta
    centre, values = theta.values.mean(axis=1, keepdims=True), theta.values.copy()
    some = np.arange(0, len(known), len(known) // _MEN_FOR_THE_SHIFT + 1)
    men, rule = Batch(structure, known, some, False), predicting_rule(structure, predictor.plug_in)
    curves = moments(*posterior(men, Parameters(theta.index, centre), rule))[0].T[..., None]
    ahead = np.maximum(times[:, some], known.times[some])

    def level(values: Array) -> float:
        hazards = cumulative_hazards(men, Parameters(theta.index, values), ahead, curves)
        return float(np.log(hazards[-1] + 1e-300).mean())

    baseline = [theta.index[name] for name in structure.baseline.parameter_names()]
    levels, usual = [theta.index[name] for name in structure.baseline.levels], level(centre)
    values[baseline] = centre[baseline]
    for name in (*structure.hazard_covariates.values(), *(x.coefficient for x in structure.links)):
        place, moved = theta.index[name], centre.copy()
        if reach := np.abs(gaps := theta.values[place] - centre[place]).max():
            moved[place] += reach
            values[levels] -= gaps / reach * (level(moved) - usual)
    return Parameters(theta.index, values)


def forecast(
    predictor: Predictor,
    known: Cohort,
    times: Array,
    became: Sequence[Cohort] = (),
    progress: Progress = unwatched,
) -> Forecasts:
    """From the end of each man's time in `known`, at `times` (time, man), which include it."""
    count, size = len(known), predictor.structure.effect_count
    found = Forecasts(
        times, np.zeros(times.shape), np.zeros(times.shape), np.zeros((len(became), count)),
        np.zeros(count),
        np.zeros((count, size)), np.zeros((count, size, size)),
    )  # fmt: skip
    landmarks = np.abs(times - known.times).argmin(axis=0)
    ranking = _for_ranking(predictor, known, times) if predictor.theta.draws > 1 else None
    for men, theta, effects, shares in predictor.posteriors(known, progress):
        own = times[:, men.men], landmarks[men.men], effects, shares
        found.hazards[:, men.men] = found.rankings[:, men.men] = _averaged(men, theta, *own)
        if ranking:
            found.rankings[:, men.men] = _averaged(men, ranking.of_men(men.men), *own)
        for place, outcomes in enumerate(became):
            later = Batch(men.structure, replace(outcomes, visits={}), men.men, False)
            chances = Outcome(later, theta, men.cohort.times).log_likelihood(effects)
            found.surprises[place, men.men] = -normalised(chances + np.log(shares + 1e-300))[1]
        found.latest_ranks[men.men] = _latest_ranks(men, theta, effects, shares)
        found.means[men.men], found.spreads[men.men] = moments(effects, shares)
    return found
