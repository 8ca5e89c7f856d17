"""The job `validate`."""

from collections.abc import Sequence

from desktop_app.workbench.findings import Findings, Sheet
from desktop_app.workbench.job import Job
from desktop_app.workbench.measures import Measure, measures
from desktop_app.workbench.sample import Sample, sample_for
from desktop_app.workbench.scoring import Scored, score
from desktop_app.workbench.tripod import describe_cohort, describe_methods
from desktop_app.workbench.validation_report import report_validation
from models.language import tr
from models.model_file import DiagnosisModel
from models.progress import Progress

_MOST_MODELS = 7


def begin(title: str, job: Job, sample: Sample) -> Findings:
    out = Findings(title, notes=sample.all_notes)
    if job.whole:
        describe_cohort(out, job, sample)
    return out


def conclude(out: Findings, job: Job, sample: Sample, models: Sequence[Scored]) -> Sheet:
    """The first model is the one that can be saved. Gives the tidy table of measures."""
    rows = measures(models, sample.cohort, is_clinical=bool(sample.men))
    if models[0].model.is_local:
        out.model = models[0].validated_model(sample.cohort)
    if job.whole:
        report_validation(out, sample, models, rows)
        describe_methods(out, job, [each.model for each in models])
    return Sheet(Measure._fields, rows)


def validate(job: Job, progress: Progress) -> Findings:
    if len(against := job.words("against")) >= _MOST_MODELS:
        raise job.error("against", tr("give {} at most", _MOST_MODELS - 1))
    models = [job.model(name) for name in filter(None, (job.text("model"), *against))]
    if against and not job.text("model"):
        raise job.error("model", tr("name the model that the others are set against"))
    if len({model.name for model in models}) < len(models):
        raise job.error("against", tr("two of the models have the same name"))
    sample = sample_for(job, models, progress)
    if sample.base is None:
        raise job.error("model", tr("name the model to validate"))
    models = models or [sample.base]
    if len({isinstance(model, DiagnosisModel) for model in models}) > 1:
        raise job.error("against", tr("these models are not of one outcome"))
    out = begin(tr("Validation of {}", sample.base.name), job, sample)
    out.table = conclude(out, job, sample, [score(job, sample, each, progress) for each in models])
    return out
