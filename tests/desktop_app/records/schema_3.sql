-- A store as schema 3 wrote it. Never edit this: every later release must open it.
PRAGMA application_id = 1346916178;
PRAGMA user_version = 3;
CREATE TABLE patients (
    key TEXT PRIMARY KEY, patient_id TEXT NOT NULL, name TEXT NOT NULL, record TEXT NOT NULL
);
CREATE INDEX patients_listed ON patients (name, patient_id, key);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO settings VALUES ('surveillance_model', 'prias-kcl'), ('date_order', 'day-first');
INSERT INTO patients VALUES ('a', '007', 'Test', '{
    "patient_id": "007", "name": "Test", "simulated": true, "cohort": "North",
    "birth_date": "1955-06-21", "next_visit": "2027-08-08",
    "diagnosis_date": "2021-01-01", "surveillance_start": "2021-02-02",
    "radiotherapy_end": "2023-03-03", "docetaxel_start": "2024-04-04",
    "psa_at_diagnosis": {"value": 8.7}, "t_stage": "T1c", "grade_group": 1, "gleason": "3+3",
    "cores_taken": 12, "cores_positive": 2, "comorbidity": false, "brca": true,
    "age_at_diagnosis": 65.0, "age_at_radiotherapy": 67.0, "age_at_docetaxel": 68.0,
    "admitted": false, "charlson_condition": true, "other_illness": false,
    "psa_before_radiotherapy": {"value": 12.5}, "t_stage_before_radiotherapy": "T2b",
    "grade_group_before_radiotherapy": 2, "planned_hormones": false, "castration_resistant": true,
    "first_line_docetaxel": true, "wants_survival": false, "window_years": 5.0,
    "hormones_from": "2026-06-06", "hormones_at_psa": 10.0, "phoenix_by": "2026-07-07",
    "metastasis": false, "nodes": false, "intraductal": false, "prostate_volume_ml": 45.0,
    "dose_gy": 74.0, "fractions": 37, "risk_threshold_percent": 7.5, "max_delay_months": 9.0,
    "max_biopsies": 3, "own_biopsy_dates": ["2025-05-05"],
    "psa_results": [
        {"when": "2021-04-03", "psa": {"value": 0.1, "bound": -1}, "excluded_reason": "infection",
         "raw": "<0,1 L", "source": "a.csv, row 2"}
    ],
    "biopsies": [{"when": "2021-04-03", "grade_group": 0}],
    "examinations": [{"when": "2021-04-03", "palpable": true}],
    "scans": [{"when": "2021-04-03", "pirads": 4, "progression": false}],
    "events": [{"when": "2021-04-03", "kind": "TURP"},
        {"when": "2025-01-01", "kind": "last contact"},
        {"when": "2025-02-02", "kind": "death from prostate cancer"},
        {"when": "2025-02-02", "kind": "death from another cause"}],
    "decisions": [{"when": "2021-01-15", "pathway": "diagnosis", "option": "Monitoring"},
        {"when": "2021-05-05", "pathway": "surveillance", "option": "Biopsies every year",
         "plan": [{"when": "2021-10-03", "step": "PSA test"},
            {"when": "2022-04-03", "step": "biopsy"}]},
        {"when": "2023-09-09", "pathway": "radiotherapy", "option": "Start hormone therapy now",
         "plan": [{"when": "2023-09-09", "step": "start of hormone therapy"}]}]
}'), ('b', '', '', '{
    "age_at_surveillance": 66.5, "years_from": "surveillance",
    "own_biopsy_dates": [3.0], "psa_results": [{"when": 0.0, "psa": {"value": 5.0}}]
}');
CREATE TABLE deleted (
    key TEXT PRIMARY KEY, patient_id TEXT NOT NULL, name TEXT NOT NULL, record TEXT NOT NULL
);
CREATE TABLE audit (
    number INTEGER PRIMARY KEY, key TEXT NOT NULL, at TEXT NOT NULL, who TEXT NOT NULL,
    what TEXT NOT NULL
);
CREATE INDEX audit_by_patient ON audit (key);
CREATE TABLE reports (
    number INTEGER PRIMARY KEY, key TEXT NOT NULL, at TEXT NOT NULL, who TEXT NOT NULL,
    model TEXT NOT NULL REFERENCES models, report TEXT NOT NULL
);
CREATE INDEX reports_by_patient ON reports (key);
CREATE TABLE models (digest TEXT PRIMARY KEY, file TEXT NOT NULL);
CREATE TABLE last_import (key TEXT PRIMARY KEY, record_before TEXT, digest_after TEXT NOT NULL);
INSERT INTO deleted VALUES ('c', '9', '', '{"patient_id": "9"}');
INSERT INTO audit VALUES (1, 'c', '2026-01-02T03:04:05+00:00', 'clinic', 'Deleted the record.');
INSERT INTO reports VALUES (1, 'b', '2026-01-02T03:04:05+00:00', 'clinic', 'digest', '{
    "patient": {"age_at_surveillance": 66.5}, "as_of": 2.0, "request": {"medium": "paper"},
    "title": "Active surveillance", "model": "prias", "text": "What it said"
}');
CREATE TABLE approved_models (name TEXT PRIMARY KEY, file TEXT NOT NULL);
INSERT INTO settings VALUES ('diagnosis_model', 'ours');
INSERT INTO approved_models VALUES ('ours', '
    {"format": 1, "name": "Ours", "version": "2027-01-04", "title": "Ours, fitted locally",
    "pathway": "diagnosis", "horizon_years": 10, "sources": ["A test"], "limits": [],
    "population": {"provenance": "fitted locally", "source": "A test", "cohort": "Local",
    "description": "men", "men": 900, "events": 300, "facts": {"age": {"least": 50, "mean": 70,
    "deviation": 8, "most": 90}}}, "accuracy": {"provenance": "fitted locally",
    "source": "A test", "validation": "by folds", "summary": "Fair."},
    "structure": {"days_per_year": 365.25, "shared_by_hazards": true, "radical": "r",
    "radical_interval": ["l", "u"], "prostate_cancer": {"intercept": "a",
    "baseline": {"b": {"fact": "days", "power": 0}}, "terms": {"c": {"fact": "age",
    "scale": 100, "power": 2, "times_log": true}}}, "other": {"intercept": "d",
    "baseline": {"e": {"fact": "days", "power": 0}}, "terms": {}}},
    "parameters": {"local 1": {"provenance": "fitted locally", "source": "A test",
    "disclosure": "Local.", "values": {"a": -15, "b": 1.5, "c": 0.5, "d": -12, "e": 1.3,
    "r": -0.6, "l": -0.9, "u": -0.3}}}, "approval": {"by": "A statistician",
    "on": "2027-01-04"}}
');
