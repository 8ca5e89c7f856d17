"""A model's source, accuracy and limits, from its file."""

from desktop_app.outlook.content import Table
from models.language import filled, tr
from models.model_file import JointModel, ModelFile, Quartiles

_PROVENANCES = {
    "borrowed": tr("Borrowed"),
    "derived": tr("Derived"),
    "fitted locally": tr("Fitted locally"),
}


def model_name(model: ModelFile) -> str:
    return tr("{} ({}, version {})", tr(model.title), model.name, model.version)


def _span(values: list[float]) -> str:
    if not values:
        return ""
    low, high = filled("{:.2f}", min(values)), filled("{:.2f}", max(values))
    return low if low == high else tr("{} to {}", low, high)


def auc_span(model: ModelFile) -> str:
    return _span([window.auc for window in model.accuracy.windows])


def error_span(model: ModelFile) -> str:
    return _span([window.mean_absolute_error for window in model.accuracy.windows])


def accuracy(model: ModelFile) -> str:
    windows = tr(
        "Over one-year windows, the AUC was {} (0.5 is chance, 1 is perfect) and the mean absolute "
        "error {}.",
        auc_span(model),
        error_span(model),
    )
    return tr(model.accuracy.summary) or windows


def evidence(model: ModelFile) -> tuple[tuple[str, str], ...]:
    population = model.population
    return (
        (tr("Source"), " ".join(map(tr, model.sources))),
        (
            tr("Population"),
            tr(
                "{:,} {}, with {:,} events. The model reaches to {:g} years from the start.",
                population.men,
                tr(population.description),
                population.events,
                model.horizon_years,
            ),
        ),
        (
            tr("Accuracy"),
            tr("{} The validation was {}.", accuracy(model), tr(model.accuracy.validation)),
        ),
        *(
            (heading, " ".join(map(tr, sources)))
            for provenance, heading in _PROVENANCES.items()
            if (
                sources := [
                    b.source for b in model.parameters.values() if b.provenance == provenance
                ]
            )
        ),
        (tr("Limits"), " ".join(map(tr, model.limits))),
    )


def quartile_text(quartiles: Quartiles | None) -> str:
    return tr("{1:g} ({0:g} to {2:g})", *quartiles) if quartiles else tr("not given")


def cohort_table(models: list[JointModel]) -> Table:
    """For a clinic to find the cohort most like its own men."""
    header = (
        tr("Cohort"),
        tr("Men"),
        tr("Age"),
        tr("PSA\n(ng/mL)"),
        tr("Follow-up\n(years)"),
        tr("Upgraded by\nyear 2, in 100"),
        tr("Horizon\n(years)"),
        tr("AUC"),
        tr("Mean absolute\nerror"),
    )
    rows = []
    for model in models:
        people = model.population
        risk = people.average_risk.get(2)
        rows.append(
            (
                (model.name if model.is_local else tr(people.cohort))
                + (tr(", with examination") if "dre" in model.structure.markers else ""),
                filled("{:,}", people.men),
                *map(quartile_text, (people.age, people.psa)),
                filled("{:g}", people.follow_up_years[1])
                if people.follow_up_years
                else tr("not given"),
                tr("not given") if risk is None else filled("{:.0f}", risk * 100),
                filled("{:g}", model.horizon_years),
                auc_span(model),
                error_span(model),
            )
        )
    return Table(tr("Cohorts"), header, tuple(rows))
