"""A visit that has not happened. It goes into a copy of his record, and never into the store."""

import math
from dataclasses import dataclass, replace
from typing import Self

from desktop_app.outlook import palette
from desktop_app.outlook.chart import Chart, Label, Points
from desktop_app.outlook.content import Alert, Charts, Figure, Figures, Message, Outlook, Part
from models.language import tr
from models.pathway import Pathway
from models.patient import Biopsy, Entry, Patient, Psa, PsaResult
from models.period import Period, missing_start, psa_of
from models.surveillance.cautions import PSA_INTERVAL_YEARS
from models.timeline import DAY, Clock, When, order, spell

_NEXT_TEST_YEARS = {
    Pathway.SURVEILLANCE: PSA_INTERVAL_YEARS,
    Pathway.RADIOTHERAPY: PSA_INTERVAL_YEARS,
    Pathway.METASTATIC: 21 * DAY,  # a cycle of docetaxel
}


def _supposed(text: str) -> str:
    return tr("{} (what if)", text)


def _figures(figures: tuple[Figure, ...]) -> tuple[Figure, ...]:
    return tuple(replace(each, label=_supposed(each.label)) for each in figures)


@dataclass(frozen=True)
class WhatIf:
    when: When
    psa: Psa | None
    clear_biopsy: bool = False

    @classmethod
    def proposed(cls, patient: Patient, pathway: Pathway, as_of: When) -> Self | None:
        """The same PSA again at his next test. None if he has no result to go on from."""
        if pathway not in _NEXT_TEST_YEARS or missing_start(patient, pathway, as_of):
            return None
        period = Period.of(patient, pathway, as_of)
        if not period.psa:
            return None
        time = max(period.psa[-1].time + _NEXT_TEST_YEARS[pathway], period.now)
        when = period.clock.when(time) if patient.is_dated else time
        return cls(when, psa_of(period.psa[-1]))

    def applied(self, patient: Patient, as_of: When) -> Patient:
        entries: list[Entry] = [e for e in patient.entries() if order(e.when) <= order(as_of)]
        if self.psa:
            # A day has one result, so this one stands in for any other.
            entries = [e for e in entries if not (isinstance(e, PsaResult) and e.when == self.when)]
            entries.append(PsaResult(self.when, self.psa))
        if self.clear_biopsy:
            entries.append(Biopsy(self.when, 0))
        return patient.with_entries(entries)

    def marked(self, outlook: Outlook, pathway: Pathway) -> Outlook:
        """So that no part of the screen can be taken for his real outlook."""
        time = Clock(outlook.patient.start_of(pathway)).years(self.when)
        supposed = [tr("a PSA of {}", self.psa)] * bool(self.psa) + [
            tr("a clear biopsy")
        ] * self.clear_biopsy
        warning = Alert(
            tr("This is a “what if”, not a real result."),
            (
                tr(
                    "It is set on {}, with {}.",
                    spell(self.when),
                    tr(" and ").join(supposed) or tr("no new test"),
                ),
            ),
        )

        def chart(drawn: Chart) -> Chart:
            layers = [
                replace(x, text=tr("What if"))
                if isinstance(x, Label) and x.text == tr("Now")
                else x
                for x in drawn.layers
            ]
            if drawn.psa_scale and self.psa and self.psa.value > 0:
                height = math.log10(self.psa.value) if drawn.psa_scale == "log" else self.psa.value
                layers.append(Points((time,), (height,), palette.ORANGE, "circle", 15))
            readings = (
                replace(x, text=_supposed(x.text)) if x.x > time - DAY / 2 else x
                for x in drawn.readings
            )
            return replace(drawn, layers=tuple(layers), readings=tuple(readings))

        def part(each: Part) -> Part:
            match each:
                case Charts():
                    return replace(each, charts=tuple(map(chart, each.charts)))
                case Figures():
                    return Figures(_figures(each.figures))
                case Alert():
                    return replace(each, headline=tr("What if: {}", each.headline))
            return each

        aid = outlook.aid and replace(
            outlook.aid,
            messages=tuple(
                Message(each.title, (warning, *map(part, each.parts)))
                for each in outlook.aid.messages
            ),
        )
        parts = tuple(map(part, outlook.parts))
        headline, observed = tr("What if: {}", outlook.headline), _figures(outlook.observed)
        return replace(outlook, headline=headline, observed=observed, parts=parts, aid=aid)
