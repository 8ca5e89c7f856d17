"""Cohorts drawn from a known model, by the code that predicts."""

from dataclasses import replace

import numpy as np

from desktop_app.workbench.pathways import PROTOCOLS
from models.catalogue import load_model
from models.fitting.cohort import Cohort, Visits
from models.fitting.design import Design, structure_for
from models.joint.parameters import Parameters
from models.joint.simulation import simulate_men

DESIGN = Design(links=("value", "slope"), covariates=("x",), trajectory_covariates=(("x",),))
TRUTH = {
    "beta0": 0.5, "beta0_x": 0.4, "beta1": 0.2, "beta1_x": -0.1, "sigma": 0.3,
    "log_rate": -3.2, "power": 0.3, "gamma_x": 0.5, "alpha_value": 0.6, "alpha_slope": 1.0,
    "D00": 0.6, "D01": 0.05, "D11": 0.08,
}  # fmt: skip
NOBODY = Cohort.plain(np.ones(0), np.ones(0), {"x": np.ones(0)})
STRUCTURE = structure_for(DESIGN, NOBODY)
HEAVY_TAILED = structure_for(replace(DESIGN, errors_df=3), NOBODY)


def simulated(men, seed, limit=-np.inf, structure=STRUCTURE, biopsy_every=0):
    """Yearly visits for up to 10 years. A result below `limit` is censored there."""
    rng = np.random.default_rng(seed)
    x, leaves = rng.integers(2, size=men).astype(float), rng.uniform(2, 10, men)
    drawn = simulate_men(structure, Parameters.from_estimates(TRUTH), {"x": x}, 10, rng, men)
    found = clear = drawn.event_times
    if biopsy_every:
        gaps = biopsy_every * rng.uniform(0.5, 1, men)
        clear = np.floor(np.minimum(found, leaves) / gaps) * gaps
        found = np.where(np.isfinite(found), np.ceil(found / gaps) * gaps, np.inf)
    ends, years = np.minimum(found, leaves), np.arange(10.0)
    values = drawn.measure("psa", years, rng)
    visit, owners = np.nonzero(years[:, None] < ends)
    seen = values[visit, owners]
    visits = Visits(owners, years[visit], np.maximum(seen, limit), -1.0 * (seen < limit))
    cohort = Cohort.plain(ends, 1.0 * (found <= leaves), {"x": x}, psa=visits)
    return replace(cohort, free_until=np.minimum(clear, ends))


def tables(cohort):
    """The texts of the subjects' and the visits' files."""
    men = zip(cohort.times, cohort.events, cohort.facts["x"], strict=True)
    visits = cohort.visits["psa"]
    seen = zip(visits.men, visits.times, visits.values, visits.sides, strict=True)
    return (
        "id,time,event,x\n"
        + "".join(f"{n},{t:.6f},{e:g},{x:g}\n" for n, (t, e, x) in enumerate(men)),
        "id,time,y\n" + "".join(f"{n},{t:g},{'<' * bool(s)}{y:.6f}\n" for n, t, y, s in seen),
    )


def changed(name, **values):
    """A shipped model with other values."""
    model = load_model(name)
    blocks = {
        key: block.model_copy(
            update={"values": {n: values.get(n, v) for n, v in block.values.items()}}
        )
        for key, block in model.parameters.items()
    }
    return type(model).model_validate(model.model_dump() | {"parameters": blocks})


def with_time_on_treatment(form, coefficient):
    """Sene's M5, whose own coefficient is not published."""
    file = load_model("sene-m4b").model_dump()
    file["structure"]["links"] += (
        {"kind": "treatment", "coefficient": "alpha_time", "form": form},
    )
    file["parameters"]["association"]["values"]["alpha_time"] = coefficient
    return type(load_model("sene-m4b")).model_validate(file)


def patients(model, men, seed):
    simulate, rng = PROTOCOLS[model.pathway].simulate, np.random.default_rng(seed)
    return [
        man for first in range(0, men, 1000) for man in simulate(model, min(men - first, 1000), rng)
    ]


def cohort_of(pathway, men):
    found = map(PROTOCOLS[pathway].follow, men)
    return Cohort.of([man for man in found if not isinstance(man, str)])


def followed(model, men, seed):
    """By way of the men's records, as the workbench takes them."""
    return cohort_of(model.pathway, patients(model, men, seed))
