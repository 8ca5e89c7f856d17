"""The log-likelihood with the men's effects integrated out, and its first two derivatives."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from models.fitting.batch import Batch, Outcome
from models.fitting.cohort import Places
from models.fitting.layout import Layout
from models.fitting.nodes import Nodes, normalised
from models.joint.exposure import Exposure
from models.joint.hazard import capped_hazard
from models.joint.likelihood import Density
from models.joint.noise import Scatter
from models.joint.parameters import Parameters
from models.joint.part import Array


@dataclass(frozen=True, eq=False)
class Marginal:
    log_likelihood: float
    scores: Array  # (man, parameter)
    information: Array  # observed, by Louis's identity

    @classmethod
    def of(cls, parts: Sequence["Marginal"], order: Places) -> "Marginal":
        """`order` holds the places in the cohort of the parts' men."""
        scores = np.concatenate([part.scores for part in parts])[np.argsort(order)]
        information = np.sum([part.information for part in parts], axis=0)
        return cls(sum(part.log_likelihood for part in parts), scores, information)

    @property
    def gradient(self) -> Array:
        return np.asarray(self.scores.sum(axis=0))


@dataclass(eq=False)
class _Stretch:
    """The log hazard at some times, with its derivative in each parameter."""

    fixed: Array  # (time, man, term): those that are the same at every node
    linked: dict[int, Array]  # by the link's number, (time, man, node)
    log_hazard: Array
    weights: Array  # at first of the time rule; then the likelihood's slope in the log hazard

    def scores(self, links: int) -> Array:
        """(man, term, node)."""
        count, weights = self.fixed.shape[2], self.weights
        scores = np.zeros((weights.shape[1], count + links, weights.shape[2]), weights.dtype)
        scores[:, :count] = self.fixed.transpose(1, 2, 0).astype(weights.dtype) @ weights.swapaxes(
            0, 1
        )
        for link, term in self.linked.items():
            scores[:, count + link] = np.einsum("tmn,tmn->mn", weights, term)
        return scores

    def curvature(self, links: int, shares: Array) -> Array:
        """The weighted sum of the derivatives' outer products."""
        count, weights = self.fixed.shape[2], self.weights * shares.astype(self.weights.dtype)
        flat, found = self.fixed.reshape(-1, count), np.zeros((count + links,) * 2)
        found[:count, :count] = flat.T @ (flat * weights.sum(axis=2).reshape(-1, 1))
        for link, term in self.linked.items():
            weighted = weights * term
            found[count + link, :count] = weighted.sum(axis=2).ravel() @ flat
            for other in (other for other in self.linked if other <= link):
                products = np.einsum("tmn,tmn->m", weighted, self.linked[other])
                found[count + link, count + other] = products.sum(dtype=float)
        return np.tril(found) + np.tril(found, -1).T


class _Integral:
    """Each part of the joint density adds its logarithm, and writes its scores."""

    def __init__(self, layout: Layout, men: Batch, density: Density, effects: Array) -> None:
        self.layout, self.men, self.density, self.effects = layout, men, density, effects
        self.design = layout.mean_design(men.facts, len(men.men))
        self.scores = np.zeros((effects.shape[1], len(layout.names), effects.shape[2]))
        self.information = np.zeros((len(layout.names),) * 2)
        self.deviations = (effects - density.prior_mean).swapaxes(0, 1)
        # A link to a deviation from the mean makes the hazard depend on the mean's terms too.
        structure = layout.structure
        self.shifts = [
            (number, term)
            for number, link in enumerate(structure.links)
            if link.kind == "deviation"
            for term in np.flatnonzero(
                layout.mean_effects == structure.effects_of(link.marker).start + link.effect
            )
        ]

    def over(self, log_weights: Array) -> Marginal:
        outcome = self.density.event
        log_joint = log_weights + self._prior()
        by_scale = self._markers(log_joint)
        hazard = self._event(outcome, log_joint) if isinstance(outcome, Outcome) else None
        shares, log_totals = normalised(log_joint)
        self._prior_information(shares)
        for place, information in by_scale.items():
            self.information[place, place] = (shares * information).sum()
        if hazard:
            self._event_information(*hazard, shares)
        own = (self.scores @ shares[:, :, None])[..., 0]
        self.scores -= own[:, :, None]
        self.scores *= np.sqrt(shares)[:, None]
        missing = (self.scores @ self.scores.mT).sum(axis=0)
        return Marginal(float(log_totals.sum()), own, self.information - missing)

    def _prior(self) -> Array:
        layout, whitening = self.layout, self.density.prior_whitening[0]
        whitened = whitening @ self.deviations
        pulls = whitening.T @ whitened
        self.scores[:, layout.means] = pulls[:, layout.mean_effects] * self.design.T[:, :, None]
        for place, row, column in zip(layout.whitening, layout.rows, layout.columns, strict=True):
            constant = (row == column) / whitening[row, row]
            self.scores[:, place] = constant - whitened[:, row] * self.deviations[:, column]
        return self.density.log_prior(self.effects)

    def _markers(self, log_joint: Array) -> dict[int, Array]:
        """Gives the information on the log of each scale."""
        theta, by_scale = self.density.theta, {}
        for series in self.density.series:
            truth = series.truth(self.effects)
            log_joint += series.noise.log_likelihood(truth, series.observed, theta)
            if isinstance(series.noise, Scatter):
                pull = series.noise.by_scale(truth, series.observed, theta)
                place = self.layout.index[series.noise.scale]
                self.scores[:, place], by_scale[place] = pull.score, pull.weight
        return by_scale

    def _stretches(self, exposure: Exposure) -> Iterator[_Stretch]:
        """The log hazard is linear in its parameters, so unit values give its derivatives."""
        structure, theta, facts = self.layout.structure, self.density.theta, self.men.facts
        names = structure.baseline.parameter_names()
        units = Parameters({n: p for p, n in enumerate(names)}, np.eye(len(names))[:, None])
        ones = Parameters(theta.index, theta.values.copy())
        ones.values[self.layout.links] = 1
        values, precision = theta.values[:, 0, 0], self.effects.dtype
        for phase in exposure.phases:
            terms = structure.link_terms(phase.times, facts, ones, phase.treated_from)
            columns = [
                *(structure.covariate(name, facts) for name in structure.hazard_covariates),
                *(-self.design[t, :, None] * (structure.links[n] in terms) for n, t in self.shifts),
            ]
            baseline = structure.baseline.log_hazard(phase.times, units)
            fixed = np.concatenate([baseline, *np.broadcast_arrays(phase.times, *columns)[1:]], 2)
            shape = (len(fixed), *self.effects.shape[1:])
            log_hazard = np.empty(shape, precision)
            log_hazard[:] = fixed[..., : len(self.layout.fixed)] @ values[self.layout.fixed, None]
            linked = {}
            for link, term in terms.items():
                unit = term(self.effects).astype(precision, copy=False)
                log_hazard += float(values[theta.index[link.coefficient]]) * unit
                linked[structure.links.index(link)] = np.broadcast_to(unit, shape)
            yield _Stretch(fixed, linked, log_hazard, phase.weights.astype(precision))

    def _event(self, outcome: Outcome, log_joint: Array) -> tuple[list[_Stretch], Array, Array]:
        """Gives what the information needs: the integrals' stretches, the scores of the hazard's
        terms, and the root of the interval's own curvature."""
        links = len(self.layout.links)
        count = len(self.layout.fixed) + len(self.shifts) + links
        scores = np.zeros((len(log_joint), count, log_joint.shape[1]), self.effects.dtype)
        for stretch in self._stretches(outcome.at_event):
            log_joint += (stretch.weights * stretch.log_hazard)[0]
            stretch.weights = np.broadcast_to(stretch.weights, stretch.log_hazard.shape)
            scores += stretch.scores(links)
        survived, within = (list(self._stretches(e)) for e in (outcome.survived, outcome.within))
        for stretch in survived:
            stretch.weights = -stretch.weights * capped_hazard(stretch.log_hazard)
            log_joint += stretch.weights.sum(axis=0)
            scores += stretch.scores(links)
        bend = np.zeros_like(scores[:, :, :0])
        if within:
            hazards = [stretch.weights * capped_hazard(stretch.log_hazard) for stretch in within]
            gained = np.sum([hazard.sum(axis=0) for hazard in hazards], axis=0)
            log_joint += outcome.log_chance(gained)
            for stretch, hazard in zip(within, hazards, strict=True):
                stretch.weights = hazard * outcome.log_chance_slope(gained) * (gained < 30)
            own = np.sum([stretch.scores(links) for stretch in within], axis=0)
            scores += own
            bend = own * np.exp(np.minimum(gained, 30) / 2)[:, None]
        self.scores += self._to_parameters() @ scores
        return [*survived, *within], scores, bend

    def _to_parameters(self) -> Array:
        """(parameter, term): each hazard term's coefficient, differentiated."""
        layout, values = self.layout, self.density.theta.values[:, 0, 0]
        places = [*layout.fixed, *(layout.means[term] for _, term in self.shifts), *layout.links]
        factors = np.ones(len(places))
        for column, (link, _) in enumerate(self.shifts, len(layout.fixed)):
            factors[column] = values[layout.links[link]]
        return np.asarray(np.eye(len(layout.names))[:, places] * factors)

    # What would be known if the effects were, averaged over each man's posterior.

    def _prior_information(self, shares: Array) -> None:
        layout, whitening, design = self.layout, self.density.prior_whitening[0], self.design
        rows, columns, effects = layout.rows, layout.columns, layout.mean_effects
        precision = (whitening.T @ whitening)[np.ix_(effects, effects)]
        self.information[np.ix_(layout.means, layout.means)] = precision * (design @ design.T)
        spread = ((self.deviations * shares[:, None]) @ self.deviations.mT).sum(axis=0)
        own = np.equal.outer(rows, rows) * spread[np.ix_(columns, columns)]
        own += np.diag((rows == columns) * len(shares) / np.diag(whitening)[rows] ** 2)
        self.information[np.ix_(layout.whitening, layout.whitening)] = own
        drift = design @ (self.deviations @ shares[:, :, None])[..., 0]  # (term, effect)
        mixed = np.equal.outer(effects, columns) * (drift @ whitening.T)[:, rows]
        mixed += whitening.T[np.ix_(effects, rows)] * drift[:, columns]
        self.information[np.ix_(layout.means, layout.whitening)] = -mixed
        self.information[np.ix_(layout.whitening, layout.means)] = -mixed.T

    def _event_information(
        self, stretches: list[_Stretch], scores: Array, bend: Array, shares: Array
    ) -> None:
        layout, own = self.layout, np.zeros((scores.shape[1],) * 2)
        for stretch in stretches:
            own -= stretch.curvature(len(layout.links), shares)
        if bend.size:
            own += ((bend * shares[:, None]) @ bend.mT).sum(axis=0)
        spread = self._to_parameters()
        self.information += spread @ own @ spread.T
        for column, (link, term) in enumerate(self.shifts, len(layout.fixed)):
            pair = [layout.links[link], layout.means[term]]
            self.information[pair, pair[::-1]] -= (scores[:, column] * shares).sum()


def marginal(layout: Layout, men: Batch, density: Density, nodes: Nodes) -> Marginal:
    return _Integral(layout, men, density, nodes.effects).over(nodes.log_weights)
