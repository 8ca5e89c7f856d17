"""What every form of fit has in common."""

from collections.abc import Callable

from desktop_app.workbench.job import Job
from desktop_app.workbench.sample import Sample
from desktop_app.workbench.scoring import score
from desktop_app.workbench.validating import begin, conclude
from models.fitting.cohort import FitError
from models.fitting.maximum import Fit
from models.language import tr
from models.model_file import JointModel, ModelFile, ResearchModel
from models.progress import Progress


class Form:
    def __init__(self, job: Job, sample: Sample, title: str, progress: Progress) -> None:
        self.job, self.sample, self.progress = job, sample, progress
        self.name = job.new_name(sample.base)
        self.out = begin(title, job, sample)

    def _validate(self, make: Callable[[], ModelFile], fit: Fit | None = None) -> None:
        """A fit that cannot be a model file still has its estimates."""
        out = self.out
        try:
            scored = score(self.job, self.sample, model := make(), self.progress, fit=fit)
        except FitError as error:
            out.notes.append(tr("There is no model file or validation: {}.", error))
            return
        if isinstance(model, ResearchModel):
            out.notes.append(
                tr(
                    "No pathway knows this marker or these covariates, so the model is for the "
                    "workbench only."
                )
            )
        elif isinstance(model, JointModel) and not self.sample.men:
            scale = model.structure.markers["psa"].transform.model_dump()
            out.notes.append(
                tr(
                    "For {}, y is taken as the logarithm of PSA + {:g} to base {:.4g}, and times "
                    "as years.",
                    model.pathway,
                    scale["offset"],
                    scale["base"],
                )
            )
        out.sheets["Validation"] = conclude(out, self.job, self.sample, [scored])
