import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt

from core.contracts.game import WON, VectorFrame
from core.contracts.records import Decision
from core.execution.episode import pack_episode
from core.runs.records import Moment
from workbench.model.selection import Selection
from workbench.panels.game import GamePanel
from workbench.panels.view import HEADER
from workbench.plots.canvas import mixed
from workbench.plots.frames import FIRST_PATCH, INK, LAST_PATCH
from workbench.shell.theme import DARK, species_colour

AVATAR = "#c80000"


def in_picture(points):
    """Leaves out the header and the legend."""
    return points[(points[:, 1] > HEADER) & (points[:, 1] < 335)]


def path_colour(species):
    return mixed(species_colour(species), INK, 0.15)


@pytest.fixture
def game(panel, records):
    view = panel(GamePanel)
    view.show_moment(list(records.moments(8))[-1])
    return view


def test_the_panels_import_nothing_slow():
    names = ("game", "genome", "species", "fitness", "evolution")
    code = "".join(f"import workbench.panels.{name};" for name in names)
    code += "import sys; print({'numba', 'av', 'networkx', 'gymnasium'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_rollouts_lead_from_the_avatar_in_their_species_colours(game, see):
    seen = see(game)
    assert {"7", "episode's tick 7", "right"} <= set(seen.words)
    x, y = seen.where(AVATAR).mean(axis=0)
    first, second, chosen = (
        in_picture(seen.where(colour, 14)) for colour in (path_colour(1), path_colour(2), INK)
    )
    assert first[:, 0].min() < x - 100  # one of species 1 went left
    assert second[:, 1].min() < y - 100 and np.ptp(second[:, 0]) < 12  # species 2 went up
    assert chosen[:, 0].max() > x + 100 and np.abs(chosen[:, 1] - y).max() < 12


@pytest.mark.parametrize(("tip", "colour"), [("imagined", path_colour(2)), ("first move", INK)])
def test_a_click_on_the_legend_switches_an_overlay(game, see, qtbot, tip, colour):
    for was_shown in (True, False, True):
        assert bool(len(in_picture(see(game).where(colour, 14)))) == was_shown
        entry = next(each for each in game.legends[0].buttons if tip in each.toolTip())
        qtbot.mouseClick(entry, Qt.MouseButton.LeftButton)


def test_a_picked_species_dims_the_others(game, see):
    game.show_selection(Selection(species=1))
    seen = see(game)
    assert len(in_picture(seen.where(path_colour(1), 14)))
    assert not len(in_picture(seen.where(path_colour(2), 14)))


def test_an_ending_shows_the_outcome_and_no_stale_rollouts(game, see, records):
    game.show_moment(replace(game.moment, scene=records.scene(8, 9.0, WON), decision=None))
    seen = see(game)
    assert "Won · 9" in seen.words
    assert not len(in_picture(seen.where(path_colour(1), 14)))


def test_patches_and_heat_lie_where_attention_looked(panel, records, see):
    view = panel(GamePanel, size=(380, 360))
    view.show_moment(Moment(0, 0, records.pixel_scene()))
    view.set_switch("importance", False)
    seen = see(view)
    picture = seen.where("#005a00", 0)
    corner, zoom = picture.min(axis=0), (np.ptp(picture, axis=0) + 1) / (160, 210)
    for colour, centre in ((FIRST_PATCH, (105, 155)), (LAST_PATCH, (30, 30))):
        far_corner = (in_picture(seen.where(colour, 30)).max(axis=0) - corner) / zoom
        assert far_corner - 5 == pytest.approx(centre, abs=1.5)
    assert {"1", "2"} <= set(seen.words)

    view.set_switch("patches", False)
    view.set_switch("importance", True)
    seen, picture = see(view), view.pictures[-1]
    left, top, width, height = picture.box.toRect().getRect()
    warmth = seen.pixels[top : top + height, left : left + width, 0]
    hottest = np.unravel_index(warmth.argmax(), warmth.shape)[::-1]
    assert np.divide(hottest, picture.zoom) == pytest.approx((105, 155), abs=2)
    assert {"most", "usual"} <= set(seen.words)  # this record has no votes


def task_moment(records, task, rows, tick=0):
    genome = records.genome()
    scenes = [records.scene(frame=VectorFrame(task, np.array(row))) for row in rows]
    decision = Decision(1, activations=np.zeros(5))
    ticks = [*((scene, decision) for scene in scenes), (replace(scenes[-1], score=3.5), None)]
    episode = replace(pack_episode(ticks, genome), generation=7, mean=3.25)
    return Moment(0, 8, *episode[tick], episode=episode)


def test_xor_shows_every_answer_and_the_champions_caption(panel, records, see):
    view = panel(GamePanel)
    cases = [(0, 0, 0, 0.12), (0, 1, 1, 0.93), (1, 0, 1, 0.74), (1, 1, 0, 0.65)]
    view.show_moment(task_moment(records, "xor", cases))
    seen = see(view)
    assert {"0.12", "0.93", "0.74", "0.65"} <= set(seen.words)
    assert seen.where(DARK.error, 0)[:, 1].min() > seen.where(DARK.good, 0)[:, 1].max()
    assert all(fact in seen.text for fact in ("generation 7", "3.5", "3.25"))


def test_the_cart_and_its_pole_follow_their_numbers(panel, records, see):
    view, places = panel(GamePanel), []
    for tick in range(2):
        view.show_moment(
            task_moment(records, "cartpole", [(-1, 0, -0.15, 0), (1, 0, 0.15, 0)], tick)
        )
        seen = see(view)
        parts = (in_picture(seen.where(colour, 0)) for colour in (DARK.accent, DARK.warning))
        places.append([part[:, 0].mean() for part in parts])
    assert places[0][1] < places[0][0] < 260 < places[1][0] < places[1][1]


def test_any_other_task_gets_named_gauges(panel, records, see):
    view = panel(GamePanel)
    view.show_moment(task_moment(records, "mountaincar", [(-0.5, 0.0)]))
    assert {"x", "−0.5"} <= set(see(view).words)


def test_rollouts_that_stay_put_do_not_hide_the_avatar(game, see):
    game.moment.population.rollouts.paths[:] = (40, 30)
    seen = see(game)
    x, y = seen.where(AVATAR).mean(axis=0).astype(int)
    assert seen.pixels[y - 10 : y + 10, x - 10 : x + 10, 1:].max() < 30
