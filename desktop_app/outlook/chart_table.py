"""A chart's figures as a table, for those who cannot see or hover over it."""

from desktop_app.outlook.chart import Chart, Label, Line, Points
from desktop_app.outlook.content import Table
from models.language import filled, tr


def chart_table(chart: Chart) -> Table:
    readings = sorted(chart.readings, key=lambda each: each.x * bool(chart.x.ticks))
    texts = [each.text for each in readings]
    if not (texts or chart.x.ticks):
        texts = [layer.text for layer in chart.layers if isinstance(layer, Label)]
    if texts:
        pairs = (text.partition(": ")[::2] for text in dict.fromkeys(texts))
        return Table(chart.title, (tr("Where"), tr("What it shows")), tuple(pairs))
    series = (each for each in chart.layers if isinstance(each, Line | Points))
    rows = tuple(
        (
            filled("{} {}", tr("Line") if isinstance(each, Line) else tr("Marks"), number),
            filled("{:.3g}", x),
            filled("{:.3g}", y),
        )
        for number, each in enumerate(series, 1)
        for x, y in zip(each.x, each.y, strict=True)
    )
    return Table(chart.title, (tr("Series"), chart.x.label, chart.y.label), rows)
