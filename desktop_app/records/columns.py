"""The patient table's columns: their names, their labels on screen, and what they hold."""

from dataclasses import dataclass

from desktop_app.records import values
from desktop_app.records.numbers import check_unit
from desktop_app.records.values import Kind, number
from models.language import english, tr
from models.patient import Biopsy, Entry, Event, Examination, MriScan, PsaResult


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    english_label: str
    kind: Kind
    aliases: str = ""  # other headers in use, separated by spaces

    @property
    def label(self) -> str:
        return tr(self.english_label)


@dataclass(frozen=True, eq=False)
class EntryLayout:
    """The columns that make one sort of entry, by the entry's fields."""

    entry_type: type[Entry]
    english_title: str
    fields: dict[str, Column]
    own_date: Column  # for a table that dates this finding apart from the visit
    optional: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return tr(self.english_title)


# Each is named as its field of the patient.
DETAILS = {
    column.name: column
    for column in (
        Column("patient_id", english("ID"), values.TEXT,
               "id patient p_id pid mrn patient_no patient_number "
               "hospital_no hospital_number nhs_no nhs_number subject subject_id "
               "pat_id medical_record_number study_id case_id pt_id hosp_no hospital_id "
               "patient_mrn "
               "record_id participant_id patient_identifier chi chi_number patientennummer"),
        Column("name", english("Name"), values.TEXT, "patient_name full_name"),
        Column("simulated", english("Simulated"), values.YES_NO),
        Column("cohort", english("Cohort"), values.TEXT),
        Column("birth_date", english("Born"), values.BIRTH_DATE, "dob date_of_birth born birthday"),
        Column("next_visit", english("Next visit"), values.CONSULTATION_DATE, "next_visit_date "
               "next_appointment next_appointment_date date_of_next_appointment next_appt "
               "next_appt_date date_of_next_visit next_review next_review_date next_follow_up"),
        Column("age", english("Age at start"), values.AGE, "age_at_start age_years"),
        Column("start_date", english("Start"), values.DATE, "start"),
        Column("diagnosis_date", english("Diagnosed"), values.DATE, "date_of_diagnosis diagnosed"),
        Column("surveillance_start", english("Surveillance began"), values.DATE,
               "surveillance_start_date"),
        Column("radiotherapy_end", english("Radiotherapy ended"), values.DATE,
               "rt_end rt_end_date"),
        Column("docetaxel_start", english("Docetaxel began"), values.DATE),
        Column("age_at_diagnosis", english("Age at diagnosis"), values.AGE),
        Column("age_at_surveillance", english("Age when surveillance began"), values.AGE),
        Column("age_at_radiotherapy", english("Age when radiotherapy ended"), values.AGE),
        Column("age_at_docetaxel", english("Age when docetaxel began"), values.AGE),
        Column("years_from", english("Years count from"), values.PATHWAY),
        Column("psa_at_diagnosis", english("PSA at diagnosis (ng/mL)"), values.PSA,
               "initial_psa ipsa diagnostic_psa"),
        Column("t_stage", english("Clinical T stage"), values.STAGE,
               "stage clinical_stage clinical_t_stage ct_stage"),
        Column("grade_group", english("Grade group at diagnosis"), values.GRADE_GROUP,
               "isup isup_grade isup_grade_group"),
        Column("gleason", english("Gleason score at diagnosis"), values.GLEASON, "gleason_score"),
        Column("cores_taken", english("Cores taken"), number(1, 100, whole=True), "total_cores"),
        Column("cores_positive", english("Cores with cancer"), number(1, 100, whole=True),
               "positive_cores"),
        Column("comorbidity", english("Comorbidity"), values.YES_NO),
        Column("admitted", english("Admitted to hospital"), values.YES_NO, "hospital_admission"),
        Column("charlson_condition", english("Charlson condition"), values.YES_NO),
        Column("other_illness", english("Other serious illness"), values.YES_NO),
        Column("brca", english("BRCA carrier"), values.BRCA),
        Column("metastasis", english("Metastasis"), values.METASTASIS, "metastases m_stage"),
        Column("nodes", english("Cancer in lymph nodes"), values.NODES, "n_stage"),
        Column("intraductal", english("Intraductal or cribriform"), values.YES_NO, "cribriform"),
        Column("prostate_volume_ml", english("Prostate volume (mL)"), number(5, 500, "ml"),
               "prostate_volume prostate_volume_cc volume"),
        Column("psa_before_radiotherapy", english("PSA before radiotherapy (ng/mL)"), values.PSA,
               "pretreatment_psa"),
        Column("t_stage_before_radiotherapy", english("T stage before radiotherapy"), values.STAGE),
        Column("grade_group_before_radiotherapy", english("Grade group before radiotherapy"),
               values.GRADE_GROUP),
        Column("dose_gy", english("Radiotherapy dose (Gy)"), number(10, 200, "gy"),
               "dose total_dose"),
        Column("fractions", english("Fractions"), number(1, 100, whole=True)),
        Column("planned_hormones", english("Hormone therapy with radiotherapy"), values.YES_NO,
               "planned_hormone_therapy planned_adt neoadjuvant_adt adjuvant_adt"),
        Column("castration_resistant", english("Castration-resistant"), values.YES_NO,
               "crpc mcrpc"),
        Column("first_line_docetaxel", english("Docetaxel is first-line"), values.YES_NO),
        Column("wants_survival", english("Wants to know about survival"), values.YES_NO),
        Column("risk_threshold_percent", english("Risk threshold (%)"), number(0.5, 100, "%")),
        Column("max_delay_months", english("Longest delay (months)"), number(1, 120, "months")),
        Column("max_biopsies", english("Most biopsies"), number(1, 20, whole=True)),
        Column("own_biopsy_dates", english("Own biopsy dates"), values.PLAN),
        Column("window_years", english("Window (years)"), number(0.5, 10, "years")),
        Column("hormones_from", english("Hormone therapy to compare, from"), values.PLANNED),
        Column("hormones_at_psa", english("Hormone therapy to compare, at PSA"),
               number(0.1, 1000, "ng/ml")),
        Column("phoenix_by", english("Nadir + 2 by"), values.PLANNED),
    )
}  # fmt: skip

DATE = Column(
    "date", english("Date"), values.DATE,
    "visit_date visit sample_date test_date collected collection_date date_of_test "
    "date_of_visit date_collected date_taken specimen_date datum fecha",
)  # fmt: skip
YEARS = Column("time_years", english("Years"), values.YEARS, "years year_visit years_since_start")
UNIT = Column(
    "unit",
    english("Unit"),
    Kind(lambda text, _: check_unit(text)),
    "uom units psa_unit psa_units result_unit result_units",
)


PSA_RESULTS = EntryLayout(
    PsaResult,
    english("PSA results"),
    {
        "psa": Column(
            "psa",
            english("PSA (ng/mL)"),
            values.PSA,
            "total_psa psa_total tpsa psa_value psa_result psa_level serum_psa "
            "prostate_specific_antigen",
        ),
        "excluded_reason": Column("excluded_reason", english("Excluded because"), values.REASON),
    },
    Column("psa_date", english("Date of the PSA"), values.DATE, "date_of_psa"),
    optional=("excluded_reason",),
)
BIOPSIES = EntryLayout(
    Biopsy,
    english("Biopsies"),
    {
        "grade_group": Column(
            "biopsy_grade_group",
            english("Biopsy grade group"),
            values.BIOPSY,
            "gleason_grade_group biopsy biopsy_grade biopsy_result biopsy_gleason biopsy_gg",
        )
    },
    Column("biopsy_date", english("Date of the biopsy"), values.DATE, "date_of_biopsy"),
)
EXAMINATIONS = EntryLayout(
    Examination,
    english("DRE"),
    {"palpable": Column("dre", english("Rectal examination"), values.EXAMINATION)},
    Column("dre_date", english("Date of the examination"), values.DATE),
)
SCANS = EntryLayout(
    MriScan,
    english("MRI"),
    {
        "pirads": Column("mri_pirads", english("PI-RADS"), number(1, 5, whole=True), "pirads"),
        "progression": Column("mri_progression", english("Progression"), values.YES_NO),
    },
    Column("mri_date", english("Date of the MRI"), values.DATE),
    optional=("pirads", "progression"),
)
EVENTS = EntryLayout(
    Event,
    english("Events"),
    {"kind": Column("event", english("Treatment or event"), values.EVENT, "treatment")},
    Column("event_date", english("Date of the event"), values.DATE, "treatment_date"),
)
LAYOUTS = (PSA_RESULTS, BIOPSIES, EXAMINATIONS, SCANS, EVENTS)
FINDINGS = [column for layout in LAYOUTS for column in layout.fields.values()]
DATING = (DATE, YEARS, *(layout.own_date for layout in LAYOUTS))

# Of a laboratory's listing, which has a row for each test.
TEST = Column(
    "test", english("Test"), values.TEXT, "test_name analyte investigation component parameter"
)
TEST_CODE = Column("test_code", english("Test code"), values.TEXT, "loinc loinc_code")
RESULT = Column(
    "result", english("Result of the test"), values.TEXT, "value result_value test_result"
)
STATUS = Column("status", english("Status of the result"), values.TEXT, "result_status")
COMPARATOR = Column(
    "comparator", english("< or >"), values.TEXT, "operator qualifier modifier sign psa_operator"
)

DIED = Column("death_date", english("Died"), values.DATE, "date_of_death")
CAUSE_OF_DEATH = Column(
    "cause_of_death", english("Cause of death"), values.CAUSE_OF_DEATH, "death_cause"
)
LAST_CONTACT = Column(
    "last_contact_date",
    english("Last contact"),
    values.DATE,
    "last_contact date_of_last_contact last_seen",
)
GIVEN_NAME = Column(
    "given_name", english("Given name"), values.TEXT, "first_name forename forenames"
)
FAMILY_NAME = Column("family_name", english("Family name"), values.TEXT, "last_name surname")

# Of a decision, which has a row for each of its planned dates.
DECIDED = Column("decision_date", english("Date of the decision"), values.DATE)
DECISION_PATHWAY = Column(
    "decision_pathway", english("Pathway of the decision"), values.PATHWAY_BY_NAME
)
OPTION = Column("decision_option", english("Option chosen"), values.OPTION)
STEP = Column("decision_step", english("Planned step"), values.STEP)
STEP_DATE = Column(
    "decision_step_date", english("Date of the planned step"), values.CONSULTATION_DATE
)
OF_A_DECISION = (DECIDED, DECISION_PATHWAY, OPTION, STEP, STEP_DATE)

# Of an export, which reads back whole.
RECORD = Column("record_number", english("Record number"), values.TEXT)
RAW = Column("psa_raw", english("PSA as written"), values.TEXT)
SOURCE = Column("psa_source", english("Source of the PSA"), values.TEXT)

ALL = (
    *DETAILS.values(), *DATING, UNIT, *FINDINGS, TEST, TEST_CODE, RESULT, STATUS, COMPARATOR,
    DIED, CAUSE_OF_DEATH, LAST_CONTACT, GIVEN_NAME, FAMILY_NAME, RECORD, RAW, SOURCE,
    *OF_A_DECISION,
)  # fmt: skip
PSA = PSA_RESULTS.fields["psa"]
