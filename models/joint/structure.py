"""How a joint model's parts fit together."""

from collections.abc import Mapping
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from models.joint.baseline import Baseline
from models.joint.covariate import Covariate, Facts
from models.joint.link import Link, Setting
from models.joint.marker import INTERCEPT, Marker
from models.joint.parameters import Parameters
from models.joint.part import Array, Curve, Part


class Structure(Part):
    covariates: dict[str, Covariate]
    markers: dict[str, Marker] = Field(min_length=1)
    # Lower triangle, by rows, over the markers' effects in order; null stands for zero.
    effect_covariance: tuple[tuple[str | None, ...], ...]
    baseline: Baseline
    hazard_covariates: dict[str, str]
    links: tuple[Link, ...]
    panel_years: float = Field(default=0.25, ge=0.02, le=1)  # over which the hazard is smooth

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        if [len(row) for row in self.effect_covariance] != list(range(1, self.effect_count + 1)):
            raise ValueError(f"effect_covariance must be a triangle of {self.effect_count} rows")
        used = {name for m in self.markers.values() for mean in m.means for name in mean}
        unknown = (used | set(self.hazard_covariates)) - {INTERCEPT, *self.covariates}
        unknown |= {link.marker for link in self.links} - set(self.markers)
        for link in self.links:
            if link.kind == "deviation" and link.effect >= self.effect_count:
                unknown.add(f"effect {link.effect}")
        if unknown:
            raise ValueError(f"not defined: {', '.join(sorted(unknown))}")
        return self

    def parameter_names(self) -> list[str]:
        parts: list[Part] = [*self.markers.values(), self.baseline, *self.links]
        return [
            *(name for part in parts for name in part.parameter_names()),
            *(name for row in self.effect_covariance for name in row if name),
            *self.hazard_covariates.values(),
        ]

    @property
    def facts(self) -> set[str]:
        return {covariate.fact for covariate in self.covariates.values()}

    @property
    def effect_count(self) -> int:
        return sum(marker.trajectory.size for marker in self.markers.values())

    @property
    def is_linear(self) -> bool:
        return all(marker.trajectory.is_linear for marker in self.markers.values())

    @property
    def is_heavy_tailed(self) -> bool:
        return any(marker.noise.heavy_tailed for marker in self.markers.values())

    @property
    def knows_treatment(self) -> bool:
        return any(link.kind == "treatment" for link in self.links)

    @property
    def has_pole_at_treatment(self) -> bool:
        return any(link.kind == "treatment" and link.form == "log_time" for link in self.links)

    def effects_of(self, marker: str) -> slice:
        earlier = list(self.markers)[: list(self.markers).index(marker)]
        first = sum(self.markers[name].trajectory.size for name in earlier)
        return slice(first, first + self.markers[marker].trajectory.size)

    def effect_mean(self, facts: Facts, theta: Parameters) -> Array:
        """(effect, parameter draw, 1)."""
        means = [mean for marker in self.markers.values() for mean in marker.means]
        each = (self._linear_predictor(mean, facts, theta) for mean in means)
        return np.stack(np.broadcast_arrays(*each))

    def effect_cholesky(self, theta: Parameters) -> Array:
        """(parameter draw, effect, effect)."""
        lower = np.zeros((theta.draws, self.effect_count, self.effect_count))
        for row, names in enumerate(self.effect_covariance):
            for column, name in enumerate(names):
                if name:
                    lower[:, row, column] = theta[name][:, 0]
        return np.linalg.cholesky(lower)

    def value(self, marker: str, times: Array) -> Curve:
        return self._on_effects_of(marker, self.markers[marker].trajectory.value(times))

    def slope(self, marker: str, times: Array) -> Curve:
        return self._on_effects_of(marker, self.markers[marker].trajectory.slope(times))

    def log_hazard(
        self, times: Array, facts: Facts, theta: Parameters, treated_from: Array | None = None
    ) -> Curve:
        """Before the second treatment; or on it, at all of `times`, where its start is given."""
        shared = self.baseline.log_hazard(times, theta)
        shared = shared + self._linear_predictor(self.hazard_covariates, facts, theta)
        terms = self.link_terms(times, facts, theta, treated_from).values()

        def curve(effects: Array) -> Array:
            total = np.empty((len(times), *effects.shape[1:]), effects.dtype)
            total[:] = shared
            for term in terms:
                total += term(effects).astype(total.dtype, copy=False)
            return total

        return curve

    def link_terms(
        self, times: Array, facts: Facts, theta: Parameters, treated_from: Array | None
    ) -> dict[Link, Curve]:
        """Each link's share of that log hazard, if it has one."""
        means, terms = self.effect_mean(facts, theta), {}
        for link in self.links:
            if link.during != ("after" if treated_from is None else "before"):
                own, trajectory = self.effects_of(link.marker), self.markers[link.marker].trajectory
                term = link.term(Setting(trajectory, means[own], times, treated_from, theta))
                terms[link] = self._on_effects_of(link.marker, term)
        return terms

    def covariate(self, name: str, facts: Facts) -> Array | float:
        return 1.0 if name == INTERCEPT else self.covariates[name].value(facts)

    def _on_effects_of(self, marker: str, curve: Curve) -> Curve:
        own = self.effects_of(marker)
        return lambda effects: curve(effects[own])

    def _linear_predictor(self, terms: Mapping[str, str], facts: Facts, theta: Parameters) -> Array:
        total = np.zeros((theta.draws, 1))
        for name, parameter in terms.items():
            total = total + theta[parameter] * self.covariate(name, facts)
        return total
