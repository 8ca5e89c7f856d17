"""Men's prognoses as the rows of `predict`, worked out for the whole batch at once."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import repeat

import numpy as np

from desktop_app.outlook.content import Estimate
from desktop_app.outlook.request import Request
from desktop_app.outlook.rows import empty_rows
from models.diagnosis.guards import cautions, has_spread, reason_to_withhold
from models.diagnosis.presentation import Presentation, presentation
from models.diagnosis.prognosis import Prognosis, prognosis
from models.diagnosis.risk_groups import Grouping, risk_groups
from models.joint.part import Array
from models.language import tr
from models.model_file import DiagnosisModel
from models.patient import Patient
from models.timeline import When
from models.withheld import Withheld

_OUTCOMES = ("prostate_cancer_death", "other_death", "survival")
_SERIES = (
    *((outcome, scenario) for scenario in ("conservative", "radical") for outcome in _OUTCOMES),
    ("survival_gain", "radical"),
    ("survival_without_cancer_deaths", ""),
)
_row = partial(tuple.__new__, Estimate)  # a registry has millions, and this is thrice as fast


def estimates(
    men: Sequence[tuple[Patient, When]], model: DiagnosisModel, request: Request
) -> Iterator[tuple[list[Estimate], Withheld | None]]:
    horizon, facts = int(model.horizon_years), model.structure.facts
    times = request.times or tuple(range(1, horizon + 1))
    years = [int(time) for time in times if time % 1 == 0 and time <= horizon]
    beyond = tr("The model gives only whole years, up to {}.", horizon)
    unanswered = [
        Estimate(*series, time, note=beyond)
        for series in _SERIES
        for time in times
        if time not in years
    ]
    labels = [[(*series, year)[part] for series in _SERIES for year in years] for part in range(3)]

    local = model.disclosures * model.is_local
    presented = [presentation(patient) for patient, _ in men]
    reasons = [
        reason_to_withhold(patient, man, as_of, model)
        for (patient, as_of), man in zip(men, presented, strict=True)
    ]
    covered = [man for man, reason in zip(presented, reasons, strict=True) if not reason]
    figures = _figures(prognosis(model, covered), years) if covered else iter(())
    for (patient, as_of), man, reason in zip(men, presented, reasons, strict=True):
        if reason:
            rows = empty_rows(_SERIES, times, reason)
        else:
            note = " ".join([*cautions(patient, man, as_of, facts), *local])
            estimate, lower, upper = next(figures)
            cells = zip(*labels, estimate, repeat(None), lower, upper, repeat(note), strict=False)
            rows = [*map(_row, cells), *unanswered]
        if request.risk_groups and not has_spread(patient, as_of):
            rows += _group_rows(man)
        yield rows, reason


def _figures(found: Prognosis, years: list[int]) -> Iterator[tuple[list[float | None], ...]]:
    """For each man, the estimates, lower limits and upper limits of all his rows."""
    untreated = found.conservative.survival

    def by_man(series: list[Array]) -> list[list[float | None]]:
        return list(np.concatenate([each[years] for each in series]).T.tolist())

    outcomes = [
        getattr(each, name) for each in (found.conservative, found.radical) for name in _OUTCOMES
    ]
    estimates = by_man([*outcomes, found.radical.survival - untreated, found.without_cancer_deaths])
    # Only radical survival and the gain, which stand together, have a range.
    gap: list[float | None] = [None] * len(years)
    lower, upper = (
        (gap * 5 + row + gap for row in by_man([limit, limit - untreated]))
        for limit in (found.radical_lower, found.radical_upper)
    )
    return zip(estimates, lower, upper, strict=True)


def _group_rows(man: Presentation) -> list[Estimate]:
    return [_group_row(grouping) for grouping in risk_groups(man)]


@cache
def _group_row(grouping: Grouping) -> Estimate:
    system, (lowest, highest) = grouping.system, grouping.span
    note = tr("{} ({}): {}. Why: {}.", system.name, system.edition, grouping.name, grouping.reason)
    certain = lowest if lowest == highest else None
    return Estimate(f"{system.key}_group", "", None, certain, None, lowest, highest, note)
