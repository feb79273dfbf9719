import csv
import re
from base64 import b64decode
from xml.etree import ElementTree

import pytest

from core.studies.charts import charts
from core.studies.file import load_study
from core.studies.plan import Plan
from core.studies.report import write_report
from core.studies.result import Result, Training
from core.studies.summary import Summary
from core.studies.tables import as_data

TWO = """\
games = ["flies.txt", "starfall"]
levels = [0]
repeats = 10
agents = ["rhea", "mcts"]
source = "A paper."
published = [{ name = "RHEA", win_percent = 44.8, best_scores = 7 }]
"""


def rows(file):
    with file.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


@pytest.fixture
def summary(plan_of, store):
    """RHEA wins 2 of 10 plays of flies and MCTS 9; both lose Starfall, with equal scores."""
    plan = plan_of(TWO)
    for play in plan.plays():
        is_flies = play.cell.level.game == "flies"
        win = is_flies and play.repeat < {"rhea": 2, "mcts": 9}[play.cell.variant.name]
        store.add(play, Result(win, 0.0 if is_flies else float(play.repeat), 10, 100, 0.01))
    return Summary(plan, store)


def test_the_figures_of_a_known_study(summary):
    data = as_data(summary)
    rhea, mcts = data["variants"]
    assert (rhea["win_percent"], mcts["win_percent"], data["complete"]) == (10, 45, True)
    assert (rhea["best_scores"], mcts["best_scores"]) == (1, 2)
    assert mcts["games"]["flies"]["mean_score"] == pytest.approx(0.9)  # a win counts as 1
    assert mcts["games"]["starfall"]["mean_score_high"] == pytest.approx(6.666, abs=1e-3)
    assert (rhea["published_win_percent"], mcts["published_win_percent"]) == (44.8, None)
    (paired,) = data["comparisons"]
    assert (paired["variant"], paired["pairs"], paired["win_points"]) == ("mcts", 20, 35)
    assert paired["p_value"] == pytest.approx(2 / 2**7)
    assert summary.score_signs("mcts", "rhea") == [1, 0]


def test_the_latex_table_has_each_game_with_intervals(summary, store):
    summary.titles["flies"] = "[50%] R&D_1"
    lines = write_report(summary, store)["latex"].read_text("utf-8").splitlines()
    assert lines[5].startswith(r"{[}50\%] R\&D\_1 & rhea & 10 & $20.0\;[5.7, 51.0]$ & ")
    assert lines[9] == r" & mcts & 10 & $0.0\;[0.0, 27.8]$ & $4.5\;[2.3, 6.7]$ \\"
    assert lines[11].startswith("All & rhea & 20 & $10.0") and lines[11].endswith(r"& -- \\")


def test_the_report_stands_alone_and_its_charts_are_the_svg_files(summary, store):
    files = write_report(summary, store)
    html = files["report"].read_text("utf-8")
    assert all(words in html for words in ("wins more", "44.80", "A paper."))
    assert "not finished" not in html and not re.search(
        r'<script|<link|src=|href="(?!data:|#)', html
    )
    links = dict(re.findall(r'download="(.*?)" href="data:image/svg\+xml;base64,(.*?)"', html))
    assert set(links) == {"win-rate.svg", "score.svg", "win-rate-by-game.svg"}
    for name, data in links.items():
        assert b64decode(data) == (files["charts"] / name).read_bytes()
    assert [bar.y[0].value for bar in charts(summary)[0].series] == [10, 45]
    assert sum(int(row["win"]) for row in rows(files["csv"])) == 11
    assert [row["wins"] for row in rows(files["summary_csv"])] == ["2", "2", "0", "9", "9", "0"]


@pytest.mark.parametrize("done", [0, 1, 3])
@pytest.mark.parametrize("training", [False, True])
def test_a_partial_study_has_a_report(study_file, training_file, store, done, training):
    plan = Plan(load_study(training_file if training else study_file()))
    result = Result(True, 1.0, 5, 50, 0.1)
    if training:
        result = Result(None, 1.0, 1, 50, 0.1, Training([(50, 1.0)], None, None, "{}"))
    for play in list(plan.plays())[:done]:
        store.add(play, result)
    summary = Summary(plan, store)
    files = write_report(summary, store)
    assert f"not finished: {done} of {plan.total}" in files["report"].read_text("utf-8")
    assert len(rows(files["csv"])) == done
    assert as_data(summary)["comparisons"][0]["pairs"] == done // 2


def test_learning_curves_are_averaged_at_equal_steps(training_file, store):
    plan = Plan(load_study(training_file))
    curves = [[(10, 1.0), (110, 5.0)], [(5, 0.0), (60, 3.0)]]
    for play, curve in zip(list(plan.plays())[::2], curves, strict=False):
        store.add(play, Result(None, curve[-1][1], 2, 9, 0.1, Training(curve, 0.5, 0.7, "{}")))
    summary = Summary(plan, store)
    found = dict(summary.figures[summary.names[0], "xor"].learning_curve())
    assert [found[steps].value for steps in (10, 59, 60, 109, 110)] == [0.5, 0.5, 2, 2, 4]
    files = write_report(summary, store)
    assert "Random play" in (files["charts"] / "learning-xor.svg").read_text("utf-8")
    assert len(list(files["agents"].iterdir())) == 2


def test_users_text_stays_text(plan_of, store):
    name = "=1+1, <b>bold</b> & {{ 7 }} $^$"
    plan = plan_of(
        f"title = '<i>t</i>'\ngames = 'flies.txt'\nagents = 'rhea'\n[[variants]]\nname = '{name}'"
    )
    for play in list(plan.plays())[:2]:
        store.add(play, Result(False, -3.0, 5, 50, 0.1))
    files = write_report(Summary(plan, store), store)
    html = files["report"].read_text("utf-8")
    assert "<b>" not in html and "<i>" not in html and "&lt;b&gt;bold" in html
    assert name in ElementTree.parse(files["charts"] / "win-rate.svg").getroot().itertext()
    row = rows(files["csv"])[1]
    assert (row["variant"], row["score"]) == (f"'{name}", "-3.0")
