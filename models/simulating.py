"""What the pathways' simulated cohorts have in common."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import Any

import numpy as np

from models.joint.part import Array
from models.pathway import START_OF, Pathway
from models.patient import Bound, Patient, Psa, PsaResult
from models.timeline import Clock

_NORMAL_95TH = 1.645
_PSA_LIMITS = (0.1, 50_000)
_JITTER_YEARS = 0.03


def to_the_hour(years: Array) -> Array:
    return np.round(years, 4)


def jittered(times: Array, men: int, rng: np.random.Generator) -> Array:
    """(visit, man): each but one at the start comes up to 11 days early or late."""
    shifts = rng.uniform(-_JITTER_YEARS, _JITTER_YEARS, (len(times), men))
    return to_the_hour(times[:, None] + shifts * (times[:, None] > 0))


def split_normal(percentiles: tuple[float, float, float], scores: Array) -> Array:
    """With these 5th, 50th and 95th percentiles."""
    low, median, high = percentiles
    return median + scores * np.where(scores > 0, high - median, median - low) / _NORMAL_95TH


def by_counts(counts: tuple[int, ...], rng: np.random.Generator, men: int) -> Array:
    """Levels from 1, as common as their counts."""
    return 1.0 + rng.choice(len(counts), men, p=np.divide(counts, sum(counts)))


def reported(value: float) -> Psa:
    """As a laboratory would give it."""
    low, high = _PSA_LIMITS
    if low <= value <= high:
        rounded = float(f"{value:.3g}")
        return Psa(1000.0 if rounded == 999 else rounded)  # which a reader takes for a code
    return Psa(low, Bound.BELOW) if value < low else Psa(high, Bound.ABOVE)


def results(times: Array, values: Array, until: float) -> Iterator[PsaResult]:
    for time, value in zip(times.tolist(), values.tolist(), strict=True):
        if time <= until:
            yield PsaResult(time, reported(value))


def dated(patient: Patient, start: date) -> Patient:
    """A simulated man with his years counted from this day."""
    clock, pathway = Clock(start), patient.years_from or Pathway.DIAGNOSIS
    details: dict[str, Any] = {START_OF[pathway]: start, "years_from": None}
    entries = (
        replace(entry, when=clock.when(clock.years(entry.when))) for entry in patient.entries()
    )
    return replace(patient, **details).with_entries(entries)
