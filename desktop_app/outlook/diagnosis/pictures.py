"""The three pictures of his prognosis: curves, bars and 100 men."""

from collections.abc import Iterator
from itertools import accumulate

from desktop_app.outlook import palette
from desktop_app.outlook.axes import HUNDRED
from desktop_app.outlook.chart import (
    Axis,
    Chart,
    Label,
    Layer,
    Line,
    Reading,
    Ribbon,
    numbers,
)
from desktop_app.outlook.content import Charts, Part
from desktop_app.outlook.diagnosis.counts import CONSERVATIVE, RADICAL, Counts
from desktop_app.outlook.hundred import hundred
from desktop_app.outlook.key import Mark, key
from desktop_app.outlook.wording import counted
from models.causes import Outcomes
from models.diagnosis.prognosis import Hundred, Prognosis
from models.language import filled, tr

COLOURS = {CONSERVATIVE: palette.TEAL, RADICAL: palette.INDIGO}
_SHORT = {CONSERVATIVE: tr("conservative"), RADICAL: tr("radical")}
_ALIVE = Mark(tr("Alive"), palette.SKY, "man")
_GAINED = Mark(tr("Alive thanks to treatment"), palette.INDIGO, "man")
_CANCER = Mark(tr("Died of prostate cancer"), palette.RISK, "cross")
_OTHER = Mark(tr("Died of other causes"), palette.FAINT, "circle", filled=False)
_AREAS = {
    _ALIVE: palette.SKY, _GAINED: palette.INDIGO, _CANCER: palette.RISK, _OTHER: palette.GRID,
}  # fmt: skip


def _groups(counts: Counts, option: str) -> dict[Mark, int]:
    men, gain = counts.options[option], counts.gain * (option == RADICAL)
    return {
        _ALIVE: men.alive - gain,
        _GAINED: gain,
        _CANCER: men.prostate_cancer_deaths,
        _OTHER: men.other_deaths,
    }


def _spelled(men: Hundred) -> str:
    return tr("{} alive, {} died of prostate cancer, {} of other causes", *men)


def _area_key(*marks: Mark) -> list[Mark]:
    return [Mark(mark.text, _AREAS[mark]) for mark in marks]


def _stacked(option: str, outcomes: Outcomes, counts: list[Counts], x: Axis, year: int) -> Chart:
    years = numbers(range(len(counts)))
    alive = 100 * outcomes.survival[:, 0]
    edges = [0 * alive, alive, alive + 100 * outcomes.prostate_cancer_death[:, 0], 0 * alive + 100]
    areas = (
        Ribbon(years, numbers(edges[level]), numbers(edges[level + 1]), _AREAS[mark], 1)
        for level, mark in enumerate((_ALIVE, _CANCER, _OTHER))
    )
    chosen = Line((year, year), (0, 100), palette.INK, 1, dashed=True)
    readings = tuple(
        Reading(each.year, None, tr("Year {}: {}", each.year, _spelled(each.options[option])))
        for each in counts[1:]
    )
    caption = tr("Year {}: {}.", year, _spelled(counts[year].options[option]))
    return Chart(option, caption, x, HUNDRED, (*areas, chosen), readings)


def _compared(prognosis: Prognosis, counts: list[Counts], x: Axis) -> Chart:
    years = numbers(range(len(counts)))
    conservative, radical, best = (
        numbers(100 * survival[:, 0])
        for survival in (
            prognosis.conservative.survival,
            prognosis.radical.survival,
            prognosis.without_cancer_deaths,
        )
    )
    layers = (
        Ribbon(years, conservative, best, COLOURS[RADICAL]),
        Line(years, best, palette.MUTED, 1.5, dashed=True),
        Line(years, conservative, COLOURS[CONSERVATIVE], 1.5),
        Line(years, radical, COLOURS[RADICAL], 2.5),
    )
    readings = tuple(
        Reading(
            each.year,
            None,
            tr(
                "Alive at year {}: {} conservative, {} radical, {} without cancer deaths",
                each.year,
                each.conservative.alive,
                each.radical.alive,
                each.without_cancer_deaths,
            ),
        )
        for each in counts[1:]
    )
    caption = tr(
        "Shading: if treatment prevented 0% to 100% of cancer deaths. Not a confidence interval."
    )
    return Chart(tr("Survival compared"), caption, x, HUNDRED, layers, readings)


def curves(prognosis: Prognosis, counts: list[Counts], year: int) -> list[Part]:
    last = len(counts) - 1
    x = Axis(tr("Years from diagnosis"), 0, last, tuple((y, str(y)) for y in range(0, last + 1, 5)))
    charts = (
        _stacked(CONSERVATIVE, prognosis.conservative, counts, x, year),
        _stacked(RADICAL, prognosis.radical, counts, x, year),
        _compared(prognosis, counts, x),
    )
    marks = [
        *_area_key(_ALIVE, _CANCER, _OTHER),
        Mark(tr("Conservative"), COLOURS[CONSERVATIVE], "line"),
        Mark(tr("Radical"), COLOURS[RADICAL], "line"),
        Mark(tr("No cancer deaths"), palette.MUTED, "dashes"),
    ]
    return [Charts(charts, 165), key(marks)]


def _bar(row: float, groups: dict[Mark, int]) -> Iterator[Layer]:
    for (mark, count), end in zip(groups.items(), accumulate(groups.values()), strict=True):
        if count:
            ink = palette.PAPER if mark in (_GAINED, _CANCER) else palette.INK
            yield Ribbon((end - count, end), (row - 0.45,) * 2, (row + 0.45,) * 2, _AREAS[mark], 1)
            yield Label(end - count / 2, row, str(count), ink, (0.5, 0.5))


def bars(counts: list[Counts], year: int) -> list[Part]:
    layers: list[Layer] = []
    ticks, readings = [], []
    years = sorted({year, *(usual for usual in (10, 15) if usual < len(counts))})
    for pair, each in enumerate(counts[y] for y in years):
        for place, (option, men) in enumerate(each.options.items()):
            row = -2.5 * pair - place
            name = filled("{}, {}", counted(each.year, tr("year"), tr("years")), _SHORT[option])
            layers += _bar(row, _groups(each, option))
            ticks.append((row, name))
            readings += [Reading(x, row, f"{name}: {_spelled(men)}") for x in range(0, 101, 2)]
    y = Axis("", ticks[-1][0] - 0.7, 0.7, tuple(ticks))
    chart = Chart(
        tr("Out of 100 men"), "", HUNDRED, y, tuple(layers), tuple(readings), 134, grid=False
    )
    return [Charts((chart,), 60 + 46 * len(years)), key(_area_key(*_AREAS))]


def hundred_men(counts: Counts, height: int = 135) -> list[Part]:
    after = counted(counts.year, tr("year"), tr("years"))
    charts = tuple(
        hundred(tr("{}, after {}", option, after), f"{_spelled(men)}.", _groups(counts, option))
        for option, men in counts.options.items()
    )
    return [Charts(charts, height, grows=False), key(list(_AREAS))]
