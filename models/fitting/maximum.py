"""A joint model, or its mixed model alone, by maximum likelihood."""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from models.fitting.batch import batches
from models.fitting.cohort import Cohort, FitError, Places, check_distinct, check_events
from models.fitting.estimates import Estimates
from models.fitting.layout import Layout
from models.fitting.marginal import Marginal, marginal
from models.fitting.newton import NOT_CONVERGED, climb, is_concave
from models.fitting.nodes import BestCurve, Hermite, Nodes, Rule, Sampled, is_near_normal
from models.fitting.start import level_baseline, marker_start
from models.joint.baseline import Weibull
from models.joint.marker import INTERCEPT
from models.joint.parameters import Parameters
from models.joint.part import Array
from models.joint.structure import Structure
from models.language import tr
from models.progress import Progress, unwatched

_POINTS = (3, 5, 7, 9, 11, 15, 21, 31, 45)  # on each effect, in turn, until the fit stops moving
# For a linear trajectory or another: the samples for each man at first, and those that may be last.
_LOG2_SAMPLES = {True: ((6, 8), (9, 10, 11, 11)), False: ((8, 8, 10), (11, 12, 12, 12))}
_SETTLED = 0.35  # standard errors
_MOST_NODES = 40_000
_MOST_EFFECTS = 7
_MOST_STALLS = 4
_LEAST_INFORMATION = 0.03  # about a tenth of an event


@dataclass(frozen=True, eq=False)
class Fit:
    layout: Layout
    vector: Array
    free: Places
    found: Marginal  # over all the parameters, fixed ones too

    @cached_property
    def values(self) -> dict[str, float]:
        return dict(zip(self.layout.names, self.layout.natural(self.vector).tolist(), strict=True))

    @cached_property
    def theta(self) -> Parameters:
        return self.layout.parameters(self.vector)

    @cached_property
    def inverse_information(self) -> Array:
        return np.linalg.inv(self.found.information[np.ix_(self.free, self.free)])

    @cached_property
    def estimates(self) -> Estimates:
        names, gradient = [self.layout.names[p] for p in self.free], self.found.gradient[self.free]
        jacobian = self.layout.jacobian(self.vector)[np.ix_(self.free, self.free)]
        last_gain = float(gradient @ self.inverse_information @ gradient) / 2
        return Estimates(
            names, np.array([self.values[name] for name in names]),
            jacobian @ self.inverse_information @ jacobian.T,
            self.found.log_likelihood + last_gain, len(self.found.scores),
        )  # fmt: skip

    def without_each_man(self, fitted_to: int | None = None) -> Parameters:
        """For each man, the estimates had he been left out: one Newton step from the fit.

        `fitted_to` is the size of the cohort that gave the estimates, if that is not this one.
        """
        scores = self.found.scores[:, self.free] - self.found.scores[:, self.free].mean(axis=0)
        information, men = self.found.information[np.ix_(self.free, self.free)], len(scores)
        if not is_concave(information):
            information = scores.T @ scores
        scale = 1 / np.sqrt(np.maximum(np.diag(information), 1e-300))
        inverse = np.linalg.pinv(information * np.outer(scale, scale), hermitian=True)
        vectors = np.tile(self.vector, (men, 1))
        vectors[:, self.free] -= scores * scale @ inverse * scale * men / ((fitted_to or men) - 1)
        return self.layout.parameters(vectors)


class _Stage:
    """The likelihood under one rule. A grid follows the parameters, but a sample stays where it
    was drawn, so that the likelihood is smooth."""

    def __init__(self, search: "Search", rule: Rule) -> None:
        self.search, self.rule, structure = search, rule, search.layout.structure
        self.batches = list(batches(structure, search.cohort, lambda s: rule.count(structure, s)))
        self.order = np.concatenate([men.men for men in self.batches])
        self.nodes: dict[int, Nodes] = {}
        self.whole: dict[float, Marginal] = {}

    def __call__(self, values: Array) -> Marginal | None:
        search, layout, free = self.search, self.search.layout, self.search.free
        vector = search.vector.copy()
        vector[free] = values
        if (np.diag(layout.lower(vector)) <= 0).any():
            return None
        try:
            with np.errstate(over="raise", invalid="raise", divide="raise"):
                whole = Marginal.of(list(self._parts(layout.parameters(vector))), self.order)
        except (np.linalg.LinAlgError, FloatingPointError):
            return None
        self.whole[whole.log_likelihood] = whole
        information = whole.information[np.ix_(free, free)]
        return replace(whole, scores=whole.scores[:, free], information=information)

    def _parts(self, theta: Parameters) -> Iterator[Marginal]:
        search = self.search
        search.passes += 1
        for number, men in enumerate(self.batches):
            search.progress(tr("Fitting, pass {}", search.passes), number / len(self.batches))
            density = men.density(theta, search.with_event)
            nodes = self.nodes.get(number) or self.rule.place(men, density)
            if self.rule.is_random:
                self.nodes[number] = nodes
            yield marginal(search.layout, men, density, nodes)


class Search:
    def __init__(
        self,
        layout: Layout,
        cohort: Cohort,
        start: Mapping[str, float],
        free: Collection[str],
        progress: Progress,
    ) -> None:
        self.layout, self.cohort, self.progress = layout, cohort, progress
        self.vector, self.passes = layout.vector(start), 0
        self.free = np.array([place for name, place in layout.index.items() if name in free])
        self.with_event = any(name in free for name in layout.hazard_names)
        entry = layout.structure.baseline.from_years
        if self.with_event and (early := int(cohort.events[cohort.times <= entry].sum())):
            raise FitError(
                tr("{} events are by year {:g}, when this model has no hazard", early, entry)
            )

    def run(self, rule: Rule | None = None) -> Fit:
        """With ever finer rules until the fit stops moving, or with just the one given."""
        structure = self.layout.structure
        if rule:
            found, steps = self._climb(rule, blur=0.1)
            if steps is None:
                raise FitError(tr("{}: the likelihood has no clear peak", NOT_CONVERGED))
        else:
            found = self._by_quadrature() if is_near_normal(structure) else self._by_sampling()
        self._check_finite(found)
        return found

    def stay(self, rule: Rule) -> Fit:
        """The derivatives at the start."""
        stage = _Stage(self, rule)
        if (found := stage(self.vector[self.free])) is None:
            raise FitError(tr("this model's likelihood cannot be computed on these men"))
        return Fit(self.layout, self.vector, self.free, stage.whole[found.log_likelihood])

    def _climb(self, rule: Rule, **settings: Any) -> tuple[Fit, int | None]:
        stage, self.vector = _Stage(self, rule), self.vector.copy()
        self.vector[self.free], found, steps = climb(stage, self.vector[self.free], **settings)
        return Fit(self.layout, self.vector, self.free, stage.whole[found.log_likelihood]), steps

    def _by_quadrature(self) -> Fit:
        earlier, stalls, structure = -math.inf, 0, self.layout.structure
        is_censored = bool(self.cohort.visits["psa"].sides.any())
        for rule in map(Hermite, _POINTS):
            if rule.count(structure, is_censored and rule.points > 5) > _MOST_NODES:
                break
            # The nodes follow the parameters, which blurs the likelihood a little.
            found, steps = self._climb(rule, blur=0.1)
            if steps is None and (stalls := stalls + 1) == _MOST_STALLS:
                break
            # The error of the quadrature adds up over men, but the estimates feel only its slope.
            change = abs(found.found.log_likelihood - earlier)
            is_exact = not (self.with_event or is_censored)
            if steps == 0 and change < max(0.03, len(self.cohort) / 2e4):
                return found
            if is_exact and steps is not None:
                return found
            earlier = found.found.log_likelihood
        cause = (
            tr("the likelihood has no clear peak") if stalls else tr("the effects are too vague")
        )
        raise FitError(tr("{}: {}; try a simpler model", NOT_CONVERGED, cause))

    def _by_sampling(self) -> Fit:
        rough, enough = _LOG2_SAMPLES[self.layout.structure.is_linear]
        for log2_count in (*rough, *enough):
            before = self.vector[self.free]
            found, steps = self._climb(Sampled(log2_count), enough=0.5, most_steps=5)
            if steps is not None and log2_count in enough:
                errors = np.sqrt(np.diag(found.inverse_information))
                if (np.abs(self.vector[self.free] - before) < _SETTLED * errors).all():
                    return found
        raise FitError(
            tr("{}: the likelihood has no clear peak; try a simpler model", NOT_CONVERGED)
        )

    def _check_finite(self, found: Fit) -> None:
        """A parameter on its way to infinity gains ever less, which looks like convergence."""
        layout, errors = self.layout, np.zeros(len(self.vector))
        errors[self.free] = np.sqrt(np.diag(found.inverse_information))
        vague = errors[layout.whitening] > np.abs(self.vector[layout.whitening])
        for effect in layout.rows[(layout.rows == layout.columns) & vague]:
            raise FitError(
                tr(
                    "{}: the men hardly differ in effect {} beyond the earlier ones; use a simpler "
                    "trajectory",
                    NOT_CONVERGED,
                    effect,
                )
            )
        baseline = layout.structure.baseline
        for name in baseline.parameter_names():
            place = layout.index[name]
            if errors[place] and found.found.information[place, place] < _LEAST_INFORMATION:
                raise FitError(tr("the baseline hazard runs to zero at {}; use fewer knots", name))
        has_pole = self.with_event and isinstance(baseline, Weibull) and not baseline.from_years
        if has_pole and found.values[baseline.parameter_names()[1]] < -0.7:
            raise FitError(
                tr("the Weibull hazard is too steep at the start; use a spline baseline")
            )


def covariate_values(
    structure: Structure, cohort: Cohort, names: Collection[str]
) -> dict[str, Array]:
    return {n: structure.covariates[n].value(cohort.facts) for n in names if n != INTERCEPT}


def _marker_start(layout: Layout, cohort: Cohort, known: Mapping[str, float]) -> dict[str, float]:
    structure = layout.structure
    if structure.effect_count > _MOST_EFFECTS:
        raise FitError(
            tr("a trajectory of {} effects is too many; use fewer knots", structure.effect_count)
        )
    for name, marker in structure.markers.items():
        if name not in cohort.visits or not len(cohort.visits[name].men):
            raise FitError(tr("this model needs results of {}, and there are none", name.upper()))
        for mean in marker.means:
            check_distinct(covariate_values(structure, cohort, mean))
    return dict.fromkeys(layout.hazard_names, 0.0) | marker_start(layout, cohort, known)


def fit_mixed(
    structure: Structure,
    cohort: Cohort,
    known: Mapping[str, float] | None = None,
    progress: Progress = unwatched,
    rule: Rule | None = None,
) -> Fit:
    """The markers alone. `known` has the values of a published model of the same markers."""
    layout = Layout(structure)
    free = set(layout.names) - set(layout.hazard_names)
    return Search(layout, cohort, _marker_start(layout, cohort, known or {}), free, progress).run(
        rule
    )


def check_treated_events(structure: Structure, cohort: Cohort) -> None:
    after = sum(link.during == "after" for link in structure.links)
    try:
        check_events(cohort.events * (cohort.treated_from < cohort.times), after, {})
    except FitError as error:
        advice = tr("the links {} and {} need none", "value", "slope")
        raise FitError(tr("after the second treatment {}; {}", error, advice)) from None


def fit_joint(
    structure: Structure,
    cohort: Cohort,
    known: Mapping[str, float] | None = None,
    progress: Progress = unwatched,
) -> Fit:
    layout = Layout(structure)
    covariates = covariate_values(structure, cohort, structure.hazard_covariates)
    check_events(cohort.events, len(layout.hazard_names), covariates)
    check_treated_events(structure, cohort)
    start = _marker_start(layout, cohort, known or {})
    start |= level_baseline(structure, cohort, start)
    return Search(layout, cohort, start, layout.names, progress).run()


def fit_baseline(
    structure: Structure,
    cohort: Cohort,
    values: Mapping[str, float],
    plug_in: bool = False,
    progress: Progress = unwatched,
) -> Fit:
    """With everything else at `values`."""
    free = structure.baseline.parameter_names()
    check_events(cohort.events, len(free), {})
    start = {**values, **level_baseline(structure, cohort, values)}
    return Search(Layout(structure), cohort, start, free, progress).run(
        BestCurve() if plug_in else None
    )
