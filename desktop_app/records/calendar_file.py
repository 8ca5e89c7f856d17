"""A decision's planned dates as an iCalendar file (RFC 5545), which does not say whose they are."""

from datetime import UTC, datetime, time, timedelta
from pathlib import Path
from uuid import UUID, uuid5

from desktop_app.records.decisions import option_in_words, without_free_text
from desktop_app.records.files import replacing
from desktop_app.records.problems import InputError
from models.language import tr
from models.patient import Decision, Step
from models.timeline import spell

_NAMESPACE = UUID("6f0c2f0e-5b0d-4a53-9d57-0c1a7e3b8f42")
_SUMMARIES = {
    Step.BIOPSY: tr("Biopsy due"),
    Step.PSA_TEST: tr("PSA test due"),
    Step.HORMONE_THERAPY: tr("Hormone therapy due to start"),
}


def write_calendar(path: Path, decision: Decision, key: str) -> None:
    """`key` is his record's, so that the same step on the same day is never entered twice."""
    from icalendar import Calendar, Event  # only here, to keep start-up fast

    if not decision.plan:
        raise InputError(tr("this decision has no planned dates to put in a calendar"))
    description = tr(
        "Planned on {}: {}. This is when it falls due, not an appointment. New results may change "
        "the plan, and more tests may follow these.",
        spell(decision.when),
        option_in_words(without_free_text(decision.option)),
    )
    calendar = Calendar()
    calendar.add("prodid", "-//Prostate Horizon//Planned dates//EN")
    calendar.add("version", "2.0")
    for planned in decision.plan:
        event = Event()
        event.add("uid", str(uuid5(_NAMESPACE, f"{key} {planned.step} {planned.when}")))
        event.add("dtstamp", datetime.combine(decision.when, time(), UTC))
        event.add("dtstart", planned.when)
        event.add("dtend", planned.when + timedelta(days=1))  # the end is exclusive
        event.add("summary", _SUMMARIES[planned.step])
        event.add("description", description)
        event.add("class", "PRIVATE")
        event.add("transp", "TRANSPARENT")
        calendar.add_component(event)
    with replacing(path) as scratch:
        scratch.write_bytes(calendar.to_ical())
