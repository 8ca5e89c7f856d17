"""The four decisions that one record follows a man through."""

from enum import StrEnum

from models.language import english


class Pathway(StrEnum):
    DIAGNOSIS = "diagnosis"
    SURVEILLANCE = "surveillance"
    RADIOTHERAPY = "radiotherapy"
    METASTATIC = "metastatic"


# The record's details that hold each pathway's start, and his age then.
START_OF = {
    Pathway.DIAGNOSIS: "diagnosis_date",
    Pathway.SURVEILLANCE: "surveillance_start",
    Pathway.RADIOTHERAPY: "radiotherapy_end",
    Pathway.METASTATIC: "docetaxel_start",
}
AGE_AT = {
    Pathway.DIAGNOSIS: "age_at_diagnosis",
    Pathway.SURVEILLANCE: "age_at_surveillance",
    Pathway.RADIOTHERAPY: "age_at_radiotherapy",
    Pathway.METASTATIC: "age_at_docetaxel",
}
START_NAMES = {
    Pathway.DIAGNOSIS: english("diagnosis"),
    Pathway.SURVEILLANCE: english("the start of surveillance"),
    Pathway.RADIOTHERAPY: english("the end of radiotherapy"),
    Pathway.METASTATIC: english("the first docetaxel"),
}
