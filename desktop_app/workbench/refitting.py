"""Fitting and recalibrating, from a job's settings to a model file."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from desktop_app.records.problems import InputError
from desktop_app.workbench.job import Job
from desktop_app.workbench.sample import Sample
from models.catalogue import DEFAULT_MODELS, load_joint_model, untreated_model
from models.fitting import local
from models.fitting.by_cause import Fitted, recalibrate_causes
from models.fitting.cohort import Cohort, FitError
from models.fitting.design import PLAIN, Design, baseline_for, carried_over, structure_for
from models.fitting.local import Local
from models.fitting.maximum import Fit, fit_baseline
from models.fitting.two_stage import TwoStage
from models.joint.structure import Structure
from models.language import tr
from models.model_file import FACTS, DiagnosisModel, JointModel, ModelFile
from models.pathway import Pathway
from models.progress import Progress

_MOST_YEARS = 50


@dataclass(frozen=True, eq=False)
class Setup:
    structure: Structure
    cohort: Cohort
    known: dict[str, float]  # to start from


def _published(pathway: Pathway) -> JointModel:
    return load_joint_model(DEFAULT_MODELS[pathway])


def set_up(sample: Sample, design: Design) -> Setup:
    base, cohort = sample.base if isinstance(sample.base, JointModel) else None, sample.cohort
    structure = structure_for(design, cohort, base.structure if base else PLAIN)
    if structure.baseline.kind == "weibull" and design.knots:
        raise InputError(tr("this is for a spline"), place="--knots")
    in_years = structure.markers["psa"].trajectory.kind in ("two_phase", "biexponential")
    if (
        in_years or any(link.kind == "area" for link in structure.links)
    ) and cohort.times.max() > _MOST_YEARS:
        raise FitError(tr("for this trajectory or link, times must be years"))
    if not structure.is_linear and not (base and not base.structure.is_linear):
        base = _published(Pathway.METASTATIC)
    known = carried_over(base.structure, base.values, structure) if base else {}
    return Setup(structure, cohort.as_seen_by(structure), known)


def _for_its_pathway(sample: Sample, structure: Structure) -> Structure:
    """The research layout has no scale, so it is taken to be the pathway's."""
    marker = structure.markers["psa"]
    if sample.pathway is None or marker.transform.kind != "identity":
        return structure
    scale = _published(sample.pathway).structure.markers["psa"].transform
    return structure.model_copy(
        update={"markers": {"psa": marker.model_copy(update={"transform": scale})}}
    )


def _local(name: str, sample: Sample, cohort: Cohort) -> Local:
    base = sample.base or (_published(sample.pathway) if sample.pathway else None)
    return Local(name, sample.pathway, cohort, base)


def joint_file(name: str, sample: Sample, setup: Setup, fit: Fit) -> ModelFile:
    return _local(name, sample, setup.cohort).model(
        _for_its_pathway(sample, setup.structure), fit.values, fit.layout.names,
        "Maximum likelihood", uncertainty=local.hazard_uncertainty(fit),
    )  # fmt: skip


def two_stage_file(name: str, sample: Sample, setup: Setup, found: TwoStage) -> ModelFile:
    if (
        sample.pathway is not Pathway.RADIOTHERAPY
        or not setup.structure.facts <= FACTS[sample.pathway]
    ):
        raise FitError(
            tr("only the radiotherapy pathway, with its own covariates, uses a two-stage model")
        )
    spread = local.baseline_uncertainty(found.baseline, found.cox.names, found.cox.covariance)
    return _local(name, sample, setup.cohort).model(
        _for_its_pathway(sample, setup.structure), found.baseline.values,
        found.baseline.layout.names,
        "A mixed model, then a Cox model", uncertainty=spread, plug_in=True,
    )  # fmt: skip


def causes_file(name: str, sample: Sample, found: Fitted) -> ModelFile:
    structure = found.structure
    causes = (structure.prostate_cancer, structure.other)
    fitted = (
        list(found.values)
        if found.causes
        else [n for c in causes for n in (c.intercept, *c.baseline)]
    )
    method = "A Cox model for each cause" if found.causes else "Breslow's baselines, smoothed,"
    return _local(name, sample, sample.cohort).model(structure, found.values, fitted, method)


def recalibrated(
    job: Job, sample: Sample, base: ModelFile, name: str, progress: Progress
) -> tuple[ModelFile, Fit | None]:
    if isinstance(base, DiagnosisModel):
        job.refuse(tr("the models at diagnosis choose their own"), "baseline", "knots")
        cohort = sample.cohort.censored_at(base.horizon_years)
        return causes_file(
            name, sample, recalibrate_causes(base.structure, base.values, cohort)
        ), None
    assert isinstance(base, JointModel)
    cohort, design = sample.cohort.as_seen_by(base.structure), job.design()
    baseline = baseline_for(design, cohort, base.structure)
    if baseline.kind == "weibull":
        job.refuse(tr("this is for a spline"), "knots")
    structure = base.structure.model_copy(update={"baseline": baseline})
    fit = fit_baseline(structure, cohort, base.values, base.plug_in, progress)
    was, old = base.uncertainty, base.structure.baseline.parameter_names()
    more: dict[str, Any] = {"plug_in": base.plug_in}
    if was:
        names = ["" if each in old else each for each in was.names]
        more["uncertainty"] = local.baseline_uncertainty(
            fit, names, was.matrix, was.estimate_averages_parameters
        )
    else:
        more["uncertainty"] = local.baseline_uncertainty(fit, [], np.zeros((0, 0)))
    if base.untreated_model:
        more["untreated_model"] = recalibrated(
            job, sample, untreated_model(base), f"{name} untreated", progress
        )[0]
    method = "The baseline hazard alone, by maximum likelihood"
    file = Local(name, sample.pathway, cohort, base).model(
        structure, fit.values, fit.estimates.names, method, **more
    )
    return file, fit
