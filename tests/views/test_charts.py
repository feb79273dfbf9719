import math
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt

from core.runs.records import Edit, Moment, Progress
from workbench.panels.evolution import EvolutionPanel
from workbench.panels.fitness import FitnessPanel
from workbench.panels.game import GamePanel
from workbench.panels.genome import GenomePanel
from workbench.panels.species import SpeciesPanel
from workbench.plots.plot import thinned
from workbench.shell.theme import DARK, OPERATOR_COLOURS, species_colour

CHARTS = (SpeciesPanel, FitnessPanel, EvolutionPanel)
PANELS = (GamePanel, GenomePanel, *CHARTS)


@pytest.fixture
def chart(panel, records):
    def make(kind, **options):
        view = panel(kind)
        view.show_series(records.series(records.moments(**options)))
        view.grab()
        return view

    return make


def point_at(view, generation, value=None):
    axes = view.plotted[-1][1]
    y = axes.box.center().y() if value is None else axes.y(value)
    return QPoint(round(axes.x(generation)), round(y))


@pytest.mark.parametrize("kind", PANELS)
def test_an_empty_panel_says_what_will_appear(panel, records, see, kind):
    view = panel(kind)
    view.show_series(records.series([]))
    assert see(view).words == [kind.hint]


@pytest.mark.parametrize("kind", PANELS)
@pytest.mark.parametrize("fitness", [(0, 0, 0), (1e6,) * 3, (math.nan,) * 3, (-1e6, 1e300, 1e-9)])
def test_odd_fitness_is_drawn_at_any_size(panel, records, see, kind, fitness):
    scored = records.population(0, np.array(fitness, float))
    moment = Moment(0, 0, records.scene(), scored=scored, population=scored)
    for size in ((200, 110), (900, 110), (200, 700)):
        view = panel(kind, size=size)
        view.show_moment(moment)
        view.show_series(records.series([moment]))
        assert len(see(view).words) > 1


@pytest.mark.parametrize("kind", CHARTS)
def test_a_click_or_a_drag_seeks(chart, qtbot, kind):
    view, seeks = chart(kind), []
    view.time_clicked.connect(lambda *when: seeks.append(when))
    qtbot.mousePress(view, Qt.MouseButton.LeftButton, pos=point_at(view, 13))
    qtbot.mouseMove(view, point_at(view, 4))
    qtbot.mouseRelease(view, Qt.MouseButton.LeftButton, pos=point_at(view, 4))
    qtbot.mouseMove(view, point_at(view, 9))
    assert seeks == [(6, 13), (2, 4)]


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


def test_a_win_does_not_flatten_the_curves(chart, see):
    view = chart(FitnessPanel, win_at=11)
    low, high = view.plotted[-1][1].limits
    assert -2 < low <= 0 and 11 <= high < 13
    wins = see(view).where(DARK.good, 60)
    assert (np.abs(wins[:, 0] - point_at(view, 11).x()) < 3).any()
    assert "best: 6" in view.tip_at(QPointF(point_at(view, 8)))


def test_training_shows_its_stages_the_unseen_score_and_random_play(panel, records, see):
    stages = [(0, "attention"), (0, "neat"), (1, "attention"), (1, "neat"), (2, "tuning")]
    progress = Progress("neat", 0.5, 0, random_score=-40.0)
    scored = [replace(records.population(at), stage=stage, unseen=1.5) for at, stage in stages]
    view = panel(FitnessPanel, replace(records.setup, training=True))
    view.show_series(
        records.series(Moment(0, 0, scored=each, progress=progress) for each in scored)
    )
    assert {"attention", "NEAT", "tuning", "unseen seeds", "random"} <= set(see(view).words)
    assert view.plotted[0][1].limits[0] < -40
    assert "unseen seeds: 1.5" in view.tip_at(QPointF(point_at(view, 1)))


def test_species_are_stacked_in_their_colours_and_can_be_picked(chart, see, qtbot):
    view = chart(SpeciesPanel)
    seen = see(view)
    areas = [len(seen.where(species_colour(species), 0)) for species in (1, 2)]
    assert areas[0] / areas[1] == pytest.approx(2, rel=0.03)
    with qtbot.waitSignal(view.selected) as picked:
        qtbot.mouseClick(view, Qt.MouseButton.LeftButton, pos=point_at(view, 9, 2.5))
    assert picked.args[0].species == 2 and not len(see(view).where(species_colour(1), 0))


def test_evolution_shows_genes_mutations_and_ties(panel, records, see):
    scored = records.population(5, (1.0, 1.0, 2.0))
    view = panel(EvolutionPanel)
    view.show_series(records.series([Moment(0, 5, records.scene(), scored=scored)]))
    view.grab()
    tips = "\n".join(
        view.tip_at(axes.box.center() - QPointF(0.49 * axes.box.width(), 0))
        for _, axes in view.plotted
    )
    assert all(fact in tips for fact in ("links: 3", "hidden nodes: 0", "add link: 3", "67%"))


def test_a_planner_without_genomes_has_ties_but_no_species(panel, records, see):
    scored = replace(records.population(), stage="plans", genomes=None)
    series = records.series([Moment(0, 5, records.scene(), scored=scored)])
    evolution, species = panel(EvolutionPanel), panel(SpeciesPanel)
    evolution.show_series(series)
    species.show_series(series)
    assert "tied fitness" in see(evolution).words and "links" not in see(evolution).words
    assert see(species).words == [species.hint]


@pytest.mark.parametrize("kind", CHARTS)
def test_two_runs_share_one_axis(panel, records, see, kind):
    view = panel(kind)
    short, long = (records.series(records.moments(ticks, edit_at=3)) for ticks in (5, 20))
    view.show_series(short, long, ("trunk", "branch"))
    seen = see(view)
    assert "trunk" in seen.text and "branch" in seen.text
    assert "threshold = 2.0" in seen.words  # both have this edit, so it names neither
    assert {axes.span for _, axes in view.plotted} == {(0, 39)}


def test_thinning_keeps_real_points_with_the_extremes_the_ends_and_the_gaps():
    y = np.array([1, 4, 2, np.nan, 6, *[np.nan] * 4, 9, 8, 7, 8])
    assert thinned(np.arange(3, 16), y, 4).tolist() == [0, 2, 4, 5, 9, 11, 12]


@pytest.mark.parametrize("counts", [[0, 27, 30, 30], [0, 30, 3] * 200])
def test_mutation_counts_are_charted_as_they_were(panel, records, see, counts):
    series = records.series(records.moments(len(counts) // 2))
    series.rows["mutations"][:, 0] = counts
    view = panel(EvolutionPanel)
    view.show_series(series)
    seen, (lane, axes) = see(view), view.plotted[1]
    assert lane.stack.sizes[:, 0].tolist() == counts and lane.limits == (0, 30)
    tip = view.tip_at(QPointF(axes.x(1.3), axes.y(1)))
    assert tip == f"Generation 1\nadd link: {counts[1]}"
    drawn = seen.where(OPERATOR_COLOURS[0], 0)
    drawn = drawn[(drawn[:, 1] >= axes.box.top()) & (drawn[:, 1] < axes.box.bottom())]
    heights = np.bincount(drawn[:, 0]) * 30 / axes.box.height()
    assert np.abs(heights[:, None] - np.unique(counts)).min(axis=1).max() < 0.5
    assert heights.max() == pytest.approx(30, abs=0.5)


@pytest.mark.parametrize("kind", CHARTS)
def test_all_edits_of_a_generation_are_named(panel, records, see, kind):
    moments = list(records.moments())
    changes = [("threshold", 1.0), ("add_node", 0.9), ("add_link", 0.1), ("threshold", 2.0)]
    edits = tuple(Edit(3, 6, f"rhneat.{key}", value) for key, value in changes)
    moments[9] = replace(moments[9], edits=edits)
    view = panel(kind)
    view.show_series(records.series(moments))
    labels = [word for word in see(view).words if " = " in word]
    assert labels == ["threshold = 2.0", "add_node = 0.9", "add_link = 0.1"]
    assert len(view.tip_at(QPointF(point_at(view, 6))).splitlines()) == 4


def test_the_species_caption_follows_the_cursor(panel, records, see):
    scored = [
        replace(records.population(at), species=np.arange(3) % (at + 1) + 1) for at in range(3)
    ]
    view = panel(SpeciesPanel)
    view.show_series(records.series(Moment(0, each.number, scored=each) for each in scored))
    for cursor, generation in (0, 0), (None, 2), (1, 1), (3, 2):
        view.grab()
        view.show_cursor(cursor)
        view.grab()
        caption = view.plotted[0][0].keys[0].label
        assert caption == f"{generation + 1} species in generation {generation}"


def test_with_a_summed_reward_the_score_gets_its_own_axis(panel, records, see):
    view = panel(FitnessPanel, replace(records.setup, settings={"planner.reward": "discounted"}))
    view.show_series(records.series(records.moments()))
    see(view)
    labels = [[curve.key.label for curve in lane.curves] for lane, _ in view.plotted]
    assert labels == [["mean", "best"], ["score"]]
