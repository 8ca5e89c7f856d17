"""What every pathway's outlook has around its own parts."""

from desktop_app.outlook.content import Outlook
from desktop_app.outlook.evidence import evidence, model_name
from desktop_app.outlook.inputs import input_tables
from models.language import tr
from models.model_file import ModelFile
from models.pathway import Pathway
from models.patient import Patient
from models.timeline import When

TITLES = {
    Pathway.DIAGNOSIS: tr("Diagnosis"),
    Pathway.SURVEILLANCE: tr("Active surveillance"),
    Pathway.RADIOTHERAPY: tr("After radiotherapy"),
    Pathway.METASTATIC: tr("Metastatic disease"),
}


def framed(
    patient: Patient, known: Patient, model: ModelFile, as_of: When, answer: tuple[str, str]
) -> Outlook:
    """`known` is his record as it stood at the consultation."""
    title, inputs = TITLES[model.pathway], input_tables(known, as_of)
    decision = patient.decision_on(model.pathway, as_of)
    return Outlook(
        patient,
        as_of,
        title,
        *answer,
        inputs,
        model_name(model),
        evidence(model),
        decision=decision,
    )
