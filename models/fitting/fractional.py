"""Backward elimination with fractional polynomials, by Royston and Sauerbrei's closed test."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
from scipy.special import chdtrc

from models.fitting.cohort import EVENTS_A_PARAMETER, FitError
from models.fitting.cox import Cox
from models.fitting.estimates import Estimates
from models.joint.covariate import Covariate
from models.joint.part import Array
from models.language import tr
from models.progress import Progress, unwatched

POWERS = (-2.0, -1.0, -0.5, 0.0, 0.5, 1.0, 2.0, 3.0)
FIRST_DEGREE = tuple((power,) for power in POWERS)
SECOND_DEGREE = tuple(combinations_with_replacement(POWERS, 2))
SIGNIFICANCE = 0.05
_MOST_CYCLES = 5
_LEAST_DISTINCT = 6  # values, for a fact to count as continuous

Terms = dict[str, Covariate]


def polynomial(fact: str, powers: Sequence[float], centre: float, scale: float) -> Terms:
    """Each term is named by its formula."""
    x = f"({fact}{-centre:+g})" if centre else fact
    x, terms = f"({x}/{scale:g})" if scale != 1 else x, {}
    log = f"log{x}" if x.startswith("(") else f"log({x})"
    for place, power in enumerate(powers):
        repeated = power in powers[:place]
        name = log if power == 0 else x if power == 1 else f"{x}^{power:g}"
        terms[name + f"*{log}" * repeated] = Covariate(
            fact=fact, centre=centre, scale=scale, power=power, times_log=repeated
        )
    return terms


@dataclass(frozen=True)
class Candidate:
    fact: str
    terms: Terms  # its first form: a straight line, or its levels
    curved: tuple[float, float] | None = None  # the centre and scale of its polynomials

    @classmethod
    def continuous(cls, fact: str, values: Array, centre: float = 0) -> "Candidate":
        """Shifted to be positive, and scaled by a power of ten."""
        if values.min() <= centre:
            centre = float(values.min() - 1)
        scale = 10.0 ** round(np.log10(np.median(values - centre)))
        curved = (centre, scale) if len(np.unique(values)) >= _LEAST_DISTINCT else None
        return cls(fact, {fact: Covariate(fact=fact)}, curved)

    @classmethod
    def factor(cls, fact: str, values: Array, events: Array) -> "Candidate":
        """Against its lowest level. A level with too few events joins its neighbour."""
        starts: list[float] = []
        for level in np.unique(values).tolist():
            below = events[(values >= (starts or [-np.inf])[-1]) & (values < level)].sum()
            if min(below, events[values >= level].sum()) >= EVENTS_A_PARAMETER:
                starts.append(level)
        terms = {}
        for low, high in zip(starts, [*starts[1:], None], strict=False):
            top = values[values < (high or np.inf)].max()
            name = f"{fact}={low:g}" + f"-{top:g}" * bool(top > low)
            terms[name] = Covariate(fact=fact, at_least=low, below=high)
        return cls(fact, terms)


@dataclass(frozen=True)
class Step:
    fact: str
    kept: Terms
    p: float  # of its fullest form against leaving it out


def values_of(terms: Terms, facts: Mapping[str, Array]) -> dict[str, Array]:
    return {name: covariate.value(facts) for name, covariate in terms.items()}


def best_polynomial(
    cox: Cox,
    facts: Mapping[str, Array],
    others: Mapping[str, Array],
    candidate: Candidate,
    degree: Sequence[Sequence[float]],
    near: Mapping[str, float] = {},
) -> tuple[Terms, Estimates]:
    found = []
    for powers in degree:
        terms = polynomial(candidate.fact, powers, *(candidate.curved or (0, 1)))
        with suppress(FitError):
            found.append((terms, cox.fit({**others, **values_of(terms, facts)}, near)))
    if not found:
        raise FitError(tr("no curve of '{}' can be fitted", candidate.fact))
    return max(found, key=lambda pair: pair[1].log_likelihood)


def _closed_test(cox: Cox, facts: Mapping[str, Array], rest: Terms, candidate: Candidate) -> Step:
    others = values_of(rest, facts)
    without = cox.fit(others)
    first = cox.fit(others | values_of(candidate.terms, facts), without.by_name)
    # Each simpler form, with its fit and the degrees of freedom that the fullest has more.
    simpler: list[tuple[Terms, Estimates, int]] = [({}, without, len(candidate.terms))]
    fullest = candidate.terms, first
    if candidate.curved:
        one, fullest = (
            best_polynomial(cox, facts, others, candidate, degree, without.by_name)
            for degree in (FIRST_DEGREE, SECOND_DEGREE)
        )
        simpler = [({}, without, 4), (candidate.terms, first, 3), (*one, 2)]
    tests = [
        (terms, float(chdtrc(df, max(2 * (fullest[1].log_likelihood - fit.log_likelihood), 0))))
        for terms, fit, df in simpler
    ]
    kept = next((terms for terms, p in tests if p > SIGNIFICANCE), fullest[0])
    return Step(candidate.fact, kept, tests[0][1])


def select(
    cox: Cox,
    facts: Mapping[str, Array],
    candidates: Sequence[Candidate],
    forced: Terms,
    progress: Progress = unwatched,
) -> list[Step]:
    """Each candidate is tested in turn, the strongest first, until a cycle changes nothing."""
    candidates = [candidate for candidate in candidates if candidate.terms]
    steps = {c.fact: Step(c.fact, c.terms, 0) for c in candidates}

    def terms(but: str = "") -> Terms:
        return forced | {n: c for f, s in steps.items() if f != but for n, c in s.kept.items()}

    full = cox.fit(values_of(terms(), facts))
    candidates.sort(key=lambda c: chdtrc(len(c.terms), full.wald(list(c.terms))))
    for _ in range(_MOST_CYCLES):
        before = terms()
        for done, candidate in enumerate(candidates):
            progress(tr("Choosing terms"), done / len(candidates))
            steps[candidate.fact] = _closed_test(cox, facts, terms(candidate.fact), candidate)
        if terms() == before:
            break
    return list(steps.values())
