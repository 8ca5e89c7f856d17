"""The command line's grammar. It imports nothing heavy, so that --help is instant."""

import argparse
from pathlib import Path
from typing import NamedTuple

from desktop_app.commands.answers import add_options
from desktop_app.workbench.settings import COMMANDS, SETTINGS


def _reading_options(importing: bool = False) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(add_help=False)
    options.add_argument(
        "file", type=Path, metavar="FILE", help="a table, workbook, FHIR or HL7 file"
    )
    add_options(options, importing)
    return options


class Option(NamedTuple):
    flag: str
    name: str  # of a detail of the man, or of a field of the request
    metavar: str  # empty for a switch
    help: str


PATHWAY_OPTIONS = {
    "diagnosis": (
        Option("--risk-groups", "risk_groups", "", "add his EAU, NCCN, Cambridge and CAPRA groups"),
        Option("--years", "years", "YEARS", "the horizon of the report (default: 10)"),
    ),
    "surveillance": (
        Option("--threshold", "risk_threshold_percent", "PERCENT", "one more risk schedule"),
        Option("--max-delay", "max_delay_months", "MONTHS", "caps the automatic schedule"),
        Option("--max-biopsies", "max_biopsies", "COUNT", "caps the automatic schedule"),
        Option("--own-dates", "own_biopsy_dates", "'DATE; DATE'", "one more schedule"),
    ),
    "radiotherapy": (
        Option("--window", "window_years", "YEARS", "how far ahead the risk looks (default: 3)"),
        Option("--hormones-from", "hormones_from", "DATE", "one more scenario"),
        Option("--hormones-at-psa", "hormones_at_psa", "NG/ML", "one more scenario"),
        Option("--phoenix-by", "phoenix_by", "DATE", "for the chance of reaching nadir + 2"),
        Option(
            "--parameter-interval", "parameter_interval", "", "the paper's interval as the range"
        ),
        Option("--dose-effect", "dose_effect", "", "add that of proust-lima-2008"),
        Option(
            "--age-effect", "age_effect", "", "add that of proust-lima-2008; not for the clinic"
        ),
    ),
}


def _model_options() -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(add_help=False)
    add = options.add_argument
    add("--model", required=True, metavar="NAME_OR_FILE", help="see 'prostate-horizon models'")
    add("--as-of", metavar="DATE", help="the consultation date (default: each man's last visit)")
    for pathway, own in PATHWAY_OPTIONS.items():
        add = options.add_argument_group(f"{pathway} models").add_argument
        for flag, name, metavar, text in own:
            if metavar:
                add(flag, dest=name, metavar=metavar, help=text)
            else:
                add(flag, dest=name, action="store_true", default=None, help=text)
    return options


def _job_options(command: str) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(add_help=False)
    add = options.add_argument
    if command == "simulate":
        add("--visits-out", type=Path, metavar="FILE", help="the visits, in the research layout")
    else:
        source = options.add_mutually_exclusive_group(required=True).add_argument
        source(
            "file",
            type=Path,
            nargs="?",
            metavar="FILE",
            help="a patient table, or the research layout's men",
        )
        source("--stored", action="store_true", help="the stored records")
        add(
            "visits",
            type=Path,
            nargs="?",
            metavar="VISITS",
            help="the research layout's id, time and y",
        )
        add("--save", type=Path, metavar="X.json", help="the model file")
        add_options(options)
    add("--report", type=Path, metavar="X.pdf", help="the results, with their charts")
    for setting in (each for each in SETTINGS if command in each.commands):
        if setting.choices:
            add(setting.flag, choices=setting.choices, help=setting.help)
        elif setting.metavar:
            several = "+" if setting.metavar == "TIME" else None
            add(setting.flag, nargs=several, metavar=setting.metavar, help=setting.help)
        else:
            add(setting.flag, action="store_const", const="yes", help=setting.help)
    return options


def parser() -> argparse.ArgumentParser:
    main = argparse.ArgumentParser(
        prog="prostate-horizon",
        description="A man's prostate cancer outlook. Without a command, opens the window.",
    )
    main.add_argument("--version", action="store_true", help="show the version")
    table = argparse.ArgumentParser(add_help=False)
    table.add_argument(
        "--out", type=Path, help="a .csv, .xlsx or .json file (default: CSV on standard output)"
    )
    reading, model = _reading_options(), _model_options()
    add = main.add_subparsers(dest="command", metavar="COMMAND").add_parser
    add("models", parents=[table], help="list the installed models")
    add("read", parents=[reading, table], help="show a patient table as it is understood")
    predict = add("predict", parents=[reading, model, table], help="estimates, as a table")
    predict.add_argument("--times", metavar="2,4,6", help="years from the pathway's start")
    report = add("report", parents=[reading, model], help="the printed report, for each man")
    report.add_argument("--out", type=Path, required=True, metavar="X.pdf")
    report.add_argument("--paper", choices=("A4", "Letter"), help="by default, the locale's")
    report.add_argument("--clinic", default="", metavar="NAME", help="for the head of each page")
    report.add_argument("--logo", type=Path, metavar="PICTURE", help="a PNG or JPEG file")
    add(
        "import",
        parents=[_reading_options(importing=True)],
        help="add a file to the stored records",
    )
    for command, text in COMMANDS.items():
        add(command, parents=[_job_options(command), table], help=text)
    approve = add(
        "approve", help="let consultations use a model that was fitted locally"
    ).add_argument
    approve("file", type=Path, metavar="MODEL", help="its file")
    approve("--by", required=True, metavar="NAME", help="who has read and approves its validation")
    add("withdraw", help="take an approved model out of use").add_argument("name", metavar="NAME")
    export = add(
        "export", help="the stored records, as a table that imports back whole"
    ).add_argument
    export("--out", type=Path, required=True, help="a .csv or .xlsx file")
    export("--id", help="only the man with this ID")
    export(
        "--pseudonymise", action="store_true", help="codes, no names or free text, shifted dates"
    )
    check = add("self-check", help="rerun the reference cases, for a pass sheet")
    check.add_argument(
        "--out", dest="pass_sheet", type=Path, metavar="OUT", help="a .pdf, .csv, .xlsx or .json"
    )
    check.set_defaults(command="self_check")
    return main
