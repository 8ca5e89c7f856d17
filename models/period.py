"""The part of a man's record that belongs to one pathway, up to the consultation."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any, Self

from models.joint.likelihood import Measurement
from models.language import tr
from models.pathway import START_NAMES, Pathway
from models.patient import ENTRY_LISTS, Bound, Event, EventKind, Patient, Psa
from models.timeline import DAY, Clock, When, order, spell
from models.withheld import Withheld

_SIX_MONTHS = 184.5 * DAY  # the longest six calendar months
MOVES_PSA = frozenset(
    {EventKind.FINASTERIDE, EventKind.DUTASTERIDE, EventKind.DRUG_STOPPED, EventKind.TURP}
)
_SETTLING_YEARS = 0.5  # our own limit: PSA is still on the move for this long after them
FAR_BELOW = tr(
    "His latest PSA lies far below his fitted curve. Check for a typing slip, and for a "
    "treatment or drug that the record lacks."
)


@dataclass(frozen=True)
class Period:
    patient: Patient  # as he was known at the consultation
    clock: Clock
    now: float
    age: float | None
    psa: tuple[Measurement, ...]  # those since the start that are not excluded
    later_entries: int
    as_of: When

    @classmethod
    def of(cls, patient: Patient, pathway: Pathway, as_of: When) -> Self:
        clock = Clock(patient.start_of(pathway))
        now = clock.years(as_of)
        known = patient.with_entries(e for e in patient.entries() if clock.years(e.when) <= now)
        psa = tuple(
            Measurement("psa", clock.years(result.when), result.psa.value, result.psa.bound)
            for result in known.psa_results
            if clock.years(result.when) >= 0 and not result.excluded_reason
        )
        later = len(patient.entries()) - len(known.entries())
        return cls(known, clock, now, patient.age_at(pathway), psa, later, as_of)

    def at(self, now: float) -> Self:
        """An earlier consultation. Quicker than starting again from his whole record."""
        when = self.clock.when(now)
        last, now = order(when), self.clock.years(when)
        lists: dict[str, Any] = {
            name: tuple(entry for entry in getattr(self.patient, name) if order(entry.when) <= last)
            for name in ENTRY_LISTS.values()
        }
        psa = tuple(result for result in self.psa if result.time <= now)
        return replace(self, patient=replace(self.patient, **lists), now=now, psa=psa, as_of=when)

    def is_past(self, horizon: float) -> bool:
        """A day's grace keeps the anniversary inside the horizon, whatever the leap years."""
        return self.now > horizon + DAY * (self.clock.start is not None)

    def events(self, kinds: Collection[EventKind]) -> list[tuple[float, Event]]:
        """Those of these kinds, each with its time."""
        return [(self.clock.years(e.when), e) for e in self.patient.events if e.kind in kinds]

    @cached_property
    def assay_from(self) -> float:
        """The last change of assay that has results on both sides of it; 0 if there is none."""
        changes = (time for time, _ in self.events({EventKind.ASSAY_CHANGE}))
        results = self.untreated_psa
        return max(
            (t for t in changes if results and results[0].time < t <= results[-1].time), default=0
        )

    @property
    def untreated_psa(self) -> tuple[Measurement, ...]:
        """The results before any treatment that the model's curve does not describe."""
        return self.psa

    @property
    def fitted_psa(self) -> tuple[Measurement, ...]:
        return tuple(result for result in self.untreated_psa if result.time >= self.assay_from)

    @property
    def psa_movers(self) -> list[tuple[float, Event]]:
        """The drugs and operations after which his PSA no longer tells of the cancer alone."""
        return [(time, event) for time, event in self.events(MOVES_PSA) if time > -_SETTLING_YEARS]

    def psa_lowered(self, advice: str) -> Withheld | None:
        for began, event in self.psa_movers:
            if any(result.time > began for result in self.psa):
                stopped = event.kind is EventKind.DRUG_STOPPED
                cause = (
                    tr("raised by stopping the drug")
                    if stopped
                    else tr("lowered by {}", tr(event.kind))
                )
                reason = tr("His PSA since {} is {}.", spell(event.when), cause)
                return Withheld(
                    reason, tr("The model would take that for the cancer's doing. {}", advice)
                )
        return None

    def disturbances(self) -> Iterator[str]:
        """Events that move PSA and that no model knows of."""
        for _, event in self.events(MOVES_PSA):
            shown = f"{tr(event.kind)} ({spell(event.when)})"
            yield tr("His record shows {}, which changes PSA; the model ignores it.", shown)
        if self.assay_from > 0:
            yield tr(
                "The PSA assay changed ({}), which can move results by a quarter. Earlier ones "
                "are left out of the fit, and none is adjusted.",
                self.clock.day(self.assay_from),
            )

    def slip_caution(self, stray: Measurement | None) -> Iterator[str]:
        if stray:
            yield tr(
                "His PSA of {} ({}) lies far from his curve. Check it for a typing slip; it "
                "counts until it is excluded.",
                psa_of(stray),
                self.clock.day(stray.time),
            )

    def later_entries_caution(self) -> Iterator[str]:
        if self.later_entries:
            yield tr(
                "This is his outlook as of {}. Later entries in his record are not used ({}).",
                self.clock.day(self.now),
                self.later_entries,
            )

    def old_psa_caution(self) -> Iterator[str]:
        if self.now - self.psa[-1].time > _SIX_MONTHS:
            last = self.clock.day(self.psa[-1].time)
            yield tr("His last PSA ({}) is over six months old: a test is overdue.", last)


def psa_of(result: Measurement) -> Psa:
    return Psa(result.value, Bound(result.side))


def missing_start(patient: Patient, pathway: Pathway, as_of: When) -> Withheld | None:
    """Why his entries cannot be placed on this pathway's time axis."""
    start = tr(START_NAMES[pathway])
    if patient.years_from and not patient.years_count_for(pathway):
        reason = tr(
            "His visits are in years from {}, not {}.", tr(START_NAMES[patient.years_from]), start
        )
        return Withheld(reason, tr("To follow him on this pathway too, give his visits as dates."))
    if patient.start_of(pathway) is None and isinstance(as_of, date):
        advice = tr("His results are counted from then.")
        return Withheld(tr("The date of {} is still needed.", start), advice, "start_date")
    return None
