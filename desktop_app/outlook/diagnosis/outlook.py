"""A man's outlook at diagnosis."""

from collections.abc import Callable
from dataclasses import replace

from desktop_app.outlook.aid import with_aid
from desktop_app.outlook.content import Choice, Choices, Heading, Notes, Outlook, Part, Table
from desktop_app.outlook.diagnosis import pictures, words
from desktop_app.outlook.diagnosis.aid import draft
from desktop_app.outlook.diagnosis.counts import Counts
from desktop_app.outlook.diagnosis.harms import harms, harms_in_words
from desktop_app.outlook.frame import framed
from desktop_app.outlook.request import Request
from desktop_app.outlook.wording import counted
from models.diagnosis.guards import cautions, has_spread, reason_to_withhold, treatments_had
from models.diagnosis.presentation import Presentation, presentation
from models.diagnosis.prognosis import prognosis, treatment_ratios
from models.diagnosis.risk_groups import risk_groups
from models.language import english, tr
from models.model_file import DiagnosisModel
from models.patient import Patient
from models.timeline import When


def outlook(patient: Patient, model: DiagnosisModel, as_of: When, request: Request) -> Outlook:
    man, details = presentation(patient), patient.with_entries([])
    groups = [] if has_spread(patient, as_of) else _risk_groups(man)
    if withheld := reason_to_withhold(patient, man, as_of, model):
        reason = (withheld.reason, withheld.advice)
        return replace(framed(patient, details, model, as_of, reason), parts=tuple(groups))

    found = prognosis(model, [man])
    counts = Counts.by_year(found)
    year = min(request.years, len(counts) - 1)
    views: dict[str, Callable[[], list[Part]]] = {
        english("100 men"): lambda: pictures.hundred_men(counts[year]),
        english("Curves"): lambda: pictures.curves(found, counts, year),
        english("Bars"): lambda: pictures.bars(counts, year),
        english("Table"): lambda: words.table(
            found, counts, year, request.decimals, treatment_ratios(model)
        ),
        english("In words"): lambda: words.sentences(counts[year]),
    }
    harm_parts = harms(request.harm_years)
    if request.medium == "paper":
        _, *more, in_words = (view() for view in views.values())  # his own page has the first
        parts = [*in_words, *harm_parts, Heading(tr("His survival in more detail"))]
        parts += [part for view in more for part in view]
    elif request.medium == "letter":
        parts = [*views["In words"](), *harms_in_words(request.harm_years)]
    else:
        view = request.view if request.view in views else next(iter(views))
        horizons = tuple(
            (each.year, counted(each.year, tr("year"), tr("years"))) for each in counts[1:]
        )
        choices = [
            Choice("view", "", tuple((name, tr(name)) for name in views), view),
            Choice(tr("years"), tr("After"), horizons, year),
        ]
        if view == "Table":
            digits = ((False, tr("Whole men")), (True, tr("Tenths")))
            choices.append(Choice("decimals", "", digits, request.decimals))
        parts = [Choices(tuple(choices)), *views[view](), *harm_parts]
    whole = replace(
        framed(patient, details, model, as_of, words.answer(counts[year])),
        basis=_basis(man, model),
        cautions=tuple(cautions(patient, man, as_of, model.structure.facts)),
        parts=(*parts, *groups),
    )
    if treatments_had(patient, as_of):
        return whole  # the choice is no longer his to make
    return with_aid(whole, draft(man, counts[year], request.harm_years))


def _basis(man: Presentation, model: DiagnosisModel) -> str:
    cores = (
        tr("unknown") if man.cores_percent is None else tr("{:.0f}% positive", man.cores_percent)
    )
    used = tr(
        "From age {:.3g}, PSA {}, {}, grade group {}, cores {}, {} and {}.",
        man.age,
        man.psa,
        man.stage[:2],
        man.grade_group,
        cores,
        tr("with comorbidity") if man.comorbidity else tr("no comorbidity"),
        tr("a BRCA variant") if man.brca else tr("no known BRCA variant"),
    )
    # The borrowed effect of BRCA is no part of another man's number.
    blocks = (b for name, b in model.parameters.items() if man.brca or name != "brca")
    disclosures = dict.fromkeys(tr(block.disclosure) for block in blocks)
    return " ".join(filter(None, [used, *disclosures, model.standing]))


def _risk_groups(man: Presentation) -> list[Part]:
    rows = tuple(
        (f"{each.system.name} ({each.system.edition})", each.name, each.reason)
        for each in risk_groups(man)
    )
    note = tr("These groups describe the cancer alone. The figures of survival do not use them.")
    table = Table(tr("Risk groups"), (tr("System"), tr("Group"), tr("Why")), rows)
    return [Heading(tr("Risk groups")), table, Notes((note,))] if rows else []
