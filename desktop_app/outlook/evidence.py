"""A model's source, accuracy and limits, from its file."""

from desktop_app.outlook.content import Table
from models.model_file import JointModel, ModelFile, Quartiles


def model_name(model: ModelFile) -> str:
    return f"{model.title} ({model.name}, version {model.version})"


def _span(values: list[float]) -> str:
    if not values:
        return ""
    low, high = f"{min(values):.2f}", f"{max(values):.2f}"
    return low if low == high else f"{low} to {high}"


def auc_span(model: ModelFile) -> str:
    return _span([window.auc for window in model.accuracy.windows])


def error_span(model: ModelFile) -> str:
    return _span([window.mean_absolute_error for window in model.accuracy.windows])


def accuracy(model: ModelFile) -> str:
    windows = (
        f"Over one-year windows, the AUC was {auc_span(model)} (0.5 is chance, 1 is perfect) "
        f"and the mean absolute error {error_span(model)}."
    )
    return model.accuracy.summary or windows


def evidence(model: ModelFile) -> tuple[tuple[str, str], ...]:
    population = model.population
    return (
        ("Source", " ".join(model.sources)),
        (
            "Population",
            f"{population.men:,} {population.description}, with {population.events:,} events. "
            f"The model reaches to {model.horizon_years:g} years from the start.",
        ),
        ("Accuracy", f"{accuracy(model)} The validation was {model.accuracy.validation}."),
        *(
            (provenance.capitalize(), " ".join(sources))
            for provenance in ("borrowed", "derived", "fitted locally")
            if (
                sources := [
                    b.source for b in model.parameters.values() if b.provenance == provenance
                ]
            )
        ),
        ("Limits", " ".join(model.limits)),
    )


def quartile_text(quartiles: Quartiles | None) -> str:
    return "{1:g} ({0:g} to {2:g})".format(*quartiles) if quartiles else "not given"


def cohort_table(models: list[JointModel]) -> Table:
    """For a clinic to find the cohort most like its own men."""
    header = (
        "Cohort", "Men", "Age", "PSA\n(ng/mL)", "Follow-up\n(years)", "Upgraded by\nyear 2, in 100",
        "Horizon\n(years)", "AUC", "Mean absolute\nerror",
    )  # fmt: skip
    rows = []
    for model in models:
        people = model.population
        risk = people.average_risk.get(2)
        rows.append(
            (
                (model.name if model.is_local else people.cohort)
                + (", with examination" if "dre" in model.structure.markers else ""),
                f"{people.men:,}",
                *map(quartile_text, (people.age, people.psa)),
                quartile_text(people.follow_up_years).partition(" (")[0],
                "not given" if risk is None else f"{risk * 100:.0f}",
                f"{model.horizon_years:g}",
                auc_span(model),
                error_span(model),
            )
        )
    return Table("Cohorts", header, tuple(rows))
