"""The options that settle doubts about a file, and how a doubt names its option."""

import argparse
import shlex

from desktop_app.records.problems import Options, Question
from desktop_app.workbench.settings import PATHWAYS

# Those that hold for the whole file: their choices or metavar, and their help.
_WHOLE: dict[str, tuple[tuple[str, ...] | str, str]] = {
    "date_order": (("day-first", "month-first", "year-first"), "for dates like 03/04/2021"),
    "decimal": (("point", "comma"), "for numbers like 1,234"),
    "sheet": ("NAME", "the sheet to read, of several"),
    "encoding": ("NAME", "of text that is neither Unicode nor cp1252"),
    "undetectable": ("LIMIT|skip", "the assay's limit, for 'undetectable' or 0"),
    "same_day": (("first", "last", "lowest", "highest"), "which of a day's results counts"),
    "day_counts": (("1900", "1904"), "for dates like 44289"),
    "placeholder": (("skip", "keep"), "for a PSA of 999 or 9999"),
    "above_header": (("read", "skip"), "for results above the header"),
    "men": (("one",), "for a wide table of one man, without an ID"),
    "withdrawal": (("apply", "skip"), "for a stored result that may have been taken back"),
}
# Those that can be given once for each subject.
_EACH = {
    "column": ("HEADER=NAME|ignore", "what a column holds"),
    "test": ("TEST=psa|skip", "whether a laboratory's test is total PSA"),
    "unit": ("UNIT=skip|ng/mL", "for an unknown unit"),
    "status": ("STATUS=skip|keep", "for results that are not final"),
    "cell": ("ROW:HEADER=VALUE|skip", "mends a cell, or skips its row"),
}
_OF_THE_STORE = {"patient": ("ID=skip|same|new", "for a man who conflicts with a stored one")}


def _flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def _pair(text: str) -> tuple[str, str]:
    subject, equals, answer = text.partition("=")
    if not (equals and subject):
        raise argparse.ArgumentTypeError(f"'{text}' needs the form SUBJECT=ANSWER")
    return subject, answer


def add_options(parser: argparse.ArgumentParser, importing: bool = False) -> None:
    add = parser.add_argument_group("settling a doubt about the file").add_argument
    for option, (kind, text) in _WHOLE.items():
        if isinstance(kind, str):
            add(_flag(option), metavar=kind, help=text)
        else:
            add(_flag(option), choices=kind, help=text)
    for option, (metavar, text) in (_EACH | (_OF_THE_STORE if importing else {})).items():
        add(_flag(option), type=_pair, action="append", metavar=metavar, help=text)
    if importing:
        add("--pathway", choices=PATHWAYS, help="whose start the table's start date and age are")


def options_in(arguments: argparse.Namespace) -> Options:
    given = vars(arguments)
    each = {(o, subject): a for o in (*_EACH, *_OF_THE_STORE) for subject, a in given.get(o) or ()}
    return Options(each, **{option: given.get(option) for option in (*_WHOLE, "pathway")})


def remedy(question: Question) -> str:
    answers = [question.typed.split()[-1].upper()] if question.typed else []
    answers += [answer for answer, _ in question.answers][:4]
    whole = question.option in _WHOLE or not question.subject
    settings = (answer if whole else f"{question.subject}={answer}" for answer in answers)
    return (
        f"Give {' or '.join(f'{_flag(question.option)} {shlex.quote(each)}' for each in settings)}."
    )
