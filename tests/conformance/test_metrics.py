"""Scores and curves against riskRegression and survival, and the simulation study."""

import json

import numpy as np
import pytest

from models.validation import scores
from models.validation.concordance import harrell
from models.validation.curves import aalen_johansen, incidence_error, kaplan_meier, turnbull

SETS = ("survival", "survival_heavy_ties", "competing_death", "competing_transplant")


def table(path):
    return np.genfromtxt(path, delimiter=",", names=True)


@pytest.fixture
def folder(shared):
    return shared / "peers" / "metrics"


@pytest.mark.parametrize("name", SETS)
def test_scores(folder, name):
    rows = table(folder / "pbc2_risks.csv")
    for peer in json.loads((folder / "pbc2_scores.json").read_text())[name]:
        window = peer["window"]
        own = rows[(rows["landmark"] == peer["landmark"]) & (rows["window"] == window)]
        times, events, risks = (own[peer[f"{each}_column"]] for each in ("time", "event", "risk"))
        status = scores.censoring_weighted(times, events, window, peer["cause"])
        auc, brier = scores.auc(risks, status), scores.brier(risks, status)
        ours = {
            "auc": auc.estimate, "auc_se_conservative": auc.standard_error,
            "brier": brier.estimate, "brier_se_conservative": brier.standard_error,
            "ipa": scores.scaled_brier(risks, status).estimate,
        }  # fmt: skip
        if "aalen_johansen" in peer:
            ours["aalen_johansen"] = aalen_johansen(times, events, peer["cause"]).at(window)
            ours["aalen_johansen_se"] = incidence_error(times, events, peer["cause"], window)
        assert ours == pytest.approx({key: peer[key] for key in ours}, abs=1e-6)
        for key, end in (("harrell_all_follow_up", np.inf), ("harrell_censored_at_window", window)):
            if key in peer:
                found = harrell(np.minimum(times, end), events * (times <= end), risks)
                assert found.estimate == pytest.approx(peer[key]["c"], abs=1e-6)
                assert found.standard_error == pytest.approx(peer[key]["se"], rel=0.01)


def test_aalen_johansen(shared, folder):
    peer, men = (
        table(folder / "pbc2_aalen_johansen.csv"),
        table(shared / "peers/data/pbc2/subjects.csv"),
    )
    times, causes, at = men["time"], men["cause"], peer["time"] + 1e-7
    assert kaplan_meier(times, causes).at(at) == pytest.approx(peer["event_free"], abs=1e-6)
    for cause, name in enumerate(("death", "transplant"), 1):
        assert aalen_johansen(times, causes, cause).at(at) == pytest.approx(
            peer[f"cif_{name}"], abs=1e-6
        )
        errors = [incidence_error(times, causes, cause, time) for time in at]
        assert errors == pytest.approx(peer[f"se_{name}"], abs=1e-6)


def test_turnbull(folder):
    rows = table(folder / "cosmesis.csv")
    for fit in json.loads((folder / "cosmesis_turnbull.json").read_text())["fits"]:
        own = rows if fit["group"] == "all" else rows[rows["chemo"] == int(fit["group"][-1])]
        found, peer = (
            turnbull(own["left"], np.nan_to_num(own["right"], nan=np.inf)),
            fit["tight_em"],
        )
        assert found.mass == pytest.approx(peer["mass"], abs=1e-6)
        assert 1 - found.risk(np.array(peer["right"])) == pytest.approx(
            peer["surv_after"], abs=1e-6
        )


def test_desmees_study_at_2000_men(shared, run):
    replication = json.loads((shared / "models/metastatic/parameters.json").read_text())[
        "replication"
    ]
    status, rows, _ = run("simulate", "--study", "desmee", "--men", 2000)
    ours = {(r["landmark_months"], r["horizon_months"], r["measure"]): r for r in rows}
    assert status == 0
    for landmark, horizon, auc, brier, _, auc_sd, brier_sd in replication["rows"]:
        own = {
            m: float(r["estimate"])
            for (*at, m), r in ours.items()
            if at == [str(landmark), str(horizon)]
        }
        # The spreads are of 200 men; here two studies of 2,000 are compared, within three of them.
        assert own["auc"] == pytest.approx(auc, abs=3 * auc_sd * np.sqrt(0.2))
        assert own["brier"] == pytest.approx(brier, abs=3 * brier_sd * np.sqrt(0.2))
        assert (own["psa_coverage"], own["risk_coverage"]) == pytest.approx((0.95, 0.95), abs=0.025)
    assert ours["18", "12", "auc"]["paper"] == "0.90"
