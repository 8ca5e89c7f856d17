"""A man's outlook after radiotherapy."""

from dataclasses import replace
from functools import partial

from desktop_app.outlook.aid import with_aid
from desktop_app.outlook.content import (
    Charts,
    Choice,
    Choices,
    Controls,
    Heading,
    Notes,
    Outlook,
    Part,
    Prose,
)
from desktop_app.outlook.frame import framed
from desktop_app.outlook.history import PsaPlot, withheld_outlook
from desktop_app.outlook.key import key
from desktop_app.outlook.radiotherapy import charts, views
from desktop_app.outlook.radiotherapy.aid import SOURCES, draft
from desktop_app.outlook.radiotherapy.observed import observed
from desktop_app.outlook.request import Request
from desktop_app.outlook.wording import about, men, per_hundred, risk_range
from models.language import english, tr
from models.model_file import JointModel
from models.patient import Patient
from models.period import missing_start
from models.radiotherapy.assessment import Assessment, Extras, assess
from models.radiotherapy.forecast import Comparison
from models.timeline import When
from models.withheld import IMPRECISE

_VIEWS = (english("Scenarios"), english("Past visits"), english("Compare models"))
_LIVING_WITH_IT = (
    Heading(tr("Living with hormone therapy")),
    Prose(
        (
            tr(
                "It lowers or blocks testosterone, which the cancer needs. It can bring hot "
                "flushes, less interest in sex, trouble with erections and tiredness. Muscle may "
                "be lost and fat gained, breasts may swell, mood may change, and bones may thin "
                "and break more easily."
            ),
            tr(
                "Men differ, and some notice little. The effects usually last while the treatment "
                "does, and may take months to ease after it. Waiting puts them off."
            ),
        )
    ),
    Notes((tr("Sources: {}", SOURCES),)),
)


def assessed(patient: Patient, model: JointModel, as_of: When, request: Request) -> Assessment:
    extras = Extras(request.dose_effect, request.age_effect)
    return assess(patient, model, as_of, extras, max(request.times, default=0))


def outlook(patient: Patient, model: JointModel, as_of: When, request: Request) -> Outlook:
    if missing := missing_start(patient, model.pathway, as_of):
        return withheld_outlook(patient, model, as_of, missing)
    result = assessed(patient, model, as_of, request)
    if result.withheld or result.forecast is None:
        return _without_risk(result, patient, as_of)

    forecast, period = result.forecast, result.period
    parameters_only = request.parameter_interval and model.uncertainty is not None
    compared = forecast.compare(result.scenarios, result.risk_times, parameters_only)
    pictures = Charts(
        (charts.psa_chart(result, forecast), charts.risk_chart(result, compared)), 160
    )
    legend = key([charts.look(scenario, period.clock) for scenario in result.scenarios])
    main = [pictures, legend, *views.scenario_table(result, compared), Controls("scenarios")]
    parts: list[Part]
    if request.medium == "letter":
        parts = main
    elif request.medium == "paper":
        parts = [*main, *_LIVING_WITH_IT, Heading(tr("Past visits")), *views.past_visits(result)]
        parts += [Heading(tr("What each model says")), *views.model_table(result)]
    else:
        view = request.view if request.view in _VIEWS else _VIEWS[0]
        other = {_VIEWS[1]: views.past_visits, _VIEWS[2]: views.model_table}.get(view)
        parts = [
            _choices(model, view, request),
            *(other(result) if other else main),
            *_LIVING_WITH_IT,
        ]
    whole = replace(
        framed(patient, period.patient, model, as_of, _answer(result, compared)),
        observed=observed(result),
        basis=basis(result, parameters_only),
        cautions=tuple(result.cautions(compared)),
        parts=tuple(parts),
    )
    return with_aid(whole, draft(result, compared))


def _without_risk(result: Assessment, patient: Patient, as_of: When) -> Outlook:
    plot = partial(PsaPlot, fitted_until=result.period.hormones_from)
    found = withheld_outlook(patient, result.model, as_of, result.withheld or IMPRECISE, plot)
    if result.forecast:
        found = replace(found, parts=(Charts((charts.psa_chart(result, result.forecast),), 180),))
    return replace(found, observed=observed(result), cautions=tuple(result.cautions([])))


def _choices(model: JointModel, view: str, request: Request) -> Choices:
    choices = [Choice("view", "", tuple((name, tr(name)) for name in _VIEWS), view)]
    if model.uncertainty:
        ranges = ((False, tr("Full")), (True, tr("Parameters only")))
        choices.append(
            Choice("parameter_interval", tr("Range"), ranges, request.parameter_interval)
        )
    if "eqd2_if_asked" in model.structure.facts:
        switch = ((False, tr("Off")), (True, tr("On")))
        choices.append(Choice("dose_effect", tr("Dose effect"), switch, request.dose_effect))
    return Choices(tuple(choices))


def _answer(result: Assessment, compared: list[Comparison]) -> tuple[str, str]:
    clock, end = result.period.clock, result.end
    estimate, lower, upper = compared[0].risk.at(end)
    treatment = (
        tr("without hormone therapy")
        if compared[0].scenario.is_untreated
        else tr("on hormone therapy")
    )
    headline = tr(
        "Of 100 men like you, {} would have cancer found again by {} {} ({}).",
        about(estimate),
        clock.month(end),
        treatment,
        risk_range(lower, upper),
    )
    explanation = tr("{} would not.", about(1 - per_hundred(estimate) / 100).capitalize())
    if len(compared) > 1 and compared[1].difference:
        estimate, lower, upper = compared[1].risk.at(end)
        explanation += tr(
            " Starting it now, it would be {} ({}).", men(estimate), risk_range(lower, upper)
        )
    return headline, tr("{} A rise in PSA is not by itself a recurrence.", explanation)


def basis(result: Assessment, parameters_only: bool) -> str:
    course, model = result.period.course, result.model
    gleason = (tr("6 or less"), "7", "7", tr("8 to 10"), tr("8 to 10"))[
        (course.grade_group or 1) - 1
    ]
    sentences = [
        tr(
            "From PSA {} before treatment, {}, Gleason {} and {:.3g} Gy (EQD2).",
            course.psa,
            course.stage[:2],
            gleason,
            course.eqd2,
        ),
        tr("The authors' pairing: M2c without hormone therapy, M4b with it.")
        * bool(model.untreated_model),
        tr("With the optional effect of dose.") * result.extras.dose,
        tr("With the effect of age, which is not ready for the clinic.") * result.extras.age,
        tr("Ranges cover doubt about the parameters only, not about his curve.") * parameters_only,
        *model.disclosures,
    ]
    return " ".join(filter(None, sentences))
