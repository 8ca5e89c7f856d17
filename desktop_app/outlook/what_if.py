"""A visit that has not happened. It goes into a copy of his record, and never into the store."""

import math
from dataclasses import dataclass, replace
from typing import Self

from desktop_app.outlook import palette
from desktop_app.outlook.chart import Chart, Label, Points
from desktop_app.outlook.content import Alert, Charts, Message, Outlook, Part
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
        supposed = [f"a PSA of {self.psa}"] * bool(self.psa) + [
            "a clear biopsy"
        ] * self.clear_biopsy
        warning = Alert(
            "This is a “what if”, not a real result.",
            (f"It is set on {spell(self.when)}, with {' and '.join(supposed) or 'no new test'}.",),
        )

        def chart(drawn: Chart) -> Chart:
            layers = [
                replace(each, text="What if")
                if isinstance(each, Label) and each.text == "Now"
                else each
                for each in drawn.layers
            ]
            if drawn.psa_scale and self.psa and self.psa.value > 0:
                height = math.log10(self.psa.value) if drawn.psa_scale == "log" else self.psa.value
                layers.append(Points((time,), (height,), palette.ORANGE, "circle", 15))
            return replace(drawn, layers=tuple(layers))

        def part(each: Part) -> Part:
            if isinstance(each, Charts):
                return replace(each, charts=tuple(map(chart, each.charts)))
            return each

        aid = outlook.aid and replace(
            outlook.aid,
            messages=tuple(
                Message(each.title, (warning, *map(part, each.parts)))
                for each in outlook.aid.messages
            ),
        )
        parts = tuple(map(part, outlook.parts))
        return replace(outlook, headline=f"What if: {outlook.headline}", parts=parts, aid=aid)
