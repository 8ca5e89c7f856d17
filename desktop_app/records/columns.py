"""The patient table's columns: their names, their labels on screen, and what they hold."""

from dataclasses import dataclass, replace

from desktop_app.records import values
from desktop_app.records.numbers import check_unit
from desktop_app.records.values import Kind, number
from models.patient import Biopsy, Entry, Event, Examination, MriScan, PsaResult


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    label: str
    kind: Kind
    aliases: str = ""  # other headers in use, separated by spaces


@dataclass(frozen=True, eq=False)
class EntryLayout:
    """The columns that make one sort of entry, by the entry's fields."""

    entry_type: type[Entry]
    title: str
    fields: dict[str, Column]
    own_date: Column  # for a table that dates this finding apart from the visit
    optional: tuple[str, ...] = ()


# Each is named as its field of the patient.
DETAILS = {
    column.name: column
    for column in (
        Column("patient_id", "ID", values.TEXT, "id patient p_id pid mrn patient_no patient_number "
               "hospital_no hospital_number nhs_no nhs_number subject subject_id "
               "pat_id medical_record_number study_id case_id pt_id hosp_no hospital_id "
               "patient_mrn "
               "record_id participant_id patient_identifier chi chi_number patientennummer"),
        Column("name", "Name", values.TEXT, "patient_name full_name"),
        Column("simulated", "Simulated", values.YES_NO),
        Column("cohort", "Cohort", values.TEXT),
        Column("birth_date", "Born", values.BIRTH_DATE, "dob date_of_birth born birthday"),
        Column("next_visit", "Next visit", values.CONSULTATION_DATE, "next_visit_date "
               "next_appointment next_appointment_date date_of_next_appointment next_appt "
               "next_appt_date date_of_next_visit next_review next_review_date next_follow_up"),
        Column("age", "Age at start", values.AGE, "age_at_start age_years"),
        Column("start_date", "Start", values.DATE, "start"),
        Column("diagnosis_date", "Diagnosed", values.DATE, "date_of_diagnosis diagnosed"),
        Column("surveillance_start", "Surveillance began", values.DATE, "surveillance_start_date"),
        Column("radiotherapy_end", "Radiotherapy ended", values.DATE, "rt_end rt_end_date"),
        Column("docetaxel_start", "Docetaxel began", values.DATE),
        Column("age_at_diagnosis", "Age at diagnosis", values.AGE),
        Column("age_at_surveillance", "Age when surveillance began", values.AGE),
        Column("age_at_radiotherapy", "Age when radiotherapy ended", values.AGE),
        Column("age_at_docetaxel", "Age when docetaxel began", values.AGE),
        Column("years_from", "Years count from", values.PATHWAY),
        Column("psa_at_diagnosis", "PSA at diagnosis (ng/mL)", values.PSA,
               "initial_psa ipsa diagnostic_psa"),
        Column("t_stage", "Clinical T stage", values.STAGE,
               "stage clinical_stage clinical_t_stage ct_stage"),
        Column("grade_group", "Grade group at diagnosis", values.GRADE_GROUP,
               "isup isup_grade isup_grade_group"),
        Column("gleason", "Gleason score at diagnosis", values.GLEASON, "gleason_score"),
        Column("cores_taken", "Cores taken", number(1, 100, whole=True), "total_cores"),
        Column("cores_positive", "Cores with cancer", number(1, 100, whole=True), "positive_cores"),
        Column("comorbidity", "Comorbidity", values.YES_NO),
        Column("admitted", "Admitted to hospital", values.YES_NO, "hospital_admission"),
        Column("charlson_condition", "Charlson condition", values.YES_NO),
        Column("other_illness", "Other serious illness", values.YES_NO),
        Column("brca", "BRCA carrier", values.BRCA),
        Column("metastasis", "Metastasis", values.METASTASIS, "metastases m_stage"),
        Column("nodes", "Cancer in lymph nodes", values.NODES, "n_stage"),
        Column("intraductal", "Intraductal or cribriform", values.YES_NO, "cribriform"),
        Column("prostate_volume_ml", "Prostate volume (mL)", number(5, 500, "ml"),
               "prostate_volume prostate_volume_cc volume"),
        Column("psa_before_radiotherapy", "PSA before radiotherapy (ng/mL)", values.PSA,
               "pretreatment_psa"),
        Column("t_stage_before_radiotherapy", "T stage before radiotherapy", values.STAGE),
        Column("grade_group_before_radiotherapy", "Grade group before radiotherapy",
               values.GRADE_GROUP),
        Column("dose_gy", "Radiotherapy dose (Gy)", number(10, 200, "gy"), "dose total_dose"),
        Column("fractions", "Fractions", number(1, 100, whole=True)),
        Column("planned_hormones", "Hormone therapy with radiotherapy", values.YES_NO,
               "planned_hormone_therapy planned_adt neoadjuvant_adt adjuvant_adt"),
        Column("castration_resistant", "Castration-resistant", values.YES_NO, "crpc mcrpc"),
        Column("first_line_docetaxel", "Docetaxel is first-line", values.YES_NO),
        Column("wants_survival", "Wants to know about survival", values.YES_NO),
        Column("risk_threshold_percent", "Risk threshold (%)", number(0.5, 100, "%")),
        Column("max_delay_months", "Longest delay (months)", number(1, 120, "months")),
        Column("max_biopsies", "Most biopsies", number(1, 20, whole=True)),
        Column("own_biopsy_dates", "Own biopsy dates", values.PLAN),
        Column("window_years", "Window (years)", number(0.5, 10, "years")),
        Column("hormones_from", "Hormone therapy to compare, from", values.PLANNED),
        Column("hormones_at_psa", "Hormone therapy to compare, at PSA", number(0.1, 1000, "ng/ml")),
        Column("phoenix_by", "Nadir + 2 by", values.PLANNED),
    )
}  # fmt: skip

DATE = Column(
    "date", "Date", values.DATE,
    "visit_date visit sample_date test_date collected collection_date date_of_test "
    "date_of_visit date_collected date_taken specimen_date datum fecha",
)  # fmt: skip
YEARS = Column("time_years", "Years", values.YEARS, "years year_visit years_since_start")
UNIT = Column(
    "unit",
    "Unit",
    Kind(lambda text, _: check_unit(text)),
    "uom units psa_unit psa_units result_unit result_units",
)


def _own_date(name: str, finding: str, aliases: str = "") -> Column:
    return Column(name, f"Date of the {finding}", values.DATE, aliases)


PSA_RESULTS = EntryLayout(
    PsaResult,
    "PSA results",
    {
        "psa": Column(
            "psa",
            "PSA (ng/mL)",
            values.PSA,
            "total_psa psa_total tpsa psa_value psa_result psa_level serum_psa "
            "prostate_specific_antigen",
        ),
        "excluded_reason": Column("excluded_reason", "Excluded because", values.REASON),
    },
    _own_date("psa_date", "PSA", "date_of_psa"),
    optional=("excluded_reason",),
)
BIOPSIES = EntryLayout(
    Biopsy,
    "Biopsies",
    {
        "grade_group": Column(
            "biopsy_grade_group",
            "Biopsy grade group",
            values.BIOPSY,
            "gleason_grade_group biopsy biopsy_grade biopsy_result biopsy_gleason biopsy_gg",
        )
    },
    _own_date("biopsy_date", "biopsy", "date_of_biopsy"),
)
EXAMINATIONS = EntryLayout(
    Examination,
    "DRE",
    {"palpable": Column("dre", "Rectal examination", values.EXAMINATION)},
    _own_date("dre_date", "examination"),
)
SCANS = EntryLayout(
    MriScan,
    "MRI",
    {
        "pirads": Column("mri_pirads", "PI-RADS", number(1, 5, whole=True), "pirads"),
        "progression": Column("mri_progression", "Progression", values.YES_NO),
    },
    _own_date("mri_date", "MRI"),
    optional=("pirads", "progression"),
)
EVENTS = EntryLayout(
    Event,
    "Events",
    {"kind": Column("event", "Treatment or event", values.EVENT, "treatment")},
    _own_date("event_date", "event", "treatment_date"),
)
LAYOUTS = (PSA_RESULTS, BIOPSIES, EXAMINATIONS, SCANS, EVENTS)
FINDINGS = [column for layout in LAYOUTS for column in layout.fields.values()]
DATING = (DATE, YEARS, *(layout.own_date for layout in LAYOUTS))

# Of a laboratory's listing, which has a row for each test.
TEST = Column("test", "Test", values.TEXT, "test_name analyte investigation component parameter")
TEST_CODE = Column("test_code", "Test code", values.TEXT, "loinc loinc_code")
RESULT = Column("result", "Result of the test", values.TEXT, "value result_value test_result")
STATUS = Column("status", "Status of the result", values.TEXT, "result_status")
COMPARATOR = Column(
    "comparator", "< or >", values.TEXT, "operator qualifier modifier sign psa_operator"
)

DIED = Column("death_date", "Died", values.DATE, "date_of_death")
CAUSE_OF_DEATH = Column("cause_of_death", "Cause of death", values.CAUSE_OF_DEATH, "death_cause")
LAST_CONTACT = Column(
    "last_contact_date", "Last contact", values.DATE, "last_contact date_of_last_contact last_seen"
)
GIVEN_NAME = Column("given_name", "Given name", values.TEXT, "first_name forename forenames")
FAMILY_NAME = Column("family_name", "Family name", values.TEXT, "last_name surname")

# Of a decision, which has a row for each of its planned dates.
DECIDED = Column("decision_date", "Date of the decision", values.DATE)
DECISION_PATHWAY = Column(
    "decision_pathway", "Pathway of the decision", replace(values.PATHWAY, display=None, choices=())
)
OPTION = Column("decision_option", "Option chosen", values.TEXT)
STEP = Column("decision_step", "Planned step", values.STEP)
STEP_DATE = Column("decision_step_date", "Date of the planned step", values.CONSULTATION_DATE)
OF_A_DECISION = (DECIDED, DECISION_PATHWAY, OPTION, STEP, STEP_DATE)

# Of an export, which reads back whole.
RECORD = Column("record_number", "Record number", values.TEXT)
RAW = Column("psa_raw", "PSA as written", values.TEXT)
SOURCE = Column("psa_source", "Source of the PSA", values.TEXT)

ALL = (
    *DETAILS.values(), *DATING, UNIT, *FINDINGS, TEST, TEST_CODE, RESULT, STATUS, COMPARATOR,
    DIED, CAUSE_OF_DEATH, LAST_CONTACT, GIVEN_NAME, FAMILY_NAME, RECORD, RAW, SOURCE,
    *OF_A_DECISION,
)  # fmt: skip
PSA = PSA_RESULTS.fields["psa"]
