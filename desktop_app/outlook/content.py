"""What the screen, the report and the clinic letter all show. Every text is plain, not markup."""

from dataclasses import dataclass
from typing import NamedTuple

from desktop_app.outlook.chart import Chart
from models.patient import Decision, Patient
from models.timeline import When


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Prose:
    paragraphs: tuple[str, ...]


@dataclass(frozen=True)
class Lead:
    text: str


@dataclass(frozen=True)
class Notes:
    paragraphs: tuple[str, ...]


@dataclass(frozen=True)
class Cautions:
    paragraphs: tuple[str, ...]


@dataclass(frozen=True)
class Alert:
    headline: str
    reasons: tuple[str, ...]


@dataclass(frozen=True)
class Figure:
    label: str
    value: str
    method: str


@dataclass(frozen=True)
class Figures:
    figures: tuple[Figure, ...]


@dataclass(frozen=True)
class Table:
    title: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    emphasised: int | None = None  # a row
    struck: frozenset[int] = frozenset()  # rows whose second cell does not count


@dataclass(frozen=True)
class Charts:
    """Side by side, in equal shares of the width unless `shares` says otherwise."""

    charts: tuple[Chart, ...]
    height: int
    shares: tuple[int, ...] = (1, 1, 1)
    grows: bool = True  # on a tall screen


@dataclass(frozen=True)
class Choice:
    field: str  # of the request
    label: str
    options: tuple[tuple[object, str], ...]
    chosen: object


@dataclass(frozen=True)
class Choices:
    """On screen only, like Controls."""

    choices: tuple[Choice, ...]


@dataclass(frozen=True)
class Controls:
    """The place of the window's fields for what he and his clinician want to compare."""

    name: str


Words = Heading | Lead | Prose | Notes | Cautions | Alert | Figures | Table
Part = Words | Charts | Choices | Controls


@dataclass(frozen=True)
class Message:
    title: str
    parts: tuple[Part, ...]


@dataclass(frozen=True)
class Aid:
    """His own page of the report, which the patient view shows one message at a time."""

    messages: tuple[Message, ...]  # the last two are his dates and his questions
    small_print: str


@dataclass(frozen=True)
class Outlook:
    patient: Patient
    as_of: When
    title: str
    headline: str
    explanation: str
    inputs: tuple[Table, ...]
    model: str
    evidence: tuple[tuple[str, str], ...]  # a heading and its text
    observed: tuple[Figure, ...] = ()  # what his results show, above all that a model says
    basis: str = ""  # what the number rests on, shown beside it
    cautions: tuple[str, ...] = ()
    parts: tuple[Part, ...] = ()
    decision: Decision | None = None  # his latest on this pathway
    aid: Aid | None = None  # none where his numbers are withheld


class Estimate(NamedTuple):
    """A row of `predict`."""

    quantity: str
    scenario: str = ""
    time_years: float | None = None
    estimate: float | None = None
    median: float | None = None
    lower: float | None = None
    upper: float | None = None
    note: str = ""
