"""The form of PREDICT Prostate: a Cox model for each cause of death, with a smooth baseline."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from models.causes import CANCER, DAYS, OTHER, RADICAL, Cause, CompetingCauses
from models.fitting import fractional
from models.fitting.cohort import Cohort, FitError, check_distinct, check_events
from models.fitting.cox import Cox
from models.fitting.estimates import Z_95, Estimates
from models.fitting.fractional import Candidate, Step, Terms, polynomial, values_of
from models.joint.covariate import Covariate
from models.joint.part import Array
from models.language import english, tr
from models.phrase import Phrase
from models.progress import Progress, unwatched

CAUSES = {CANCER: "cancer", OTHER: "other"}
CANDIDATES = ("age", "psa", "t_stage", "grade_group", "comorbidity")
_FACTORS = ("t_stage", "grade_group", "comorbidity", "brca")
_TREATMENT = {RADICAL: Covariate(fact=RADICAL)}
_DAYS_PER_YEAR = 365.25
_BASELINE_PARAMETERS = 3


@dataclass(frozen=True, eq=False)
class CauseFit:
    estimates: Estimates
    steps: list[Step]
    proportionality: dict[str, tuple[float, int, float]]


@dataclass(frozen=True, eq=False)
class Fitted:
    structure: CompetingCauses
    values: dict[str, float]
    causes: dict[int, CauseFit]  # empty where only the baselines were fitted


def smooth_baseline(
    name: str, years: Array, deaths: Array, cumulative: Array, days_per_year: float
) -> tuple[Terms, dict[str, float]]:
    """The fractional polynomial of time nearest the logarithm of Breslow's estimate, of those
    that rise throughout. Later steps rest on more deaths, and weigh more."""
    days, root = years * days_per_year, np.sqrt(deaths * np.cumsum(deaths))
    every, found = {DAYS: np.geomspace(1, 1.05 * days.max(), 400)}, []
    # A curve without a logarithm or a negative power would not start from no hazard.
    for powers in (p for p in (*fractional.FIRST_DEGREE, *fractional.SECOND_DEGREE) if p[0] <= 0):
        terms = {f"{name}_{n}": c for n, c in polynomial(DAYS, powers, 0, 1000).items()}
        design = np.column_stack([np.ones(len(days)), *values_of(terms, {DAYS: days}).values()])
        values = np.linalg.lstsq(design * root[:, None], np.log(cumulative) * root)[0]
        if (np.diff(values[1:] @ np.array(list(values_of(terms, every).values()))) > 0).all():
            misfit = (((design @ values - np.log(cumulative)) * root) ** 2).sum()
            names = [f"{name}_intercept", *terms]
            found.append((misfit, terms, dict(zip(names, values.tolist(), strict=True))))
    return min(found, key=lambda each: each[0])[1:]


def _with_baseline(
    cause: int, cohort: Cohort, terms: Terms, index: Array, days_per_year: float
) -> tuple[Cause, dict[str, float]]:
    name, cox = CAUSES[cause], Cox(cohort.times, 1.0 * (cohort.events == cause), index)
    steps = cox.breslow({}, np.zeros(0))
    baseline, values = smooth_baseline(name, cox.sets.times, cox.sets.deaths, steps, days_per_year)
    return Cause(intercept=f"{name}_intercept", baseline=baseline, terms=terms), values


def _check(cause: int, cohort: Cohort, terms: Terms) -> None:
    events, covariates = 1.0 * (cohort.events == cause), values_of(terms, cohort.facts)
    try:
        check_events(events, len(terms) + _BASELINE_PARAMETERS, covariates)
    except FitError as error:
        if cause == CANCER:
            raise FitError(tr("of death from prostate cancer, {}", error)) from None
        raise FitError(tr("of death from other causes, {}", error)) from None


def _candidate(fact: str, cohort: Cohort, events: Array) -> Candidate:
    if fact not in cohort.facts:
        raise FitError(tr("there is no covariate '{}'", fact))
    values = cohort.facts[fact]
    if np.isnan(values).any():
        raise FitError(tr("'{}' is not known for every man; test it as a new predictor", fact))
    if fact in _FACTORS:
        return Candidate.factor(fact, values, events)
    return Candidate.continuous(fact, values, -1 if fact == "psa" else 0)


def fit_causes(
    cohort: Cohort, candidates: Sequence[str] = CANDIDATES, progress: Progress = unwatched
) -> Fitted:
    """Radical treatment acts on prostate-cancer death only, and is never eliminated."""
    causes, fits, values = [], {}, dict[str, float]()
    for cause, prefix in CAUSES.items():
        events, forced = 1.0 * (cohort.events == cause), _TREATMENT if cause == CANCER else {}
        offered = [_candidate(fact, cohort, events) for fact in candidates]
        _check(cause, cohort, forced | {n: c for each in offered for n, c in each.terms.items()})
        cox = Cox(cohort.times, events)
        steps = fractional.select(cox, cohort.facts, offered, forced, progress)
        terms = {name: covariate for step in steps for name, covariate in step.kept.items()}
        covariates = values_of(terms | forced, cohort.facts)
        found = cox.fit(covariates)
        groups = {step.fact: list(step.kept) for step in steps if step.kept}
        groups |= {name: [name] for name in forced} | (
            {Phrase(english("all")): found.names} if found.names else {}
        )
        fits[cause] = CauseFit(found, steps, cox.proportionality(covariates, found, groups))

        index = sum((found.by_name[n] * x for n, x in covariates.items()), np.zeros(len(cohort)))
        named = {f"{prefix}_{name}": covariate for name, covariate in terms.items()}
        structure, baseline = _with_baseline(cause, cohort, named, index, _DAYS_PER_YEAR)
        causes.append(structure)
        values |= baseline | {f"{prefix}_{name}": found.by_name[name] for name in terms}
    treatment = fits[CANCER].estimates
    effect, reach = treatment.by_name[RADICAL], Z_95 * float(treatment.standard_errors[-1])
    values |= {RADICAL: effect, "radical_lower": effect - reach, "radical_upper": effect + reach}
    whole = CompetingCauses(
        days_per_year=_DAYS_PER_YEAR, prostate_cancer=causes[0], other=causes[1],
        radical=RADICAL, radical_interval=("radical_lower", "radical_upper"),
        shared_by_hazards=True, candidates=tuple(candidates),
    )  # fmt: skip
    return Fitted(whole, values, fits)


def recalibrate_causes(
    structure: CompetingCauses, values: Mapping[str, float], cohort: Cohort
) -> Fitted:
    changes, found = {}, dict(values)
    for cause, field in ((CANCER, "prostate_cancer"), (OTHER, "other")):
        _check(cause, cohort, {})
        old: Cause = getattr(structure, field)
        index = structure.index(cause, cohort.facts, values)
        changes[field], baseline = _with_baseline(
            cause, cohort, old.terms, index, structure.days_per_year
        )
        found = {
            n: v for n, v in found.items() if n not in (old.intercept, *old.baseline)
        } | baseline
    return Fitted(structure.model_copy(update=changes | {"shared_by_hazards": True}), found, {})


@dataclass(frozen=True, eq=False)
class Addition:
    form: str
    estimates: Estimates
    degrees_of_freedom: int  # with the powers that were searched for
    chi_squared: float

    @property
    def p(self) -> float:
        return float(chdtrc(self.degrees_of_freedom, self.chi_squared))


def additions(
    structure: CompetingCauses, values: Mapping[str, float], cohort: Cohort, fact: str
) -> Iterator[Addition]:
    """Forms of a new predictor of prostate-cancer death, on top of a model's fixed index less any
    term that it has for that fact. Every man's value must be known."""
    cancer = structure.prostate_cancer
    rest = {name: covariate for name, covariate in cancer.terms.items() if covariate.fact != fact}
    base = structure.model_copy(
        update={"prostate_cancer": cancer.model_copy(update={"terms": rest})}
    )
    known, events = cohort.facts[fact], 1.0 * (cohort.events == CANCER)
    check_distinct({fact: known})
    check_events(events, 2, {fact: known})
    cox = Cox(cohort.times, events, base.index(CANCER, cohort.facts, values))
    without, candidate = cox.fit({}).log_likelihood, Candidate.continuous(fact, known)

    def addition(form: str, found: Estimates, degrees: int) -> Addition:
        return Addition(form, found, degrees, max(2 * (found.log_likelihood - without), 0))

    yield addition(Phrase(english("straight")), cox.fit({fact: known}), 1)
    if candidate.curved:
        cut = (
            50 if fact.endswith("percent") and known.min() < 50 < known.max() else np.median(known)
        )
        yield addition(
            Phrase(english("step")), cox.fit({f"{fact}>={cut:g}": 1.0 * (known >= cut)}), 1
        )
        for form, degree in (
            (Phrase(english("one power")), fractional.FIRST_DEGREE),
            (Phrase(english("two powers")), fractional.SECOND_DEGREE),
        ):
            _, found = fractional.best_polynomial(cox, cohort.facts, {}, candidate, degree)
            yield addition(form, found, 2 * len(found.names))
