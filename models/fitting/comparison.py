"""Whether cohorts differ in their men, as Table 1 of Proust-Lima et al. 2008 asks."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import chdtrc

from models.fitting.cohort import UNNAMED, Cohort, FitError, Mask
from models.joint.part import Array
from models.language import english, tr
from models.phrase import Phrase

_MOST_CENTRES = 30
_MOST_LEVELS = 5


def centres_of(cohort: Cohort) -> list[str]:
    """The largest first."""
    names, counts = np.unique(cohort.centres, return_counts=True)
    if len(names) > _MOST_CENTRES:
        raise FitError(
            tr("there are {:,} cohorts, and {} can be compared", len(names), _MOST_CENTRES)
        )
    return [
        UNNAMED if name == UNNAMED else str(name)
        for name in names[np.argsort(-counts, kind="stable")]
    ]


def kruskal_wallis(values: Array, groups: Sequence[Mask]) -> float:
    """Its p, with ties given their mean rank."""
    _, places, ties = np.unique(values, return_inverse=True, return_counts=True)
    ranks = (np.cumsum(ties) - ties / 2)[places] - len(values) / 2
    between = sum(ranks[men].sum() ** 2 / men.sum() for men in groups)
    return float(chdtrc(len(groups) - 1, (len(values) - 1) * between / (ranks @ ranks)))


def independence(table: Array) -> float:
    """The p of Pearson's chi-squared."""
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    degrees = (table.shape[0] - 1) * (table.shape[1] - 1)
    return float(chdtrc(degrees, ((table - expected) ** 2 / expected).sum()))


def cohort_name(centre: str) -> str:
    return Phrase(english("cohort {}"), centre)


def compare_cohorts(cohort: Cohort) -> Iterator[list[str | float | None]]:
    """A row for each fact or level: its name, a cell for each cohort, and p."""
    groups = [cohort.centres == name for name in centres_of(cohort)]
    facts = {
        **cohort.facts,
        Phrase(english("results")): 1.0
        * np.bincount(cohort.visits["psa"].men, minlength=len(cohort)),
        Phrase(english("follow-up")): cohort.times,
        Phrase(english("event")): cohort.events,
        Phrase(english("second treatment")): 1.0 * np.isfinite(cohort.treated_from),
    }
    yield [Phrase(english("men")), *(int(men.sum()) for men in groups), None]
    for name, values in facts.items():
        if np.isnan(values).any() or len(levels := np.unique(values)) < 2:
            continue
        if len(levels) > _MOST_LEVELS:
            spreads = (np.quantile(values[men], [0.5, 0.05, 0.95]) for men in groups)
            cells = (Phrase(english("{:.3g} ({:.3g} to {:.3g})"), *spread) for spread in spreads)
            yield [name, *cells, kruskal_wallis(values, groups)]
            continue
        table = np.array([[(values[men] == level).sum() for men in groups] for level in levels])
        for level, counts in zip(levels, table, strict=True):
            shares = (
                Phrase("{:,} ({:.0%})", n, n / men.sum())
                for n, men in zip(counts, groups, strict=True)
            )
            yield [
                Phrase("{} {:g}", name, level),
                *shares,
                independence(table) if level == levels[0] else None,
            ]
