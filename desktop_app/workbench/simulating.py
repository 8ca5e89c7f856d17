"""The job `simulate`: a cohort, or a study of a model on one."""

from dataclasses import replace

import numpy as np

from desktop_app.records.export import patient_table
from desktop_app.records.files import Cell
from desktop_app.records.research import research_tables
from desktop_app.workbench import charts
from desktop_app.workbench.findings import Findings, Sheet, with_interval
from desktop_app.workbench.job import Job
from desktop_app.workbench.measures import limits
from desktop_app.workbench.pathways import PROTOCOLS
from desktop_app.workbench.sample import MOST_MEN
from models.catalogue import DEFAULT_MODELS
from models.fitting.simulation import simulate_cohort
from models.language import tr
from models.metastatic import study as desmee
from models.model_file import JointModel, ModelFile, ResearchModel
from models.pathway import Pathway
from models.patient import Patient
from models.progress import Progress
from models.surveillance.assessment import STANDARD_THRESHOLDS
from models.surveillance.study import compare_schedules
from models.validation.scores import Score

_STUDIES = {"desmee": Pathway.METASTATIC, "schedules": Pathway.SURVEILLANCE}
_MEASURES = {
    "auc": tr("AUC"),
    "brier": tr("Brier"),
    "scaled_brier": tr("Scaled Brier"),
    "psa_coverage": tr("PSA coverage"),
    "risk_coverage": tr("Risk coverage"),
}
_MEN_AT_ONCE = 500
_ROWS_SHOWN = 12


def _cohort(out: Findings, model: ModelFile, men: int, seed: int, progress: Progress) -> None:
    rng = np.random.default_rng(seed)
    if isinstance(model, ResearchModel):
        subjects, visits = research_tables(simulate_cohort(model, men, rng, progress))
        out.table, out.visits = (
            Sheet(subjects[0], list(subjects[1])),
            Sheet(visits[0], list(visits[1])),
        )
    else:
        patients: list[Patient] = []
        while len(patients) < men:
            progress(tr("Simulating"), len(patients) / men)
            drawn = PROTOCOLS[model.pathway].simulate(
                model, min(men - len(patients), _MEN_AT_ONCE), rng
            )
            patients += [
                replace(man, patient_id=f"SIM-{n:06}")
                for n, man in enumerate(drawn, len(patients) + 1)
            ]
        header, rows = patient_table(patients)
        out.table = Sheet(header, list(rows))
    out.say(tr("The table has {:,} rows. These are the first:", len(out.table.rows)))
    out.show(out.table.header[:6], (row[:6] for row in out.table.rows[:_ROWS_SHOWN]))


def _desmee(out: Findings, model: JointModel, men: int, seed: int, progress: Progress) -> None:
    rows: list[list[Cell]] = []
    shown: list[list[Cell]] = []
    for window in desmee.study(model, men, seed, progress):
        landmark, horizon = window.landmark_months, window.horizon_months
        paper = {
            "auc": desmee.PAPER_AUC.get((landmark, horizon)),
            "brier": desmee.PAPER_BRIER.get(landmark),
            "scaled_brier": desmee.PAPER_SCALED_BRIER[landmark],
        }
        for measure, score in window.scores.items():
            interval, printed = (
                limits(measure, score),
                paper.get(measure, desmee.PAPER_COVERAGE[landmark]),
            )
            rows.append(
                [landmark, horizon, measure, score.estimate, *interval, window.men, printed]
            )
            shown.append(
                [
                    landmark,
                    horizon,
                    window.men,
                    _MEASURES[measure],
                    with_interval(score.estimate, interval, 3),
                    printed,
                ]
            )
    out.table = Sheet(
        (
            "landmark_months",
            "horizon_months",
            "measure",
            "estimate",
            "lower",
            "upper",
            "men",
            "paper",
        ),
        rows,
    )
    out.show(
        (
            tr("Landmark (months)"),
            tr("Horizon (months)"),
            tr("Men alive"),
            tr("Measure"),
            tr("Here"),
            tr("In the paper"),
        ),
        shown,
    )
    out.footnote(
        tr(
            "The paper's figures are of the current-PSA model, in one sample of 200 men, whose AUC "
            "has a standard deviation of about {}. Coverage is the share of 95% intervals that "
            "hold the truth.",
            0.05,
        )
    )


def _schedules(
    out: Findings, job: Job, model: JointModel, men: int, seed: int, progress: Progress
) -> None:
    percents = job.numbers("thresholds", 0.5, 100) or STANDARD_THRESHOLDS
    rows: list[list[Cell]] = []
    shown, means = [], {}
    for name, burden in compare_schedules(model, men, seed, percents, progress).items():
        upgraded = ~np.isnan(burden.delays)
        found = {
            "biopsies": burden.biopsies,
            "biopsies_if_upgraded": burden.biopsies[upgraded],
            "biopsies_if_not": burden.biopsies[~upgraded],
            "delay_years": burden.delays[upgraded],
        }
        if min(map(len, found.values())) < 2:
            raise job.error("men", tr("too few of these men upgrade, or do not; simulate more"))
        scores = {measure: Score.mean(values) for measure, values in found.items()}
        for measure, score in scores.items():
            quantiles = np.quantile(found[measure], [0.5, 0.95]).tolist()
            rows.append(
                [name, measure, score.estimate, *score.interval, *quantiles, len(found[measure])]
            )
        shown.append(
            [name, *(with_interval(score.estimate, score.interval) for score in scores.values())]
        )
        means[name] = scores["biopsies"].estimate, scores["delay_years"].estimate
    out.table = Sheet(
        ("schedule", "measure", "mean", "lower", "upper", "median", "percentile_95", "men"), rows
    )
    out.show(
        (
            tr("Schedule"),
            tr("Biopsies"),
            tr("If he upgrades"),
            tr("If he does not"),
            tr("Delay (years)"),
        ),
        shown,
    )
    out.footnote(
        tr(
            "Means, with 95% intervals, over {:g} years. A risk schedule is decided afresh at each "
            "visit. All have the confirmatory biopsy, and one at the horizon.",
            model.horizon_years,
        )
    )
    out.draw([charts.trade_off(means)], list(charts.marks(list(means)).values()))


def simulate(job: Job, progress: Progress) -> Findings:
    study = job.text("study")
    if not (name := job.text("model") or (study and DEFAULT_MODELS[_STUDIES[study]])):
        raise job.error("model", tr("name the model to simulate from"))
    if study != "schedules":
        job.refuse(tr("this is for the study of schedules"), "thresholds")
    model, seed = job.model(name), job.count("seed", 0, 2**32 - 1, 1)
    men = job.count("men", 20 if study else 1, MOST_MEN, 200 if study == "desmee" else 1000)
    out = Findings(tr("{:,} men simulated from {}, with seed {}", men, model.name, seed))
    if not study:
        _cohort(out, model, men, seed, progress)
    elif not isinstance(model, JointModel) or model.pathway != _STUDIES[study]:
        raise job.error("model", tr("this study is of a {} model", _STUDIES[study]))
    elif study == "desmee":
        _desmee(out, model, men, seed, progress)
    else:
        _schedules(out, job, model, men, seed, progress)
    return out
