"""The cohort of a job: from the stored records, a patient table, or the research layout."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace

import numpy as np

from desktop_app.records.problems import InputError, quoted
from desktop_app.records.reader import read_file
from desktop_app.records.research import read_cohort
from desktop_app.records.storage.location import existing_store
from desktop_app.workbench import soundness
from desktop_app.workbench.job import Job
from desktop_app.workbench.pathways import PROTOCOLS
from models.catalogue import DEFAULT_MODELS, load_model
from models.fitting.cohort import Cohort, Mask, Places
from models.follow_up import Followed
from models.joint.part import Array
from models.model_file import ModelFile, ResearchModel
from models.pathway import Pathway
from models.patient import Patient
from models.progress import Progress, watched
from models.validation.forecasts import Forecasts
from models.validation.landmarks import Guard

MOST_MEN = 200_000
# These are defined for one pathway's PSA, on its scale.
_OWN_TRAJECTORIES = {"radiotherapy": Pathway.RADIOTHERAPY, "biexponential": Pathway.METASTATIC}


@dataclass(frozen=True, eq=False)
class Sample:
    cohort: Cohort
    pathway: Pathway | None
    base: ModelFile | None  # the model that was named, or the pathway's own
    source: str
    men: Sequence[Followed] = ()  # none in the research layout
    left_out: Counter[str] = field(default_factory=Counter)
    notes: tuple[str, ...] = ()

    @property
    def unit(self) -> str:
        return "Years" if self.pathway else "Time"

    def guard(self, model: ModelFile) -> Guard | None:
        if not (self.men and self.pathway):
            return None
        is_withheld = PROTOCOLS[self.pathway].is_withheld

        def withheld(men: Places, landmarks: Array, found: Forecasts) -> Mask:
            known = zip(
                men, landmarks.tolist(), found.latest_ranks, found.means, found.spreads, strict=True
            )
            return np.array(
                [is_withheld(self.men[m].period.at(t), model, *curve) for m, t, *curve in known]
            )

        return withheld

    def withheld_at_diagnosis(self, model: ModelFile) -> Mask:
        is_withheld = PROTOCOLS[Pathway.DIAGNOSIS].is_withheld
        return np.array([is_withheld(man.period.at(0), model) for man in self.men])


def _patients(job: Job, progress: Progress) -> tuple[list[Patient], list[str], tuple[str, ...]]:
    """With where each is, and what was not read. To go on without a faulty man would bias."""
    if job.file is None:
        with closing(existing_store()) as store:
            patients = store.patients(progress)
        return patients, [quoted(man.patient_id or man.name) for man in patients], ()
    reading = read_file(job.file, job.options, progress)
    if reading.problems:
        first, more = reading.problems[0], len(reading.problems) - 1
        raise InputError(
            f"{first}" + f" (and {more:,} more men cannot be read)" * (more > 0), first.question
        )
    notes = (f"{job.file.name}: not read: {reading.summary_of_left_out}.",) * bool(reading.left_out)
    return reading.patients, list(map(reading.table.row_name, reading.first_rows)), notes


def _pathway(job: Job, models: Sequence[ModelFile]) -> Pathway | None:
    named = {model.pathway for model in models if not isinstance(model, ResearchModel)}
    named |= {Pathway(job.text("pathway"))} if job.text("pathway") else set()
    if len(named) > 1:
        raise InputError(f"a cohort has one pathway, and here are {' and '.join(sorted(named))}")
    if job.text("form") in ("predict", "new-predictor"):
        if named - {Pathway.DIAGNOSIS}:
            raise job.error("form", "this is for diagnosis")
        return Pathway.DIAGNOSIS
    return named.pop() if named else None


def _research(job: Job, pathway: Pathway | None, models: Sequence[ModelFile]) -> Sample:
    if job.file is None or job.visits is None or pathway is Pathway.DIAGNOSIS:
        raise InputError(
            "the models at diagnosis need a patient table, which has the cause of death"
        )
    job.refuse("this is for records with dates", "followed_to")
    design, facts = job.design(), {fact for model in models for fact in model.structure.facts}
    unasked = {fact for fact in facts if fact.endswith("_if_asked")}
    named = [
        *(design.covariates or ()),
        *(n for each in design.trajectory_covariates or () for n in each),
    ]
    own = {name for model in models for name in getattr(model.structure, "covariates", ())}
    columns = dict.fromkeys(
        [*(name for name in named if name not in own), *sorted(facts - unasked)]
    )
    cohort, empty = read_cohort(job.file, job.visits, list(columns), job.options)
    cohort = replace(
        cohort, facts={**cohort.facts, **dict.fromkeys(unasked, np.nan * cohort.times)}
    )
    notes = (f"{job.visits.name}: not read: visits without a value ({empty:,}).",) * bool(empty)
    source = f"the files {job.file.name} and {job.visits.name}"
    pathway = pathway or _OWN_TRAJECTORIES.get(design.trajectory or "")
    return Sample(cohort, pathway, models[0] if models else None, source, notes=notes)


def sample_for(job: Job, models: Sequence[ModelFile], progress: Progress) -> Sample:
    sample = _read(job, models, progress)
    if not sample.cohort.events.any() and job.text("form") != "mixed":
        raise InputError(f"there are 0 events in {len(sample.cohort):,} eligible men")
    return sample


def _read(job: Job, models: Sequence[ModelFile], progress: Progress) -> Sample:
    pathway = _pathway(job, models)
    if job.visits and job.text("form") != "new-predictor":
        return _research(job, pathway, models)
    patients, places, notes = _patients(job, progress)
    if len(patients) > MOST_MEN:
        raise InputError(f"a cohort can have {MOST_MEN:,} men at most")
    if pathway is None:
        reached = {patient.latest_pathway for patient in patients} - {None}
        if (pathway := reached.pop() if len(reached) == 1 else None) is None:
            raise job.error("pathway", "say which pathway these men are to be followed on")
    if closing := job.date("followed_to"):
        if pathway not in (Pathway.DIAGNOSIS, Pathway.METASTATIC):
            raise job.error("followed_to", "this is for the pathways whose event is death")
        patients = [soundness.followed_to(patient, closing) for patient in patients]
    follow, has_real = PROTOCOLS[pathway].follow, not all(man.simulated for man in patients)
    found = [
        "simulated" if man.simulated and has_real else follow(man)
        for man in watched(patients, len(patients), "Following the men", progress)
    ]
    soundness.check(patients, found, places, pathway)
    men = [man for man in found if isinstance(man, Followed)]
    left_out = Counter(man for man in found if isinstance(man, str))
    reasons = ", ".join(f"{reason} ({count:,})" for reason, count in left_out.most_common())
    if not men:
        raise InputError(f"no man is eligible for {pathway}: {reasons or 'there are none'}")
    base = models[0] if models else load_model(DEFAULT_MODELS[pathway])
    cohort = Cohort.of(men)
    for model in models:
        if missing := sorted(model.structure.facts - cohort.facts.keys()):
            raise InputError(
                f"{model.name} needs {', '.join(missing)}, which a record does not hold"
            )
        if (
            isinstance(model, ResearchModel)
            and model.structure.markers["psa"].transform.kind == "identity"
        ):
            raise InputError(
                f"{model.name} is of no known scale of PSA, so it needs the research layout"
            )
    notes += (f"Left out: {reasons}.",) * bool(left_out)
    source = f"the file {job.file.name}" if job.file else "the clinic's stored records"
    return Sample(cohort, pathway, base, source, men, left_out, notes)
