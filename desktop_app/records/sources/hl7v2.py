"""HL7 version 2 result messages (ORU), with corrections and deletions applied."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from desktop_app.records.problems import InputError, place_in_words
from desktop_app.records.sources.listing import Listing
from desktop_app.records.sources.sheet import Sheet
from models.language import tr
from models.progress import Progress, watched

_SEGMENTS = ("MSH", "PID", "OBR", "OBX")
_COMMENT = re.compile(r"(?i)(?!less|greater|more|.*detect)[a-z]+ [a-z]+\b.*")
_UNSETTLED = ("P", "R", "S", "I")


@dataclass(eq=False)
class _Result:
    sent: str
    place: str
    order: tuple[str, ...]  # what makes a later message one about the same result
    cells: dict[str, str]


def _field(segment: Any, field: int, component: int = 1, repeat: int = 1) -> str:
    try:
        text = str(segment.extract_field(1, field, repeat, component)).strip()
    except IndexError:
        return ""
    return "" if text == '""' else text


def _day(timestamp: str) -> str:
    """The local day, whatever time and zone follow it."""
    return timestamp[:8] if re.match(r"\d{8}", timestamp) else timestamp


def _patient(pid: Any) -> dict[str, str]:
    repeats = range(1, len(pid(3)) + 1) if len(pid) > 3 else range(0)
    chosen = next((repeat for repeat in repeats if _field(pid, 3, 5, repeat) == "MR"), 1)
    return {
        "patient_id": _field(pid, 3, 1, chosen) or _field(pid, 2),
        "issuer": _field(pid, 3, 4, chosen),
        "name": " ".join(filter(None, (_field(pid, 5, part) for part in (2, 3, 1)))),
        "birth_date": _day(_field(pid, 7)),
    }


def _observation(obx: Any, obr: Any) -> dict[str, str]:
    # The code may be the laboratory's own, with LOINC as the alternative.
    code = _field(obx, 3, 4 if _field(obx, 3, 6) == "LN" else 1)
    value = _field(obx, 5)
    if _field(obx, 2) == "SN":
        value = "".join(_field(obx, 5, part) for part in range(1, 5))
    elif _field(obx, 2) in ("CE", "CWE"):
        value = _field(obx, 5, 2) or value
    if len(obx) > 5 and len(obx(5)) > 1:
        value = str(obx(5))  # several values, which the user must choose among
    if _field(obx, 8) in ("<", ">") and value[:1] not in "<>":  # off the instrument's scale
        value = _field(obx, 8) + value
    cancelled = obr is not None and _field(obr, 25) == "X"
    return {
        "date": _day(_field(obx, 14) or (_field(obr, 7) if obr is not None else "")),
        "test_code": code,
        "test": _field(obx, 3, 2) or code,
        "result": value,
        "unit": _field(obx, 6),
        "status": "X" if cancelled else _field(obx, 11),
    }


def _results(message: Any, number: int, listing: Listing) -> Iterator[_Result]:
    header, patient, obr = message[0], None, None
    if _field(header, 9) != "ORU" or _field(header, 11) in ("T", "D"):
        what = tr("training messages") if _field(header, 9) == "ORU" else tr("other messages")
        listing.left_out[what] += 1
        return
    for segment in message:
        kind = str(segment[0])
        if kind == "PID":
            patient, obr = _patient(segment), None
        elif kind == "OBR":
            obr = segment
        elif kind == "OBX":
            if not (patient and patient["patient_id"]):
                raise InputError(tr("message {} has a result but no patient ID", number))
            cells = patient | _observation(segment, obr)
            if _field(segment, 2) in ("TX", "FT") and _COMMENT.fullmatch(cells["result"]):
                listing.left_out[tr("comments")] += 1
                continue
            filler = _field(obr, 3) if obr is not None else ""
            order = (
                cells["patient_id"],
                filler or cells["date"],
                cells["test_code"],
                _field(segment, 4),
            )
            yield _Result(_field(header, 7), f"message {number}", order, cells)


def hl7_sheet(text: str, progress: Progress) -> Sheet:
    import hl7

    lines = [line.strip() for line in text.splitlines()]  # which also drops the wire's framing
    messages = hl7.split_file("\r".join(_wanted(lines)))
    listing, results = Listing(), list[_Result]()
    for number, message in enumerate(watched(messages, len(messages), tr("Opening"), progress), 1):
        try:
            parsed = hl7.parse(message)
        except (hl7.HL7Exception, IndexError, AssertionError):
            raise InputError(tr("message {} is not HL7", number)) from None
        results += _results(parsed, number, listing)

    _check_issuers(results)
    standing: dict[tuple[str, ...], list[_Result]] = {}
    for result in sorted(results, key=lambda result: result.sent[:14].ljust(14, "0")):
        _apply(result, standing.setdefault(result.order, []))
    for result in (result for versions in standing.values() for result in versions):
        listing.add(result.place, **result.cells)
    return listing.sheet()


def _check_issuers(results: list[_Result]) -> None:
    """Two hospitals can give one number to two men. Their birth dates would show it."""
    first: dict[str, dict[str, str]] = {}
    for result in (each for each in results if each.cells["issuer"]):
        here, there = result.cells, first.setdefault(result.cells["patient_id"], result.cells)
        if here["issuer"] != there["issuer"] and not (here["birth_date"] and there["birth_date"]):
            raise InputError(
                tr(
                    "{} has an earlier message's ID from another issuer, and no birth date shows "
                    "that it is the same man",
                    place_in_words(result.place),
                )
            )


def _wanted(lines: list[str]) -> Iterator[str]:
    begun = False
    for line in lines:
        begun = begun or line.startswith("MSH")
        if begun and line.startswith(_SEGMENTS):
            yield line


def _apply(result: _Result, versions: list[_Result]) -> None:
    """`versions` are what stands so far of the same result."""
    status = result.cells["status"]
    settled = [each for each in versions if each.cells["status"] not in _UNSETTLED]
    if status == "U":  # made final without being sent again
        for each in versions:
            each.cells["status"] = each.cells["status"] if each in settled else "F"
        return
    if status in _UNSETTLED and settled:
        return
    replaced = (
        list(versions)
        if status in ("C", "D", "W", "X")
        else [v for v in versions if v not in settled]
    )
    # They stay in the listing as withdrawn, since the store may hold them from an earlier file.
    for each in replaced:
        each.cells["status"] = "D"
    versions.append(result)
