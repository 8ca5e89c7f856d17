"""The job `fit`, in each of its forms."""

from desktop_app.workbench.findings import Findings
from desktop_app.workbench.forms.form import Form
from desktop_app.workbench.forms.joint import Joint
from desktop_app.workbench.forms.predict import Predict
from desktop_app.workbench.forms.two_stage import TwoStage
from desktop_app.workbench.job import Job
from desktop_app.workbench.sample import sample_for
from desktop_app.workbench.settings import UNUSED
from models.language import tr
from models.model_file import DiagnosisModel, JointModel, ModelFile
from models.progress import Progress

_FORMS: dict[str, tuple[type[Form], str]] = {
    "joint": (Joint, tr("Fit of a joint model")),
    "mixed": (Joint, tr("Fit of a mixed model")),
    "two-stage": (TwoStage, tr("Fit of a two-stage model")),
    "predict": (Predict, tr("Fit of a Cox model for each cause of death")),
    "new-predictor": (Predict, tr("Test of a new predictor")),
}


def default_form(base: ModelFile | None) -> str:
    if isinstance(base, DiagnosisModel):
        return "predict"
    return "two-stage" if isinstance(base, JointModel) and base.plug_in else "joint"


def fit(job: Job, progress: Progress) -> Findings:
    job.design()  # a slip in the settings is refused before a large file is read
    sample = sample_for(job, [job.model(job.text("model"))] if job.text("model") else [], progress)
    form = job.text("form") or default_form(sample.base)
    if isinstance(sample.base, DiagnosisModel) and form not in ("predict", "new-predictor"):
        raise job.error(
            "form", tr("at diagnosis, the forms are {} and {}", "predict", "new-predictor")
        )
    job.refuse(tr("the form {} has no use for this", form), *UNUSED[form])
    kind, title = _FORMS[form]
    fitting = kind(job, sample, title, progress)
    getattr(fitting, form.replace("-", "_"))()
    return fitting.out
