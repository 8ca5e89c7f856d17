"""What was fitted in a clinic, as a model file."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np

from models.causes import CompetingCauses
from models.fitting.cohort import Cohort, FitError
from models.fitting.maximum import Fit
from models.joint.part import Array
from models.joint.structure import Structure
from models.language import english, tr
from models.model_file import (
    FACTS,
    FORMAT,
    LOCAL,
    RESEARCH,
    DiagnosisModel,
    JointModel,
    ModelFile,
    Population,
    ResearchModel,
    Uncertainty,
)
from models.pathway import Pathway

_EVENTS_PAST_THE_HORIZON = 10  # the rule of Tomer et al. 2021
_LEAST_HORIZON = {Pathway.DIAGNOSIS: 1, Pathway.SURVEILLANCE: 1.5, Pathway.RADIOTHERAPY: 2}


def horizon_of(cohort: Cohort, pathway: Pathway | None, most: float) -> float:
    """The time after which ten events were still seen, rounded down."""
    seen = np.sort(cohort.times[cohort.events == 1])[-_EVENTS_PAST_THE_HORIZON:][0]
    step = {Pathway.DIAGNOSIS: 1, Pathway.METASTATIC: 0.25, None: 0}.get(pathway, 0.5)
    horizon = min(math.floor(seen / step) * step if step else float(seen), most)
    if pathway and horizon < _LEAST_HORIZON.get(pathway, 0.5):
        raise FitError(
            tr(
                "only {} events come after year {:.2g}: follow-up is too short for a model",
                _EVENTS_PAST_THE_HORIZON,
                seen,
            )
        )
    return horizon


def _triangle(
    names: Sequence[str], covariance: Array, source: str, averaged: bool = False
) -> Uncertainty:
    rows = tuple(tuple(row[: place + 1]) for place, row in enumerate(covariance.tolist()))
    return Uncertainty(
        provenance=LOCAL, source=source, estimate_averages_parameters=averaged,
        names=tuple(names), covariance=rows,
    )  # fmt: skip


def hazard_uncertainty(fit: Fit) -> Uncertainty:
    names, found = fit.layout.hazard_names, fit.estimates
    at = [found.names.index(name) for name in names]
    return _triangle(
        names, found.covariance[np.ix_(at, at)], "The inverse of the observed information."
    )


def baseline_uncertainty(
    fit: Fit, names: Sequence[str], covariance: Array, averaged: bool = False
) -> Uncertainty:
    """Of a baseline fitted with the others held, and of those others that have a covariance.

    Had they been otherwise, the baseline would have made up for it, so the two are drawn together.
    """
    layout, own = fit.layout, fit.estimates
    kept = [p for p, name in enumerate(names) if name in layout.index and name not in own.names]
    others, spread = [names[p] for p in kept], covariance[np.ix_(kept, kept)]
    inverse = np.linalg.inv(layout.jacobian(fit.vector))
    information = (inverse.T @ fit.found.information @ inverse)[fit.free]
    response = -own.covariance @ information[:, [layout.index[name] for name in others]]
    mixed = response @ spread
    whole = np.block([[own.covariance + mixed @ response.T, mixed], [mixed.T, spread]])
    source = "The baseline's observed information, and how it would follow the other parameters."
    return _triangle([*own.names, *others], whole, source, averaged)


def _quartiles(values: Array | None) -> list[float] | None:
    if values is None or np.isnan(values).any():
        return None
    return [float(f"{quartile:.3g}") for quartile in np.quantile(values, [0.25, 0.5, 0.75])]


def population_of(cohort: Cohort, source: str, facts: set[str]) -> dict[str, Any]:
    known = {name: x for name in sorted(facts) if not np.isnan(x := cohort.facts[name]).any()}
    return {
        "provenance": LOCAL, "source": source, "cohort": "Local",
        "description": english("simulated men") if cohort.is_simulated
        else english("men of the clinic's own cohort"),
        "simulated": cohort.is_simulated,
        "men": len(cohort), "events": int(np.count_nonzero(cohort.events)),
        "age": _quartiles(cohort.facts.get("age")), "psa": _quartiles(cohort.facts.get("psa")),
        "follow_up_years": _quartiles(cohort.times),
        "facts": {
            name: {"least": x.min(), "mean": x.mean(), "deviation": x.std(), "most": x.max()}
            for name, x in known.items()
        },
    }  # fmt: skip


def is_of(population: Population, cohort: Cohort) -> bool:
    """Whether a file describes this very cohort."""
    own = Population.model_validate(population_of(cohort, population.source, set()))
    same = ("men", "events", "age", "psa", "follow_up_years")
    return all(getattr(own, name) == getattr(population, name) for name in same)


@dataclass(frozen=True, eq=False)
class Local:
    name: str
    pathway: Pathway | None
    cohort: Cohort
    base: ModelFile | None  # that it was started from

    def model(
        self,
        structure: Structure | CompetingCauses,
        values: Mapping[str, float],
        fitted: Sequence[str],
        method: str,
        **more: Any,
    ) -> ModelFile:
        """With `fitted` as its local block, and the rest of `values` credited as in the base."""
        base, cohort, today = self.base, self.cohort, date.today()
        kept = set(structure.parameter_names()) - set(fitted)
        verb = "recalibrated" if kept else "fitted"
        source = f"{method} on {len(cohort):,} men, in Prostate Horizon on {today.isoformat()}."
        blocks: dict[str, Any] = {
            key: block.model_dump() | {"values": own}
            for key, block in (base.parameters if base else {}).items()
            if (own := {name: value for name, value in block.values.items() if name in kept})
        }
        disclosure = (
            f"This model was {verb} locally, on "
            f"{len(cohort):,}{' simulated' * cohort.is_simulated} men."
        )
        for block in blocks.values():
            if "baseline" in block["disclosure"]:  # which is no longer the one that it describes
                block["disclosure"] = f"Some of its parameters are {block['provenance']}."
        blocks[f"local {len(blocks) + 1}"] = {
            "provenance": LOCAL, "source": source, "disclosure": disclosure,
            "values": {name: values[name] for name in fitted},
        }  # fmt: skip
        pathway = self.pathway if self.pathway and structure.facts <= FACTS[self.pathway] else None
        ranged = structure.facts | ({"age", "psa", "t_stage", "grade_group"} & cohort.facts.keys())
        file = {
            "format": FORMAT,
            "name": self.name,
            "version": today.isoformat(),
            "title": f"{self.name}, {verb} locally",
            "pathway": pathway or RESEARCH,
            "horizon_years": horizon_of(cohort, pathway, base.horizon_years if base else math.inf),
            "sources": [source, *(f"After: {each}" for each in (base.sources if base else ()))],
            "limits": [_LIMIT, *(_LIMITS[self.pathway] if self.pathway else ())],
            "population": population_of(cohort, source, set() if kept else ranged),
            "accuracy": {
                "provenance": LOCAL,
                "source": source,
                "validation": english("not done"),
                "summary": english("Its accuracy is not known."),
            },
            "structure": structure,
            "parameters": blocks,
            **more,
        }
        if isinstance(structure, CompetingCauses):
            if pathway is None:
                raise FitError(tr("a consultation does not know all these covariates"))
            return DiagnosisModel.model_validate(file)
        return (JointModel if pathway else ResearchModel).model_validate(file)


_LIMIT = english(
    "It rests on one clinic's records, and has been tested only by cross-validation within them. "
    "Its horizon is the time after which ten events were still seen."
)
_LIMITS = {
    Pathway.DIAGNOSIS: (
        english(
            "Use it only where conservative management and radical treatment are both reasonable."
        ),
        english("The effect of treatment comes from records, not from a trial."),
    ),
    Pathway.SURVEILLANCE: (
        english(
            "It does not see MRI, prostate volume or how much cancer the biopsies held. It gives "
            "the risk for a man who stays alive and on surveillance, and takes each biopsy as "
            "correct."
        ),
    ),
    Pathway.RADIOTHERAPY: (
        english(
            "Clinical recurrence is local, nodal or distant cancer, or death from it. The risk is "
            "that of a man who stays alive. The effect of hormone therapy is observational."
        ),
    ),
    Pathway.METASTATIC: (
        english(
            "It knows only PSA: not his fitness, symptoms, other blood tests or where it has "
            "spread."
        ),
    ),
}
