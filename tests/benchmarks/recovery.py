"""Whether each form of fit recovers the truth of simulated cohorts.

python -m tests.benchmarks.recovery [cohorts] [first seed] [form ...]
"""

import sys
import time
from collections import defaultdict
from functools import partial

import numpy as np

from models.catalogue import load_model
from models.causes import CANCER, OTHER
from models.fitting.by_cause import fit_causes
from models.fitting.cohort import FitError
from models.fitting.design import Design, structure_for
from models.fitting.maximum import fit_baseline, fit_joint
from tests import cohorts
from tests.cohorts import HEAVY_TAILED, STRUCTURE, TRUTH, followed, simulated


def _plain(seed, structure=STRUCTURE, **observed):
    cohort = simulated(500, seed, structure=structure, **observed)
    return TRUTH, lambda: [fit_joint(structure, cohort).estimates]


def _shipped(model, men, seed):
    cohort = followed(model, men, seed)
    structure = structure_for(Design(), cohort, model.structure)
    # A nonlinear fit starts from a published model, which must not be the truth.
    start = {
        name: 1.4 * v if name.startswith("variance") else v for name, v in model.values.items()
    }
    start |= {
        "log_growth": -2.85,
        "log_first_psa": 3.8,
        "logit_effect": -0.3,
        "log_escape_day": 5.2,
    }
    return model.values, lambda: [fit_joint(structure, cohort, start).estimates]


def _recalibrated(seed):
    model = cohorts.changed("sene-m2b", log_rate_at_4y=-6.2, power=-0.2)
    cohort = followed(model, 1000, seed)
    return model.values, lambda: [fit_baseline(model.structure, cohort, model.values).estimates]


def _predict(seed):
    model = cohorts.changed("predict-1.1", cores=0)
    cohort, values = followed(model, 10_000, seed), model.values
    truth = {f"t_stage={n}": values[f"t{n}"] for n in (2, 3, 4)}
    truth |= {f"grade_group={n}": values[f"grade_group_{n}"] for n in (2, 3, 4, 5)}

    def fit():
        causes = fit_causes(cohort).causes
        cancer, other = causes[CANCER].estimates, causes[OTHER].estimates
        return [_only(cancer, [*truth, "radical"]), _only(other, ["comorbidity=1"])]

    return truth | {"radical": values["radical"], "comorbidity=1": values["comorbidity"]}, fit


def _only(found, names):
    at = [place for place, name in enumerate(found.names) if name in names]
    return type(found)(
        [found.names[p] for p in at], found.values[at], found.covariance[np.ix_(at, at)], 0, 1
    )


FORMS = {
    "censored-results": partial(_plain, limit=0.2),
    "t-errors": partial(_plain, structure=HEAVY_TAILED),
    "interval-censored": partial(_plain, biopsy_every=2),
    "prias": partial(_shipped, load_model("prias"), 1500),
    **{name: partial(_shipped, load_model(f"sene-{name}"), 2400) for name in ("m2c", "m3b", "m4b")},
    "m5.1b": partial(_shipped, cohorts.with_time_on_treatment("time", 0.15), 2400),
    "m5.2b": partial(_shipped, cohorts.with_time_on_treatment("log_time", 0.3), 2400),
    "recalibration": _recalibrated,
    "predict": _predict,
    **{
        name: partial(_shipped, load_model(name), 400)
        for name in ("desmee-current", "desmee-none", "desmee-slope", "desmee-area")
    },
}


def main(count=100, first_seed=50_000, *forms):
    for form in forms or FORMS:
        scores, seconds, failures = defaultdict(list), [], []
        for seed in range(int(first_seed), int(first_seed) + int(count)):
            (truth, fit), began = FORMS[form](seed), time.process_time()
            try:
                for found in fit():
                    for name, value, error in zip(
                        found.names, found.values, found.standard_errors, strict=True
                    ):
                        if name in truth:
                            scores[name].append((value - truth[name]) / error)
            except FitError as error:
                failures.append(f"{seed}: {error}")
            seconds.append(time.process_time() - began)
        covered = {name: np.mean(np.abs(z) < 1.96) for name, z in scores.items()}
        bias = {name: np.mean(z) for name, z in scores.items()}
        least, most = min(covered, key=covered.get), max(bias, key=lambda name: abs(bias[name]))
        print(
            f"{form}: coverage {np.mean(list(covered.values())):.1%}, least {covered[least]:.0%} "
            f"({least}); largest bias {bias[most]:+.2f} s.e. ({most}); CPU median "
            f"{np.median(seconds):.1f} s, most {max(seconds):.1f} s; no fit {len(failures)}",
            *failures, sep="\n  ", flush=True,
        )  # fmt: skip


if __name__ == "__main__":
    main(*sys.argv[1:])
