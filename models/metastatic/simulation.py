"""Simulated men on docetaxel, seen as in the simulation study of Desmee et al. 2017."""

from collections.abc import Iterator

import numpy as np

from models.joint.part import Array
from models.joint.simulation import SimulatedMen, simulate_men
from models.model_file import JointModel
from models.pathway import Pathway
from models.patient import Event, EventKind, Patient
from models.simulating import results, to_the_hour
from models.timeline import DAY

_CYCLE_YEARS = 21 * DAY


def treat(
    model: JointModel, men: int, rng: np.random.Generator
) -> tuple[SimulatedMen, Array, Array]:
    """The men, the times of their visits, and their PSA (visit, man) had they lived."""
    drawn = simulate_men(model.structure, model.estimates, {}, model.horizon_years, rng, men)
    times = to_the_hour(np.arange(0, model.horizon_years, _CYCLE_YEARS))
    return drawn, times, drawn.measure("psa", times, rng)


def simulate(model: JointModel, men: int, rng: np.random.Generator) -> Iterator[Patient]:
    """Followed until death or the model's horizon."""
    drawn, times, psa = treat(model, men, rng)
    for man, death in enumerate(to_the_hour(drawn.event_times + 1e-4).tolist()):
        end = min(death, model.horizon_years)
        ending = Event(end, EventKind.DEATH if death <= end else EventKind.LAST_CONTACT)
        yield Patient(
            simulated=True, years_from=Pathway.METASTATIC,
            castration_resistant=True, first_line_docetaxel=True,
        ).with_entries([ending, *results(times, psa[:, man], end)])  # fmt: skip
