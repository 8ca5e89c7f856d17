"""Which joint model to fit: a statistician's choices, as a structure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from models.fitting.cohort import Cohort, FitError
from models.joint.baseline import LogSpline, Weibull
from models.joint.biexponential import Biexponential
from models.joint.covariate import Covariate
from models.joint.link import (
    AreaLink,
    DeviationLink,
    Link,
    Saturation,
    SlopeLink,
    TreatmentLink,
    ValueLink,
)
from models.joint.marker import INTERCEPT, Marker
from models.joint.noise import Normal, StudentT
from models.joint.structure import Structure
from models.joint.trajectory import NaturalSpline, Polynomial, Trajectory, TwoPhase
from models.language import tr

WEIBULL = Weibull(kind="weibull", log_rate="log_rate", power="power")
TRAJECTORIES: dict[str, Trajectory] = {
    "linear": Polynomial(kind="polynomial", degree=1),
    "quadratic": Polynomial(kind="polynomial", degree=2),
    "radiotherapy": TwoPhase(kind="two_phase", exponent=-1.5),  # Proust-Lima et al. 2008
    # Desmee et al. 2017
    "biexponential": Biexponential(
        kind="biexponential", cell_death_per_day=0.046, clearance_per_day=0.23
    ),
}
SATURATION = Saturation(centre=0.71, scale=0.44)  # Proust-Lima et al. 2008
_EVENTS_A_PANEL, _MOST_PANELS = 20, 6
_STEP = TreatmentLink(kind="treatment", coefficient="alpha_treatment")


def _level_and_slope(saturating: bool, suffix: str = "", **when: Any) -> tuple[Link, ...]:
    saturation = SATURATION if saturating else None
    return (
        ValueLink(kind="value", coefficient=f"alpha_value{suffix}", saturation=saturation, **when),
        SlopeLink(kind="slope", coefficient=f"alpha_slope{suffix}", per_years=1, **when),
    )


def _sene_links() -> dict[str, tuple[Link, ...]]:
    deviations = (
        DeviationLink(kind="deviation", coefficient=f"alpha_u{e}", effect=e) for e in range(3)
    )
    found: dict[str, tuple[Link, ...]] = {"m1": (_STEP,), "m2c": (_STEP, *deviations)}
    for letter, saturating in (("a", False), ("b", True)):
        before = (_STEP, *_level_and_slope(saturating, during="before"))
        held = (*before, *_level_and_slope(saturating, "_after", during="after", held=True))
        found |= {
            f"m2{letter}": (_STEP, *_level_and_slope(saturating)),
            f"m3{letter}": (*before, *_level_and_slope(saturating, "_after", during="after")),
            f"m4{letter}": held,
            f"m5.1{letter}": (
                *held,
                TreatmentLink(kind="treatment", coefficient="alpha_time", form="time"),
            ),
            f"m5.2{letter}": (
                *held,
                TreatmentLink(kind="treatment", coefficient="alpha_time", form="log_time"),
            ),
        }
    return dict(sorted(found.items()))


LINKS: dict[str, tuple[Link, ...]] = {
    "value": _level_and_slope(False)[:1],
    "slope": _level_and_slope(False)[1:],
    "area": (AreaLink(kind="area", coefficient="alpha_area", unit_years=1),),
    "treatment": (_STEP,),
    "none": (),
    **_sene_links(),
}


@dataclass(frozen=True)
class Design:
    """Whatever is None stays as it is in the structure that is started from."""

    trajectory: str | None = None
    trajectory_knots: tuple[float, ...] = ()
    errors_df: float | None = None  # infinite for normal errors
    links: tuple[str, ...] | None = None
    baseline: str | None = None
    knots: tuple[float, ...] = ()
    covariates: tuple[str, ...] | None = None
    # For each effect in turn; a single list is for them all.
    trajectory_covariates: tuple[tuple[str, ...], ...] | None = None


def _marker(trajectory: Trajectory, names: Sequence[Sequence[str]]) -> dict[str, Any]:
    if len(names) not in (1, trajectory.size):
        raise FitError(tr("this trajectory needs one list of covariates, or {}", trajectory.size))
    means = tuple(
        {INTERCEPT: f"beta{effect}", **{n: f"beta{effect}_{n}" for n in names[effect % len(names)]}}
        for effect in range(trajectory.size)
    )
    return {"trajectory": trajectory, "means": means}


def _triangle(size: int, diagonal: bool) -> list[list[str | None]]:
    return [
        [None if diagonal and column < row else f"D{column}{row}" for column in range(row + 1)]
        for row in range(size)
    ]


# What the research layout gets unless it asks for something else.
PLAIN = Structure(
    covariates={},
    markers={
        "psa": Marker(
            noise=Normal(kind="normal", scale="sigma"), **_marker(TRAJECTORIES["linear"], [()])
        )
    },
    effect_covariance=(("D00",), ("D01", "D11")),
    baseline=WEIBULL,
    hazard_covariates={},
    links=LINKS["value"],
)


def structure_for(design: Design, cohort: Cohort, base: Structure = PLAIN) -> Structure:
    parts, marker = dict(base), dict(base.markers["psa"])
    # The 2008 model's optional terms come from other fits, and are no part of a refit.
    optional = {name for name, each in base.covariates.items() if each.fact.endswith("_if_asked")}
    marker["means"] = [
        {n: p for n, p in mean.items() if n not in optional} for mean in marker["means"]
    ]
    parts["hazard_covariates"] = {
        n: p for n, p in base.hazard_covariates.items() if n not in optional
    }
    if design.trajectory or design.trajectory_covariates is not None:
        trajectory = marker["trajectory"]
        if design.trajectory == "spline":
            trajectory = spline_trajectory(cohort, design.trajectory_knots)
        trajectory = TRAJECTORIES.get(design.trajectory or "", trajectory)
        own = [tuple(name for name in mean if name != INTERCEPT) for mean in marker["means"]]
        kept = own if trajectory.size == len(own) else [own[0], *[()] * (trajectory.size - 1)]
        marker |= _marker(trajectory, design.trajectory_covariates or kept)
        if len(base.markers) > 1:
            raise FitError(tr("the trajectory of a model with two markers cannot be changed"))
        parts["effect_covariance"] = _triangle(trajectory.size, not trajectory.is_linear)
    if design.errors_df == np.inf:
        marker["noise"] = Normal(kind="normal", scale="sigma")
    elif design.errors_df:
        marker["noise"] = StudentT(kind="student_t", df=design.errors_df, scale="sigma")
    if not marker["trajectory"].is_linear:
        marker["transform"] = {"kind": "logarithm", "base": np.e, "offset": 1}
    parts["markers"] = {**base.markers, "psa": marker}
    if design.links is not None:
        parts["links"] = tuple(dict.fromkeys(x for name in design.links for x in LINKS[name]))
    if design.covariates is not None:
        parts["hazard_covariates"] = {name: f"gamma_{name}" for name in design.covariates}
    parts["baseline"] = baseline_for(design, cohort, base)

    means = (mean for each in parts["markers"].values() for mean in dict(each)["means"])
    used = {*parts["hazard_covariates"], *(name for mean in means for name in mean)} - {INTERCEPT}
    parts["covariates"] = {name: covariate_for(name, base, cohort) for name in sorted(used)}
    if any(x.kind == "deviation" and x.effect >= marker["trajectory"].size for x in parts["links"]):
        raise FitError(tr("the link m2c needs a trajectory of three terms"))
    return Structure.model_validate(parts)


def covariate_for(name: str, base: Structure, cohort: Cohort) -> Covariate:
    if name not in base.covariates and name not in cohort.facts:
        known = sorted({*base.covariates, *(f for f in cohort.facts if "_if_asked" not in f)})
        raise FitError(
            tr("there is no covariate '{}'; there are {}", name, ", ".join(known) or tr("none"))
        )
    return base.covariates.get(name) or Covariate(fact=name)


def baseline_for(design: Design, cohort: Cohort, base: Structure) -> Weibull | LogSpline:
    """A published spline's knots suit its own cohort, so they are always placed afresh."""
    own = base.baseline
    if design.baseline == "spline" or (design.baseline is None and isinstance(own, LogSpline)):
        return spline_baseline(cohort, design.knots, own.from_years)
    return (
        own
        if isinstance(own, Weibull)
        else WEIBULL.model_copy(update={"from_years": own.from_years})
    )


def spline_baseline(cohort: Cohort, knots: tuple[float, ...] = (), start: float = 0) -> LogSpline:
    """Cubic, with panels of equal numbers of events. Biopsies come too seldom to show the shape
    of a hazard between them, so for those it is straight between few knots."""
    first, last = cohort.times.min(), cohort.times.max()
    event_times, degree = cohort.times[cohort.events > 0], 3
    panels = min(max(len(event_times) // _EVENTS_A_PANEL, 1), _MOST_PANELS)
    if between_biopsies := cohort.in_interval.any():
        degree, panels = 1, min(max(len(event_times) // (2 * _EVENTS_A_PANEL), 1), 4)
    if not knots and len(event_times):
        for knot in np.quantile(event_times, np.arange(1, panels) / panels):
            # Biopsies bunch at the protocol's years.
            is_apart = min(knot - (0, *knots)[-1], last - knot) > np.median(event_times) / 4
            knots += (knot,) * bool(is_apart or not between_biopsies)
    # Knots outside the follow-up times can only be meant as the boundaries.
    inner = sorted({float(knot) for knot in knots if max(first, start) < knot < last * (1 - 1e-4)})
    edges = (start, *inner, float(last))
    for low, high in pairwise(edges):
        if len(event_times) and not ((event_times > low) & (event_times <= high)).any():
            raise FitError(tr("there is no event between the knots {:g} and {:g}", low, high))
    names = tuple(f"spline{number}" for number in range(1, len(edges) + degree))
    return LogSpline(
        kind="log_spline", degree=degree, knots=edges, coefficients=names, from_years=start
    )


def spline_trajectory(cohort: Cohort, knots: tuple[float, ...] = ()) -> NaturalSpline:
    """By default with one inner knot, at the median visit."""
    times = cohort.visits["psa"].times
    inner = {float(k) for k in knots or [np.median(times)] if 0 < k < times.max()}
    if not inner:
        raise FitError(tr("the trajectory needs a knot between the start and the last visit"))
    return NaturalSpline(kind="natural_spline", knots=(0, *sorted(inner), float(times.max())))


def carried_over(old: Structure, values: Mapping[str, float], new: Structure) -> dict[str, float]:
    """The values of a model's markers, under the names that another structure gives them."""
    found = dict(values)
    for name, marker in new.markers.items():
        for before, after in zip(old.markers[name].means, marker.means, strict=False):
            found |= {after[term]: values[own] for term, own in before.items() if term in after}
    for was, now in zip(old.effect_covariance, new.effect_covariance, strict=False):
        found |= {b: values[a] for a, b in zip(was, now, strict=True) if a and b}
    return found
