"""Grades, stages, events and yes-or-no findings as people write them."""

import re

from desktop_app.records.problems import InputError, quoted
from models.language import tr
from models.pathway import Pathway
from models.patient import EventKind, Step, grade_groups

_YES = {"1", "yes", "y", "true", "positive", "present", "ja", "wahr", "oui", "vrai", "sí"}
_NO = {"0", "no", "n", "false", "negative", "absent", "nein", "falsch", "non", "faux"}
_PALPABLE = {"palpable", "abnormal", "suspicious"}
_NOT_PALPABLE = {"not palpable", "impalpable", "non-palpable", "normal", "benign"}
_NO_CANCER = {"no cancer", "benign", "negative"}
_EVENTS = {kind.lower(): kind for kind in EventKind} | {
    alias: kind
    for kind, aliases in {
        EventKind.PROSTATECTOMY: ("radical prostatectomy", "surgery", "rp", "rarp", "ralp"),
        EventKind.RADIOTHERAPY: ("radiation", "radiation therapy", "rt", "ebrt"),
        EventKind.FOCAL_THERAPY: ("hifu", "cryotherapy"),
        EventKind.HORMONE_THERAPY: ("adt", "ht", "hormones", "androgen deprivation"),
        EventKind.NEWER_HORMONAL_DRUG: (
            "abiraterone",
            "enzalutamide",
            "apalutamide",
            "darolutamide",
        ),
        EventKind.CHEMOTHERAPY: ("cabazitaxel",),
        EventKind.BIOCHEMICAL_RECURRENCE: ("biochemical failure", "bcr"),
        EventKind.CLINICAL_RECURRENCE: ("clinical failure",),
        EventKind.OTHER_TREATMENT: (
            "treatment",
            "treated",
            "radical treatment",
            "active treatment",
            "later treatment",
        ),
        EventKind.METASTASIS: ("metastases",),
        EventKind.DEATH: ("died",),
        EventKind.PROSTATE_CANCER_DEATH: ("prostate cancer death", "died of prostate cancer"),
        EventKind.OTHER_DEATH: ("other death", "death from other causes"),
        EventKind.LAST_CONTACT: ("last seen", "last follow up", "alive", "censored"),
        EventKind.TURP: ("holep",),
        EventKind.DRUG_STOPPED: ("finasteride stopped", "dutasteride stopped"),
        EventKind.ASSAY_CHANGE: ("assay change",),
    }.items()
    for alias in aliases
}
_NOT_THIS_CANCER = re.compile(
    r"\b(non ?|not (of |from |due to |related to )?|unrelated to |other than )(prostat|pca|cancer)"
)
_THIS_CANCER = re.compile(r"prostat(?!it)|^(pca|pc|cap|pcsm|m?crpc|c61(\.?[0-9x])?|185)$")
_VAGUE_CAUSE = re.compile(
    r"(metastatic |progressive )?(cancer|carcinoma|disease)( related| progression)?|progression"
    r"|carcinomatosis|metastas[ei]s|dead|died|death|dod|none|[\d.]*|.|c(7[6-9]|80).*|r99"
    r"|(cause )?(not|un).*(known|stated|recorded|specified|clear|certain|determined)( causes?)?"
)


def _plain(text: str) -> str:
    """Lower case, and a code such as 1.0 or 1E+00 as the 1 that it is."""
    return re.sub(r"^(\d+)([.,]0+)?(e\+?0+)?$", r"\1", text.lower().removesuffix("."))


def parse_yes_no(text: str) -> bool:
    if _plain(text) not in _YES | _NO:
        raise InputError(tr("{} is not yes or no (1 or 0)", quoted(text)))
    return _plain(text) in _YES


def parse_brca(text: str) -> bool:
    return bool(re.fullmatch(r"brca ?[12]|carrier", _plain(text))) or parse_yes_no(text)


def parse_spread(text: str, letter: str) -> bool:
    """Yes or no, or the category of TNM that begins with `letter`."""
    if found := re.fullmatch(f"[cp]?{letter}([01])[abc]?", _plain(text)):
        return found[1] == "1"
    return parse_yes_no(text)


def parse_pathway(text: str) -> Pathway:
    if text.lower() not in list(Pathway):
        raise InputError(
            tr("{} is not one of these pathways: {}", quoted(text), ", ".join(Pathway))
        )
    return Pathway(text.lower())


def parse_step(text: str) -> Step:
    for step in Step:
        if step.lower() == text.lower():
            return step
    raise InputError(tr("{} is not one of these steps: {}", quoted(text), ", ".join(Step)))


def parse_examination(text: str) -> bool:
    if _plain(text) not in _YES | _NO | _PALPABLE | _NOT_PALPABLE:
        raise InputError(tr("{} is not 'palpable' (1) or 'not palpable' (0)", quoted(text)))
    return _plain(text) in _YES | _PALPABLE


def parse_gleason(text: str) -> str:
    bare = re.sub(r"gleason|\s", "", _plain(text))
    if re.fullmatch(r"[6-9]|10", bare):
        return bare
    if found := re.fullmatch(r"(?:(\d+)\()?([2-5])\+([2-5])(?:\)|=(\d+))?", bare):
        total = found[1] or found[4]
        if total is None or int(total) == int(found[2]) + int(found[3]):
            return f"{found[2]}+{found[3]}"
    raise InputError(tr("{} is not a Gleason score, such as 3+4", quoted(text)))


def parse_grade_group(text: str) -> int:
    prefix = r"(?:g?gg|isup|grade group|group)? ?"
    if found := re.fullmatch(prefix + "([1-5])", _plain(text)):
        return int(found[1])
    if "+" in text or re.fullmatch("(gleason ?)?(6|8|9|10)", _plain(text)):
        return grade_groups(parse_gleason(text))[0]
    raise InputError(tr("{} is not a grade group (1 to 5) or Gleason patterns (3+4)", quoted(text)))


def parse_biopsy(text: str) -> int:
    return 0 if _plain(text) in {"0", *_NO_CANCER} else parse_grade_group(text)


def parse_stage(text: str) -> str:
    if found := re.fullmatch(r"(?:c?t)? ?([12][abc]?|3[ab]?|4)", _plain(text)):
        return f"T{found[1]}"
    raise InputError(tr("{} is not a clinical T stage, such as T1c or cT2a", quoted(text)))


def parse_event(text: str) -> EventKind:
    if kind := _EVENTS.get(re.sub("[_-]", " ", _plain(text))):
        return kind
    raise InputError(tr("{} is not one of these events: {}", quoted(text), ", ".join(EventKind)))


def parse_cause_of_death(text: str) -> EventKind:
    """A code of the table's own, or a cancer that is not named, says only that he died."""
    words = re.sub("[_-]", " ", _plain(text))
    if _NOT_THIS_CANCER.search(words):
        return EventKind.OTHER_DEATH
    if _THIS_CANCER.search(words):
        return EventKind.DEATH if "benign" in words else EventKind.PROSTATE_CANCER_DEATH
    is_vague = _VAGUE_CAUSE.fullmatch(words) or words in _YES | _NO
    return EventKind.DEATH if is_vague else EventKind.OTHER_DEATH
