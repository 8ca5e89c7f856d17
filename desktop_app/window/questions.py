"""What the form of each pathway asks, row by row, with help for the clinician."""

from typing import NamedTuple

from models.language import tr
from models.pathway import Pathway


class Question(NamedTuple):
    name: str  # of the detail
    label: str
    help: str = ""
    placeholder: str = ""


Rows = tuple[tuple[Question, ...], ...]
_AGE = tr("Needed only where the record has no birth date.")

IDENTITY: Rows = (
    (Question("name", tr("Name")),),
    (Question("patient_id", tr("ID")), Question("birth_date", tr("Born"))),
)

_DIAGNOSIS: Rows = (
    (
        Question(
            "diagnosis_date", tr("Diagnosed"), tr("The date of the biopsy that found the cancer.")
        ),
        Question("age_at_diagnosis", tr("Age then"), tr("35 to 95. {}", _AGE), tr("years")),
    ),
    (
        Question("psa_at_diagnosis", tr("PSA"), tr("The last result before the biopsy."), "ng/mL"),
        Question(
            "t_stage",
            tr("T stage"),
            tr(
                "Clinical stage: T1 cannot be felt, T2 is within the prostate, T3 is through its "
                "capsule, T4 is in nearby organs. Only the risk groups use the letter."
            ),
            tr("such as T2a"),
        ),
    ),
    (
        Question(
            "grade_group", tr("Grade group"), tr("The highest in any core, 1 to 5."), tr("1 to 5")
        ),
        Question(
            "gleason",
            tr("Gleason"),
            tr("3+3 is group 1, 3+4 group 2, 4+3 group 3, 8 group 4, and 9 or 10 group 5."),
            tr("such as 3+4"),
        ),
    ),
    (
        Question(
            "cores_taken",
            tr("Cores taken"),
            tr(
                "All cores from one MRI target count as one: 12 systematic cores and 3 from one "
                "target make 13. If he had only targeted cores, leave both counts empty."
            ),
            tr("if known"),
        ),
        Question(
            "cores_positive",
            tr("With cancer"),
            tr("An MRI target counts as one positive core if any core from it held cancer."),
            tr("if known"),
        ),
    ),
    (
        Question(
            "admitted",
            tr("In hospital in the 2 years before"),
            tr(
                "Admitted in the two years before diagnosis, other than for tests of this cancer. "
                "The model counts comorbidity only with both an admission and a Charlson condition."
            ),
        ),
    ),
    (
        Question(
            "charlson_condition",
            tr("A Charlson condition"),
            tr(
                "Heart attack, heart failure, peripheral vascular disease or an aortic aneurysm of "
                "6 cm or more, stroke or TIA, dementia, hemiplegia, chronic lung, liver or "
                "connective tissue disease, peptic ulcer, diabetes on drugs, moderate or severe "
                "kidney disease, another cancer within 5 years, leukaemia, lymphoma or AIDS."
            ),
        ),
    ),
    (
        Question(
            "other_illness",
            tr("Another serious illness"),
            tr(
                "One that shortens life but is no Charlson condition. The model cannot allow for "
                "it."
            ),
        ),
    ),
    (
        Question(
            "brca", tr("BRCA1 or BRCA2 variant"), tr("A man who is untested counts as no carrier.")
        ),
    ),
    (
        Question(
            "intraductal",
            tr("Intraductal or cribriform"),
            tr(
                "Intraductal or invasive cribriform cancer in the biopsy. The model does not cover "
                "it."
            ),
        ),
    ),
    (Question("nodes", tr("Spread to lymph nodes"), tr("N1. The model does not cover it.")),),
    (
        Question(
            "metastasis", tr("Distant spread"), tr("M1 at diagnosis. The model does not cover it.")
        ),
    ),
)

_SURVEILLANCE: Rows = (
    (
        Question(
            "surveillance_start", tr("Began"), tr("The date of diagnosis, unless you give another.")
        ),
        Question("age_at_surveillance", tr("Age then"), _AGE, tr("years")),
    ),
    (Question("prostate_volume_ml", tr("Prostate (mL)"), tr("Its volume, for PSA density.")),),
)

_BEFORE = tr("Before radiotherapy. Left empty, it is taken from the rest of his record.")
_RADIOTHERAPY: Rows = (
    (
        Question("radiotherapy_end", tr("Ended"), tr("The day of the last fraction.")),
        Question(
            "age_at_radiotherapy", tr("Age then"), tr("The window does not use it."), tr("years")
        ),
    ),
    (
        Question("psa_before_radiotherapy", tr("PSA before"), _BEFORE, "ng/mL"),
        Question("t_stage_before_radiotherapy", tr("T stage"), _BEFORE),
    ),
    (
        Question("dose_gy", tr("Dose (Gy)"), tr("The total, to the prostate.")),
        Question(
            "fractions",
            tr("Fractions"),
            tr("Their number. Left empty, each is 2 Gy."),
            tr("2 Gy each"),
        ),
    ),
    (
        Question("grade_group_before_radiotherapy", tr("Grade group"), _BEFORE),
        Question(
            "planned_hormones",
            tr("With ADT"),
            tr(
                "Planned hormone therapy before, during or after it, which the model does not "
                "cover. Enter hormone therapy for a later rise in PSA as an event."
            ),
        ),
    ),
)

_METASTATIC: Rows = (
    (
        Question(
            "docetaxel_start",
            tr("First dose"),
            tr("Of docetaxel, for castration-resistant cancer."),
        ),
        Question("age_at_docetaxel", tr("Age then"), tr("The model does not use it."), tr("years")),
    ),
    (
        Question(
            "castration_resistant",
            tr("Metastatic and castration-resistant"),
            tr("The cancer has spread, and has grown although testosterone is suppressed."),
        ),
    ),
    (
        Question(
            "first_line_docetaxel",
            tr("Docetaxel is first-line"),
            tr(
                "His first treatment since the cancer became resistant. Enter a later one as an "
                "event."
            ),
        ),
    ),
    (
        Question(
            "wants_survival",
            tr("He wants to know about survival"),
            tr("Ask him first. Until this is yes, no screen, report or letter shows it."),
        ),
    ),
)

QUESTIONS = {
    Pathway.DIAGNOSIS: _DIAGNOSIS,
    Pathway.SURVEILLANCE: _SURVEILLANCE,
    Pathway.RADIOTHERAPY: _RADIOTHERAPY,
    Pathway.METASTATIC: _METASTATIC,
}
