"""The job `recalibrate`: a model as it was, with a new baseline, and fitted afresh."""

from desktop_app.workbench import refitting
from desktop_app.workbench.findings import Findings, Sheet
from desktop_app.workbench.job import Job
from desktop_app.workbench.measures import Measure
from desktop_app.workbench.parameters import knots_of, show_estimates
from desktop_app.workbench.sample import Sample, sample_for
from desktop_app.workbench.scoring import Scored, score
from desktop_app.workbench.validating import begin, conclude
from models.fitting.by_cause import fit_causes
from models.fitting.cohort import FitError
from models.fitting.maximum import fit_joint
from models.fitting.two_stage import fit_two_stage
from models.language import english, tr
from models.model_file import JointModel, ModelFile
from models.phrase import Phrase
from models.progress import Progress

AFTER, BEFORE, REFIT = (
    Phrase(english("recalibrated")),
    Phrase(english("before")),
    Phrase(english("refitted")),
)


def _refit(job: Job, sample: Sample, base: ModelFile, progress: Progress) -> Scored:
    name, fit = f"{base.name} refitted", None
    if not isinstance(base, JointModel):
        found = fit_causes(sample.cohort.censored_at(base.horizon_years), progress=progress)
        model = refitting.causes_file(name, sample, found)
    elif base.plug_in:
        setup = refitting.set_up(sample, job.design())
        stages = fit_two_stage(setup.structure, setup.cohort, setup.known, progress)
        model = refitting.two_stage_file(name, sample, setup, stages)
    else:
        setup = refitting.set_up(sample, job.design())
        fit = fit_joint(setup.structure, setup.cohort, setup.known, progress)
        model = refitting.joint_file(name, sample, setup, fit)
    return score(job, sample, model, progress, REFIT, fit)


def recalibrate(job: Job, progress: Progress) -> Findings:
    sample = sample_for(job, [job.model(job.text("model"))] if job.text("model") else [], progress)
    if (base := sample.base) is None:
        raise job.error("model", tr("name the model to recalibrate"))
    if base.is_local:
        # Its other parameters may have seen these men, which the cross-validation would miss.
        raise job.error(
            "model", tr("{} was fitted locally; start from a published model", base.name)
        )
    model, fit = refitting.recalibrated(job, sample, base, job.new_name(base), progress)
    out = begin(tr("Recalibration of {}", base.name), job, sample)
    models = [
        score(job, sample, model, progress, AFTER, fit),
        score(job, sample, base, progress, BEFORE),
    ]
    try:
        models += [] if job.text("no_refit") else [_refit(job, sample, base, progress)]
    except FitError as error:
        out.notes.append(tr("There is no full refit: {}.", error))

    out.heading(tr("The new baseline hazard (TRIPOD+AI 12f, 24)"))
    out.say(
        tr(
            "Every other parameter is as in {}. The new model reaches to {:g} years.",
            base.name,
            model.horizon_years,
        )
    )
    rows = [
        Measure(AFTER, "parameter", group=name, estimate=model.values[name])
        for name in model.local_names
    ]
    if fit:
        show_estimates(out, fit.estimates, set(), set(), "Covariance")
        if knots := knots_of(fit.layout.structure.baseline):
            out.notes.append(tr("The baseline's knots are {}.", knots))
    else:
        out.show(("parameter", "estimate"), ((row.group, row.estimate) for row in rows))
    table = conclude(out, job, sample, models)
    out.table = Sheet(table.header, [*rows, *table.rows])
    return out
