"""When hormone therapy might start."""

import math
from dataclasses import dataclass

import numpy as np

from models.joint.hazard import Start
from models.joint.part import Array
from models.joint.structure import Structure
from models.language import tr
from models.radiotherapy.period import AfterRadiotherapy
from models.timeline import spell

DEFAULT_WINDOW_YEARS = 3
_CROSSING_STEP_YEARS = 0.25


@dataclass(frozen=True)
class Scenario:
    key: str
    time: float = math.inf
    psa: float | None = None  # treatment starts when his true PSA reaches this, from `time` on

    @property
    def is_untreated(self) -> bool:
        return self.time == math.inf

    def start(self, structure: Structure, end: float) -> Start:
        if self.psa is None:
            return self.time
        times = np.arange(self.time, end + _CROSSING_STEP_YEARS, _CROSSING_STEP_YEARS)
        level = float(structure.markers["psa"].transform.forward(np.array(self.psa)))
        curve = structure.value("psa", times)

        def crossing(effects: Array) -> Array:
            """After the end for a curve that stays below the level."""
            short = level - curve(effects)
            left, right = short[:-1], short[1:]
            still_below = np.logical_and.accumulate(left > 0, axis=0)
            share = np.where(right > 0, 1, left / np.maximum(left - right, 1e-9))
            return np.asarray(self.time + _CROSSING_STEP_YEARS * (share * still_below).sum(axis=0))

        return crossing


NONE = Scenario("none")


def usual_scenarios(now: float) -> tuple[Scenario, ...]:
    return NONE, Scenario("now", now), Scenario("in-1y", now + 1), Scenario("in-2y", now + 2)


def scenarios(
    period: AfterRadiotherapy, structure: Structure
) -> tuple[tuple[Scenario, ...], list[str]]:
    """His scenarios, and why any that were asked for are left out."""
    if math.isfinite(period.hormones_from):
        return (Scenario("started", period.hormones_from),), []
    if not structure.knows_treatment:
        return (NONE,), [
            tr("This model was fitted without hormone therapy, so it cannot compare it.")
        ]
    patient, found, doubts = period.patient, list(usual_scenarios(period.now)), []
    if patient.hormones_from is not None:
        time = period.clock.years(patient.hormones_from)
        if time >= period.now:
            found.append(Scenario("on-date", time))
        else:
            doubts.append(
                tr(
                    "Your start, {}, is in the past and is left out. If hormone therapy began "
                    "then, enter it as an event.",
                    spell(patient.hormones_from),
                )
            )
    if patient.hormones_at_psa is not None:
        if structure.has_pole_at_treatment:
            doubts.append(tr("This model cannot start hormone therapy at a PSA level."))
        else:
            found.append(Scenario("at-psa", period.now, patient.hormones_at_psa))
    return tuple(found), doubts
