"""Terms of the log hazard that change over time, with a marker or with a second treatment."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from models.joint.parameters import Parameters
from models.joint.part import Array, Curve, Part, combine, combine_own, spread_over_samples
from models.joint.quadrature import Quadrature, panel_edges
from models.joint.trajectory import Trajectory

_AREA_PANEL_YEARS = 0.125


@dataclass(frozen=True, eq=False)
class Setting:
    """Where a link is evaluated."""

    trajectory: Trajectory
    mean_effects: Array
    times: Array
    treated_from: Array | None  # (1,), or (1, draw, sample); none for the hazard before treatment
    theta: Parameters


class Term(Part):
    marker: str = "psa"
    coefficient: str
    during: Literal["always", "before", "after"] = "always"  # the second treatment

    def parameter_names(self) -> list[str]:
        return [self.coefficient]

    @abstractmethod
    def term(self, at: Setting) -> Curve:
        """The link's share of the log hazard, as a function of the marker's effects."""


class _Momentary(Term):
    held: bool = False  # at what it was when the treatment began

    def _times(self, at: Setting) -> Array:
        return at.treated_from if self.held and at.treated_from is not None else at.times


class Saturation(Part):
    centre: float
    scale: float = Field(gt=0)


class ValueLink(_Momentary):
    kind: Literal["value"]
    saturation: Saturation | None = None  # the value passes through a logistic curve

    def term(self, at: Setting) -> Curve:
        coefficient, saturation = at.theta[self.coefficient], self.saturation
        if saturation is None:
            return at.trajectory.value(self._times(at), coefficient)
        halved = at.trajectory.value(self._times(at), 0.5 / saturation.scale)

        def curve(effects: Array) -> Array:
            # The logistic curve by way of tanh, which is faster and cannot overflow.
            level = np.tanh(halved(effects) - 0.5 * saturation.centre / saturation.scale)
            return np.asarray((level + 1) * (coefficient / 2).astype(level.dtype))

        return curve


class SlopeLink(_Momentary):
    kind: Literal["slope"]
    per_years: float = Field(gt=0)  # required: a wrong unit here gives plausible, wrong risks

    def term(self, at: Setting) -> Curve:
        return at.trajectory.slope(self._times(at), at.theta[self.coefficient] * self.per_years)


class AreaLink(Term):
    kind: Literal["area"]
    unit_years: float = Field(gt=0)

    def term(self, at: Setting) -> Curve:
        edges = panel_edges(0, at.times.max(initial=0), _AREA_PANEL_YEARS)
        shared = at.times.ndim == 1
        rule = Quadrature.up_to(at.times if shared else edges[-1:], edges)
        value = at.trajectory.value(rule.nodes, at.theta[self.coefficient] / self.unit_years)
        if shared:
            return lambda effects: combine(rule.weights, value(effects))
        own = np.moveaxis(rule.share_before(at.times[..., 0]), 0, 2) * rule.weights[0]
        return lambda effects: combine_own(own, value(effects))


class DeviationLink(Term):
    """How far one of his effects lies from that of a typical man with his covariates."""

    kind: Literal["deviation"]
    effect: int = Field(ge=0)

    def term(self, at: Setting) -> Curve:
        coefficient, mean = at.theta[self.coefficient], at.mean_effects[self.effect]
        return lambda effects: coefficient * (effects[self.effect] - mean)


class TreatmentLink(Term):
    """A step when the second treatment begins, the time since, or that time's logarithm."""

    kind: Literal["treatment"]
    during: Literal["after"] = "after"
    form: Literal["step", "time", "log_time"] = "step"

    def term(self, at: Setting) -> Curve:
        share = at.theta[self.coefficient]
        if self.form != "step" and at.treated_from is not None:
            since = spread_over_samples(at.times) - at.treated_from
            share = share * (since if self.form == "time" else np.log(since))
        return lambda _: share


Link = Annotated[
    ValueLink | SlopeLink | AreaLink | DeviationLink | TreatmentLink, Field(discriminator="kind")
]
