"""Simulated men on surveillance."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from models.joint.part import Array
from models.joint.simulation import simulate_men
from models.model_file import JointModel
from models.pathway import Pathway
from models.patient import Biopsy, Entry, Event, EventKind, Examination, Patient
from models.simulating import jittered, results
from models.surveillance.protocol import protocol_biopsies
from models.surveillance.schedules import Visits

_NORMAL_INTERQUARTILE_RANGE = 1.349
_PRIAS_AGES = (61, 66, 71)
# Our own choices: men leave between year 1 and half as long again as the horizon.
_LONGEST_STAY, _TREATED_ON_LEAVING = 1.5, 0.3


@dataclass(frozen=True, eq=False)
class Watched:
    """Men seen at every visit of the protocol, whatever their biopsies would show."""

    visits: Visits
    ages: Array
    upgrades: Array  # when each man's cancer truly does; infinite if not by the horizon
    times: Array  # (visit, man)
    findings: dict[str, Array]  # by marker, (visit, man)


def watch(model: JointModel, men: int, rng: np.random.Generator, punctual: bool = False) -> Watched:
    low, median, high = model.population.age or _PRIAS_AGES
    ages = np.clip(rng.normal(median, (high - low) / _NORMAL_INTERQUARTILE_RANGE, men), 40, 95)
    ages, visits = np.round(ages, 1), Visits(0, 0, model.horizon_years)
    drawn = simulate_men(
        model.structure, model.estimates, {"age": ages}, visits.times[-1], rng, men
    )
    times = np.tile(visits.times[:, None], men) if punctual else jittered(visits.times, men, rng)
    times = np.minimum(times, model.horizon_years)
    findings = {
        name: drawn.measure(name, times[..., None], rng) for name in model.structure.markers
    }
    return Watched(visits, ages, drawn.event_times, times, findings)


def simulate(
    model: JointModel, men: int, rng: np.random.Generator, years: float | None = None
) -> Iterator[Patient]:
    """Biopsied by the PRIAS protocol until one finds upgrading, or they leave after `years`."""
    watched = watch(model, men, rng)
    biopsied = protocol_biopsies(watched.visits, (), watched.findings["psa"])
    biopsied[:, -1] = biopsied[:, watched.visits.times > model.horizon_years - 1].sum(axis=1) == 0
    stays = rng.uniform(1.1, _LONGEST_STAY * model.horizon_years, men)
    treated = rng.random(men) < _TREATED_ON_LEAVING * (years is None)
    for man, times in enumerate(watched.times.T):
        end, entries = round(float(years or stays[man]), 4), list[Entry]()
        for time in times[biopsied[man]].tolist():
            if time <= end:
                upgraded = watched.upgrades[man] <= time
                entries.append(Biopsy(time, 2 if upgraded else 1))
                end = time if upgraded else end
        entries += results(times, watched.findings["psa"][:, man], end)
        if "dre" in watched.findings:
            felt = zip(times.tolist(), watched.findings["dre"][:, man], strict=True)
            entries += [Examination(time, bool(lump)) for time, lump in felt if time <= end]
        if treated[man]:
            entries.append(Event(round(end + 0.1, 4), EventKind.PROSTATECTOMY))
        yield Patient(
            simulated=True, years_from=Pathway.SURVEILLANCE, grade_group=1,
            age_at_surveillance=float(watched.ages[man]),
        ).with_entries(entries)  # fmt: skip
