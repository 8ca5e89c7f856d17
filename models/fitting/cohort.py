"""The men that a model is fitted to, or judged on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from models.follow_up import Followed
from models.joint.part import Array
from models.joint.structure import Structure
from models.language import english, tr
from models.phrase import Phrase

Mask = NDArray[np.bool_]
Places = NDArray[np.intp]
UNNAMED = Phrase(english("not given"))


class FitError(ValueError):
    """Why there is no result; the message is for the user."""


@dataclass(frozen=True, eq=False)
class Visits:
    """Measurements of one marker."""

    men: Places  # each one's place in the cohort
    times: Array
    values: Array
    sides: Array  # 0 exact; -1 the result lies below the value; +1 above it
    superseded: Array | None = None  # when a result on a new assay took each one's place

    def where(self, chosen: Mask | Places) -> "Visits":
        columns = (self.times, self.values, self.sides)
        later = None if self.superseded is None else self.superseded[chosen]
        times, values, sides = (column[chosen] for column in columns)
        return Visits(self.men[chosen], times, values, sides, later)

    def used_at(self, times: Array) -> "Visits":
        """By a consultation at each man's time."""
        used = self.times <= times[self.men]
        return self.where(
            used if self.superseded is None else used & (self.superseded > times[self.men])
        )

    @cached_property
    def _by_man(self) -> tuple["Visits", Places]:
        ordered = self.where(np.lexsort((self.times, self.men)))
        return ordered, np.ascontiguousarray(ordered.men)

    def of(self, men: Places) -> "Visits":
        """Theirs, by man and then by time, with the men numbered afresh."""
        ordered, owners = self._by_man
        first, after = np.searchsorted(owners, [men, men + 1])
        renumbered = np.repeat(np.arange(len(men)), after - first)
        own = ordered.where(first[renumbered] + ranks_within(renumbered))
        return replace(own, men=renumbered)


def ranks_within(ordered: Places) -> Places:
    """Each one's place among its equals."""
    return np.arange(len(ordered)) - np.searchsorted(ordered, ordered)


@dataclass(frozen=True, eq=False)
class Cohort:
    times: Array  # when the event was found, or follow-up ended
    events: Array  # 0 for none, or the number of its cause
    free_until: Array  # earlier than `times` where only a biopsy would have shown the event
    treated_from: Array  # the start of a second treatment; infinite for none
    facts: Mapping[str, Array]
    visits: Mapping[str, Visits]
    centres: NDArray[np.str_]  # the cohort that each man came from
    is_modelled: bool = False  # the visits' values are on the model's scale already
    is_simulated: bool = False

    @classmethod
    def plain(
        cls, times: Array, events: Array, facts: Mapping[str, Array], **visits: Visits
    ) -> "Cohort":
        """Of one centre, untreated, with events seen as they happen."""
        never, nowhere = np.full(len(times), np.inf), np.full(len(times), "")
        return cls(times, events, times, never, facts, visits, nowhere, is_modelled=True)

    @classmethod
    def of(cls, men: Sequence[Followed]) -> "Cohort":
        outcomes = np.array([(m.time, m.event, m.free_until, m.treated_from) for m in men], float)
        facts = {name: np.array([man.facts[name] for man in men], float) for name in men[0].facts}
        visits = {}
        for marker in ("psa", "dre"):
            rows = [
                (place, result.time, result.value, result.side, man.superseded(result))
                for place, man in enumerate(men)
                for result in man.measurements
                if result.marker == marker
            ]
            owners, *columns = np.array(rows, float).reshape(-1, 5).T.copy()
            visits[marker] = Visits(owners.astype(np.intp), *columns)
        times, events, free_until, treated_from = outcomes.T.copy()
        centres = np.array([man.period.patient.cohort or UNNAMED for man in men])
        simulated = any(man.period.patient.simulated for man in men)
        return cls(
            times, events, free_until, treated_from, facts, visits, centres, False, simulated
        )

    def __len__(self) -> int:
        return len(self.times)

    @property
    def is_interval_censored(self) -> bool:
        return bool((self.free_until < self.times).any())

    @property
    def in_interval(self) -> Mask:
        return (self.events > 0) & (self.free_until < self.times)

    def where(self, chosen: Mask | Places) -> "Cohort":
        men = np.flatnonzero(chosen) if chosen.dtype == bool else chosen.astype(np.intp)
        return Cohort(
            self.times[men], self.events[men], self.free_until[men], self.treated_from[men],
            {name: values[men] for name, values in self.facts.items()},
            {name: visits.of(men) for name, visits in self.visits.items()},
            self.centres[men], self.is_modelled, self.is_simulated,
        )  # fmt: skip

    def known_at(self, free_until: Array, results_until: Array) -> "Cohort":
        """As a consultation would have seen each man."""
        visits = {n: v.used_at(results_until) for n, v in self.visits.items()}
        none = np.zeros(len(self))
        return replace(self, times=free_until, events=none, free_until=free_until, visits=visits)

    def as_seen_by(self, structure: Structure) -> "Cohort":
        """A model that knows no second treatment follows each man only until his."""
        if structure.knows_treatment:
            return self
        return replace(self.censored_at(self.treated_from), treated_from=np.full(len(self), np.inf))

    def censored_at(self, end: Array | float) -> "Cohort":
        times, free_until = np.minimum(self.times, end), np.minimum(self.free_until, end)
        return replace(
            self, times=times, events=self.events * (self.times <= end), free_until=free_until
        )


def check_distinct(covariates: Mapping[str, Array]) -> None:
    names = list(covariates)
    if not names:
        return
    design = np.column_stack(np.broadcast_arrays(1.0, *covariates.values()))
    design /= np.maximum(np.linalg.norm(design, axis=0), np.finfo(float).tiny)
    for place, name in enumerate(names, 1):
        if not np.isfinite(design[:, place]).all():
            raise FitError(tr("the covariate '{}' is not known for every man", name))
        shares = np.linalg.lstsq(design[:, :place], design[:, place])[0]
        if np.linalg.norm(design[:, :place] @ shares - design[:, place]) < 1e-6:
            others = [f"'{n}'" for n, s in zip(names, shares[1:], strict=False) if abs(s) > 1e-6]
            if not others:
                raise FitError(tr("the covariate '{}' never varies", name))
            listed = tr(" and ").join(others)
            raise FitError(tr("the covariate '{}' follows from {}", name, listed))


EVENTS_A_PARAMETER = 5  # of the hazard; our own limit


def check_events(events: Array, parameters: int, covariates: Mapping[str, Array]) -> None:
    """That a hazard with so many parameters, and these covariates, has a finite estimate."""
    check_distinct(covariates)
    if (count := np.count_nonzero(events)) < EVENTS_A_PARAMETER * parameters:
        raise FitError(
            tr(
                "there are {} events, and a hazard with {} parameters needs {}",
                count,
                parameters,
                EVENTS_A_PARAMETER * parameters,
            )
        )
    for name, values in covariates.items():
        struck = values[events > 0]
        if struck.min() == values.max() or struck.max() == values.min():
            raise FitError(tr("every event is at one end of '{}', so its effect is infinite", name))
