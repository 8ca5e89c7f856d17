"""One job, with its settings as they were typed."""

import datetime
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from desktop_app.records import values
from desktop_app.records.problems import InputError, Options, quoted
from desktop_app.workbench.settings import BY_NAME
from models.catalogue import load_for_research
from models.fitting.design import LINKS, Design
from models.language import spoken, tr
from models.model_file import ModelFile

_MOST_LISTED = 30


@dataclass(frozen=True)
class Job:
    command: str
    settings: Mapping[str, str]
    file: Path | None = None  # none for the stored records
    visits: Path | None = None
    options: Options = field(default_factory=Options)
    approved: Mapping[str, ModelFile] = field(default_factory=dict)
    whole: bool = True  # with charts, validation and a model file, and not the table alone

    def text(self, name: str) -> str:
        return values.tidy(self.settings.get(name, ""))

    def error(self, name: str, cause: str) -> InputError:
        return InputError(cause, place=BY_NAME[name].flag)

    def refuse(self, cause: str, *names: str) -> None:
        """If any of these settings is given, where it would do nothing."""
        for name in filter(self.text, names):
            raise self.error(name, cause)

    def words(self, name: str, text: str | None = None) -> tuple[str, ...]:
        parts = (self.text(name) if text is None else text).split(",")
        found = tuple(dict.fromkeys(filter(None, map(str.strip, parts))))
        if len(found) > _MOST_LISTED:
            raise self.error(name, tr("give {} at most", _MOST_LISTED))
        return found

    def numbers(self, name: str, low: float, high: float, whole: bool = False) -> tuple[float, ...]:
        kind, texts = (
            values.number(low, high, whole=whole),
            self.words(name, re.sub("[ ;]", ",", self.text(name))),
        )
        try:
            return tuple(sorted({kind.parser(text, values.Conventions()) for text in texts}))
        except InputError as error:
            raise error.at(BY_NAME[name].flag) from None

    def count(self, name: str, low: int, high: int, usual: int) -> int:
        grouping = rf"(?<=\d)[, {re.escape(spoken().punctuation[1])}](?=\d{{3}}\b)"
        if not re.fullmatch(r"\d{0,10}", text := re.sub(grouping, "", self.text(name))):
            raise self.error(name, tr("{} is not a whole number", quoted(text)))
        if not low <= (count := int(text or usual)) <= high:
            raise self.error(name, tr("give a number from {:,} to {:,}", low, high))
        return count

    def date(self, name: str) -> datetime.date | None:
        try:
            found: datetime.date | None = values.DATE.parse(
                self.text(name), values.Conventions(self.options.get("date_order"))
            )
        except InputError as error:
            raise error.at(BY_NAME[name].flag) from None
        return found

    def model(self, name: str) -> ModelFile:
        return self.approved.get(name.lower()) or load_for_research(name)

    def new_name(self, base: ModelFile | None) -> str:
        name = self.text("name") or (f"{base.name}-local" if base else "local")
        if not re.fullmatch(r"\w[\w. -]{0,59}", name):
            raise self.error("name", tr("use up to 60 letters, digits, spaces, dots and hyphens"))
        return name

    def covariates(self, name: str, text: str | None = None) -> tuple[str, ...]:
        return tuple(word for word in self.words(name, text) if word.lower() != "none")

    def design(self) -> Design:
        links = tuple(word.lower() for word in self.words("link"))
        for name in set(links) - LINKS.keys():
            raise self.error("link", tr("{} is not one of {}", quoted(name), ", ".join(LINKS)))
        if len(links) > 1 and any(name.startswith("m") for name in links):
            raise self.error("link", tr("each of Sene's links stands alone"))
        errors = re.fullmatch(
            r"|normal|t ?\(?([1-9]\d?(?:\.\d+)?)?\)?", self.text("errors").lower()
        )
        if errors is None:
            raise self.error(
                "errors", tr("give {}, or t with its degrees of freedom, such as t3", "normal")
            )
        if self.text("trajectory") != "spline":
            self.refuse(tr("this is for a spline"), "trajectory_knots")
        phases = self.text("trajectory_covariates").split("/")
        return Design(
            trajectory=self.text("trajectory") or None,
            trajectory_knots=self.numbers("trajectory_knots", 0, 1e9),
            errors_df={"": None, "normal": math.inf}.get(errors[0], float(errors[1] or 3)),
            links=links or None,
            baseline=self.text("baseline") or None,
            knots=self.numbers("knots", 0, 1e9),
            covariates=self.covariates("covariates") if self.text("covariates") else None,
            trajectory_covariates=tuple(
                self.covariates("trajectory_covariates", each) for each in phases
            )
            if any(phases)
            else None,
        )
