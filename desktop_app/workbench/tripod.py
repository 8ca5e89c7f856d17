"""What TRIPOD+AI asks a report to say, apart from its results."""

from collections.abc import Iterator, Sequence

import numpy as np

from desktop_app.outlook.evidence import model_name
from desktop_app.outlook.wording import INTENDED_USE
from desktop_app.records.files import Cell
from desktop_app.workbench.findings import Findings, fact_name
from desktop_app.workbench.job import Job
from desktop_app.workbench.pathways import PROTOCOLS
from desktop_app.workbench.sample import Sample
from desktop_app.workbench.settings import STATEMENTS
from models.fitting.local import population_of
from models.language import english, filled, tr
from models.model_file import ModelFile, Population
from models.phrase import Phrase, worded
from models.timeline import spell

_ENOUGH_EVENTS = 100  # the usual least for an external validation


def _characteristics(people: Population) -> Iterator[Cell]:
    yield from (people.men, people.events)
    for quartiles in (people.age, people.psa, people.follow_up_years):
        yield (
            Phrase(english("{1:g} ({0:g} to {2:g})"), *quartiles)
            if quartiles
            else Phrase(english("not given"))
        )


def describe_cohort(out: Findings, job: Job, sample: Sample) -> None:
    cohort, protocol = sample.cohort, sample.pathway and sample.men and PROTOCOLS[sample.pathway]
    starts = sorted(man.period.clock.start for man in sample.men if man.period.clock.start)
    simulated = sum(man.period.patient.simulated for man in sample.men)
    out.heading(tr("The cohort (TRIPOD+AI 5 to 11, 16, 20, 21)"))
    out.say(
        tr("{:,} of these men are simulated.", simulated) * bool(simulated),
        tr("The data are {}.", sample.source)
        + f" {job.text('data_source')} "
        + (
            tr("The men began this pathway from {} to {}.", spell(starts[0]), spell(starts[-1]))
            if starts
            else tr("They have no dates.")
        ),
        *(
            (
                tr("Eligible: {}", protocol.men),
                tr("Outcome: {}", protocol.outcome),
                tr("Treatment: {}", protocol.treatments),
            )
            if protocol
            else (
                tr("Eligibility, the outcome and the marker's scale are as the files give them."),
            )
        ),
        tr(
            "Every eligible man is used, and nothing is imputed: a man without a detail that the "
            "model needs is left out and counted. Excluded results are not used, nor any after "
            "finasteride, dutasteride or TURP. A result beyond an assay's limit is censored there."
        )
        * bool(protocol),
        tr(
            "With under {} events, the intervals are wide and the scores are a rough guide.",
            _ENOUGH_EVENTS,
        )
        * bool(np.count_nonzero(cohort.events == 1) < _ENOUGH_EVENTS),
        *sample.notes,
    )
    flow = {
        Phrase(english("Records")): len(cohort) + sample.left_out.total(),
        **{
            Phrase(english("Left out: {}"), reason): count
            for reason, count in sample.left_out.most_common()
        },
        Phrase(english("Analysed")): len(cohort),
        Phrase(english("With an event")): int(np.count_nonzero(cohort.events)),
        Phrase(english("Results of the marker")): len(cohort.visits["psa"].men),
        Phrase(english("Starts of a second treatment")): int(
            np.isfinite(cohort.treated_from).sum()
        ),
    }
    out.tabulate("Flow", ("step", "count"), (row for row in flow.items() if row[1]))
    people = {
        Phrase(english("This cohort")): Population.model_construct(
            **population_of(cohort, "here", set())
        )
    }
    if sample.base:
        people[Phrase(english("That of {}"), sample.base.name)] = sample.base.population
    header = (
        "cohort",
        "men",
        "events",
        "age",
        Phrase(english("PSA before treatment")),
        "follow-up",
    )
    out.tabulate(
        "Cohorts", header, ((name, *_characteristics(each)) for name, each in people.items())
    )
    out.footnote(tr("Medians, with quartiles."))


def describe_methods(out: Findings, job: Job, models: Sequence[ModelFile]) -> None:
    out.heading(tr("The models in full (TRIPOD+AI 9, 12g, 22)"))
    out.say(
        tr(
            "Risks come from the hazard and likelihood that consultations use. A joint model's "
            "risk is averaged over each man's curve, given his results up to the landmark. Scores "
            "are weighted for censoring, and their intervals take those weights and the model as "
            "fixed."
        ),
        *(
            tr(
                "{} uses {}. {}",
                model_name(model),
                ", ".join(map(worded, sorted(_inputs(model)))),
                " ".join(map(tr, model.disclosures)),
            )
            for model in models
        ),
    )
    rows = [
        (model.name, name, value, block.provenance)
        for model in models
        for block in model.parameters.values()
        for name, value in block.values.items()
    ]
    out.tabulate("Parameters", ("model", "parameter", "value", "provenance"), rows, shown=False)
    out.say(
        f"{models[0].name}: "
        + "; ".join(filled("{} {:.6g}", name, value) for name, value in models[0].values.items())
        + "."
    )
    out.footnote(tr("The workbook has each model's parameters and structure."))
    structures = (
        (m.name, part, str(value))
        for m in models
        for part, value in m.structure.model_dump(mode="json").items()
    )
    out.tabulate("Structures", ("model", "part", "definition"), structures, shown=False)

    out.heading(tr("Use and limits (TRIPOD+AI 3b, 26, 27)"))
    out.say(
        tr(
            "{} It is meant for a clinician who can enter or import a PSA history and explain a "
            "risk. A consultation gives no number while an input is missing or the man is outside "
            "the model's population.",
            INTENDED_USE,
        ),
        " ".join(map(tr, models[0].limits)),
        tr(
            "Records made for care may miss events, and men lost to follow-up may differ from the "
            "rest."
        ),
    )
    out.heading(tr("Open science (TRIPOD+AI 17 to 19)"))
    stated = (
        f"{tr(label)}: {job.text(name) or tr('not stated')}."
        for name, label in list(STATEMENTS.items())[1:]
    )
    out.say(
        *(text.replace("..", ".") for text in stated),
        tr("Code: the analysis is the workbench of Prostate Horizon."),
    )
    settings = (
        (name, text)
        for name, text in job.settings.items()
        if text and name not in ("model", "against")
    )
    out.tabulate(
        "Settings", ("setting", "value"), [("command", job.command), *settings], shown=False
    )


def _inputs(model: ModelFile) -> set[str]:
    facts = {fact_name(fact) for fact in model.structure.facts if "_if_asked" not in fact}
    return facts | {
        Phrase(english("{} over time"), fact_name(name) if name == "psa" else name.upper())
        for name in getattr(model.structure, "markers", ())
    }
