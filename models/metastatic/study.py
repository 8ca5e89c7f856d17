"""The simulation study of Desmee et al. 2017: predictions for men whose truth is known."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from models.fitting.cohort import Cohort, Visits
from models.fitting.nodes import Sampled
from models.joint.part import Array
from models.language import english, tr
from models.metastatic.simulation import treat
from models.model_file import JointModel
from models.phrase import Phrase
from models.progress import Progress, unwatched
from models.validation.forecasts import Predictor, cumulative_hazards
from models.validation.judged import Judged, since, status_at
from models.validation.scores import Score

LANDMARK_MONTHS, HORIZON_MONTHS = (0, 6, 12, 18), (6, 12)
# From its Results, for one sample of 200 men. By landmark, or by landmark and horizon.
_ABOUT, _BELOW, _NOMINAL = english("about {}"), english("below {}"), Phrase(english("nominal"))
PAPER_AUC = {
    (0, 6): Phrase(_ABOUT, 0.6), (0, 12): Phrase(_ABOUT, 0.6),
    (6, 6): Phrase(english("about {} or more"), 0.7),
    (12, 6): Phrase("{:.2f}", 0.80), (12, 12): Phrase("{:.2f}", 0.82),
    (18, 6): Phrase("{:.2f}", 0.79), (18, 12): Phrase("{:.2f}", 0.90),
}  # fmt: skip
PAPER_BRIER = {
    0: Phrase(english("up to {}"), 0.25),
    12: Phrase(_BELOW, 0.16),
    18: Phrase(_BELOW, 0.15),
}
PAPER_SCALED_BRIER = {
    0: Phrase(english("near 0")),
    **dict.fromkeys((6, 12, 18), Phrase(_BELOW, 0.5)),
}
PAPER_COVERAGE = {0: _NOMINAL, 6: _NOMINAL, 12: _NOMINAL, 18: Phrase(english("below nominal"))}
_MEN_AT_ONCE = 500


@dataclass(frozen=True, eq=False)
class Window:
    landmark_months: int
    horizon_months: int
    men: int
    scores: dict[str, Score]


def _covered(drawn: Array, shares: Array, truth: Array) -> Array:
    """Whether the truth lies within the central 95%."""
    return np.asarray(np.abs(((drawn < truth) * shares).sum(axis=-1) - 0.5) < 0.475, float)


def _medians(drawn: Array, shares: Array) -> Array:
    order = np.argsort(drawn, axis=-1)
    below = np.cumsum(np.take_along_axis(shares[None], order, -1), axis=-1) < 0.5
    middle = np.take_along_axis(order, below.sum(axis=-1, keepdims=True), -1)
    return np.take_along_axis(drawn, middle, -1)[..., 0]


def study(
    model: JointModel, men: int, seed: int, progress: Progress = unwatched
) -> Iterator[Window]:
    """As in the paper, a man's risk is the median over his posterior."""
    rng, structure, theta = np.random.default_rng(seed), model.structure, model.estimates
    parts = [
        treat(model, min(men - done, _MEN_AT_ONCE), rng) for done in range(0, men, _MEN_AT_ONCE)
    ]
    truths = np.hstack([drawn.effects for drawn, _, _ in parts])
    deaths, times = np.concatenate([drawn.event_times for drawn, _, _ in parts]), parts[0][1]
    visit, owners = np.nonzero(times[:, None] < deaths)
    psa = np.hstack([psa for _, _, psa in parts])[visit, owners]
    modelled = structure.markers["psa"].transform.forward(psa)
    # A measurement that came out below zero is known only to be so.
    visits = Visits(owners, times[visit], modelled, -1.0 * (psa == 0))
    ends = np.minimum(deaths, model.horizon_years)
    cohort = Cohort.plain(ends, 1.0 * (deaths <= ends), {}, psa=visits)
    predictor = Predictor(structure, theta)

    for done, landmark in enumerate(LANDMARK_MONTHS):
        horizons = [h for h in HORIZON_MONTHS if landmark + h <= 12 * model.horizon_years]
        start, (alive,) = landmark / 12, np.nonzero(ends > landmark / 12)
        if not (horizons and len(alive)):
            continue
        grid, rows = start + np.arange(0, max(horizons) + 1, 3) / 12, np.array(horizons) // 3
        known = cohort.where(alive).known_at(*np.full((2, len(alive)), start))
        risks, covered = np.zeros((len(rows), len(alive))), np.zeros((2, len(rows), len(alive)))

        def stepped(_: str, share: float, done: int = done) -> None:
            progress(tr("Predicting"), (done + share) / len(LANDMARK_MONTHS))

        for some, _, effects, shares in predictor.posteriors(known, stepped, Sampled(10)):
            own, truth = np.tile(grid[:, None], len(some.men)), truths[:, alive[some.men]]
            hazards, true_hazards = (
                cumulative_hazards(some, theta, own, e)[rows] for e in (effects, truth)
            )
            curve = structure.value("psa", grid[rows])
            risks[:, some.men] = -np.expm1(-_medians(hazards, shares))
            covered[0][:, some.men] = _covered(curve(effects), shares, curve(truth))
            covered[1][:, some.men] = _covered(hazards, shares, true_hazards)
        outcomes = since(cohort.where(alive), start)
        for row, horizon in enumerate(horizons):
            status = status_at(outcomes, horizon / 12)
            scores = Judged("", start, horizon / 12, alive, outcomes, risks[row], status).scores
            found = {name: scores[name] for name in ("auc", "brier", "scaled_brier") if scores}
            found["psa_coverage"], found["risk_coverage"] = map(Score.mean, covered[:, row])
            yield Window(landmark, horizon, len(alive), found)
