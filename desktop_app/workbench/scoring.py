"""Validating a model file on a sample, with cross-validation wherever it may have seen the men."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from desktop_app.workbench.job import Job
from desktop_app.workbench.pathways import PROTOCOLS
from desktop_app.workbench.sample import Sample
from models.catalogue import untreated_model
from models.fitting.by_cause import Fitted, fit_causes, recalibrate_causes
from models.fitting.cohort import Cohort
from models.fitting.layout import Layout
from models.fitting.local import is_of
from models.fitting.maximum import Fit, Search
from models.fitting.nodes import predicting_rule
from models.language import english, tr
from models.model_file import LOCAL, Accuracy, AccuracyWindow, DiagnosisModel, JointModel, ModelFile
from models.phrase import Phrase
from models.progress import Progress
from models.validation.forecasts import Predictor
from models.validation.validation import FOLDS, Validation, validate_causes, validate_joint

EXTERNAL = Phrase(english("on men that it was not fitted to"))
LEAVE_ONE_OUT = Phrase(english("by approximate leave-one-out cross-validation"))
BY_FOLDS = Phrase(
    english("by {}-fold cross-validation, with the whole fit repeated in each fold"), FOLDS
)


@dataclass(frozen=True, eq=False)
class Scored:
    name: str
    model: ModelFile
    method: str
    validation: Validation

    def validated_model(self, cohort: Cohort) -> ModelFile:
        """With these scores as its accuracy, and not yet approved on them. A file is English."""
        main, overall = self.validation.main, self.validation.overall[0]
        windows = tuple(
            AccuracyWindow(
                years=(each.landmark or 0, (each.landmark or 0) + each.horizon),
                auc=each.scores["auc"].estimate, auc_interval=each.scores["auc"].interval,
                mean_absolute_error=each.scores["absolute_error"].estimate,
                mean_absolute_error_interval=each.scores["absolute_error"].interval,
            )
            for each in self.validation.judged
            if main and each.scores and each.scenario == main.scenario
        )  # fmt: skip
        areas = sorted(window.auc for window in windows)
        span = " to ".join(dict.fromkeys(f"{area:.2f}" for area in areas[:1] + areas[-1:]))
        summary = f"The AUC was {span} (0.5 is chance, 1 is perfect)."
        summary = summary if areas else "No window had enough events to score."
        seen, expected = overall.struck.sum(), overall.expected.sum()
        summary += (
            f" Over all follow-up there were {seen:,.0f} events, and it expected {expected:,.0f}."
        )
        men = "simulated men" if cohort.is_simulated else "men of the clinic"
        accuracy = Accuracy(
            provenance=LOCAL, source=english("The workbench of Prostate Horizon"), windows=windows,
            validation=f"{self.method}, in {len(cohort):,} {men}", summary=summary,
        )  # fmt: skip
        return self.model.model_copy(update={"accuracy": accuracy, "approval": None})


def _times(job: Job, sample: Sample) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """Landmarks and horizons. Off the pathways, they follow the cohort's own length."""
    step = float(f"{np.quantile(sample.cohort.times, 0.75) / 5:.1g}")
    landmarks, horizons = (tuple(float(f"{step * n:.6g}") for n in x) for x in ((1, 2, 3), (2,)))
    if sample.pathway:
        landmarks, horizons = (
            PROTOCOLS[sample.pathway].landmarks,
            PROTOCOLS[sample.pathway].horizons,
        )
    return job.numbers("landmarks", 0, 1e9) or landmarks, job.numbers(
        "horizons", 1e-3, 1e9
    ) or horizons


def _predictor(
    model: JointModel, cohort: Cohort, seen: bool, fit: Fit | None, progress: Progress
) -> Predictor:
    structure, theta = model.structure, model.estimates
    if fit:
        theta = fit.without_each_man()
    elif seen:
        layout = Layout(structure)
        free = set(model.local_names) & set(layout.hazard_names if model.plug_in else layout.names)
        search = Search(layout, cohort, model.values, free, progress)
        theta = search.stay(predicting_rule(structure, model.plug_in)).without_each_man(
            model.population.men
        )
    return Predictor(structure, theta, model.plug_in)


def score(
    job: Job,
    sample: Sample,
    model: ModelFile,
    progress: Progress,
    name: str = "",
    fit: Fit | None = None,
) -> Scored:
    """A file cannot say whom it was fitted to, so each man is taken out of it unless the user
    says that all are new. `fit` saves that work where it has just been done."""
    (landmarks, horizons), cohort = _times(job, sample), sample.cohort
    seen = model.is_local and not job.text("new_men")
    if isinstance(model, DiagnosisModel):
        job.refuse(tr("the models at diagnosis have none"), "landmarks")
        fixed, years = Fitted(model.structure, model.values, {}), int(model.horizon_years)
        refit = partial(recalibrate_causes, model.structure, model.values)
        if model.structure.candidates:
            refit = partial(fit_causes, candidates=model.structure.candidates)
        if seen and not is_of(model.population, cohort):
            cause = tr(
                "these are not the very men that it was fitted to; if it saw none of them, say so"
            )
            raise job.error("new_men", cause)
        if not job.text("horizons"):
            horizons = tuple(sorted({min(horizon, years) for horizon in horizons}))
        withheld = sample.withheld_at_diagnosis(model)
        found = validate_causes(
            refit if seen else fixed,
            cohort.censored_at(years + 1),
            horizons,
            years,
            withheld,
            progress,
        )
        return Scored(name or model.name, model, BY_FOLDS if seen else EXTERNAL, found)
    assert isinstance(model, JointModel)
    if min(landmarks) < (entry := model.structure.baseline.from_years):
        raise job.error("landmarks", tr("{} gives no risk before year {:g}", model.name, entry))
    if not job.text("horizons") and min(landmarks) + min(horizons) > model.horizon_years:
        horizons = (max(model.horizon_years - min(landmarks), 1e-3),)
    cohort = cohort.as_seen_by(model.structure)
    untreated = (
        _predictor(untreated_model(model), cohort, seen, None, progress)
        if model.untreated_model
        else None
    )
    found = validate_joint(
        _predictor(model, cohort, seen, fit, progress), cohort, landmarks, horizons,
        model.horizon_years, sample.guard(model), untreated, progress,
    )  # fmt: skip
    return Scored(name or model.name, model, LEAVE_ONE_OUT if seen else EXTERNAL, found)
