import shutil
import subprocess
from pathlib import Path
from typing import get_args
from xml.etree import ElementTree

import pytest
from sklearn.metrics import average_precision_score

import harness
from harness.boards.frame import Origin
from harness.boards.standings import Standing, Standings
from harness.config import PLOT_KINDS, Measure
from harness.reports.charts import lettering
from harness.reports.charts.scores import score_against_cost, why_no_chart
from harness.text.measures import TITLES
from tests import toy
from tests.conftest import unavailable
from tests.paper.conftest import probabilities
from tests.submission.conftest import with_mistakes

SVG = "{http://www.w3.org/2000/svg}"
BANGLA = "BERT ক্ষুদ্র বাংলা"


def scored(every, **changes):
    return {"predictions": with_mistakes(every), "probabilities": probabilities(every), **changes}


def texts(file):
    root = ElementTree.parse(file).getroot()
    return [" ".join(text.itertext()) for text in root.iter(f"{SVG}text")]


def data_of(chart, field):
    """The chart's datasets that have the field."""
    return [rows for rows in chart.to_dict()["datasets"].values() if field in rows[0]]


@pytest.fixture
def bangla_font():
    try:
        lettering.outline("ক", 8)
    except harness.HarnessError as error:
        unavailable(str(error))


@pytest.fixture
def arguments(entry, own_suite, toy_task):
    """For each kind."""
    two = [entry("a.json", scored(24), name=toy.HOSTILE), entry("b.json", scored(3))]
    small = entry("small.json", scored(2, train_size=16, partial=True), name=toy.HOSTILE)
    return {
        **{kind: [*two, "-t", toy_task] for kind in ("scores", "pr", "calibration")},
        "curve": [*two, small, "-t", toy_task],
        "matrix": own_suite,
        "overlap": [toy_task, "starter", "--measure", "pinc", "--measure", "ld"],
    }


@pytest.mark.slow
@pytest.mark.parametrize("kind", PLOT_KINDS)
def test_each_kind_is_a_column_wide_and_names_stay_text(cli, arguments, kind):
    done = cli("plot", kind, *arguments[kind], "-o", "figure.svg")
    assert done.code == 0 and not done.out, done.err
    root = ElementTree.parse("figure.svg").getroot()
    drawn_width = float(root.attrib["viewBox"].split()[2])
    # So the type is printed at nearly its own size.
    assert float(root.attrib["width"]) == 218 and drawn_width < 218 * 1.1
    assert {node.tag.removeprefix(SVG) for node in root.iter()} <= {
        *("svg", "g", "rect", "path", "line", "text", "tspan", "defs", "clipPath")
    }
    expected = {"matrix": "87.5", "overlap": "starter"}.get(kind, "=1 <img src=x onerror=alert(1)>")
    assert any(expected in text for text in texts("figure.svg"))


@pytest.mark.slow
def test_pdf_and_png_have_the_printed_size(cli, arguments):
    from PIL import Image

    for file in ("figure.pdf", "figure.png"):
        assert cli("plot", "pr", *arguments["pr"], "--width", "page", "-o", file).code == 0
    assert Image.open("figure.png").width == pytest.approx(16 / 2.54 * 300, abs=4)
    if not shutil.which("pdfinfo"):
        unavailable("needs poppler's pdfinfo")
    assert " 453 x " in subprocess.check_output(["pdfinfo", "figure.pdf"], text=True)


@pytest.mark.slow
def test_a_bangla_name_is_drawn_as_outlines(cli, entry, toy_task, bangla_font):
    cli("plot", "scores", entry("a.json", name=BANGLA), "-t", toy_task, "-o", "figure.svg")
    root = ElementTree.parse("figure.svg").getroot()
    (name,) = (group for group in root.iter(f"{SVG}g") if group.get("aria-label") == BANGLA)
    assert name[0].attrib["d"] == lettering.outline(BANGLA, 8).path
    assert not any("ক" in text for text in texts("figure.svg"))


def test_conjuncts_are_joined_and_vowel_signs_take_room(bangla_font):
    def width(text):
        return lettering.outline(text, 10).width

    assert width("ক্ষ") < 0.8 * (width("ক") + width("ষ"))
    assert width("BERT ক্ষ") == pytest.approx(width("BERT ") + width("ক্ষ"))
    assert width("বাং") > 1.5 * width("ব")


def test_a_script_with_no_font_is_refused_with_the_remedy(monkeypatch):
    monkeypatch.setattr(lettering, "font_files", list)
    with pytest.raises(harness.HarnessError, match=r"Bengali.*fonts-noto"):
        lettering.outline("বাংলা", 8)


def test_lines_differ_in_dash_and_shape_and_give_scikit_learn_s_average(entry, toy_task):
    files = [entry(f"{every}.json", scored(every)) for every in (3, 4, 6)]
    chart = harness.plot("pr", files, toy_task)
    marks = [layer["mark"] for layer in chart.to_dict()["vconcat"][0]["layer"]]
    assert len({str(mark["strokeDash"]) for mark in marks if mark["type"] == "line"}) == 3
    assert len({mark["shape"] for mark in marks if mark["type"] == "point"}) == 3
    average = average_precision_score(toy.labels("test"), probabilities(4))
    assert [f"4: AP {100 * average:.2f}"] in [rows[0]["name"] for rows in data_of(chart, "name")]


def test_a_curve_has_each_size_s_score_and_ends_at_the_whole_split(entry, toy_task):
    sized = [{"train_size": 16, "partial": True, "predictions": with_mistakes(2)}, {}]
    files = [entry(f"{number}.json", run, name="M") for number, run in enumerate(sized)]
    (points,) = data_of(harness.plot("curve", files, toy_task, metric="accuracy"), "low")
    assert [(point["x"], round(point["y"])) for point in points] == [(16, 50), (96, 79)]


def test_a_curve_and_a_table_of_what_evaluate_gives_for_several_sizes(toy_task):
    sized = harness.evaluate("baseline/svm:U", toy_task, train_size=[8, 32], seeds=2)
    (points,) = data_of(harness.plot("curve", sized), "low")
    expected = [(8, 100 * sized[0].score), (32, 100 * sized[1].score)]
    assert [(point["x"], point["y"]) for point in points] == expected
    assert "(train size 8)" in harness.export(sized, split="validation")


@pytest.mark.slow
def test_a_figure_taller_than_a_page_is_refused(cli, entry, toy_task):
    files = [entry(f"{number}.json", name=f"{number} {'long ' * 15}name") for number in range(25)]
    assert cli("plot", "scores", *files, "-t", toy_task, "-o", "figure.pdf").refused("taller")


def test_what_a_plot_cannot_show_is_said(cli, entry, toy_task):
    labels_only, with_scores = entry("a.json"), entry("b.json", scored(3))
    rest = ["-t", toy_task, "-o", "figure.svg"]
    assert cli("plot", "pr", labels_only, *rest).refused("scores for each pair")
    assert cli("plot", "calibration", labels_only, *rest).refused("--calibrate")
    assert cli("plot", "curve", with_scores, *rest).refused("--train-size")
    nine = [entry(f"{number}.json", scored(number)) for number in range(2, 11)]
    assert cli("plot", "pr", *nine, *rest).refused("9 lines", "--top")
    assert not Path("figure.svg").exists()


@pytest.mark.parametrize(
    ("given", "named"),
    [
        ("score", "Did you mean 'scores'"),
        ("scores --measure pinc", "--measure"),
        ("scores -t bnpc -t mrpc", "one --task"),
        ("matrix -t bnpc", "--suite"),
        ("pr --suite core", "--task"),
        ("pr --metric f1", "--metric"),
        ("curve", "--train-size"),
        ("overlap", "Name the tasks"),
        ("overlap starter --top 2", "--top"),
    ],
)
def test_bad_usage(cli, given, named):
    done = cli("plot", *given.split(), "-o", "figure.pdf")
    assert done.code == 2 and named in done.err


def test_only_three_formats_and_every_measure(cli):
    assert cli("plot", "scores", "-o", "figure.jpg").code == 2
    assert list(get_args(Measure)) == list(TITLES)


def test_sizes_of_rows_with_no_score_are_not_called_undeclared():
    row = Standing("M", Origin.PREDICTIONS, [], "f1", parameters=5)
    table = Standings("suite", "f1", "f1", [row])
    assert score_against_cost(table, "Parameters") is None
    assert "have no score" in why_no_chart(table, "Parameters")
    assert "None of these rows" in why_no_chart(table, "Training seconds")
