"""What each job can be told. It imports nothing heavy, so that --help is instant.

The command line imports it before the window has chosen a language, so nothing is translated here.
"""

from typing import NamedTuple

from models.language import english
from models.phrase import Phrase

COMMANDS = {
    "fit": "a model to a cohort",
    "recalibrate": "give a model a new baseline hazard, from a cohort's outcomes",
    "validate": "score a model on a cohort",
    "simulate": "a cohort from a model, or a study of one",
}
PATHWAYS = ("diagnosis", "surveillance", "radiotherapy", "metastatic")
_OF_A_COHORT = ("fit", "recalibrate", "validate")


# What must be typed is kept out of the translators' reach.
_EXAMPLES = {
    "against": Phrase(english("such as {}"), "sene-m1, sene-m4b"),
    "trajectory_covariates": Phrase(english("as in the model, or {}"), "none"),
    "errors": Phrase(english("{}, or {}"), "normal", "t3"),
    "link": Phrase(english("{}; or {}"), "value, slope", "m4b"),
    "covariates": Phrase(english("as in the model, or {}"), "none"),
    "knots": Phrase(english("from the events")),
    "landmarks": Phrase(english("as in the paper")),
    "horizons": Phrase(english("as in the paper")),
    "men": Phrase(english("{:,}; or the study's"), 1000),
    "followed_to": Phrase(english("each man's last entry")),
    "seed": "1",
    "thresholds": "5, 10, 15",
}


class Setting(NamedTuple):
    name: str
    label: str
    commands: tuple[str, ...]
    help: str
    choices: tuple[str, ...] = ()
    metavar: str = ""  # without this or choices, it is a switch

    @property
    def example(self) -> str:
        return _EXAMPLES.get(self.name, "")

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")


# What TRIPOD+AI asks that only the study's authors know.
STATEMENTS = {
    "data_source": english("Source of the data"),
    "ethics": english("Ethical approval"),
    "funding": english("Funding"),
    "conflicts": english("Conflicts of interest"),
    "protocol": english("Protocol and registration"),
    "sharing": english("Access to the data"),
    "involvement": english("Patient involvement"),
}
SETTINGS = (
    Setting(
        "pathway",
        english("Pathway"),
        _OF_A_COHORT,
        Phrase(english("by default, that of the model or of the records")),
        PATHWAYS,
    ),
    Setting(
        "model",
        english("Model"),
        (*_OF_A_COHORT, "simulate"),
        Phrase(english("for a fit, the one to start from")),
        metavar="NAME_OR_FILE",
    ),
    Setting(
        "followed_to",
        english("Followed to"),
        _OF_A_COHORT,
        Phrase(english("the date up to which every death is known")),
        metavar="DATE",
    ),
    Setting(
        "against",
        english("Compare with"),
        ("validate",),
        Phrase(english("other models, to score on the same men")),
        metavar="A,B",
    ),
    Setting(
        "new_men",
        english("It was fitted to none of these men"),
        ("validate",),
        Phrase(english("a local model was fitted to none of these men")),
    ),
    Setting(
        "form",
        english("Form"),
        ("fit",),
        Phrase(english("by default, that of the model")),
        ("joint", "mixed", "two-stage", "predict", "new-predictor"),
    ),
    Setting(
        "trajectory",
        english("Trajectory"),
        ("fit",),
        "",
        ("linear", "quadratic", "radiotherapy", "spline", "biexponential"),
    ),
    Setting(
        "trajectory_knots",
        english("Trajectory knots"),
        ("fit",),
        Phrase(english("of a spline trajectory")),
        metavar="TIME",
    ),
    Setting(
        "trajectory_covariates",
        english("Its covariates"),
        ("fit",),
        Phrase(english("for every term, or for each: a/a,b/a,b,c")),
        metavar="A,B",
    ),
    Setting(
        "errors",
        english("Errors"),
        ("fit",),
        Phrase(english("{}, or t with its degrees of freedom"), "normal"),
        metavar="normal|t3",
    ),
    Setting(
        "link",
        english("Link"),
        ("fit",),
        Phrase(english("{}, or m1 to m5.2b"), "value, slope, area, treatment, none"),
        metavar="value,slope",
    ),
    Setting(
        "covariates",
        english("Covariates"),
        ("fit",),
        Phrase(english("of the hazard, or {}"), "none"),
        metavar="A,B",
    ),
    Setting("baseline", english("Baseline"), ("fit", "recalibrate"), "", ("weibull", "spline")),
    Setting(
        "knots",
        english("Baseline knots"),
        ("fit", "recalibrate"),
        Phrase(english("of a spline baseline")),
        metavar="TIME",
    ),
    Setting(
        "profile",
        english("Profile the exponents"),
        ("fit",),
        Phrase(english("add the likelihood at other exponents of the trajectory")),
    ),
    Setting(
        "covariance",
        english("Covariance as columns"),
        ("fit",),
        Phrase(english("add that of the estimates, as columns")),
    ),
    Setting(
        "no_refit",
        english("Leave out the full refit"),
        ("recalibrate",),
        Phrase(english("leave out the full refit")),
    ),
    Setting(
        "landmarks",
        english("Landmarks"),
        _OF_A_COHORT,
        Phrase(english("years from the start")),
        metavar="1,2,3",
    ),
    Setting(
        "horizons",
        english("Horizons"),
        _OF_A_COHORT,
        Phrase(english("years from each landmark")),
        metavar="1,3",
    ),
    Setting(
        "name",
        english("New name"),
        ("fit", "recalibrate"),
        Phrase(english("by default, that of its file")),
        metavar="NAME",
    ),
    Setting(
        "study",
        english("Study"),
        ("simulate",),
        Phrase(english("in place of a cohort")),
        ("desmee", "schedules"),
    ),
    Setting(
        "men",
        english("Men"),
        ("simulate",),
        Phrase(english("by default {:,}, or the 200 of Desmee's study"), 1000),
        metavar="COUNT",
    ),
    Setting(
        "seed", english("Seed"), ("simulate",), Phrase(english("by default 1")), metavar="NUMBER"
    ),
    Setting(
        "thresholds",
        english("Risk thresholds (%)"),
        ("simulate",),
        Phrase(english("of the schedules; by default {}"), "5,10,15"),
        metavar="5,10",
    ),
    *(
        Setting(name, label, _OF_A_COHORT, Phrase(english("for the report")), metavar="TEXT")
        for name, label in STATEMENTS.items()
    ),
)
_OF_A_HAZARD = ("link", "baseline", "knots")
_OF_A_TRAJECTORY = ("trajectory", "trajectory_knots", "trajectory_covariates", "errors", "profile")
# What each form of fit has no use for.
UNUSED = {
    "joint": (),
    "mixed": (*_OF_A_HAZARD, "covariance", "covariates", "landmarks", "horizons"),
    "two-stage": ("covariance",),
    "predict": (*_OF_A_HAZARD, *_OF_A_TRAJECTORY, "covariance", "landmarks"),
    "new-predictor": (*_OF_A_HAZARD, *_OF_A_TRAJECTORY, "covariance", "landmarks", "horizons"),
}
BY_NAME = {setting.name: setting for setting in SETTINGS}
