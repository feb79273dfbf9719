import csv
import io
import math
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QMenu

from core.runs.records import Edit, Moment, Progress
from workbench.panels.evolution import EvolutionPanel
from workbench.panels.fitness import FitnessPanel
from workbench.panels.game import GamePanel
from workbench.panels.genome import GenomePanel
from workbench.panels.metrics import MetricsPanel
from workbench.panels.species import SpeciesPanel
from workbench.plots.plot import thinned
from workbench.plots.time_axis import ChartRun, TimeAxis
from workbench.shell.theme import DARK, OPERATOR_COLOURS

CHARTS = (SpeciesPanel, FitnessPanel, EvolutionPanel)
PANELS = (GamePanel, GenomePanel, *CHARTS)
LEFT, KEY = Qt.MouseButton.LeftButton, Qt.Key


@pytest.fixture
def chart(panel, records):
    def make(kind, series=None, setup=records.setup, size=(520, 360), **options):
        view = panel(kind, setup, size)
        view.show_series(series or records.series(records.moments(**options)))
        view.grab()
        return view

    return make


@pytest.fixture
def training(records):
    return replace(records.setup, training=True, settings={"run.agent": "hybrid"})


@pytest.fixture
def trained(records):
    """A series with a generation for each set of changes, each of which spends 100 steps."""

    def make(*changes):
        scored = [replace(records.population(at), **each) for at, each in enumerate(changes)]
        return records.series(
            Moment(
                0, at, scored=each, population=each, progress=Progress("neat", 0, 100 * at + 100)
            )
            for at, each in enumerate(scored)
        )

    return make


@pytest.fixture
def long(records):
    """20,000 generations, each with its number as its best fitness."""
    one = records.series(records.moments(1))
    rows, numbers = np.repeat(one.rows[:1], 20_000), np.arange(20_000)
    rows["generation"] = rows["undecided_best"] = numbers
    rows["tick"] = numbers // 2
    species = np.column_stack([numbers, numbers // 7 + 1, np.full(20_000, 3)]).astype(np.int32)
    return replace(one, rows=rows, species=species, species_figures=None)


def point_at(view, x, value=None, lane=-1):
    view.settle()
    return view.plotted[lane].point(x, value).toPoint()


def read_at(view, x):
    view.settle()
    view.time.point_at(x)
    return [text for text, _ in view.controls.readings()]


def curve(view, label):
    view.settle()
    return next(c for plot in view.plotted for c in plot.curves if c.key.label == label)


def turn_wheel(view, x, notches):
    port, place = view.graphics.viewport(), QPointF(point_at(view, x))
    event = QWheelEvent(
        place, port.mapToGlobal(place), QPoint(), QPoint(0, 120 * notches), Qt.MouseButton.NoButton,
        Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False,
    )  # fmt: skip
    QApplication.sendEvent(port, event)


def button(view, label):
    return next(each for bar in view.legends for each in bar.buttons if each.text() == label)


@pytest.mark.parametrize("kind", [*PANELS, MetricsPanel])
def test_an_empty_panel_says_what_will_appear(panel, records, see, kind):
    view = panel(kind)
    view.show_series(records.series([]))
    assert set(see(view).words) == {kind.hint}


@pytest.mark.parametrize("kind", PANELS)
@pytest.mark.parametrize("fitness", [(0, 0, 0), (1e6,) * 3, (math.nan,) * 3, (-1e6, 1e300, 1e-9)])
def test_odd_fitness_is_drawn_at_any_size(panel, records, see, kind, fitness):
    scored = records.population(0, np.array(fitness, float))
    moment = Moment(0, 0, records.scene(), scored=scored, population=scored)
    for size, is_all in ((200, 110), False), ((900, 110), False), ((200, 700), True):
        view = panel(kind, size=size)
        view.switches = {name: on or is_all for name, on in view.switches.items()}
        view.show_moment(moment)
        view.show_series(records.series([moment]))
        assert len(see(view).words) > 1


@pytest.mark.parametrize("kind", CHARTS)
def test_a_click_seeks_and_a_drag_pans(chart, qtbot, kind):
    view, seeks = chart(kind), []
    view.time_clicked.connect(lambda *when: seeks.append(when))
    port = view.graphics.viewport()
    view.time.zoom_to(5, 15)
    qtbot.mouseClick(port, LEFT, pos=point_at(view, 13))
    start, end = point_at(view, 12), point_at(view, 9)
    qtbot.mousePress(port, LEFT, pos=start)
    qtbot.mouseMove(port, end)
    qtbot.mouseRelease(port, LEFT, pos=end)
    assert seeks == [(6, 13)] and view.time.zoom == pytest.approx((8, 18), abs=0.05)


def test_the_wheel_zooms_linked_charts_down_to_every_generation(panel, records, long, qtbot):
    time, views = TimeAxis(), [panel(kind) for kind in CHARTS]
    for view in views:
        view.link(time)
    time.show_runs([ChartRun("", long, records.setup)])
    species, fitness, _ = views
    assert len(curve(fitness, "best").x) < 500
    for _ in range(20):
        turn_wheel(fitness, 12_345, 1)
    low, high = time.zoom
    assert low < 12_345 < high < low + 100
    best = curve(fitness, "best")
    assert best.y.tolist() == best.x.tolist() == list(range(int(low), math.ceil(high) + 1))
    species.settle()
    assert species.plotted[0].stack.x.tolist() == best.x.tolist()
    qtbot.keyClick(species, KEY.Key_0)
    assert time.zoom is None and time.view()[1] == (0, 19_999)


def test_the_keyboard_zooms_pans_points_and_seeks(chart, long, qtbot):
    view, seeks = chart(FitnessPanel, long), []
    view.time_clicked.connect(lambda *when: seeks.append(when))
    view.show_cursor(5000)
    qtbot.keyClicks(view, "+" * 10)
    low, high = view.time.zoom
    assert low < 5000 < high < low + 20
    for _ in range(3):
        qtbot.keyClick(view, KEY.Key_Right, Qt.KeyboardModifier.ShiftModifier)
    qtbot.keyClick(view, KEY.Key_Left)
    qtbot.keyClick(view, KEY.Key_Return)
    assert seeks == [(2514, 5029)] and "best: 5,029" in view.accessibleDescription()
    low, high = view.time.zoom
    qtbot.keyClick(view, KEY.Key_PageUp)
    assert view.time.zoom[1] == pytest.approx((low + high) / 2)


def test_a_play_without_a_recording_is_followed_and_fitted(panel, records, long, qtbot):
    def series(latest):
        return long.where(long.rows["generation"] >= 20_000 - latest)

    live = SimpleNamespace(series=series)
    playhead = SimpleNamespace(recording=None, live=live, setup=records.setup, length=lambda: 1)
    view = panel(FitnessPanel)
    view.time.whole = False

    def shows(*span):
        view.time.follow(playhead)
        return bool(view.plotted) and view.plotted[0].span == span

    qtbot.waitUntil(lambda: shows(19_400, 19_999))
    qtbot.keyClick(view, KEY.Key_0)
    qtbot.waitUntil(lambda: shows(0, 19_999))


def test_a_zoomed_chart_keeps_the_playing_cursor_in_view(chart, long):
    view = chart(FitnessPanel, long)
    view.time.zoom_to(100, 200)
    for generation in range(150, 400):
        view.show_cursor(generation)
        assert view.time.view()[1][0] <= generation <= view.time.view()[1][1]


@pytest.mark.parametrize("kind", CHARTS)
def test_edits_and_the_cursor_are_marked_at_their_generations(chart, see, kind):
    view = chart(kind, edit_at=7)
    view.show_cursor(15)
    seen = see(view)
    assert "threshold = 2.0" in seen.words
    for colour, generation in ((DARK.edit, 7), (DARK.text, 15)):
        commonest = np.bincount(seen.where(colour, 20)[:, 0]).argmax()
        assert commonest == pytest.approx(point_at(view, generation).x(), abs=1.5)
    assert view.tip_at(QPointF(point_at(view, 7))) == "rhneat.threshold = 2.0"


def test_a_win_does_not_flatten_the_curves(chart, see, qtbot):
    view = chart(FitnessPanel, win_at=11)
    low, high = view.plotted[-1].limits
    assert -2 < low <= 0 and 11 <= high < 13
    wins = see(view).where(DARK.good, 60)
    assert (np.abs(wins[:, 0] - point_at(view, 11).x()) < 3).any()
    qtbot.mouseMove(view.graphics.viewport(), point_at(view, 8.2))
    assert {"Generation 8", "best: 6"} <= set(see(view).words)


def test_a_legend_switches_its_curve_by_keyboard(chart, see, qtbot):
    view = chart(FitnessPanel)
    before = len(see(view).where(DARK.negative))
    qtbot.keyClick(button(view, "score"), KEY.Key_Space)
    assert before > 200 and not len(see(view).where(DARK.negative))
    assert [each.partition(":")[0] for each in read_at(view, 8)] == ["Generation 8", "mean", "best"]


def test_a_log_scale_spaces_decades_evenly(chart, trained, training, qtbot):
    series = trained(*({"fitness": np.full(3, best)} for best in (0, 0.001, 0.1, 10, 1000.0)))
    view = chart(FitnessPanel, series, training)
    qtbot.keyClick(view, KEY.Key_L)
    heights = [point_at(view, 1, value).y() for value in (0.001, 0.1, 10, 1000)]
    assert np.ptp(np.diff(heights)) <= 1 and heights[0] - heights[-1] > 200
    assert {"0.001", "1", "1,000"} <= set(view.plotted[0].labels(300))


def test_the_time_axis_can_be_in_steps(chart, trained, training, qtbot):
    view, seeks = chart(FitnessPanel, trained(*[{}] * 30), training), []
    view.time_clicked.connect(lambda *when: seeks.append(when))
    qtbot.keyClick(view, KEY.Key_X)
    assert curve(view, "best").x.tolist() == list(range(100, 3100, 100))
    view.time.zoom_to(1000, 1500)
    qtbot.mouseClick(view.graphics.viewport(), LEFT, pos=point_at(view, 1210))
    assert seeks == [(0, 11)] and read_at(view, 1200)[0] == "Generation 11, game step 1,200"


def test_a_long_play_in_ticks_zooms_to_every_generation(chart, long):
    view = chart(FitnessPanel, long)
    view.set_switch("steps", True)
    view.time.zoom_to(7000, 7010)
    best = curve(view, "best")
    assert set(range(14_000, 14_021)) <= set(best.y) and (best.x == best.y / 2).all()


def test_the_spread_stays_within_the_worst_and_the_best(chart, trained, training):
    series = trained({"fitness": np.array([9, 9, 500.0])}, {"fitness": np.array([-90, -3, -3.0])})
    low, high = curve(chart(FitnessPanel, series, training), "mean").band
    assert (low[0], high[1]) == (9, -3)
    older = replace(series, rows=series.rows.copy())
    older.rows["undecided_worst"] = math.nan
    assert curve(chart(FitnessPanel, older, training), "mean").band[0][0] == 0


def test_training_shows_its_stages_the_unseen_score_and_random_play(chart, records, training, see):
    stages = [(0, "attention"), (0, "neat"), (1, "attention"), (1, "neat"), (2, "tuning")]
    progress = Progress("neat", 0.5, 0, random_score=-40.0)
    scored = [replace(records.population(at), stage=stage, unseen=1.5) for at, stage in stages]
    moments = [
        Moment(0, 0, scored=each, population=each if at in (1, 3, 4) else None, progress=progress)
        for at, each in enumerate(scored)
    ]
    view = chart(FitnessPanel, records.series(moments), training)
    assert {"attention", "NEAT", "tuning", "unseen seeds", "random"} <= set(see(view).words)
    assert view.plotted[0].limits[0] < -40
    assert {"unseen seeds: 1.5", "attention best: 3"} <= set(read_at(view, 1))
    assert not any("tuning" in line for line in read_at(view, 1))


def test_species_are_stacked_in_their_colours_and_can_be_picked(chart, see, qtbot):
    view = chart(SpeciesPanel)
    seen = see(view)
    areas = [len(seen.where(view.species_colour(species), 0)) for species in (1, 2)]
    assert areas[0] / areas[1] == pytest.approx(2, rel=0.03)
    with qtbot.waitSignal(view.selected) as picked:
        qtbot.mouseClick(view.graphics.viewport(), LEFT, pos=point_at(view, 9, 2.5))
    assert picked.args[0].species == 2 and not len(see(view).where(view.species_colour(1), 0))
    qtbot.keyClick(view, KEY.Key_Down)
    assert view.selection.species == 1


@pytest.fixture
def lives(trained):
    """Species 1 lasts, and improves in generation 1. 13 ends after 1, and 25 is born in 2."""
    ids = ([1, 1, 13], [1, 1, 13], [1, 25, 25], [1, 25, 25])
    fitness = ([1, 2, 7], [1, 3, 6], [3, 4, 5], [2, 6, 1])
    pairs = zip(ids, fitness, strict=True)
    return trained(*({"species": np.array(i), "fitness": np.array(f, float)} for i, f in pairs))


def test_species_that_live_together_differ_in_colour_in_every_view(chart, panel, lives, training):
    colour = chart(SpeciesPanel, lives, training).species_colour
    assert colour(1) not in (colour(13), colour(25))
    assert panel(GenomePanel, training).species_colour(25) == colour(25)


@pytest.mark.parametrize(
    ("part", "expected"),
    [
        ("species-fitness", {"species 1, fitness: 2", "species 25, fitness: 6"}),
        ("age", {"species 1, age: 3", "species 25, age: 1"}),
        ("stagnation", {"species 1, stagnation: 2", "species 25, stagnation: 0"}),
        ("turnover", {"alive: 2", "lone: 1", "born: 0", "ended: 0"}),
    ],
)
def test_each_species_has_its_fitness_age_and_stagnation(chart, lives, training, part, expected):
    view, menu = chart(SpeciesPanel, lives, training), QMenu()
    view.fill_menu(menu)
    next(each for each in menu.actions() if each.text() == view.titles[part]).trigger()
    assert set(read_at(view, 3)) == {"Generation 3", *expected}


def test_an_older_recording_shows_what_its_sizes_tell(chart, lives, training, see):
    older = replace(lives, rows=lives.rows.copy(), species_figures=None)
    older.rows["species_born"] = older.rows["species_ended"] = math.nan
    view = chart(SpeciesPanel, older.where(older.rows["generation"] > 0), training)
    view.controls.show_parts(["age", "turnover"])
    assert read_at(view, 1) == ["Generation 1", "alive: 2", "lone: 1"]
    assert {"species 25, age: 0", "born: 1", "ended: 1"} <= set(read_at(view, 2))
    assert not any("species 1," in line for line in read_at(view, 2))
    view.controls.show_parts(["stagnation"])
    assert "lacks these figures" in see(view).text


def test_evolution_shows_genes_mutations_and_ties(chart, records):
    scored = records.population(5, (1.0, 1.0, 2.0))
    moment = Moment(0, 5, records.scene(), scored=scored, population=scored)
    facts = read_at(chart(EvolutionPanel, records.series([moment])), 5)
    assert {"links: 3", "hidden nodes: 0", "add link: 3", "tied fitness: 67%"} <= set(facts)


@pytest.mark.parametrize("height", [110, 150, 190, 260])
def test_a_small_chart_shows_only_the_lanes_that_can_be_read(chart, height):
    view = chart(EvolutionPanel, size=(340, height))
    assert min(plot.rect.height() for plot in view.plotted) >= 30
    shown = len(view.plotted)
    assert view.controls.options.text().startswith("Options" if shown == 3 else f"{shown} of 3")


def test_a_planner_without_genomes_has_ties_but_no_species(chart, records, see):
    scored = replace(records.population(), stage="plans", genomes=None, bred=False)
    series = records.series([Moment(0, 5, records.scene(), scored=scored, population=scored)])
    evolution, species = chart(EvolutionPanel, series), chart(SpeciesPanel, series)
    assert "tied fitness" in see(evolution).words and "links" not in see(evolution).words
    assert set(see(species).words) == {species.hint}


def test_every_metric_is_charted_under_its_title(chart, trained, training, see):
    measured = ({"a_&_<b>": 2e-7}, {"a_&_<b>": 3e-7, "tuning_step_size": 0.5})
    view = chart(MetricsPanel, trained(*({"metrics": each} for each in measured)), training)
    assert read_at(view, 1) == ["Generation 1", "a & <b>: 3e−07", "tuning's step size: 0.5"]
    assert read_at(view, 0) == ["Generation 0", "a & <b>: 2e−07"]


@pytest.mark.parametrize("kind", CHARTS)
@pytest.mark.parametrize("count", [2, 7])
def test_runs_share_one_axis(panel, records, see, kind, count):
    view = panel(kind)
    series = [records.series(records.moments(20 - 2 * k, edit_at=3)) for k in range(count)]
    view.time.show_runs([ChartRun(f"run{k}", s, records.setup) for k, s in enumerate(series)])
    seen = see(view)
    assert all(f"run{k}" in seen.text for k in range(count))
    assert "threshold = 2.0" in seen.words  # all have this edit, so it names none
    assert {plot.span for plot in view.plotted} == {(0, 39)}


def test_runs_that_differ_only_in_their_seeds_are_a_mean_and_a_band(panel, trained, training, see):
    def run(name, seed, condition, *bests):
        setup = replace(training, settings=training.settings | {"run.seed": seed})
        series = trained(*({"fitness": np.full(3, float(best))} for best in bests))
        return ChartRun(name, series, setup, condition)

    view = panel(FitnessPanel, training)
    runs = [run("A", 0, "x", 1, 2, 9), run("B", 1, "y", 7, 7), run("C", 1, "x", 5, 6)]
    view.time.show_runs([*runs, run("D", 0, "x", 0)])  # the same seed again is no new sample
    best = curve(view, "2 seeds: A, C, best")
    assert [each.tolist() for each in (best.y, *best.band)] == [[3, 4, 9], [1, 2, 9], [5, 6, 9]]
    assert {"B, best: 7", "D, best: 0"} <= set(read_at(view, 0))
    button(view, "B").click()
    view.set_switch("seeds", True)
    bests = [line for line in read_at(view, 0) if "best" in line]
    assert bests == ["A, best: 1", "C, best: 5", "D, best: 0"]


def test_a_chart_is_copied_as_a_picture_or_with_every_generation(chart, long, qtbot):
    view, held = chart(FitnessPanel, long), Qt.KeyboardModifier
    view.time.zoom_to(1000, 4000)
    qtbot.keyClick(view, KEY.Key_C, held.ControlModifier)
    picture = QApplication.clipboard().image()
    assert picture.size() == 2 * view.size()
    assert picture.pixelColor(2 * point_at(view, 2500, 2500)).name() != DARK.panel
    qtbot.keyClick(view, KEY.Key_C, held.ControlModifier | held.ShiftModifier)
    rows = list(csv.DictReader(io.StringIO(QApplication.clipboard().text()), dialect="excel-tab"))
    assert [(int(r["generation"]), int(r["best"])) for r in rows] == [
        (k, k) for k in range(1000, 4001)
    ]
    QApplication.clipboard().clear()


def test_thinning_keeps_real_points_with_the_extremes_the_ends_and_the_gaps():
    y = np.array([1, 4, 2, np.nan, 6, *[np.nan] * 4, 9, 8, 7, 8])
    assert thinned(np.arange(3, 16), y, 4).tolist() == [0, 2, 4, 5, 9, 11, 12]


@pytest.mark.parametrize("counts", [[0, 27, 30, 30], [0, 30, 3] * 200])
def test_mutation_counts_are_charted_as_they_were(chart, records, see, counts):
    series = records.series(records.moments(len(counts) // 2))
    series.rows["mutations"][:, 0] = counts
    view = chart(EvolutionPanel, series)
    seen, plot = see(view), view.plotted[1]
    assert plot.limits == (0, 30) and f"add link: {counts[1]}" in read_at(view, 1)
    drawn = seen.where(OPERATOR_COLOURS[0], 0)
    drawn = drawn[(drawn[:, 1] >= plot.rect.top()) & (drawn[:, 1] < plot.rect.bottom())]
    heights = np.bincount(drawn[:, 0]) * 30 / plot.rect.height()
    assert np.abs(heights[:, None] - np.unique(counts)).min(axis=1).max() < 0.5
    assert heights.max() == pytest.approx(30, abs=0.5)


@pytest.mark.parametrize("kind", CHARTS)
def test_all_edits_of_a_generation_are_named(chart, records, see, kind):
    moments = list(records.moments())
    changes = [("threshold", 1.0), ("add_node", 0.9), ("add_link", 0.1), ("threshold", 2.0)]
    edits = tuple(Edit(3, 6, f"rhneat.{key}", value) for key, value in changes)
    moments[9] = replace(moments[9], edits=edits)
    view = chart(kind, records.series(moments))
    labels = [word for word in see(view).words if " = " in word]
    assert labels == ["threshold = 2.0", "add_node = 0.9", "add_link = 0.1"]
    assert len(view.tip_at(QPointF(point_at(view, 6))).splitlines()) == 4


def test_the_species_caption_follows_the_cursor(chart, trained, qtbot):
    view = chart(SpeciesPanel, trained(*({"species": np.arange(3) % n + 1} for n in (1, 2, 3))))
    for cursor, generation in (0, 0), (None, 2), (1, 1), (3, 2):
        view.show_cursor(cursor)
        caption = f"{generation + 1} species in generation {generation}"
        qtbot.waitUntil(lambda caption=caption: view.legends[0].buttons[0].text() == caption)


def test_with_a_summed_reward_the_score_gets_its_own_axis(chart, records):
    view = chart(
        FitnessPanel, setup=replace(records.setup, settings={"planner.reward": "discounted"})
    )
    labels = [[each.key.label for each in plot.curves] for plot in view.plotted]
    assert labels == [["mean", "best"], ["score"]]
