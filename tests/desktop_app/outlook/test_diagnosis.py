import re
from collections import Counter
from datetime import date

from hypothesis import given, settings
from hypothesis import strategies as st

from desktop_app.outlook.chart import Label, Points
from desktop_app.outlook.letter import letter
from desktop_app.outlook.pathways import outlook_of
from desktop_app.outlook.request import Request
from models.catalogue import load_model
from tests.men import DIAGNOSED_MEN, diagnosed
from tests.outlooks import chart, charts, rows


def printed(patient, **request):
    return outlook_of(patient, load_model("predict-1.1"), date.today(), Request("paper", **request))


def counts_in(text):
    text = text.replace("Fewer than 1", "0").replace("More than 99", "100")
    return [int(digits) for digits in re.findall(r"\d+", text)]


def test_the_worked_example_in_whole_men():
    found = printed(diagnosed(), years=15)
    assert "about 47 would be alive after 15 years" in found.headline
    assert "gain of 5 men in 100 (range 3 to 6)" in found.explanation
    # Prostate deaths by the yearly split: the web tool's icons show 12 and 7.
    assert rows(found, "Year by year")[14][1:7] == ("47", "17", "36", "52", "9", "39")
    assert rows(printed(diagnosed(), decimals=True), "Year by year")[9][1:4] == (
        "72.7",
        "8.0",
        "19.2",
    )
    assert "Not a confidence interval" in chart(found, "Survival compared").caption


@settings(max_examples=150)
@given(DIAGNOSED_MEN, st.integers(1, 15))
def test_no_two_views_differ_by_a_man(patient, year):
    found = printed(patient, years=year)
    row = rows(found, "Year by year")[year - 1]
    table, (gain, least, most) = list(map(int, row[1:7])), counts_in(row[7])
    assert least <= gain == table[3] - table[0] <= most
    assert table[4] <= table[1]
    his_own = found.aid.messages[1].parts[1].charts
    pictures = [
        each for each in (*his_own, *charts(found)) if each.title.startswith(("Conserv", "Radical"))
    ]
    bars = chart(found, "Out of 100")
    for option, expected in enumerate((table[:3], table[3:])):
        assert sum(expected) == 100
        icons = Counter()
        for layer in pictures[option].layers:
            icons[layer.symbol] += len(layer.x) * isinstance(layer, Points)
        assert [icons["man"], icons["cross"], icons["circle"]] == expected
        assert counts_in(pictures[2 + option].caption) == [year, *expected]
        assert [counts_in(line[1 + option])[0] for line in rows(found, "In words")] == expected
        (height, _) = [tick for tick in bars.y.ticks if counts_in(tick[1]) == [year]][option]
        labels = [int(x.text) for x in bars.layers if isinstance(x, Label) and x.y == height]
        segments = [expected[0] - gain * option, gain * option, *expected[1:]]
        assert labels == [count for count in segments if count]


def test_harms_are_sourced_and_not_individual_and_hormones_alone_are_not_offered():
    found = printed(diagnosed(), harm_years=12)
    labels = [x.text for x in chart(found, "Leaking urine").layers if isinstance(x, Label)]
    assert labels == ["Monitoring: 3 in 100", "Surgery: 24 in 100", "Radiotherapy: 8 in 100"]
    text = letter(found)
    assert "as quoted by Predict Prostate" in text
    assert "not worked out for you" in text
    assert "hormone therapy alone" not in text.lower()


def test_the_borrowed_effect_of_brca_is_disclosed_to_a_carrier():
    assert ["borrowed" in printed(diagnosed(brca=b)).basis for b in (True, None)] == [True, False]


def test_a_man_outside_the_model_keeps_his_groups_unless_it_has_spread():
    old = printed(diagnosed(age_at_diagnosis=96))
    assert (charts(old), len(rows(old, "Risk groups"))) == ([], 4)
    assert printed(diagnosed(nodes=True)).parts == ()
