"""What a chart holds, apart from what draws it. The screen and the report draw the same one."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Numbers = tuple[float, ...]
Symbol = Literal[
    "circle", "square", "diamond", "up", "down", "left", "right", "star", "plus", "cross", "man",
]  # fmt: skip


@dataclass(frozen=True)
class Axis:
    label: str
    low: float
    high: float
    ticks: tuple[tuple[float, str], ...] = ()  # without any, the axis is not drawn


@dataclass(frozen=True)
class Line:
    x: Numbers
    y: Numbers
    colour: str
    width: float = 2
    dashed: bool = False


@dataclass(frozen=True)
class Ribbon:
    x: Numbers
    lower: Numbers
    upper: Numbers
    colour: str
    opacity: float = 0.18


@dataclass(frozen=True)
class Points:
    x: Numbers
    y: Numbers
    colour: str
    symbol: Symbol = "circle"
    size: float = 7
    filled: bool = True


@dataclass(frozen=True)
class Label:
    x: float
    y: float
    text: str
    colour: str
    anchor: tuple[float, float]  # the point of the text's box at (x, y); (0, 0) is its top left


@dataclass(frozen=True)
class Reading:
    """What hovering near a point shows. Without a height, it is read anywhere above its x."""

    x: float
    y: float | None
    text: str


Layer = Line | Ribbon | Points | Label


@dataclass(frozen=True)
class Chart:
    title: str
    caption: str
    x: Axis
    y: Axis
    layers: tuple[Layer, ...]
    readings: tuple[Reading, ...]
    y_axis_width: int = 46
    grid: bool = True
    psa_scale: Literal["", "linear", "log"] = ""  # where its heights are PSA


def numbers(values: Iterable[float]) -> Numbers:
    return tuple(map(float, values))
