"""The cohort of a job: from the stored records, a patient table, or the research layout."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace

import numpy as np

from desktop_app.records.problems import InputError, place_in_words, quoted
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
from models.language import english, filled, tr
from models.model_file import ModelFile, ResearchModel
from models.pathway import Pathway
from models.patient import Patient
from models.phrase import Phrase, worded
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
        return tr("Years") if self.pathway else tr("Time")

    @property
    def unit_in_a_sentence(self) -> str:
        return tr("years") if self.pathway else tr("time")

    @property
    def all_notes(self) -> list[str]:
        return [*self.notes, *[tr("Left out: {}.", _reasons(self.left_out))] * bool(self.left_out)]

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


def _reasons(left_out: Counter[str]) -> str:
    return ", ".join(filled("{} ({:,})", worded(why), n) for why, n in left_out.most_common())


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
            tr("{} (and {:,} more men cannot be read)", first, more) if more else str(first),
            first.question,
        )
    notes = (tr("{}: not read: {}.", job.file.name, reading.summary_of_left_out),) * bool(
        reading.left_out
    )
    places = [place_in_words(reading.table.row_name(row)) for row in reading.first_rows]
    return reading.patients, places, notes


def _pathway(job: Job, models: Sequence[ModelFile]) -> Pathway | None:
    named = {model.pathway for model in models if not isinstance(model, ResearchModel)}
    named |= {Pathway(job.text("pathway"))} if job.text("pathway") else set()
    if len(named) > 1:
        raise InputError(
            tr("a cohort has one pathway, and here are {}", tr(" and ").join(sorted(named)))
        )
    if job.text("form") in ("predict", "new-predictor"):
        if named - {Pathway.DIAGNOSIS}:
            raise job.error("form", tr("this is for diagnosis"))
        return Pathway.DIAGNOSIS
    return named.pop() if named else None


def _research(job: Job, pathway: Pathway | None, models: Sequence[ModelFile]) -> Sample:
    if job.file is None or job.visits is None or pathway is Pathway.DIAGNOSIS:
        raise InputError(
            tr("the models at diagnosis need a patient table, which has the cause of death")
        )
    job.refuse(tr("this is for records with dates"), "followed_to")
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
    notes = (tr("{}: not read: visits without a value ({:,}).", job.visits.name, empty),) * bool(
        empty
    )
    source = tr("the files {} and {}", job.file.name, job.visits.name)
    pathway = pathway or _OWN_TRAJECTORIES.get(design.trajectory or "")
    return Sample(cohort, pathway, models[0] if models else None, source, notes=notes)


def sample_for(job: Job, models: Sequence[ModelFile], progress: Progress) -> Sample:
    sample = _read(job, models, progress)
    if not sample.cohort.events.any() and job.text("form") != "mixed":
        raise InputError(tr("there are 0 events in {:,} eligible men", len(sample.cohort)))
    return sample


def _read(job: Job, models: Sequence[ModelFile], progress: Progress) -> Sample:
    pathway = _pathway(job, models)
    if job.visits and job.text("form") != "new-predictor":
        return _research(job, pathway, models)
    patients, places, notes = _patients(job, progress)
    if len(patients) > MOST_MEN:
        raise InputError(tr("a cohort can have {:,} men at most", MOST_MEN))
    if pathway is None:
        reached = {patient.latest_pathway for patient in patients} - {None}
        if (pathway := reached.pop() if len(reached) == 1 else None) is None:
            raise job.error("pathway", tr("say which pathway these men are to be followed on"))
    if closing := job.date("followed_to"):
        if pathway not in (Pathway.DIAGNOSIS, Pathway.METASTATIC):
            raise job.error("followed_to", tr("this is for the pathways whose event is death"))
        patients = [soundness.followed_to(patient, closing) for patient in patients]
    follow, has_real = PROTOCOLS[pathway].follow, not all(man.simulated for man in patients)
    found = [
        Phrase(english("simulated")) if man.simulated and has_real else follow(man)
        for man in watched(patients, len(patients), tr("Following the men"), progress)
    ]
    soundness.check(patients, found, places, pathway)
    men = [man for man in found if isinstance(man, Followed)]
    left_out = Counter(man for man in found if isinstance(man, str))
    if not men:
        reasons = _reasons(left_out) or tr("there are none")
        raise InputError(tr("no man is eligible for {}: {}", pathway, reasons))
    base = models[0] if models else load_model(DEFAULT_MODELS[pathway])
    cohort = Cohort.of(men)
    for model in models:
        if missing := sorted(model.structure.facts - cohort.facts.keys()):
            raise InputError(
                tr("{} needs {}, which a record does not hold", model.name, ", ".join(missing))
            )
        if (
            isinstance(model, ResearchModel)
            and model.structure.markers["psa"].transform.kind == "identity"
        ):
            raise InputError(
                tr("{} is of no known scale of PSA, so it needs the research layout", model.name)
            )
    source = tr("the file {}", job.file.name) if job.file else tr("the clinic's stored records")
    return Sample(cohort, pathway, base, source, men, left_out, notes)
