"""A man's dated events, as flags on a time axis."""

from desktop_app.outlook import palette
from desktop_app.outlook.chart import Axis, Label, Layer, Line, Points, Reading
from desktop_app.records.problems import capitalised
from models.language import tr
from models.patient import EventKind
from models.period import Period
from models.timeline import order, spell

_SHORT = {
    EventKind.HORMONE_THERAPY: tr("Hormones"),
    EventKind.BIOCHEMICAL_RECURRENCE: tr("PSA relapse"),
    EventKind.CLINICAL_RECURRENCE: tr("Recurrence"),
    EventKind.ASSAY_CHANGE: tr("New assay"),
    EventKind.DRUG_STOPPED: tr("Drug stopped"),
    EventKind.NEWER_HORMONAL_DRUG: tr("Hormonal drug"),
    EventKind.OTHER_TREATMENT: tr("Treatment"),
    EventKind.PROSTATE_CANCER_DEATH: tr("Death"),
    EventKind.OTHER_DEATH: tr("Death"),
}
_HEIGHTS = (0.8, 0.66, 0.52)  # of a chart, below its own labels
_LABEL_SHARE = 0.35  # of its width


def event_marks(period: Period, x: Axis, y: Axis) -> tuple[list[Layer], list[Reading]]:
    """Where events crowd, the later ones keep only their mark on the axis."""
    patient = period.patient
    events = {(scan.when, EventKind.MRI) for scan in patient.scans}
    events |= {(event.when, event.kind) for event in patient.events}
    layers: list[Layer] = []
    readings, width = [], _LABEL_SHARE * (x.high - x.low)
    free_from = dict.fromkeys(_HEIGHTS, x.low)
    foot = y.low + 0.035 * (y.high - y.low)
    for when, kind in sorted(events, key=lambda event: (order(event[0]), event[1])):
        time = period.clock.years(when)
        if not x.low <= time <= x.high:
            continue
        layers.append(Points((time,), (foot,), palette.PURPLE, "diamond", 9))
        readings.append(Reading(time, foot, f"{spell(when)}: {tr(kind)}"))
        leftwards = time + width > x.high
        begins = time - width * leftwards
        if share := next((share for share in _HEIGHTS if free_from[share] <= begins), None):
            free_from[share], top = begins + width, y.low + share * (y.high - y.low)
            name = _SHORT.get(kind, capitalised(tr(kind)))
            layers.append(Line((time, time), (y.low, top), palette.PURPLE, 1, dashed=True))
            layers.append(Label(time, top, name, palette.PURPLE, (float(leftwards), 0.5)))
    return layers, readings
