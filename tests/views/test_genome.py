from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QHelpEvent
from PySide6.QtWidgets import QApplication, QMenu, QToolTip

from core.contracts.records import Decision
from core.neat.genome import FIRST_HIDDEN_ID
from core.runs.records import Moment
from workbench.model.selection import Selection
from workbench.panels.genome import GenomePanel
from workbench.plots.graph_layout import Places
from workbench.plots.network import new_links
from workbench.shell.theme import DARK

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def view(panel, records):
    view = panel(GenomePanel)
    view.show_moment(next(records.moments()))
    view.grab()
    return view


def show(view, records, genome):
    decision = Decision(0, genome=genome, activations=np.ones(len(genome.nodes)))
    view.show_moment(Moment(0, 0, records.scene(), decision))


def middle(view, source, target):
    return QPointF(*view.diagram.points[[source, target]].mean(axis=0))


def test_inputs_and_outputs_are_named(view, see):
    assert {"Champion", "x", "<b>y</b>", "left", "right", "nil"} <= set(see(view).words)


def test_hue_is_a_weights_sign_and_width_its_size(view, records, see):
    show(view, records, records.genome(links=[(0, 2, 0.8, 1, 1), (1, 4, -3.0, 1, 1)]))
    seen = see(view)
    widths = []
    for colour, ends in ((DARK.positive, (0, 2)), (DARK.negative, (1, 4))):
        offsets = seen.where(colour, 90) - middle(view, *ends).toPoint().toTuple()
        widths.append(((offsets[:, 0] == 0) & (np.abs(offsets[:, 1]) < 6)).sum())
    assert 0 < widths[0] < widths[1]


def test_nodes_fill_with_their_values(view, see):
    pixels = see(view).pixels
    full, half = (pixels[int(y), int(x)].sum() for x, y in view.diagram.points[:2])
    assert full > half + 100
    view.set_switch("activations", False)
    pixels = see(view).pixels
    assert len({pixels[int(y), int(x)].sum() for x, y in view.diagram.points[:2]}) == 1


@pytest.mark.parametrize(
    ("switch", "link"),
    [("disabled", (0, 3, 1.0, 0, 1)), ("recurrent", (3, 2, 1.0, 1, 1)),
     ("recurrent", (3, 3, 1.0, 1, 1)), ("unused", (0, 5, 1.0, 1, 1))],
)  # fmt: skip
def test_each_kind_of_link_has_a_switch(view, records, see, switch, link):
    show(view, records, records.genome(hidden=[(9, 0.5)], links=[link]))
    pictures = []
    for on in (False, True):
        view.set_switch(switch, on)
        pictures.append(see(view).pixels[:300])
        assert len(view.diagram.links) == on
    assert (pictures[0] != pictures[1]).any()


@pytest.mark.parametrize(("born", "marked"), [(5, True), (4, False)])
def test_only_genes_gained_at_birth_are_marked(view, records, see, born, marked):
    links = [(0, 5, 1.0, 1, born), (5, 2, 1.0, 1, born)]
    show(view, records, records.genome(hidden=[(9, 0.5)], links=links, born=5))
    distances = np.hypot(*(see(view).where(DARK.new, 10) - view.diagram.points[5]).T)
    assert (distances < 14).any() == marked


def test_nodes_keep_their_places_and_never_share_one(records):
    places, rng, hidden, known = Places(), np.random.default_rng(1), [], {}
    for node in rng.permutation(np.arange(5, 500))[:60].tolist():
        hidden = sorted([*hidden, (node, rng.choice([0.25, 0.5, 0.5]))], key=lambda each: each[1])
        if len(hidden) % 7 == 0 and node % 2:
            hidden.pop(0)
        genome = records.genome(hidden=hidden)
        points = list(map(tuple, places.of(genome, np.ones(len(genome.nodes), bool))))
        assert len(set(points)) == len(points)
        for each, point in zip(genome.nodes["id"].tolist(), points, strict=True):
            assert known.setdefault(each, point) == point


def test_a_picked_genome_stays_until_the_champion_is_asked_for(view, records, see, qtbot):
    last_bar = QPoint(int(view.strip.right()) - 5, int(view.strip.center().y()))
    with qtbot.waitSignal(view.selected) as picked:
        qtbot.mouseClick(view, LEFT, pos=last_bar)
    assert (view.picked, picked.args[0].species) == (12, 2)
    show(view, records, records.genome(99))
    assert "#12" in see(view).text
    back = next(spot for spot in view.spots if "champion again" in spot.tip)
    qtbot.mouseClick(view, LEFT, pos=back.box.center().toPoint())
    assert view.picked is None and "#99" in see(view).text


def test_a_picked_genome_outlives_a_change_of_inputs(view, records, see):
    view.pick_next(1)
    wider = replace(records.scene(), input_names=("a", "b", "c"), inputs=np.ones(3))
    view.show_moment(Moment(0, 0, wider))
    assert "input 2" in see(view).words


def test_a_species_picked_elsewhere_shows_its_best(view, see):
    view.show_selection(Selection(species=2))
    assert "Best of its species" in see(view).words
    assert view.diagram.subject.genome.head["id"] == 12


def test_the_menu_picks_switches_and_exports(view, qtbot):
    view.event(QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, QPoint(), QPoint()))
    menu = view.findChild(QMenu)
    actions = {action.text(): action for action in menu.actions()}
    actions["Next genome"].trigger()
    actions["Unused"].trigger()
    with qtbot.waitSignal(view.export_asked) as asked:
        actions["Export…"].trigger()
    menu.close()
    assert (view.picked, view.switches["unused"], asked.args) == (10, True, ["genome"])


def test_a_links_tooltip_gives_its_weight_and_keeps_names_as_text(view):
    point = middle(view, 1, 3).toPoint()
    QApplication.sendEvent(view, QHelpEvent(QHelpEvent.Type.ToolTip, point, point))
    assert "&lt;b&gt;y&lt;/b&gt; → right<br>weight −2" in QToolTip.text()
    QToolTip.hideText()


@pytest.mark.parametrize(("node", "name"), [(FIRST_HIDDEN_ID, "hidden 1"), (9, "hidden 9")])
def test_a_hidden_node_has_a_short_name_beside_its_id(view, records, see, node, name):
    links = [(0, 5, 1.0, 1, 1), (5, 2, 1.0, 1, 1)]
    show(view, records, records.genome(hidden=[(node, 0.5)], links=links))
    see(view)
    assert view.tip_at(middle(view, 5, 5)).startswith(f"{name}\nid {node} in exports\n")
    assert view.tip_at(middle(view, 0, 5)).startswith(f"x → {name}\n")


def test_an_output_that_no_link_reaches_is_marked(view, records, see):
    def marked(links):
        show(view, records, records.genome(links=links))
        see(view)
        return sum("no link reaches it" in view.tip_at(middle(view, n, n)) for n in range(5))

    assert marked([(0, 2, 1.0, 1, 1), (1, 3, 1.0, 1, 1)]) == 1
    assert marked([(0, 2, 1.0, 1, 1), (1, 3, 1.0, 0, 1)]) == 2


def test_a_planner_without_genomes_says_so(panel, records, see):
    view = panel(GenomePanel, replace(records.setup, settings={"run.agent": "mcts"}))
    view.show_moment(Moment(0, 0, records.scene(), Decision(0)))
    assert "has no genomes" in see(view).text


def test_a_baseline_shows_its_rollouts_fittest_first(panel, records, see):
    view = panel(GenomePanel, replace(records.setup, settings={"run.agent": "rhea"}))
    assert "no genomes" in see(view).text
    plans = replace(records.population(fitness=(-1e6, 3.0, 2.0)), genomes=None)
    view.show_moment(Moment(0, 0, records.scene(), population=plans))
    words = see(view).words
    assert words[-3:] == ["3", "2", "loses"]
    assert [words.count(sign) for sign in "←→·"] == [3, 3, 3]


def test_a_genome_made_from_nothing_has_no_new_genes(records):
    genome = records.genome(links=[(0, 2, 1.0, 1, 5)])
    assert new_links(genome).all()
    genome.head["parent"] = -1
    assert not new_links(genome).any()
