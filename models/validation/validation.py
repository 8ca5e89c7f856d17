"""All that is found of one model on one cohort."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from models.causes import CANCER, OTHER, RADICAL
from models.fitting.by_cause import Fitted
from models.fitting.cohort import Cohort, Mask
from models.joint.part import Array
from models.language import english, tr
from models.phrase import Phrase
from models.progress import Progress, unwatched
from models.validation import landmarks as dynamic
from models.validation.calibration import observed_risk
from models.validation.forecasts import Predictor
from models.validation.judged import Judged, since, status_at
from models.validation.residuals import Residuals, residuals

FOLDS = 5
OUTCOMES = {
    CANCER: Phrase(english("prostate-cancer death")),
    OTHER: Phrase(english("other death")),
    0: Phrase(english("any death")),
}


@dataclass(frozen=True, eq=False)
class Overall:
    """One outcome over the whole of follow-up."""

    outcome: str
    struck: Array  # by man
    expected: Array
    times: Array
    predicted: Array  # the mean risk by then
    observed: Array


@dataclass(frozen=True, eq=False)
class Validation:
    judged: list[Judged]
    overall: list[Overall]
    residuals: Residuals | None = None

    @cached_property
    def main(self) -> Judged | None:
        """The window that is drawn: of the first scenario, that with the most events."""
        aside = (dynamic.CENSORED, dynamic.AS_EVENT, dynamic.TREATED)
        scored = [each for each in self.judged if each.scores and each.scenario not in aside]
        first = [each for each in scored if each.scenario == scored[0].scenario]
        return max(first, key=lambda each: each.events, default=None)


def validate_joint(
    predictor: Predictor,
    cohort: Cohort,
    landmarks: Sequence[float],
    windows: Sequence[float],
    horizon: float,
    guard: dynamic.Guard | None = None,
    untreated: Predictor | None = None,
    progress: Progress = unwatched,
) -> Validation:
    """Nothing past the model's `horizon` is judged, since a consultation would not give it."""
    judged: list[Judged] = []
    for done, landmark in enumerate(landmarks):

        def stepped(_: str, share: float, done: int = done) -> None:
            progress(tr("Scoring the landmarks"), (done + share) / len(landmarks))

        if not (own := [window for window in windows if landmark + window <= horizon + 1e-9]):
            continue
        if cohort.is_interval_censored:
            for window in own:
                judged += dynamic.between_biopsies(
                    predictor, cohort, landmark, window, guard, stepped
                )
        else:
            judged += dynamic.at_landmark(
                untreated or predictor, cohort, landmark, own, guard, stepped
            )
    if cohort.is_interval_censored:
        far = min(horizon, float(f"{np.quantile(cohort.times, 0.7):.2g}"))
        judged.append(dynamic.from_the_start(predictor, cohort, min(windows), far, progress))
    else:
        within = cohort.censored_at(horizon)
        judged += dynamic.at_treatment(predictor, within, windows, guard, progress)
        cohort = within
    found = residuals(predictor, cohort, progress=progress)
    times, predicted = (x[found.times <= horizon] for x in (found.times, 1 - found.mean_survival))
    overall = Overall(
        "", cohort.events, found.cox_snell, times, predicted, observed_risk(cohort, times)
    )
    return Validation(judged, [overall], found)


def _by_cause(model: Fitted, cohort: Cohort, horizons: Sequence[float], years: int) -> Array:
    """(cause, row, man). The rows: risks by each year from 0, then hazards met by each horizon."""
    structure, facts, values = model.structure, cohort.facts, model.values
    ratios = np.exp(values[structure.radical] * facts[RADICAL])
    outcomes = structure.hazards(facts, years, values).outcomes(ratios)
    days = np.minimum.outer(horizons, cohort.times) * structure.days_per_year
    return np.array(
        [
            np.vstack(
                [
                    risks,
                    np.exp(
                        cause.log_baseline(days, values) + structure.index(number, facts, values)
                    ),
                ]
            )
            for number, cause, risks in (
                (CANCER, structure.prostate_cancer, outcomes.prostate_cancer_death),
                (OTHER, structure.other, outcomes.other_death),
            )
        ]
    )


def validate_causes(
    model: Fitted | Callable[[Cohort], Fitted],
    cohort: Cohort,
    horizons: Sequence[float],
    years: int,
    withheld: Mask | None = None,
    progress: Progress = unwatched,
) -> Validation:
    """A way of fitting is repeated whole in each fold, and predicts the men that it did not see."""
    horizons = [horizon for horizon in horizons if horizon <= years]
    reach = [*horizons, years]
    if isinstance(model, Fitted):
        found = _by_cause(model, cohort, reach, years)
    else:
        found = np.zeros((2, years + 1 + len(reach), len(cohort)))
        shuffled = np.random.default_rng(0).permutation(len(cohort))
        folds = np.argsort(np.lexsort((shuffled, cohort.events))) % FOLDS
        for fold in range(FOLDS):
            progress(tr("Cross-validating"), fold / FOLDS)
            fitted, held_out = model(cohort.where(folds != fold)), cohort.where(folds == fold)
            found[..., folds == fold] = _by_cause(fitted, held_out, reach, years)

    judged, overall, men, grid = [], [], np.arange(len(cohort)), np.arange(years + 1.0)
    for (cause, name), rows in zip(OUTCOMES.items(), (*found, found.sum(axis=0)), strict=True):
        outcomes = since(cohort if cause else replace(cohort, events=1.0 * (cohort.events > 0)), 0)
        risks, met, cause = rows[: years + 1], rows[years + 1 :], cause or 1
        for horizon, expected in zip(horizons, met, strict=False):
            between = np.maximum(1 - np.abs(grid - horizon), 0)
            judged.append(
                Judged(
                    name, 0, horizon, men, outcomes, between @ risks,
                    status_at(outcomes, horizon, cause), expected, cause,
                    None if withheld is None else int(withheld.sum()),
                )
            )  # fmt: skip
        struck, seen = (
            1.0 * (outcomes.events == cause) * (cohort.times <= years),
            grid <= cohort.times.max(),
        )
        curves = (risks.mean(axis=1)[seen], observed_risk(outcomes, grid[seen], cause))
        overall.append(Overall(name, struck, met[-1], grid[seen], *curves))
    return Validation(judged, overall)
