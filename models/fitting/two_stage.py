"""The analysis of Proust-Lima et al. 2008: a mixed model, then a Cox model of its curves."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from models.fitting.batch import batches
from models.fitting.cohort import Cohort, FitError, Places, check_events
from models.fitting.comparison import centres_of
from models.fitting.cox import fit_varying
from models.fitting.estimates import Estimates
from models.fitting.maximum import (
    Fit,
    check_treated_events,
    covariate_values,
    fit_baseline,
    fit_mixed,
)
from models.fitting.nodes import BestCurve, Hermite, is_near_normal
from models.joint.covariate import Covariate
from models.joint.link import Setting
from models.joint.parameters import Parameters
from models.joint.part import Array
from models.joint.structure import Structure
from models.joint.trajectory import TwoPhase
from models.language import tr
from models.progress import Progress, unwatched

EXPONENTS, DELAYS = (-0.5, -1.0, -1.25, -1.5, -1.75, -2.0, -3.0), (0.0, 0.5, 1.0)


def with_cohort_effects(structure: Structure, cohort: Cohort) -> tuple[Structure, Cohort]:
    """Each cohort but the largest shifts the mean of every term of the curve."""
    facts = {f"cohort={name}": 1.0 * (cohort.centres == name) for name in centres_of(cohort)[1:]}
    marker = structure.markers["psa"]
    means = tuple(
        mean | {name: f"beta{effect}_{name}" for name in facts}
        for effect, mean in enumerate(marker.means)
    )
    changes = {
        "markers": structure.markers | {"psa": marker.model_copy(update={"means": means})},
        "covariates": structure.covariates | {name: Covariate(fact=name) for name in facts},
    }
    return structure.model_copy(update=changes), replace(cohort, facts={**cohort.facts, **facts})


def profile_exponents(
    structure: Structure, cohort: Cohort, progress: Progress = unwatched
) -> Iterator[tuple[float, float, float | None]]:
    """The mixed model's log-likelihood at each early exponent and late delay, if it converges."""
    marker, grid = structure.markers["psa"], list(product(EXPONENTS, DELAYS))
    if not isinstance(marker.trajectory, TwoPhase):
        raise FitError(tr("only the radiotherapy trajectory has exponents to profile"))
    rule = Hermite(3) if is_near_normal(structure) else None  # exact but for censored results
    for done, (exponent, delay) in enumerate(grid):
        progress(tr("Profiling the exponents"), done / len(grid))
        curve = TwoPhase(kind="two_phase", exponent=exponent, delay=delay)
        markers = {"psa": marker.model_copy(update={"trajectory": curve})}
        try:
            fit = fit_mixed(structure.model_copy(update={"markers": markers}), cohort, rule=rule)
        except FitError:
            yield exponent, delay, None
        else:
            yield exponent, delay, fit.estimates.log_likelihood


def best_curves(structure: Structure, theta: Parameters, cohort: Cohort) -> Array:
    """(effect, man), from his results alone."""
    effects = np.zeros((structure.effect_count, len(cohort)))
    for men in batches(structure, cohort, lambda _: 1):
        effects[:, men.men] = BestCurve().place(men, men.density(theta, False)).effects[..., 0]
    return effects


def second_stage(
    structure: Structure,
    cohort: Cohort,
    effects: Array,
    with_psa: bool = True,
    near: Mapping[str, float] = {},
    progress: Progress = unwatched,
) -> Estimates:
    """Stratified by cohort. His curve runs on past the start of hormones, as if untreated."""
    links = [link for link in structure.links if with_psa or link.kind == "treatment"]
    for link in links:
        simple = link.form == "step" if link.kind == "treatment" else link.during == "always"
        if link.kind in ("deviation", "area") or not simple:
            raise FitError(
                tr(
                    "the two-stage model takes the links {} or {}",
                    "value, slope, treatment, m2a",
                    "m2b",
                )
            )
    if cohort.is_interval_censored:
        raise FitError(tr("a Cox model needs the time of each event; fit a joint model instead"))
    check_treated_events(structure, cohort)
    names = [link.coefficient for link in links]
    named = covariate_values(structure, cohort, structure.hazard_covariates)
    check_events(cohort.events, len(named) + len(names), named)
    ones, last = Parameters.from_estimates(dict.fromkeys(names, 1.0)), cohort.times.max()

    def varying(times: Array, men: Places) -> Array:
        progress(tr("Fitting the Cox model"), times[0] / last)
        found = np.empty((len(links), len(times), len(men)))
        for place, link in enumerate(links):
            at = Setting(structure.markers[link.marker].trajectory, effects, times, None, ones)
            if link.kind == "treatment":
                found[place] = times[:, None] > cohort.treated_from[men]
            else:
                found[place] = link.term(at)(
                    effects[structure.effects_of(link.marker)][:, None, men]
                )[:, 0]
        return found

    covariates = {structure.hazard_covariates[name]: values for name, values in named.items()}
    strata = np.unique(cohort.centres, return_inverse=True)[1]
    return fit_varying(cohort.times, cohort.events, strata, covariates, names, varying, near)


@dataclass(frozen=True, eq=False)
class TwoStage:
    mixed: Fit
    cox: Estimates
    baseline: Fit  # a smooth one, in place of Breslow's steps


def fit_two_stage(
    structure: Structure,
    cohort: Cohort,
    known: Mapping[str, float],
    progress: Progress = unwatched,
) -> TwoStage:
    """As one cohort, which is how a consultation uses it."""
    cohort = replace(cohort, centres=np.full(len(cohort), ""))
    mixed = fit_mixed(structure, cohort, known, progress)
    effects = best_curves(structure, mixed.theta, cohort)
    cox = second_stage(structure, cohort, effects, progress=progress)
    values = mixed.values | cox.by_name
    return TwoStage(mixed, cox, fit_baseline(structure, cohort, values, True, progress))
