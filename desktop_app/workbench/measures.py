"""Every figure of a validation, as the rows of one tidy table."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from desktop_app.workbench.findings import fact_name
from desktop_app.workbench.scoring import Scored
from models.causes import RADICAL
from models.fitting.cohort import Cohort
from models.fitting.comparison import centres_of, cohort_name
from models.language import english
from models.phrase import Phrase
from models.validation import calibration, scores
from models.validation.calibration import Count, Groups
from models.validation.judged import Judged, is_estimable, on_equal_terms
from models.validation.scores import Score, Status

RISK_GROUPS = {"eau": "EAU", "nccn": "NCCN", "capra": "CAPRA", "cambridge": "Cambridge"}
_ALL, _TREATMENT = Phrase(english("all")), Phrase(english("treatment"))
_BANDS = {"age": (60, 70, 80), "psa": (10, 20, 50), "t_stage": (2, 3), "grade_group": (2, 3, 4, 5)}
_BOUNDED = (
    "auc",
    "harrell_c",
    "brier",
    "integrated_brier",
    "absolute_error",
    "psa_coverage",
    "risk_coverage",
)


def window_name(scenario: str, landmark: float | None, horizon: float | None) -> str:
    if horizon is None:
        return scenario
    span = (
        Phrase(english("next {:g}"), horizon)
        if landmark is None
        else Phrase(english("{:g} to {:g}"), landmark, landmark + horizon)
    )
    return Phrase("{}, {}", span, scenario) if scenario else span


class Measure(NamedTuple):
    model: str
    measure: str
    scenario: str = ""
    landmark: float | None = None
    horizon: float | None = None
    group: str = ""
    estimate: float | None = None
    lower: float | None = None
    upper: float | None = None
    p: float | None = None
    men: int | None = None
    events: float | None = None
    note: str = ""

    @property
    def window(self) -> str:
        return window_name(self.scenario, self.landmark, self.horizon)

    def scored(self, measure: str, score: Score) -> "Measure":
        lower, upper = limits(measure, score)
        return self._replace(measure=measure, estimate=score.estimate, lower=lower, upper=upper)


def limits(measure: str, score: Score) -> tuple[float, float]:
    lower, upper = score.interval
    return (max(lower, 0), min(upper, 1)) if measure in _BOUNDED else (lower, upper)


def subgroups(cohort: Cohort, is_clinical: bool) -> dict[str, Groups]:
    found: dict[str, Groups] = {}
    for fact, values in cohort.facts.items():
        name = fact_name(fact)
        levels = np.unique(values[~np.isnan(values)])
        if fact == RADICAL and is_clinical:
            found[_TREATMENT] = {
                Phrase(english("conservative")): values == 0,
                Phrase(english("radical")): values == 1,
            }
        elif len(levels) == 2 and (fact in ("comorbidity", "brca") or not is_clinical):
            found[name] = {Phrase("{} {:g}", name, level): values == level for level in levels}
        elif len(levels) > 1 and (fact in _BANDS or not is_clinical):
            cuts = _BANDS[fact] if is_clinical else np.unique(np.quantile(levels, [1 / 3, 2 / 3]))
            found[name] = {
                _band(name, low, high, fact in ("t_stage", "grade_group")): (values >= low)
                & (values < high)
                for low, high in pairwise([-np.inf, *cuts, np.inf])
            }
    if len(centres := centres_of(cohort)) > 1:
        found[Phrase(english("cohort"))] = {
            cohort_name(name): cohort.centres == name for name in centres
        }
    return found


def _band(name: str, low: float, high: float, is_whole: bool) -> str:
    if high == np.inf:
        return Phrase(english("{} {:.4g} or more"), name, low)
    if is_whole:
        return Phrase("{} {:g}", name, high - 1)
    if low == -np.inf:
        return Phrase(english("{} under {:.4g}"), name, high)
    return Phrase(english("{} {:.4g} to under {:.4g}"), name, low, high)


def _counted(row: Measure, found: Sequence[Count], grouping: str) -> Iterator[Measure]:
    for count in found:
        own, (ratio, lower, upper) = (
            row._replace(group=count.group, men=count.men, events=count.observed),
            count.ratio,
        )
        yield own._replace(measure="expected_events", estimate=count.expected)
        yield own._replace(
            measure="observed_over_expected", estimate=ratio, lower=lower, upper=upper
        )
    if found:
        statistic, p = calibration.chi_squared(found)
        note = f"{len(found)} degrees of freedom"
        yield row._replace(
            measure="chi_squared", group=grouping, estimate=statistic, p=p, note=note
        )


def _row(name: str, judged: Judged) -> Measure:
    where = (judged.scenario, judged.landmark, judged.horizon)
    return Measure(name, "", *where, men=len(judged.men), events=judged.events, note=judged.fault)


def _of_a_window(name: str, judged: Judged) -> Iterator[Measure]:
    row = _row(name, judged)
    if judged.status and judged.fault:
        yield row._replace(measure="auc")
    for measure, score in judged.scores.items():
        yield row.scored(measure, score)
    if judged.withheld is not None:
        yield row._replace(measure="withheld", estimate=judged.withheld)
    fifths = list(calibration.by_fifths(judged))
    for fifth in fifths:
        own = row._replace(
            group=fifth.count.group, men=fifth.count.men, events=fifth.count.observed
        )
        lower, upper = fifth.interval or (None, None)
        yield own._replace(measure="predicted_risk", estimate=fifth.predicted)
        yield own._replace(
            measure="observed_risk", estimate=fifth.observed, lower=lower, upper=upper
        )
    yield from _counted(row, [fifth.count for fifth in fifths], Phrase(english("fifths")))
    for fact, system in RISK_GROUPS.items():
        groups = judged.outcomes.facts.get(fact)
        if groups is not None and judged.scores and judged.struck[known := ~np.isnan(groups)].any():
            theirs, ours = (judged.concordance(ranks, known) for ranks in (groups, judged.ranks))
            own = row._replace(
                group=system, men=int(known.sum()), events=int(judged.struck[known].sum())
            )
            yield own.scored("harrell_c", theirs)
            yield own.scored("harrell_c_difference", ours - theirs)._replace(p=(ours - theirs).p)


def _by_subgroup(scored: Scored, cohort: Cohort, groupings: dict[str, Groups]) -> Iterator[Measure]:
    found, main = scored.validation, scored.validation.main
    everyone: Groups = {_ALL: np.full(len(cohort), True)}
    for overall in found.overall:
        row = Measure(scored.name, "", overall.outcome)
        for grouping, groups in {_ALL: everyone, **groupings}.items():
            yield from _counted(
                row, calibration.counts(groups, overall.struck, overall.expected), grouping
            )
        if found.residuals and (after := found.residuals.after_treatment).any():
            treated, struck = after > 0, overall.struck
            phases = [
                Count(
                    Phrase(english("before hormones")),
                    len(cohort),
                    int(struck[~treated].sum()),
                    float((overall.expected - after).sum()),
                ),
                Count(
                    Phrase(english("on hormones")),
                    int(treated.sum()),
                    int(struck[treated].sum()),
                    float(after.sum()),
                ),
            ]
            yield from _counted(row, phases, _TREATMENT)
    if main and main.status:
        for name, men in (group for groups in groupings.values() for group in groups.items()):
            own = men[main.men]
            if is_estimable(status := Status(main.status.cases[own], main.status.controls[own])):
                row = _row(scored.name, main)._replace(group=name, men=int(own.sum()), events=None)
                yield row.scored("auc", scores.auc(main.ranks[own], status))


def _differences(first: Scored, other: Scored) -> Iterator[Measure]:
    def place(judged: Judged) -> tuple[object, ...]:
        return judged.scenario, judged.landmark, judged.horizon, judged.men.tobytes()

    theirs = {place(judged): judged for judged in other.validation.judged if judged.scores}
    for judged in first.validation.judged:
        if judged.scores and place(judged) in theirs:
            ours, rival = on_equal_terms([judged, theirs[place(judged)]])
            row = _row(first.name, judged)._replace(group=f"less {other.name}")
            for measure, score in rival.scores.items():
                gap = ours.scores[measure] - score
                yield row.scored(f"{measure}_difference", gap)._replace(p=gap.p)


def measures(models: Sequence[Scored], cohort: Cohort, is_clinical: bool) -> list[Measure]:
    """The first model is set against each of the others."""
    groupings, rows = subgroups(cohort, is_clinical), list[Measure]()
    for scored in models:
        own = [
            row for judged in scored.validation.judged for row in _of_a_window(scored.name, judged)
        ]
        own += _by_subgroup(scored, cohort, groupings)
        rows += [row._replace(note=row.note or scored.method) for row in own]
    return rows + [row for other in models[1:] for row in _differences(models[0], other)]
