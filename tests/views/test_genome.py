from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QHelpEvent
from PySide6.QtWidgets import QApplication, QMenu, QToolTip

from core.contracts.game import VectorFrame
from core.contracts.records import Decision
from core.execution.episode import pack_episode
from core.neat.genome import FIRST_HIDDEN_ID, HEAD, LINK, NODE, Genome
from core.runs.records import Moment
from tests.views import mouse
from workbench.model.selection import Selection
from workbench.panels.genome import GenomePanel
from workbench.plots.graph_layout import Layout
from workbench.plots.subject import FIRST_LINKS, new_links
from workbench.shell.theme import DARK, apply_text_scale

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
    view.grab()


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
    places, rng, hidden, known = Layout(), np.random.default_rng(1), [], {}
    for node in rng.permutation(np.arange(5, 500))[:60].tolist():
        hidden = sorted([*hidden, (node, rng.choice([0.25, 0.5, 0.5]))], key=lambda each: each[1])
        if len(hidden) % 7 == 0 and node % 2:
            hidden.pop(0)
        links = [(0, 5 + k, 1.0, 1, 1) for k in range(len(hidden))]
        genome = records.genome(hidden=hidden, links=links)
        points = list(map(tuple, places.of(genome, np.ones(len(genome.nodes), bool))))
        assert len(set(points)) == len(points)
        for each, point in zip(genome.nodes["id"].tolist(), points, strict=True):
            assert known.setdefault(each, point) == point


def test_a_picked_genome_stays_until_the_champion_is_asked_for(view, records, see, qtbot):
    last_bar = QPoint(int(view.strip.right()) - 5, int(view.strip.center().y()))
    with qtbot.waitSignal(view.selected) as picked:
        mouse.click(view, QPointF(last_bar))
    assert (view.picked, picked.args[0].species) == (12, 2)
    show(view, records, records.genome(99))
    assert "#12" in see(view).text
    qtbot.mouseClick(mouse.button(view, "Show champion"), LEFT)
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
    actions = {action.text().partition("\t")[0]: action for action in menu.actions()}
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
        return sum("no link reaches it" in view.tip_at(middle(view, n, n)) for n in range(2, 5))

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


def dense(view, records, inputs=21, outputs=18, enabled=lambda place: 1):
    """Every input linked to every output, with weights that grow from one link to the next."""
    nodes = np.zeros(inputs + outputs, NODE)
    nodes["id"], nodes["depth"][inputs:] = np.arange(len(nodes)), 1
    pairs = [(a, b) for b in range(inputs, len(nodes)) for a in range(inputs)]
    links = [((-1) ** k * (k + 1) / 100, k, *ends, 0, enabled(k)) for k, ends in enumerate(pairs)]
    head = (1.0, 1, -1, -1, 0, 1, 0, inputs, outputs, len(nodes), len(links))
    genome = Genome(np.array(head, HEAD)[()], nodes, np.array(links, LINK))
    view.show_setup(replace(records.setup, actions=tuple(f"out {n}" for n in range(outputs))))
    names = tuple(f"in {n}" for n in range(inputs))
    scene = replace(records.scene(), input_names=names, inputs=np.ones(inputs))
    view.show_moment(Moment(0, 0, scene, Decision(0, False, genome, np.ones(len(nodes)))))
    view.grab()


def drawn(view):
    return sorted(view.diagram.links["innovation"][view.diagram.links["enabled"] == 1].tolist())


def test_the_strongest_links_come_first_and_a_slider_brings_the_rest(view, records, see, qtbot):
    dense(view, records)
    assert drawn(view) == list(range(378 - FIRST_LINKS, 378))
    assert {"strongest 40 of 378 links", "in 0", "in 20", "out 17"} <= set(see(view).words)
    qtbot.keyClick(view.slider, Qt.Key.Key_Right)
    view.grab()
    assert drawn(view) == list(range(378 - 41, 378))
    qtbot.keyClick(view.slider, Qt.Key.Key_End)
    assert "strongest" not in see(view).text and len(drawn(view)) == 378 and view.switches["weak"]


def test_a_node_under_the_mouse_shows_all_its_links(view, records):
    dense(view, records)
    mouse.hover(view, middle(view, 21, 21))
    assert set(range(21)) <= set(drawn(view))
    mouse.hover(view, QPointF(3, 3))
    assert len(drawn(view)) == FIRST_LINKS


def test_inputs_without_links_are_folded_and_disabled_links_are_cut_short(view, records, see):
    dense(view, records, 41, 3, lambda place: place in (0, 42, 85))
    seen = see(view)
    assert "38 inputs folded" in seen.text and "in 2" not in seen.words and "in 3" in seen.words
    dense(view, records, 12, 3, lambda place: place < 12)
    assert view.diagram.link_at(middle(view, 11, 14)) is None
    view.slider.setValue(1)
    view.slider.setValue(view.slider.maximum())
    view.grab()
    assert view.diagram.link_at(middle(view, 11, 14)) == 35
    dense(view, records, 12, 3, lambda place: place < 2)
    view.set_switch("unused", True)
    assert "folded" not in see(view).text and "in 11" in see(view).words


def test_the_wheel_zooms_in_on_weights_and_a_drag_pans(view, records, see, qtbot):
    show(
        view,
        records,
        records.genome(hidden=[(9, 0.5)], links=[(0, 5, 1.5, 1, 1), (5, 2, -2.25, 1, 1)]),
    )
    node = middle(view, 5, 5)
    assert "h9" in see(view).words and "−2.25" not in see(view).words
    mouse.wheel(view, node, 2)
    assert view.diagram.points[5] == pytest.approx(node.toTuple(), abs=1)
    assert {"+1.50", "−2.25", "x", "left"} <= set(see(view).words)
    mouse.drag(view, QPointF(200, 250), QPointF(215, 230))
    assert view.diagram.points[5] == pytest.approx((node + QPointF(15, -20)).toTuple(), abs=1.5)
    qtbot.mouseClick(mouse.button(view, "Fit"), LEFT)
    view.grab()
    assert middle(view, 5, 5) == node and not view.selection.page


def test_a_dragged_node_stays_in_later_genomes_until_tidied(view, records, qtbot):
    links = [(0, 5, 1.0, 1, 1), (5, 2, 1.0, 1, 1)]
    show(view, records, records.genome(hidden=[(9, 0.5)], links=links))
    start, end = middle(view, 5, 5), QPointF(150, 260)
    mouse.drag(view, start, end)
    show(view, records, records.genome(2, hidden=[(9, 0.5)], links=links))
    assert view.diagram.points[5] == pytest.approx(end.toTuple(), abs=1) and not view.is_zoomed
    qtbot.mouseClick(mouse.button(view, "Tidy"), LEFT)
    view.grab()
    assert middle(view, 5, 5) == start


def test_layers_follow_the_links_and_do_not_cross_needlessly(records):
    hidden = [(20, 0.25), (21, 0.25), (22, 0.5), (23, 0.5)]
    ends = [(1, 5), (0, 6), (5, 8), (6, 7), (8, 4), (7, 2)]
    genome = records.genome(hidden=hidden, links=[(*each, 1.0, 1, 1) for each in ends])
    x, y = Layout().of(genome, np.ones(9, bool)).T
    assert x[5:] == pytest.approx([1 / 3, 1 / 3, 2 / 3, 2 / 3]) and y[6] < y[5] and y[7] < y[8]


def test_a_split_link_leaves_the_older_nodes_in_place(records):
    layout, links = Layout(), [(0, 5, 1.0, 1, 1), (5, 2, 1.0, 1, 1)]
    before = layout.of(records.genome(hidden=[(9, 0.5)], links=links), np.ones(6, bool))
    links += [(5, 6, 1.0, 1, 1), (6, 2, 1.0, 1, 1)]
    after = layout.of(records.genome(hidden=[(9, 0.5), (10, 0.75)], links=links), np.ones(7, bool))
    assert (after[:6] == before).all() and after[5, 0] < after[6, 0] < 1


@pytest.mark.parametrize("shape", [(21, 18), (41, 3), (3, 2)])
def test_the_matrix_has_a_cell_for_every_link(view, records, see, qtbot, shape):
    dense(view, records, *shape)
    qtbot.mouseClick(mouse.button(view, "Matrix"), LEFT)
    seen, matrix, count = see(view), view.diagram, shape[0] * shape[1]
    assert {f"in {shape[0] - 1}", f"out {shape[1] - 1}"} <= set(seen.words)
    boxes = dict(matrix.node_boxes())
    for place in (0, count - 2, count - 1):
        link = matrix.subject.genome.links[place]
        one, other = (boxes[link[end]].center() for end in ("source", "target"))
        cell = QPointF(max(one.x(), other.x()), max(one.y(), other.y()))
        assert view.tip_at(cell).startswith(
            f"in {link['source']} → out {link['target'] - shape[0]}"
        )
        red, _, blue = seen.pixels[int(cell.y()) + 3, int(cell.x()) + (22 if count < 9 else 0)]
        assert place == 0 or (blue > red) == (link["weight"] > 0)
    mouse.click(view, boxes[1].center())
    assert view.selection.question.node == 1


def test_the_keyboard_zooms_and_reaches_every_node(view, qtbot):
    view.activateWindow()
    view.setFocus()
    qtbot.waitUntil(view.hasFocus)
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Down):
        qtbot.keyClick(view, key)
    assert "&lt;b&gt;y" in QToolTip.text()
    QToolTip.hideText()
    qtbot.keyClick(view, Qt.Key.Key_Return)
    assert view.selection.question.node == 1
    qtbot.keyClick(view, "+")
    assert view.is_zoomed
    qtbot.keyClick(view, "0")
    qtbot.keyClick(view, "]")
    assert not view.is_zoomed and view.picked == 10


def test_an_inputs_tooltip_explains_it(view):
    assert "The avatar's place across the level" in view.tip_at(middle(view, 0, 0))


def test_larger_text_enlarges_the_picture_and_its_buttons(view, qtbot):
    width = mouse.button(view, "Matrix").width()
    apply_text_scale(1.5)
    try:
        assert mouse.button(view, "Matrix").width() == pytest.approx(1.5 * width, abs=2)
        mouse.click(view, middle(view, 1, 1))
        assert view.selection.question.node == 1
    finally:
        apply_text_scale(1.0)


def test_an_agent_too_large_for_a_graph_says_so(panel, records, see):
    view = panel(GenomePanel, replace(records.setup, settings={"run.agent": "neat"}, training=True))
    scene = records.scene(frame=VectorFrame("other", np.zeros(2)))
    episode = pack_episode([(scene, Decision(0, activations=np.zeros(5))), (scene, None)], None)
    view.show_moment(Moment(0, 0, *episode[0], episode=episode))
    assert "too large to draw. It has 2 inputs and 3 outputs" in see(view).text


def test_a_link_bows_round_a_node_in_its_way(view, records):
    links = [(0, 2, 1.0, 1, 1), (1, 5, 1.0, 1, 1), (5, 4, 1.0, 1, 1)]
    show(view, records, records.genome(hidden=[(9, 0.5)], links=links))
    halfway, clear = middle(view, 0, 2), QPointF(0, view.diagram.radius + 4)
    beside = halfway + clear, halfway - clear
    assert 0 not in map(view.diagram.link_at, beside)
    mouse.drag(view, middle(view, 5, 5), halfway)
    view.grab()
    assert 0 in map(view.diagram.link_at, beside)


def test_hidden_nodes_that_are_left_out_are_counted(view, records, see):
    links = [(0, 2, 1.0, 1, 1), (1, 5, 1.0, 1, 1)]
    show(view, records, records.genome(hidden=[(9, 0.5)], links=links))
    assert "1 hidden node unused" in see(view).text
    view.set_switch("unused", True)
    assert "hidden node unused" not in see(view).text
