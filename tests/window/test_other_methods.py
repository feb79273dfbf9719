"""The methods beside rhNEAT and Hybrid in the real window, each with its own view."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTabBar

from core.contracts.agent import Agent
from core.execution.agent_file import write_agent
from core.recording import branches
from tests.games.specs import spec
from tests.methods.neat.test_memory import latch
from workbench.controls.described_choice import MEANING
from workbench.panels.inspector.answer import value_of

OWN = {"hyperneat": "substrate", "deep_ga": "seeds", "openai_es": "pairs"}


def trained(user, agent):
    user.start({"run.game": "xor", "run.agent": agent, "training.generations": 3})
    user.wait(lambda: user.bench.live.finished)
    user.settle()
    user.wait(lambda: user.moment.population.number == 2)
    user.frames(30)
    (view := user.window.stage.views[OWN[agent]]).grab()
    return view


def in_front(user):
    return {name for name in ("genome", *OWN.values()) if user.window.docks.is_in_front(name)}


def test_choosing_a_method_brings_its_own_defaults_and_its_own_panel(user):
    user.start({"run.game": "xor"})
    for title, size, panels in (
        ("Deep GA", ("deep_ga.population", 60), {"seeds"}),
        ("HyperNEAT", ("neat.population", 30), {"genome", "substrate"}),
        ("OpenAI ES", ("openai_es.pairs", 30), {"pairs"}),
        ("NEAT", ("neat.population", 150), {"genome"}),
    ):
        user.opens(user.choose, user.window.setup_bar.agent, title)
        user.frames()
        assert (user.bench.settings[size[0]], in_front(user)) == (size[1], panels)
        bars = user.window.findChildren(QTabBar, options=Qt.FindChildOption.FindDirectChildrenOnly)
        shown = [bar for bar in bars if bar.isVisible() and bar.x() >= 0]
        assert len(shown) == 1 + bool(panels & {"seeds", "pairs"})  # none is left over


def test_pointing_at_a_node_shows_the_weights_that_the_cppn_paints_into_it(user, tmp_path):
    view = trained(user, "hyperneat")
    substrate, cppn = view.setup.substrate, user.moment.episode.genome
    for node in (0, 7):
        view.hover(view.sheets[-1].cell(node).center())
        view.grab()
        assert view.sheets[0].weights.ravel() == pytest.approx(
            substrate.into_hidden(cppn)[:, 0, node]
        )
    assert "Hidden row 3, column 2" in view.tip_at(view.sheets[-1].cell(7).center())
    view.setFocus()
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Return):
        QTest.keyClick(view, key)
    assert view.node == 0

    genome = user.window.stage.views["genome"]
    genome.pick(other := user.moment.population.genomes[9])
    user.frames(30)
    view.grab()
    assert np.array_equal(view.sheets[-1].weights.ravel(), substrate.into_actions(other)[:, 0])
    assert genome.diagram.subject.names[:2] == ("from x", "from y")
    user.command("why")
    user.frames()

    (file := tmp_path / "a.json").write_text(
        write_agent(branches.champion(user.bench.recording, 3))
    )
    user.opens(user.drop, str(file))
    user.wait(lambda: view.grab() and view.sheets)
    assert in_front(user) == {"genome", "substrate"}
    assert not [card for card in user.window.notices.cards if card.notice.kind == "error"]


def test_each_block_tells_its_seed(user):
    view = trained(user, "deep_ga")
    seeds = user.moment.population.seed_lists.seeds
    assert view.spots[0].tip.startswith(f"Seed {seeds[0, 0]} gives the first weights.")
    assert any(
        f"Seed {seeds[:, 2].max()} gives the noise of mutation 2" in s.tip for s in view.spots
    )


def test_pairs_lie_in_the_order_of_their_pull(user):
    view = trained(user, "openai_es")
    order = np.argsort(-user.moment.population.pulls, kind="stable")
    assert [spot.tip.partition(":")[0] for spot in view.spots] == [f"Pair {n + 1}" for n in order]


def test_the_list_of_agents_has_room_for_a_line_on_each(user):
    user.start({"run.game": "starfall"})
    (agents := user.window.setup_bar.agent).showPopup()
    lines = [agents.itemData(row, MEANING) for row in range(agents.count())]
    assert lines[agents.findText("rtNEAT")].startswith("All networks play at once")
    assert agents.view().width() > max(map(agents.fontMetrics().horizontalAdvance, lines))
    agents.hidePopup()


def errors(user):
    return [card for card in user.window.notices.cards if card.notice.kind == "error"]


@pytest.mark.parametrize("game", ["pantry", "CartPole-v1", "Acrobot-v1"])
def test_the_crowd_has_a_mark_for_each_genome_and_a_click_opens_it(user, game):
    values = {"run.game": game, "run.agent": "rtneat", "neat.population": 5}
    values |= {"rtneat.ticks": 4, "training.generations": 2, "training.unseen_episodes": 1}
    user.start(values | {"training.patience": 5})
    user.wait(lambda: user.bench.live.finished)
    user.settle()
    view = user.window.stage.views["crowd"]
    user.wait(lambda: view.grab() and view.moment and view.moment.crowd.ticks == 8 and view.spots)
    assert user.window.docks.is_in_front("crowd")
    assert [spot.tip.partition(",")[0] for spot in view.spots] == [f"Genome #{n}" for n in range(5)]
    if game == "Acrobot-v1":
        before = [spot.box.center() for spot in view.spots]
        view.turn(1)
        view.grab()
        after = [spot.box.center() for spot in view.spots]
        assert [each.x() for each in after] == [each.x() for each in before] and after != before
    view.spots[3].click()
    user.frames()
    assert user.window.stage.views["genome"].picked == 3 and not errors(user)


def test_a_planners_cppn_is_shown_beside_what_it_paints(user):
    user.start({"run.game": "starfall", "run.agent": "rh_hyperneat"})
    view = user.window.stage.views["substrate"]
    user.wait(lambda: view.grab() and view.sheets)
    assert [sheet.name for sheet in view.sheets][::6] == ["NPC", "hidden"]
    user.command("why")
    user.frames(10)
    assert in_front(user) == {"genome", "substrate"} and not errors(user)


def test_a_memory_node_is_marked_and_explained(user, tmp_path):
    (file := tmp_path / "a.json").write_text(write_agent(Agent(spec("delayed-cue"), latch())))
    user.opens(user.drop, str(file))
    view = user.window.stage.views["genome"]
    user.wait(lambda: user.moment and user.moment.tick > 6 and view.grab() and view.diagram)
    assert "with a gate from mark" in view.diagram.subject.node_tip(4)
    view.select(view.selection.asking(9))
    user.wait(lambda: view.why and view.why.nodes == (4,))
    assert value_of(view.why, 4).startswith("A memory node, whose gate is ") and not errors(user)
