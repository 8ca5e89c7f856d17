"""Counts out of 100, as a picture of 100 men."""

from itertools import accumulate

import numpy as np

from desktop_app.outlook import palette
from desktop_app.outlook.chart import Axis, Chart, Layer, Points, Reading, numbers
from desktop_app.outlook.content import Charts, Part
from desktop_app.outlook.key import Mark, key
from desktop_app.outlook.wording import men, per_hundred

_ROW = 20


def hundred(title: str, caption: str, groups: dict[Mark, int]) -> Chart:
    rows, columns = np.divmod(np.arange(100), _ROW)
    layers: list[Layer] = []
    readings = []
    for (mark, count), end in zip(groups.items(), accumulate(groups.values()), strict=True):
        x, y = numbers(columns[end - count : end]), numbers(-rows[end - count : end])
        if count and mark.symbol not in ("line", "dashes"):
            size = 21 if mark.symbol == "man" else 12
            layers.append(Points(x, y, mark.colour, mark.symbol, size, mark.filled))
        readings += [Reading(*at, f"{mark.text}: {count}") for at in zip(x, y, strict=True)]
    x_axis, y_axis = Axis("", -0.6, _ROW - 0.4), Axis("", -4.6, 0.6)
    return Chart(title, caption, x_axis, y_axis, tuple(layers), tuple(readings))


def would_and_would_not(shares: dict[str, float], would: str, would_not: str) -> list[Part]:
    """A picture for each titled share. Dark against pale, so that grey print keeps them apart."""
    marks = Mark(would, palette.INDIGO, "man"), Mark(would_not, palette.RULE, "man")
    charts = tuple(
        hundred(
            title,
            f"{would}: {men(share)}. {would_not}: {men(1 - per_hundred(share) / 100)}.",
            dict(zip(marks, (per_hundred(share), 100 - per_hundred(share)), strict=True)),
        )
        for title, share in shares.items()
    )
    return [Charts(charts, 118, grows=False), key(marks)]
