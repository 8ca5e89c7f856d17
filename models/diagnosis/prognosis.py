"""Fifteen years under conservative management and under radical treatment, for many men at once."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from models.causes import Outcomes
from models.diagnosis.presentation import Presentation
from models.joint.part import Array
from models.model_file import DiagnosisModel


@dataclass(frozen=True, eq=False)
class Prognosis:
    """Every array is (year, man), from year 0."""

    conservative: Outcomes
    radical: Outcomes
    # Survival under radical treatment at the two ends of its hazard ratio's interval.
    radical_lower: Array
    radical_upper: Array
    without_cancer_deaths: Array


def treatment_ratios(model: DiagnosisModel) -> tuple[float, float, float]:
    """The hazard ratio of radical treatment, then the lower and upper end of its interval."""
    names = (model.structure.radical, *model.structure.radical_interval)
    ratio, *ends = (math.exp(model.values[name]) for name in names)
    return ratio, min(ends), max(ends)


def prognosis(model: DiagnosisModel, men: Sequence[Presentation]) -> Prognosis:
    rows = [man.facts() for man in men]
    facts = {
        name: np.array([row[name] for row in rows]) for name in {"age", *model.structure.facts}
    }
    hazards = model.structure.hazards(facts, int(model.horizon_years), model.values)
    ratio, strongest, weakest = treatment_ratios(model)
    return Prognosis(
        hazards.outcomes(1),
        hazards.outcomes(ratio),
        hazards.survival(weakest),
        hazards.survival(strongest),
        hazards.survival(0),
    )


class Hundred(NamedTuple):
    """Whole men, who add up to 100."""

    alive: int
    prostate_cancer_deaths: int
    other_deaths: int


def whole_men(found: Prognosis) -> tuple[list[Hundred], list[Hundred]]:
    """The first man's conservative and radical outcomes, by year."""
    conservative = _rounded(found.conservative, None)
    return conservative, _rounded(found.radical, conservative)


def _rounded(outcomes: Outcomes, untreated: list[Hundred] | None) -> list[Hundred]:
    """Survivors are rounded, and the causes share what that leaves so that neither ever falls."""
    years = [Hundred(100, 0, 0)]
    for year in range(1, len(outcomes.survival)):
        alive = math.floor(100 * outcomes.survival[year, 0] + 0.5)
        dead, exact = 100 - alive, 100 * outcomes.prostate_cancer_death[year, 0]
        cancer = math.floor((dead + exact - 100 * outcomes.other_death[year, 0]) / 2 + 0.5)
        if untreated and dead - cancer < untreated[year].other_deaths and cancer > exact:
            cancer -= 1  # treatment of the cancer cannot prevent other deaths
        _, least_cancer, least_other = years[-1]
        cancer = min(max(cancer, least_cancer), dead - least_other)
        years.append(Hundred(alive, cancer, dead - cancer))
    return years
