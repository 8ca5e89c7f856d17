"""The EAU, NCCN, Cambridge and CAPRA groups. Sources: docs/diagnosis-model.md.

Each rule sees one complete picture of the cancer. Where the record leaves something open, the
rule is run on every picture that the record allows.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import NamedTuple

from models.diagnosis.presentation import Presentation
from models.language import tr

_SUBSTAGES = {"T1": ("T1c",), "T2": ("T2a", "T2b", "T2c"), "T3": ("T3a", "T3b")}
_PATTERNS = {
    1: ((3, 3),), 2: ((3, 4),), 3: ((4, 3),),
    4: ((4, 4), (3, 5), (5, 3)), 5: ((4, 5), (5, 4), (5, 5)),
}  # fmt: skip
# One value from each range that some rule tells apart.
_PSA_BANDS = ((6, 6), (9.999999, 8), (10, 10), (20, 20), (30, 30), (float("inf"), 40))
_PERCENTS = (20, 40, 60)


class _Picture(NamedTuple):
    under_50: bool
    psa: float
    grade_group: int
    stage: str
    patterns: tuple[int, int]
    cores_percent: float
    many_high_grade_cores: bool  # more than four of grade group 4 or 5


_OPEN = {
    "stage": tr("the T substage"),
    "patterns": tr("the Gleason patterns"),
    "cores_percent": tr("the core count"),
    "many_high_grade_cores": tr("how many cores are of high grade"),
}
Finding = tuple[int, str]  # a place in the system's groups, and the reason


def _worst(tiers: dict[int, dict[str, bool]], otherwise: Finding) -> Finding:
    for tier, features in tiers.items():
        if present := _present(features):
            return tier, tr(" and ").join(present)
    return otherwise


def _present(features: dict[str, bool]) -> list[str]:
    return [name for name, holds in features.items() if holds]


def _high(man: _Picture, stages: set[str]) -> dict[str, bool]:
    return {
        tr("PSA over 20"): man.psa > 20,
        tr("grade group {}", man.grade_group): man.grade_group >= 4,
        tr("stage {}", man.stage): man.stage in stages,
    }


def _intermediate(man: _Picture, stages: set[str]) -> dict[str, bool]:
    return {
        tr("PSA 10 to 20"): 10 <= man.psa <= 20,
        tr("grade group {}", man.grade_group): man.grade_group in (2, 3),
        tr("stage {}", man.stage): man.stage in stages,
    }


_LOW = tr("PSA under 10, grade group 1 and stage T2a at most")


def _eau(man: _Picture) -> Finding:
    advanced = {tr("stage {}", man.stage[:2]): man.stage >= "T3"}
    return _worst({4: advanced, 3: _high(man, {"T2c"}), 2: _intermediate(man, {"T2b"})}, (1, _LOW))


def _nccn(man: _Picture) -> Finding:
    high, middle = _high(man, {"T3a"}), _intermediate(man, {"T2b", "T2c"})
    highs, middles = _present(high), _present(middle)
    very_high = {
        tr("stage {}", man.stage): man.stage >= "T3b",
        tr("primary pattern 5"): man.patterns[0] == 5,
        tr(" and ").join(highs) + tr(" together"): len(highs) > 1,
        tr("over four cores of high grade"): man.many_high_grade_cores,
    }
    unfavourable = {
        tr(" and ").join(middles) + tr(" together"): len(middles) > 1,
        tr("grade group 3"): man.grade_group == 3 and len(middles) == 1,
        tr("{} with half or more of the cores positive", "".join(middles)): len(middles) == 1
        and man.grade_group < 3
        and man.cores_percent >= 50,
    }
    return _worst({5: very_high, 4: high, 3: unfavourable, 2: middle}, (1, _LOW))


def _cambridge(man: _Picture) -> Finding:
    grade, stage = man.grade_group, man.stage[:2]
    high = {
        tr("PSA over 20"): man.psa > 20,
        tr("grade group 4"): grade == 4,
        tr("stage T3"): stage == "T3",
    }
    middle = {tr("PSA 10 to 20"): 10 <= man.psa <= 20, tr("grade group 2"): grade == 2}
    highs = _present(high)
    highest = {
        tr("grade group 5"): grade == 5,
        tr("stage T4"): stage == "T4",
        tr(" and ").join(highs) + tr(" together"): len(highs) > 1,
    }
    third = {
        tr("grade group 3"): grade == 3,
        tr("PSA 10 to 20 with grade group 2"): all(middle.values()),
    }
    lowest = tr("PSA under 10, grade group 1 and stage T2 at most")
    return _worst({5: highest, 4: high, 3: third, 2: middle}, (1, lowest))


_NO_CAPRA = 11


def _capra(man: _Picture) -> Finding:
    if man.stage >= "T3b":
        return _NO_CAPRA, tr("stage {}, which the score does not cover", man.stage)
    primary, secondary = man.patterns
    points = {
        tr("age"): int(not man.under_50),
        tr("PSA"): sum(man.psa > limit for limit in (6, 10, 20, 30)),
        tr("Gleason"): 3 if primary >= 4 else int(secondary >= 4),
        tr("stage"): int(man.stage == "T3a"),
        tr("cores"): int(man.cores_percent >= 34),
    }
    listed = ", ".join(f"{item} {count}" for item, count in points.items())
    return sum(points.values()), tr("points for {}", listed)


@dataclass(frozen=True, eq=False)
class System:
    key: str
    name: str
    edition: str
    rule: Callable[[_Picture], Finding]
    groups: dict[int, str]


_CAPRA_BANDS = [tr("low")] * 3 + [tr("intermediate")] * 3 + [tr("high")] * 5
SYSTEMS = (
    System(
        "eau",
        tr("EAU"),
        "2016",
        _eau,
        {
            1: tr("low"),
            2: tr("intermediate"),
            3: tr("high, localised"),
            4: tr("high, locally advanced"),
        },
    ),
    System(
        "nccn",
        tr("NCCN"),
        tr("version 2.2020"),
        _nccn,
        {
            1: tr("low or very low"),
            2: tr("favourable intermediate"),
            3: tr("unfavourable intermediate"),
            4: tr("high"),
            5: tr("very high"),
        },
    ),
    System(
        "cambridge",
        tr("Cambridge"),
        tr("Prognostic Groups, 2020"),
        _cambridge,
        {group: tr("CPG {}", group) for group in range(1, 6)},
    ),
    System(
        "capra",
        tr("CAPRA"),
        "2005",
        _capra,
        {score: f"{score} ({band})" for score, band in enumerate(_CAPRA_BANDS)}
        | {_NO_CAPRA: tr("no score")},
    ),
)


@dataclass(frozen=True, eq=False)
class Grouping:
    system: System
    possible: tuple[Finding, ...]  # from the best group to the worst
    left_open_by: tuple[str, ...]

    @property
    def span(self) -> tuple[int | None, int | None]:
        """The lowest and highest place; none where the system may not cover him."""
        lowest, highest = self.possible[0][0], self.possible[-1][0]
        return (None if lowest == _NO_CAPRA else lowest, None if highest == _NO_CAPRA else highest)

    @property
    def name(self) -> str:
        return tr(" or ").join(self.system.groups[place] for place, _ in self.possible)

    @property
    def reason(self) -> str:
        if not self.left_open_by:
            return self.possible[0][1]
        cases = (tr("{} with {}", self.system.groups[place], why) for place, why in self.possible)
        return tr("depends on {}: {}", tr(" and ").join(self.left_open_by), "; ".join(cases))


def risk_groups(man: Presentation) -> tuple[Grouping, ...]:
    """Empty while his age, exact PSA, stage or grade is missing."""
    if not (man.age and man.psa and man.stage and man.grade_group) or man.psa.bound:
        return ()
    psa = next(value for limit, value in _PSA_BANDS if man.psa.value <= limit)
    percent = man.cores_percent
    percents = _PERCENTS if percent is None else (_PERCENTS[(percent >= 34) + (percent >= 50)],)
    maybe_many = man.grade_group >= 4 and (man.cores_positive or 5) > 4
    return _groupings(
        man.age < 50, psa, man.grade_group, man.stage, man.gleason, percents, maybe_many
    )


@cache  # a registry holds few distinct pictures
def _groupings(
    under_50: bool,
    psa: float,
    grade: int,
    stage: str,
    gleason: str,
    percents: tuple[int, ...],
    maybe_many: bool,
) -> tuple[Grouping, ...]:
    patterns = [p for p in _PATTERNS[grade] if gleason in ("", str(sum(p)), "{}+{}".format(*p))]
    unknowns = product(
        _SUBSTAGES.get(stage, (stage,)),
        patterns or _PATTERNS[grade],
        percents,
        {False, maybe_many},
    )
    pictures = [_Picture(under_50, psa, grade, *rest) for rest in unknowns]
    return tuple(_grouping(system, pictures) for system in SYSTEMS)


def _grouping(system: System, pictures: list[_Picture]) -> Grouping:
    findings = {picture: system.rule(picture) for picture in pictures}

    def matters(field: str) -> bool:
        first = {field: getattr(pictures[0], field)}
        return any(findings[p._replace(**first)][0] != findings[p][0] for p in pictures)

    # The shortest reason is the one that leans least on what is not known.
    shortest = dict(sorted(findings.values(), key=lambda finding: -len(finding[1])))
    left_open = tuple(words for field, words in _OPEN.items() if matters(field))
    return Grouping(system, tuple(sorted(shortest.items())), left_open)
