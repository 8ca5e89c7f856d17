"""The clinical facts about one man. Immutable: an edit makes a new record."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from enum import IntEnum, StrEnum
from functools import cache
from typing import ClassVar, Self, cast

from models.language import english
from models.pathway import AGE_AT, START_OF, Pathway
from models.timeline import DAYS_PER_YEAR, When, order


class Bound(IntEnum):
    BELOW = -1
    EXACT = 0
    ABOVE = 1

    @property
    def sign(self) -> str:
        return {Bound.BELOW: "<", Bound.EXACT: "", Bound.ABOVE: ">"}[self]


@dataclass(frozen=True, slots=True)
class Psa:
    """ng/mL. With a bound, the value is only the assay's limit."""

    value: float
    bound: Bound = Bound.EXACT
    is_figure: ClassVar = True  # so it is shown in the locale's punctuation

    def __str__(self) -> str:
        digits = ".1f" if self.value % 1 == 0 and self.value < 100 else ".10g"
        return f"{self.bound.sign}{self.value:{digits}}"


class EventKind(StrEnum):
    PROSTATECTOMY = english("prostatectomy")
    RADIOTHERAPY = english("radiotherapy")
    BRACHYTHERAPY = english("brachytherapy")
    FOCAL_THERAPY = english("focal therapy")
    HORMONE_THERAPY = english("hormone therapy")
    NEWER_HORMONAL_DRUG = english("newer hormonal drug")  # such as abiraterone or enzalutamide
    DOCETAXEL = english("docetaxel")
    CHEMOTHERAPY = english("chemotherapy")
    OTHER_TREATMENT = english("other cancer treatment")
    BIOCHEMICAL_RECURRENCE = english("biochemical recurrence")
    CLINICAL_RECURRENCE = english("clinical recurrence")
    METASTASIS = english("metastasis")
    DEATH = english("death")
    PROSTATE_CANCER_DEATH = english("death from prostate cancer")
    OTHER_DEATH = english("death from another cause")
    LAST_CONTACT = english("last contact")
    FINASTERIDE = english("finasteride")
    DUTASTERIDE = english("dutasteride")
    DRUG_STOPPED = english("finasteride or dutasteride stopped")
    TURP = english("TURP")
    ASSAY_CHANGE = english("change of assay")
    MRI = english("MRI")


DEATHS = frozenset({EventKind.DEATH, EventKind.PROSTATE_CANCER_DEATH, EventKind.OTHER_DEATH})
TREATMENTS = frozenset(
    {
        EventKind.PROSTATECTOMY,
        EventKind.RADIOTHERAPY,
        EventKind.BRACHYTHERAPY,
        EventKind.FOCAL_THERAPY,
        EventKind.HORMONE_THERAPY,
        EventKind.NEWER_HORMONAL_DRUG,
        EventKind.DOCETAXEL,
        EventKind.CHEMOTHERAPY,
        EventKind.OTHER_TREATMENT,
    }
)


@dataclass(frozen=True, slots=True)
class PsaResult:
    when: When
    psa: Psa
    excluded_reason: str = ""
    # Where it came from. The same result from two sources is still one result.
    raw: str = field(default="", compare=False)
    source: str = field(default="", compare=False)


@dataclass(frozen=True, slots=True)
class Biopsy:
    when: When
    grade_group: int  # 0 where no cancer was found


@dataclass(frozen=True, slots=True)
class Examination:
    when: When
    palpable: bool


@dataclass(frozen=True, slots=True)
class MriScan:
    when: When
    pirads: int | None = None
    progression: bool | None = None  # against his previous scan


@dataclass(frozen=True, slots=True)
class Event:
    when: When
    kind: EventKind


Entry = PsaResult | Biopsy | Examination | MriScan | Event
ENTRY_LISTS: dict[type[Entry], str] = {
    PsaResult: "psa_results",
    Biopsy: "biopsies",
    Examination: "examinations",
    MriScan: "scans",
    Event: "events",
}


class Step(StrEnum):
    BIOPSY = english("biopsy")
    PSA_TEST = english("PSA test")
    HORMONE_THERAPY = english("start of hormone therapy")


@dataclass(frozen=True, slots=True, order=True)
class Planned:
    when: date
    step: Step


@dataclass(frozen=True, slots=True)
class Decision:
    """What he chose, and the dates as they stood that day. Not an Entry: no model may see it."""

    when: date
    pathway: Pathway
    option: str
    plan: tuple[Planned, ...] = ()

    @property
    def occasion(self) -> tuple[date, int]:
        """He has one decision for each, and they sort by it."""
        return self.when, list(Pathway).index(self.pathway)

    def with_plan(self, plan: Iterable[Planned]) -> Self:
        return replace(self, plan=tuple(sorted(set(plan))))


@dataclass(frozen=True, slots=True)
class Patient:
    patient_id: str = ""
    name: str = ""
    simulated: bool = False
    cohort: str = ""  # such as his hospital, for the workbench
    birth_date: date | None = None
    next_visit: date | None = None  # his next appointment; no model reads it

    # Both are of whichever pathway the table is read for. A stored record has neither.
    start_date: date | None = None
    age: float | None = None

    diagnosis_date: date | None = None
    surveillance_start: date | None = None
    radiotherapy_end: date | None = None
    docetaxel_start: date | None = None
    # For a record without a birth date, or without dates at all.
    age_at_diagnosis: float | None = None
    age_at_surveillance: float | None = None
    age_at_radiotherapy: float | None = None
    age_at_docetaxel: float | None = None
    years_from: Pathway | None = None

    psa_at_diagnosis: Psa | None = None
    t_stage: str = ""
    grade_group: int | None = None
    gleason: str = ""
    cores_taken: int | None = None
    cores_positive: int | None = None
    comorbidity: bool | None = None  # the next two both hold
    admitted: bool | None = None
    charlson_condition: bool | None = None
    other_illness: bool | None = None
    brca: bool | None = None
    metastasis: bool | None = None
    nodes: bool | None = None
    intraductal: bool | None = None
    prostate_volume_ml: float | None = None

    psa_before_radiotherapy: Psa | None = None
    t_stage_before_radiotherapy: str = ""
    grade_group_before_radiotherapy: int | None = None
    dose_gy: float | None = None
    fractions: int | None = None
    planned_hormones: bool | None = None

    castration_resistant: bool | None = None
    first_line_docetaxel: bool | None = None
    wants_survival: bool | None = None

    # What he and his clinician want of a biopsy schedule.
    risk_threshold_percent: float | None = None
    max_delay_months: float | None = None
    max_biopsies: int | None = None
    own_biopsy_dates: tuple[When, ...] = ()

    # And what they want to compare after radiotherapy.
    window_years: float | None = None
    hormones_from: When | None = None
    hormones_at_psa: float | None = None
    phoenix_by: When | None = None

    psa_results: tuple[PsaResult, ...] = ()
    biopsies: tuple[Biopsy, ...] = ()
    examinations: tuple[Examination, ...] = ()
    scans: tuple[MriScan, ...] = ()
    events: tuple[Event, ...] = ()

    decisions: tuple[Decision, ...] = ()

    def entries(self) -> tuple[Entry, ...]:
        return (*self.psa_results, *self.biopsies, *self.examinations, *self.scans, *self.events)

    def with_entries(self, entries: Iterable[Entry]) -> Self:
        """These in place of all his entries, in time order and without repeats."""
        lists: dict[str, list[Entry]] = {name: [] for name in ENTRY_LISTS.values()}
        for entry in sorted(dict.fromkeys(entries), key=lambda entry: order(entry.when)):
            lists[ENTRY_LISTS[type(entry)]].append(entry)
        return replace(self, **{name: tuple(found) for name, found in lists.items()})  # type: ignore[arg-type]

    def with_decisions(self, decisions: Iterable[Decision]) -> Self:
        """These in place of all his decisions. Of two on one occasion, the last stands."""
        found = {decision.occasion: decision for decision in decisions}
        return replace(self, decisions=tuple(found[occasion] for occasion in sorted(found)))

    @property
    def is_dated(self) -> bool:
        """False where his entries count years from the start."""
        return all(isinstance(entry.when, date) for entry in self.entries())

    @property
    def last_visit(self) -> When | None:
        return max((entry.when for entry in self.entries()), key=order, default=None)

    def start_of(self, pathway: Pathway) -> date | None:
        """Surveillance begins at diagnosis, unless the record says otherwise."""
        start: date | None = getattr(self, START_OF[pathway]) or self.start_date
        return start or (self.diagnosis_date if pathway is Pathway.SURVEILLANCE else None)

    def age_at(self, pathway: Pathway) -> float | None:
        """At the pathway's start: by his birth date, as given, or carried from another start."""
        start = self.start_of(pathway)
        if self.birth_date and start:
            return (start - self.birth_date).days / DAYS_PER_YEAR
        given: float | None = getattr(self, AGE_AT[pathway]) or self.age
        if given:
            return given
        for other, name in AGE_AT.items():
            given = cast(float | None, getattr(self, name))
            then = self.start_of(other)
            if given and start and then:
                return given + (start - then).days / DAYS_PER_YEAR
            if given and (other, pathway) == (Pathway.DIAGNOSIS, Pathway.SURVEILLANCE):
                return given
        return None

    @property
    def latest_pathway(self) -> Pathway | None:
        """How far his record has come; none while it is empty."""
        reached = [
            pathway
            for pathway in Pathway
            if getattr(self, START_OF[pathway])
            or getattr(self, AGE_AT[pathway])
            or self.years_from is pathway
        ]
        if reached in ([], [Pathway.DIAGNOSIS]) and len(self.psa_results) > 1:
            return Pathway.SURVEILLANCE
        return reached[-1] if reached else Pathway.DIAGNOSIS if self.t_stage else None

    def decision_on(self, pathway: Pathway, as_of: When) -> "Decision | None":
        """The one that stood that day."""
        made = (
            d for d in self.decisions if d.pathway is pathway and d.when.toordinal() <= order(as_of)
        )
        return max(made, key=lambda decision: decision.when, default=None)

    def years_count_for(self, pathway: Pathway) -> bool:
        """False where his entries are in years from another pathway's start."""
        return self.years_from in (None, pathway) or self.is_dated

    @property
    def has_comorbidity(self) -> bool | None:
        """As PREDICT Prostate defines it: an admission to hospital and a Charlson condition."""
        answers = (self.admitted, self.charlson_condition)
        if False in answers:
            return False
        return True if all(answers) else self.comorbidity

    @property
    def least_grade_group(self) -> int | None:
        """At diagnosis. A Gleason score of 7 without its patterns is at least group 2."""
        return self.grade_group or min(grade_groups(self.gleason), default=None)


GLEASON_OF_GROUP = {1: "3+3", 2: "3+4", 3: "4+3", 4: "8"}  # group 5 may be 9 or 10


@cache
def grade_groups(gleason: str) -> tuple[int, ...]:
    """The grade groups that a score such as '3+4' or '7' allows (ISUP 2014)."""
    if not gleason:
        return ()
    score = sum(int(pattern) for pattern in gleason.split("+"))
    if score == 7:
        return {"3+4": (2,), "4+3": (3,)}.get(gleason, (2, 3))
    return (1,) if score < 7 else (4,) if score == 8 else (5,)
