"""An outlook as plain text, for the clinic letter."""

from desktop_app.outlook.content import (
    Alert,
    Cautions,
    Figures,
    Heading,
    Lead,
    Notes,
    Outlook,
    Part,
    Prose,
    Table,
)
from desktop_app.outlook.wording import SIMULATED, identity
from desktop_app.records.decisions import in_words
from models.language import tr
from models.timeline import spell


def lines(part: Part) -> list[str]:
    match part:
        case Heading():
            return [f"{part.text}:"]
        case Lead():
            return [part.text]
        case Prose() | Notes():
            return list(part.paragraphs)
        case Cautions():
            return [tr("Caution: {}", caution) for caution in part.paragraphs]
        case Alert():
            return [part.headline, *part.reasons]
        case Figures():
            return [f"{each.label}: {each.value} ({each.method})" for each in part.figures]
        case Table():
            labels = [label.replace("\n", " ").lower() for label in part.header[1:]]
            return [
                f"- {name}. "
                + "; ".join(f"{label}: {cell}" for label, cell in zip(labels, cells, strict=True))
                for name, *cells in part.rows
            ]
    return []


def letter(outlook: Outlook) -> str:
    heading = [identity(outlook.patient), tr("{}, as of {}", outlook.title, spell(outlook.as_of))]
    paragraphs = [
        [SIMULATED] * outlook.patient.simulated + heading,
        lines(Figures(outlook.observed)),
        [outlook.headline, outlook.explanation, outlook.basis],
        *map(lines, (Cautions(outlook.cautions), *outlook.parts)),
        [tr("Decided on {}: {}", spell(d.when), in_words(d)) for d in [outlook.decision] if d],
        [tr("Model: {}.", outlook.model)],
    ]
    return "\n\n".join(filter(None, ("\n".join(filter(None, p)) for p in paragraphs))) + "\n"
