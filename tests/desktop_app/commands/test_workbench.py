import json
from contextlib import closing
from dataclasses import replace
from datetime import date

import pytest
from openpyxl import load_workbook

from desktop_app.records.export import patient_table
from desktop_app.records.files import write_table
from desktop_app.records.storage.location import existing_store
from models.catalogue import load_model
from models.patient import Event, EventKind
from models.radiotherapy.assessment import Extras, assess
from models.simulating import dated
from tests import cohorts
from tests.pdf import pdf_text

ONE_MAN = {
    "prias": "age,time_years,psa\n66,0,5\n66,0.5,5.5\n66,1.2,6\n",
    "sene": "time_years,psa,psa_at_diagnosis,t_stage,grade_group\n1,1,9,T2,2\n2,1.4,9,T2,2\n",
    "proust": "time_years,psa,psa_at_diagnosis,t_stage,grade_group\n1,1,9,T2,2\n2,1.4,9,T2,2\n",
    "desmee": "time_years,psa\n0,80\n0.1,50\n0.2,30\n",
    "predict": "age,psa_at_diagnosis,t_stage,grade_group,comorbidity\n70,10,T2,2,0\n",
}


def saved(path, men):
    write_table(
        path,
        *patient_table(
            [replace(man, patient_id=str(n), simulated=False) for n, man in enumerate(men)]
        ),
    )
    return path


@pytest.fixture(scope="module")
def cohort(tmp_path_factory):
    """The file of so many men from a shipped model."""
    folder = tmp_path_factory.mktemp("cohorts")

    def file(name, men):
        path = folder / f"{name}-{men}.csv"
        return path if path.exists() else saved(path, cohorts.patients(load_model(name), men, 1))

    return file


def estimate(rows, **wanted):
    (row,) = (row for row in rows if wanted.items() <= row.items())
    return float(row["estimate"])


def risks(run, table, family, model):
    status, rows, errors = run(
        "predict",
        table(ONE_MAN[family]),
        "--model",
        model,
        "--times",
        "2,4" if family != "desmee" else "0.5",
    )
    assert status == 0, errors
    kept = [row for row in rows if row["quantity"].endswith(("_risk", "cancer_death"))]
    return [float(row["estimate"]) for row in kept], kept[-1]["note"]


@pytest.mark.parametrize(
    ("command", "name", "men", "options"),
    [
        ("recalibrate", "prias-dre", 500, ()),
        (
            "recalibrate",
            "sene-pairing",
            700,
            ("--no-refit", "--baseline", "spline", "--knots", "4"),
        ),
        ("recalibrate", "proust-lima-2008", 900, ()),
        ("recalibrate", "desmee-current", 100, ("--no-refit", "--landmarks", "0.5")),
        ("recalibrate", "predict-1.1", 2500, ()),
        ("fit", "prias", 500, ()),
        ("fit", "sene-m2b", 900, ("--covariates", "log_ipsa")),
        ("fit", "proust-lima-2008", 900, ()),
        ("fit", "desmee-current", 100, ("--link", "value", "--landmarks", "0.5")),
        ("fit", "predict-1.1", 2500, ()),
    ],
)
def test_a_local_model_gives_about_the_risks_of_the_model_that_made_its_men(
    run, table, cohort, tmp_path, command, name, men, options
):
    file, family = tmp_path / "ours.json", name.partition("-")[0]
    status, _, errors = run(command, cohort(name, men), "--model", name, "--save", file, *options)
    assert (status, "There is no" in errors) == (0, False), errors
    (ours, note), (truth, _) = (risks(run, table, family, model) for model in (file, name))
    assert ours == pytest.approx(truth, rel=0.5, abs=0.02)
    assert "locally" in note
    assert "not approved" in note
    model = load_model(str(file))
    assert "cross-validation" in model.accuracy.validation
    assert model.accuracy.windows
    assert run("approve", file, "--by", "A statistician")[0] == 0
    assert (
        run("report", table(ONE_MAN[family]), "--model", "ours", "--out", tmp_path / "r.pdf")[0]
        == 0
    )
    assert "approved by A statistician" in pdf_text(tmp_path / "r.pdf")


def test_recalibration_mends_another_cohorts_model_and_reports_it(run, cohort, tmp_path):
    book, report = tmp_path / "all.xlsx", tmp_path / "all.pdf"
    given = ("recalibrate", cohort("prias-toronto", 700), "--model", "prias", "--landmarks", "1,3")
    rows = run(*given)[1]
    ratios = [
        estimate(rows, model=model, measure="observed_over_expected", group="all")
        for model in ("before", "recalibrated", "refitted")
    ]
    assert ratios == pytest.approx([2.1, 1, 1], rel=0.15)

    assert run(*given, "--out", book, "--report", report, "--funding", "=1+1 <b>none</b>")[0] == 0
    text = pdf_text(report)
    for words in (
        "Eligible:",
        "Turnbull",
        "Decision curve",
        "Funding: =1+1 <b>none</b>",
        "Ethical approval: not stated",
    ):
        assert words in text
    with closing(load_workbook(book)) as workbook:
        assert workbook.worksheets[0].max_row == len(rows) + 1
        assert {"Flow", "Parameters", "Decision curves", "Text"} <= set(workbook.sheetnames)
        assert {cell.data_type for sheet in workbook for row in sheet.rows for cell in row} <= {
            "s",
            "n",
        }


def test_a_model_reaches_reports_only_while_it_is_approved(run, table, cohort, tmp_path):
    file, man, out = tmp_path / "Ours.json", table(ONE_MAN["prias"]), tmp_path / "r.pdf"
    run("recalibrate", cohort("prias", 500), "--no-refit", "--save", file)
    assert "Approve it" in run("report", man, "--model", file, "--out", out)[2]
    assert "who approves" in run("approve", file, "--by", " ")[2]
    assert "needs no approval" in run("approve", "prias", "--by", "A")[2]
    assert run("approve", file, "--by", "A")[0] == 0
    assert "already" in run("approve", file, "--by", "B")[2]
    assert "Ours" in [row["model"] for row in run("models")[1]]
    assert run("withdraw", "ours")[0] == 0
    assert (run("report", man, "--model", "ours", "--out", out)[0], out.exists()) == (1, False)
    with closing(existing_store()) as store:
        assert [entry.what[:10] for entry in store.audit()] == ["Withdrew t", "A approved"]
        assert store.setting("surveillance_model") is None


def test_a_local_model_is_never_scored_on_its_own_men_alone(run, cohort, tmp_path):
    men, file = cohort("sene-m2b", 900), tmp_path / "ours.json"
    run("fit", men, "--save", file)
    wanted = {"measure": "epoce", "landmark": "1", "group": ""}
    crossed, apparent = (
        run("validate", men, "--model", file, *more)[1] for more in ((), ("--new-men",))
    )
    assert estimate(crossed, **wanted) > estimate(apparent, **wanted)
    assert "cross-validation" in crossed[0]["note"]
    window = json.loads(file.read_text())["accuracy"]["windows"][0]
    own = estimate(crossed, measure="auc", landmark="1", group="", scenario="no hormones")
    assert own == pytest.approx(window["auc"], abs=0.003)


def test_the_true_link_beats_none_and_withheld_men_are_scored_and_counted(run, tmp_path):
    model = load_model("sene-m2b")
    men = cohorts.patients(model, 600, 2)
    men[:40] = (man.with_entries([*man.entries(), Event(2.2, EventKind.TURP)]) for man in men[:40])
    rows = run(
        "validate",
        saved(tmp_path / "men.csv", men),
        "--against",
        "sene-m1",
        "--model",
        model.name,
        "--landmarks",
        3,
    )[1]
    where = {"model": model.name, "scenario": "no hormones", "landmark": "3"}
    (gap,) = (
        row for row in rows if row["measure"] == "epoce_difference" and where.items() <= row.items()
    )
    assert float(gap["upper"]) < 0

    def is_scored(man):
        hormones = [e.when for e in man.events if e.kind is EventKind.HORMONE_THERAPY]
        end = max(e.when for e in man.events if e.kind is not EventKind.TURP)
        return end > 3 and not any(time < min(end, 6) for time in hormones)

    scored = list(filter(is_scored, men))
    withheld = sum(assess(man, model, 3.0, Extras()).withheld is not None for man in scored)
    assert int(gap["men"]) == len(scored)
    assert estimate(rows, measure="withheld", **where) == pytest.approx(withheld, abs=2)


def test_diagnosis_by_cause_subgroup_and_risk_group(run, cohort):
    status, rows, _ = run("validate", cohort("predict-1.1", 2500), "--horizons", 10)
    for outcome in ("prostate-cancer death", "other death"):
        for group in ("conservative", "radical"):
            ratio = estimate(rows, measure="observed_over_expected", scenario=outcome, group=group)
            assert ratio == pytest.approx(1, abs=0.25)
    for system in ("EAU", "NCCN", "CAPRA"):
        assert (
            estimate(rows, measure="harrell_c_difference", scenario="any death", group=system) > 0.1
        )
    assert status == 0


def test_two_stages_by_cohort_and_pooled(run, tmp_path):
    men = cohorts.patients(load_model("sene-m2b"), 1500, 3)
    men = [replace(man, cohort="Small" if n < 60 else "AB"[n % 2]) for n, man in enumerate(men)]
    status, rows, errors = run(
        "fit", saved(tmp_path / "men.csv", men), "--form", "two-stage", "--covariates", "log_ipsa"
    )
    assert (status, "No cox with psa of cohort Small: " in errors) == (0, True)
    for centre in ("pooled", "cohort A", "cohort B"):
        assert estimate(rows, parameter="level", cohort=centre) == pytest.approx(4.82, abs=1.5)
    # As in the paper, hormones seem to help only once PSA is allowed for.
    adjusted, crude = (
        estimate(rows, parameter="ht", cohort="pooled", model=f"cox {x} psa")
        for x in ("with", "without")
    )
    assert adjusted < -0.6 < crude


def test_a_new_predictor_from_a_second_table(run, table, cohort):
    extra = table("id,score\n" + "".join(f"{n},{n % 7}\n" for n in range(2000)), "scores.csv")
    rows = run(
        "fit",
        cohort("predict-1.1", 2500),
        extra,
        "--form",
        "new-predictor",
        "--covariates",
        "score",
    )[1]
    assert estimate(rows, parameter="men", model="score: straight") == 2000
    assert estimate(rows, parameter="score", model="score: straight") == pytest.approx(0, abs=0.12)


def test_the_stored_records_give_what_their_file_does(run, cohort):
    file = cohort("prias", 500)
    assert run("import", file)[0] == 0
    stored, read = (run("validate", source, "--landmarks", 1)[1] for source in ("--stored", file))
    wanted = {"measure": "auc", "group": ""}
    assert estimate(stored, **wanted) == pytest.approx(estimate(read, **wanted), abs=0.002)


@pytest.mark.parametrize("name", ["prias-dre", "sene-m4b", "desmee-area", "predict-1.0"])
def test_a_simulated_cohort_follows_its_seed_and_reads_back(run, tmp_path, name):
    first, again, other = (
        run("simulate", "--model", name, "--men", 30, "--seed", s)[1] for s in (1, 1, 2)
    )
    assert first == again != other
    run("simulate", "--model", name, "--men", 30, "--out", file := tmp_path / "men.csv")
    assert run("read", file)[1] == first


def test_a_research_model_is_simulated_and_validated_but_never_consulted(run, table, tmp_path):
    subjects, visits = map(table, cohorts.tables(cohorts.simulated(300, 2)), ("s.csv", "v.csv"))
    file, book = tmp_path / "m.json", tmp_path / "again.xlsx"
    first = run("fit", subjects, visits, "--covariates", "x", "--save", file)[1]
    assert "workbench only" in run("predict", table(ONE_MAN["prias"]), "--model", file)[2]
    assert "--visits-out" in run("simulate", "--model", file)[2]
    assert run("simulate", "--model", file, "--men", 600, "--out", book)[0] == 0
    again = run("fit", book, book, "--covariates", "x")[1]
    assert estimate(again, parameter="alpha_value") == pytest.approx(
        estimate(first, parameter="alpha_value"), abs=0.15
    )
    rows = run("validate", book, book, "--model", file, "--new-men")[1]
    assert estimate(rows, measure="observed_over_expected", group="all") == pytest.approx(
        1, abs=0.15
    )


def test_a_model_without_hormone_therapy_compares_none(run, table, cohort, tmp_path):
    errors = run(
        "fit",
        cohort("sene-m2b", 900),
        "--link",
        "value",
        "--covariates",
        "none",
        "--save",
        file := tmp_path / "m.json",
    )[2]
    rows = run("predict", table(ONE_MAN["sene"]), "--model", file)[1]
    assert "censors a man" in errors
    assert {row["scenario"] for row in rows if "risk" in row["quantity"]} == {"none"}


def test_schedules_trade_biopsies_against_delay(run):
    rows = run("simulate", "--study", "schedules", "--men", 400, "--thresholds", "5,100")[1]
    means = {(row["schedule"], row["measure"]): float(row["mean"]) for row in rows}
    assert [means[name, "biopsies_if_not"] for name in ("annual", "biennial", "risk-100")] == [
        6,
        4,
        2,
    ]
    assert means["annual", "delay_years"] == pytest.approx(0.5, abs=0.1)
    assert (
        means["annual", "delay_years"]
        < means["risk-5", "delay_years"]
        < means["risk-100", "delay_years"]
    )


@pytest.mark.parametrize(
    ("arguments", "rows", "message"),
    [
        (("validate",), "1,death,,", "a death needs its cause, prostate cancer or another: row 2"),
        (("validate",), "1,death,7,", "a death needs its cause"),
        (("recalibrate",), "1,death,C61,", "of death from prostate cancer, there are 1 events"),
        (("fit",), "1,last contact,,", "there are 0 events"),
        (("fit", "--link", "value"), "1,death,C61,", "--link: the form predict has no use"),
        (("validate", "--against", "prias"), "1,last contact,,", "a cohort has one pathway"),
        (("validate", "--horizons", "x"), "1,death,C61,", "--horizons: 'x'"),
        (("validate",), "1,last contact,,1", "no man is eligible for diagnosis: outside"),
        (("validate",), "0,prostatectomy,,", "many living men have no recent entry"),
        (("validate",), "1,death,C61,\n70,10,T2,2,0,2,TURP,,", "an entry after his death: row 2"),
        (("validate",), "x,death,,", "row 2, column 'time_years'"),
    ],
)
def test_a_bad_cohort_or_setting_is_named(run, table, tmp_path, arguments, rows, message):
    header = (
        "age,psa_at_diagnosis,t_stage,grade_group,comorbidity,time_years,event,cause_of_death,nodes"
    )
    file, model = table(f"{header}\n70,10,T2,2,0,{rows}\n"), tmp_path / "m.json"
    status, found, errors = run(*arguments, file, "--model", "predict-1.1", "--save", model)
    assert (status, found, message in errors, model.exists()) == (1, [], True, False), errors


def test_a_model_of_simulated_men_is_never_approved(run, tmp_path):
    men, file = tmp_path / "men.csv", tmp_path / "m.json"
    run("simulate", "--model", "prias", "--men", 300, "--out", men)
    run("recalibrate", men, "--no-refit", "--save", file)
    assert "fitted to simulated men" in run("approve", file, "--by", "A")[2]


def test_a_file_at_diagnosis_is_scored_as_itself(run, cohort, tmp_path):
    men, file = cohort("predict-1.1", 2500), tmp_path / "age.json"
    run("fit", men, "--covariates", "age", "--save", file)
    rows = run("validate", men, "--model", file)[1]
    own = estimate(rows, measure="auc", scenario="prostate-cancer death", horizon="5", group="")
    assert own == pytest.approx(load_model(str(file)).accuracy.windows[0].auc)
    assert "--new-men" in run("validate", cohort("predict-1.1", 300), "--model", file)[2]


def test_a_closing_date_follows_the_living_as_far_as_the_dead(run, tmp_path):
    drawn = cohorts.patients(load_model("predict-1.1"), 1500, 4)
    men = [dated(man, date(2005, 1, 1)) for man in drawn]
    men = [
        man.with_entries(e for e in man.events if e.kind is not EventKind.LAST_CONTACT)
        for man in men
    ]
    given = ("validate", saved(tmp_path / "men.csv", men), "--pathway", "diagnosis")
    assert "many living men" in run(*given)[2]
    rows = run(*given, "--followed-to", "2010-01-01")[1]  # the least follow-up that was simulated
    ratio = estimate(rows, measure="observed_over_expected", scenario="any death", group="all")
    assert ratio == pytest.approx(1, abs=0.2)
