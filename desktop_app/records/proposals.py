"""What each pathway takes from the rest of the record, for details that were left empty."""

from models.diagnosis.presentation import presentation
from models.language import tr
from models.pathway import AGE_AT, Pathway
from models.patient import Patient
from models.radiotherapy.course import Course


def proposals(patient: Patient) -> dict[str, object]:
    man, course = presentation(patient), Course.of(patient)
    ages = {name: patient.age_at(pathway) for pathway, name in AGE_AT.items()}
    return {name: age and int(age) for name, age in ages.items()} | {
        "surveillance_start": patient.start_of(Pathway.SURVEILLANCE),
        "age_at_diagnosis": man.age and int(man.age),
        "psa_at_diagnosis": man.psa,
        "grade_group": man.grade_group,
        "gleason": tr("9 or 10") if man.grade_group == 5 else None,
        "psa_before_radiotherapy": course.psa,
        "t_stage_before_radiotherapy": course.stage,
        "grade_group_before_radiotherapy": course.grade_group,
    }
