"""What each job can be told. It imports nothing heavy, so that --help is instant."""

from typing import NamedTuple

COMMANDS = {
    "fit": "a model to a cohort",
    "recalibrate": "give a model a new baseline hazard, from a cohort's outcomes",
    "validate": "score a model on a cohort",
    "simulate": "a cohort from a model, or a study of one",
}
PATHWAYS = ("diagnosis", "surveillance", "radiotherapy", "metastatic")
_OF_A_COHORT = ("fit", "recalibrate", "validate")


_EXAMPLES = {
    "against": "such as sene-m1, sene-m4b",
    "trajectory_covariates": "as in the model, or none",
    "errors": "normal, or t3",
    "link": "value, slope; or m4b",
    "covariates": "as in the model, or none",
    "knots": "from the events",
    "landmarks": "as in the paper",
    "horizons": "as in the paper",
    "men": "1,000; or the study's",
    "followed_to": "each man's last entry",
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
    "data_source": "Source of the data",
    "ethics": "Ethical approval",
    "funding": "Funding",
    "conflicts": "Conflicts of interest",
    "protocol": "Protocol and registration",
    "sharing": "Access to the data",
    "involvement": "Patient involvement",
}
SETTINGS = (
    Setting(
        "pathway",
        "Pathway",
        _OF_A_COHORT,
        "by default, that of the model or of the records",
        PATHWAYS,
    ),
    Setting(
        "model",
        "Model",
        (*_OF_A_COHORT, "simulate"),
        "for a fit, the one to start from",
        metavar="NAME_OR_FILE",
    ),
    Setting(
        "followed_to",
        "Followed to",
        _OF_A_COHORT,
        "the date up to which every death is known",
        metavar="DATE",
    ),
    Setting(
        "against",
        "Compare with",
        ("validate",),
        "other models, to score on the same men",
        metavar="A,B",
    ),
    Setting(
        "new_men",
        "It was fitted to none of these men",
        ("validate",),
        "a local model was fitted to none of these men",
    ),
    Setting(
        "form",
        "Form",
        ("fit",),
        "by default, that of the model",
        ("joint", "mixed", "two-stage", "predict", "new-predictor"),
    ),
    Setting(
        "trajectory",
        "Trajectory",
        ("fit",),
        "",
        ("linear", "quadratic", "radiotherapy", "spline", "biexponential"),
    ),
    Setting(
        "trajectory_knots", "Trajectory knots", ("fit",), "of a spline trajectory", metavar="TIME"
    ),
    Setting(
        "trajectory_covariates",
        "Its covariates",
        ("fit",),
        "for every term, or for each: a/a,b/a,b,c",
        metavar="A,B",
    ),
    Setting(
        "errors",
        "Errors",
        ("fit",),
        "normal, or t with its degrees of freedom",
        metavar="normal|t3",
    ),
    Setting(
        "link",
        "Link",
        ("fit",),
        "value, slope, area, treatment, none, or m1 to m5.2b",
        metavar="value,slope",
    ),
    Setting("covariates", "Covariates", ("fit",), "of the hazard, or none", metavar="A,B"),
    Setting("baseline", "Baseline", ("fit", "recalibrate"), "", ("weibull", "spline")),
    Setting(
        "knots", "Baseline knots", ("fit", "recalibrate"), "of a spline baseline", metavar="TIME"
    ),
    Setting(
        "profile",
        "Profile the exponents",
        ("fit",),
        "add the likelihood at other exponents of the trajectory",
    ),
    Setting(
        "covariance", "Covariance as columns", ("fit",), "add that of the estimates, as columns"
    ),
    Setting("no_refit", "Leave out the full refit", ("recalibrate",), "leave out the full refit"),
    Setting("landmarks", "Landmarks", _OF_A_COHORT, "years from the start", metavar="1,2,3"),
    Setting("horizons", "Horizons", _OF_A_COHORT, "years from each landmark", metavar="1,3"),
    Setting(
        "name",
        "New name",
        ("fit", "recalibrate"),
        "by default, that of its file",
        metavar="NAME",
    ),
    Setting("study", "Study", ("simulate",), "in place of a cohort", ("desmee", "schedules")),
    Setting(
        "men",
        "Men",
        ("simulate",),
        "by default 1,000, or the 200 of Desmee's study",
        metavar="COUNT",
    ),
    Setting("seed", "Seed", ("simulate",), "by default 1", metavar="NUMBER"),
    Setting(
        "thresholds",
        "Risk thresholds (%)",
        ("simulate",),
        "of the schedules; by default 5,10,15",
        metavar="5,10",
    ),
    *(
        Setting(name, label, _OF_A_COHORT, "for the report", metavar="TEXT")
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
