"""The worklist's rows: their words, their order and their filters."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from operator import itemgetter
from typing import Any

from desktop_app.outlook.frame import TITLES
from desktop_app.outlook.surveillance.outlook import UNSEEN
from desktop_app.outlook.wording import men, per_hundred
from desktop_app.outlook.worklist.standing import Facts, Prediction
from desktop_app.records.storage.snapshot import Snapshot
from models.language import filled, tr
from models.pathway import Pathway
from models.timeline import order, spell

WAITING = "…"
_NO_FACTS, _NO_PREDICTION = Facts(), Prediction()
_STAGE = {pathway: number for number, pathway in enumerate(Pathway)}


class Row:
    """Of one version of one record. An edit makes a new row, so no old number can stay."""

    __slots__ = ("facts", "has_facts", "has_prediction", "man", "prediction", "searched")

    def __init__(self, man: Snapshot) -> None:
        self.man, self.searched = man, f"{man.name} {man.patient_id}".casefold()
        self.facts, self.prediction = _NO_FACTS, _NO_PREDICTION
        self.has_facts = self.has_prediction = False

    def take(self, found: Facts | Prediction) -> None:
        if isinstance(found, Prediction):
            self.prediction, self.has_prediction = found, True
        else:
            self.facts, self.has_facts = found, True
            if found.no_outlook:
                self.take(Prediction(reason=found.no_outlook))

    @property
    def alerts(self) -> tuple[str, ...]:
        triggers = self.prediction.triggers
        unseen = (*triggers, UNSEEN) if triggers else ()
        return (*unseen, *self.facts.overdue_biopsy, *self.facts.overdue_psa)

    @property
    def summary(self) -> str:
        """In full, what the cells may cut short."""
        found = self.prediction
        if not self.has_prediction:
            return tr("His risk has not been worked out yet.")
        if found.risk is None:
            return found.reason
        risk = tr("Risk of {}: {} in 100.", found.risk.what, men(found.risk.risk))
        change = found.change.sentence if found.change else ""
        return " ".join(filter(None, [risk, change, found.basis]))


def _risk(row: Row) -> str:
    risk = row.prediction.risk
    return men(risk.risk) if risk else "" if row.has_prediction else WAITING


def _what(row: Row) -> str:
    return row.prediction.risk.what if row.prediction.risk else row.prediction.reason


def _change(row: Row) -> str:
    if (change := row.prediction.change) is None:
        return "" if row.has_prediction else WAITING
    # Of the rounded risks, so that it agrees with the consultation's sentence.
    step = per_hundred(change.after) - per_hundred(change.before)
    return f"{step:+}".replace("-", "−") if step else "0"


def _overdue(row: Row) -> str:
    tests = [tr("Biopsy")] * bool(row.facts.overdue_biopsy) + [tr("PSA")] * bool(
        row.facts.overdue_psa
    )
    return tr(" and ").join(tests) if row.has_facts else WAITING


def _finding(row: Row) -> str:
    if row.prediction.urgent:
        return tr("Assess now")
    return tr("Consider biopsy") * bool(row.prediction.triggers) if row.has_prediction else WAITING


def _within_pathway(row: Row, value: float | None) -> tuple[int, float] | None:
    """The risks of different pathways are of different things, and are never ranked together."""
    pathway = row.facts.pathway
    return None if value is None or pathway is None else (-_STAGE[pathway], value)


def _risk_rank(row: Row) -> tuple[int, float] | None:
    risk = row.prediction.risk
    return _within_pathway(row, risk.risk if risk else None)


def _change_rank(row: Row) -> tuple[int, float, float] | None:
    if (change := row.prediction.change) is None:
        return None
    rank = _within_pathway(row, per_hundred(change.after) - per_hundred(change.before))
    return rank and (*rank, change.after - change.before)


def _id_rank(row: Row) -> tuple[str, int, str] | None:
    """So that 9 comes before 10, and P9 before P10."""
    text = row.man.patient_id.casefold()
    prefix = text.rstrip("0123456789")
    return (prefix, int(text[len(prefix) :] or -1), text) if text else None


def _visit_rank(row: Row) -> tuple[bool, date] | None:
    """A day that has gone by follows those to come."""
    visit = row.man.next_visit
    return (visit < date.today(), visit) if visit else None


def _finding_rank(row: Row) -> tuple[bool, int] | None:
    found = row.prediction
    return (found.urgent, len(found.triggers)) if found.urgent or found.triggers else None


def _psa_date_rank(row: Row) -> tuple[bool, float] | None:
    last = row.facts.last_psa
    return (isinstance(last.when, date), order(last.when)) if last else None


@dataclass(frozen=True)
class Column:
    title: str
    text: Callable[[Row], str]
    rank: Callable[[Row], Any]  # None where the cell is empty
    is_number: bool = False
    is_alert: bool = False

    @property
    def highest_first(self) -> bool:
        return self.is_number or self.is_alert


NEXT_VISIT = Column(
    tr("Next visit"),
    lambda row: spell(row.man.next_visit) if row.man.next_visit else "",
    _visit_rank,
)
COLUMNS = (
    Column(
        tr("Name"),
        lambda row: row.man.name or tr("No name"),
        lambda r: r.man.name.casefold() or None,
    ),
    Column(tr("ID"), lambda row: row.man.patient_id, _id_rank),
    NEXT_VISIT,
    Column(
        tr("Pathway"),
        lambda row: TITLES[row.facts.pathway] if row.facts.pathway else "",
        lambda row: _STAGE[row.facts.pathway] if row.facts.pathway else None,
    ),
    Column(tr("Risk in 100"), _risk, _risk_rank, is_number=True),
    Column(tr("Risk of, or why there is none"), _what, lambda row: _what(row) or None),
    Column(tr("Change"), _change, _change_rank, is_number=True),
    Column(
        tr("Last PSA"),
        lambda row: filled("{}", row.facts.last_psa.psa) if row.facts.last_psa else "",
        lambda row: row.facts.last_psa.psa.value if row.facts.last_psa else None,
        is_number=True,
    ),
    Column(
        tr("PSA date"),
        lambda row: spell(row.facts.last_psa.when) if row.facts.last_psa else "",
        _psa_date_rank,
    ),
    Column(
        tr("Overdue"),
        _overdue,
        lambda row: 2 * bool(row.facts.overdue_biopsy) + bool(row.facts.overdue_psa) or None,
        is_alert=True,
    ),
    Column(tr("Finding"), _finding, _finding_rank, is_alert=True),
)


def ordered(rows: Iterable[Row], column: Column, descending: bool) -> list[Row]:
    """Empty cells come last either way, and ties keep their order."""
    ranked = [(column.rank(row), row) for row in rows]
    filled = sorted((x for x in ranked if x[0] is not None), key=itemgetter(0), reverse=descending)
    return [row for _, row in filled] + [row for rank, row in ranked if rank is None]


def soonest_first(rows: Iterable[Row], today: date) -> list[Row]:
    def rank(row: Row) -> date:
        visit = row.man.next_visit
        return visit if visit and visit >= today else date.max

    return sorted(rows, key=rank)


@dataclass(frozen=True)
class Filter:
    words: str = ""
    pathway: Pathway | None = None
    overdue: bool = False
    day: date | None = None

    def of(self, rows: list[Row]) -> list[Row]:
        if self.day:
            rows = [row for row in rows if row.man.next_visit == self.day]
        for word in self.words.casefold().split():
            rows = [row for row in rows if word in row.searched]
        if self.pathway:
            rows = [row for row in rows if row.facts.pathway == self.pathway]
        if self.overdue:
            rows = [row for row in rows if row.facts.overdue_psa or row.facts.overdue_biopsy]
        return rows
