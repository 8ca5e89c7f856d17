"""A cohort in the research layout: a table of men, and a table of their visits."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from desktop_app.records import values
from desktop_app.records.files import Table
from desktop_app.records.findings import parse_yes_no
from desktop_app.records.headers import key
from desktop_app.records.numbers import parse_number, style_of
from desktop_app.records.problems import InputError, Options, quoted
from desktop_app.records.sources.files import read_sheets
from desktop_app.records.sources.sheet import HEADER_ROWS
from models.fitting.cohort import UNNAMED, Cohort, Visits
from models.joint.part import Array
from models.language import tr

_ALIASES = {"patientid": "id", "timeyears": "time"}
_SIDES = {"<": -1, ">": 1}
_LARGEST = 1e9
_CENTRE = "cohort"


def _key(header: str) -> str:
    return _ALIASES.get(key(header), key(header))


def _identity(text: str) -> str:
    """A program that holds IDs as numbers may write 7 as 7.0."""
    return re.sub(r"^(\d+)[.,]0$", r"\1", values.tidy(text).casefold())


class _Columns:
    def __init__(
        self, path: Path, names: Sequence[str], options: Options, optional: Sequence[str] = ()
    ) -> None:
        self.source = path.name
        try:
            sheets = read_sheets(path, options)
        except InputError as error:
            raise error.at(self.source) from None
        headed = [
            (sheet, index)
            for sheet in sheets
            for index, row in enumerate(sheet.rows[:HEADER_ROWS])
            if {*map(_key, row)} >= {*map(_key, names[:3])}
        ]
        if len({sheet.name for sheet, _ in headed}) != 1:
            cause = tr("one sheet, and no more, must have the columns {}", ", ".join(names[:3]))
            raise InputError(cause, place=self.source)
        sheet, index = headed[0]
        header = [*map(_key, sheet.rows[index])]
        names = [*names, *(name for name in optional if _key(name) in header)]
        for name in names:
            if (count := header.count(_key(name))) != 1:
                cause = (
                    tr("there is more than one column {}", quoted(name))
                    if count
                    else tr("there is no column {}", quoted(name))
                )
                raise InputError(cause, place=self.source)
        body = {
            number: row
            for number, row in enumerate(sheet.rows[index:], sheet.first_row + index)
            if row != sheet.rows[index] and "".join(row).strip()
        }
        if not body:
            raise InputError(tr("there are no rows below the header"), place=self.source)
        self.numbers, width = list(body), len(header)
        for position, row in enumerate(body.values()):
            if len(row) > width and "".join(row[width:]).strip():
                cause = tr("this row has more cells than the header; is a decimal comma unquoted?")
                raise self.error(cause, position)
        places = {name: header.index(_key(name)) for name in names}
        self.texts = {
            name: [row[place] if place < len(row) else "" for row in body.values()]
            for name, place in places.items()
        }
        written = {text for name in names[1:] if name != _CENTRE for text in self.texts[name]}
        self.style = style_of(written, sheet.delimiter, options.get("decimal"))

    def error(self, cause: str | InputError, position: int, name: str = "") -> InputError:
        place = f"{self.source}, row {self.numbers[position]}" + f", column '{name}'" * bool(name)
        return (cause if isinstance(cause, InputError) else InputError(cause)).at(place)

    def ids(self) -> list[str]:
        found = list(map(cache(_identity), self.texts["id"]))
        if "" in found:
            raise self.error(tr("this row does not say whose it is"), found.index(""), "id")
        return found

    def places(self) -> dict[str, int]:
        """By ID, for a table with one row for each man."""
        places: dict[str, int] = {}
        for position, who in enumerate(self.ids()):
            if (first := places.setdefault(who, position)) != position:
                cause = tr("{} is also in row {}", quoted(who), self.numbers[first])
                raise self.error(cause, position, "id")
        return places

    def earlier(self, name: str, ends: Array, otherwise: Array | float) -> Array:
        """An optional time within each man's follow-up."""
        if name not in self.texts:
            return np.full(len(ends), otherwise)
        times = self.read(name, self.number, needed=False)
        self.refuse(
            (times < 0) | (times > ends * (1 + 1e-6)), name, tr("this is outside his follow-up")
        )
        return np.where(np.isnan(times), otherwise, np.minimum(times, ends))

    def read(self, name: str, parse: Callable[[str], float], needed: bool = True) -> Array:
        """NaN where there is no value."""
        kind = values.Kind(lambda text, _: parse(text), is_number=True)
        conventions, texts, parsed = values.Conventions(), self.texts[name], {}
        for text in dict.fromkeys(texts):
            try:
                parsed[text] = kind.parse(text, conventions)
                if parsed[text] is None and needed:
                    raise InputError(tr("a value is missing"))
            except InputError as error:
                raise self.error(error, texts.index(text), name) from None
        return np.array(list(map(parsed.__getitem__, texts)), dtype=float)

    def number(self, text: str) -> float:
        if abs(value := parse_number(text, self.style)) > _LARGEST:
            raise InputError(tr("{} is too large", quoted(text)))
        return value

    def covariate(self, text: str) -> float:
        is_word = text.casefold() in ("yes", "no", "true", "false")
        return parse_yes_no(text) if is_word else self.number(text)

    def refuse(self, faulty: NDArray[np.bool_], name: str, cause: str) -> None:
        if count := len(rows := np.flatnonzero(faulty)):
            more = tr(" (and in {:,} more rows)", count - 1) * (count > 1)
            raise self.error(cause + more, rows[0], name)


def read_cohort(
    subjects: Path, visits: Path, covariates: Sequence[str], options: Options
) -> tuple[Cohort, int]:
    """And the number of visits that were left out for having no value."""
    optional = ("event_free_until", "treated_from", _CENTRE)
    men = _Columns(subjects, ["id", "time", "event", *covariates], options, optional)
    places = men.places()
    ends, events = men.read("time", men.number), men.read("event", parse_yes_no)
    men.refuse(ends <= 0, "time", tr("follow-up must end after time 0"))
    facts = {name: men.read(name, men.covariate) for name in covariates}

    seen = _Columns(visits, ["id", "time", "y"], options)
    owners = np.array([places.get(who, -1) for who in seen.ids()])
    seen.refuse(owners < 0, "id", tr("this ID is not in {}", subjects.name))
    times = seen.read("time", seen.number)
    marker = seen.read("y", lambda text: seen.number(re.sub("^[<>]=? ?", "", text)), needed=False)
    sides = np.array([_SIDES.get(values.tidy(t)[:1], 0) for t in seen.texts["y"]], dtype=float)
    measured = ~np.isnan(marker)
    seen.refuse(measured & (times < 0), "time", tr("this visit is before time 0"))
    # The two times may have been rounded differently.
    late = measured & (times > ends[owners] * (1 + 1e-6))
    seen.refuse(late, "time", tr("this visit is after his event or the end of his follow-up"))
    kept = Visits(owners, times, marker, sides).where(measured)
    if not len(kept.men):
        raise InputError(tr("no visit has a value"), place=visits.name)
    clear = men.earlier("event_free_until", ends, ends)
    treated_from = men.earlier("treated_from", ends, np.inf)
    centres = np.array(
        [values.tidy(text) or UNNAMED for text in men.texts.get(_CENTRE, [""] * len(ends))]
    )
    treated_from[treated_from >= ends] = np.inf
    cohort = Cohort(
        ends, events, clear, treated_from, facts, {"psa": kept}, centres, is_modelled=True
    )
    return cohort, int((~measured).sum())


def read_covariate(path: Path, name: str, ids: Sequence[str], options: Options) -> Array:
    """From a table of IDs and further columns, for these men; NaN where it has no value."""
    table = _Columns(path, ["id", name], options)
    places = table.places()
    found = np.append(table.read(name, table.covariate, needed=False), np.nan)
    return found[[places.get(_identity(who), -1) for who in ids]]


def research_tables(cohort: Cohort) -> tuple[Table, Table]:
    """The men and their visits, as `read_cohort` takes them."""
    columns = {"id": np.arange(1.0, len(cohort) + 1), "time": cohort.times, "event": cohort.events}
    if np.isfinite(cohort.treated_from).any():
        columns["treated_from"] = cohort.treated_from
    visits = cohort.visits["psa"].of(np.arange(len(cohort)))
    seen = {"id": visits.men + 1.0, "time": visits.times, "y": visits.values}
    return _table(columns | dict(cohort.facts)), _table(seen)


def _table(columns: Mapping[str, Array]) -> Table:
    rows = np.column_stack(list(columns.values())).tolist()
    return list(columns), [[x if math.isfinite(x) else None for x in row] for row in rows]
