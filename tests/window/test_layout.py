"""Which panels are offered, where they are, and how the window presents."""

import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtWidgets import QApplication

from assets import DOCS
from tests.window.user import HALL, PLAY, XOR
from workbench.model.notice import Notice
from workbench.panels import PANELS
from workbench.shell.theme import text_scale

TRAINED = {"run.game": "xor", "run.agent": "xor"}


@pytest.fixture
def user(user):
    user.window.showNormal()
    user.window.resize(1366, 700)
    user.frames()
    user.command("reset_layout")
    return user


def train(user):
    user.start(XOR)
    user.wait(lambda: user.state == "Finished")
    user.frames(2)
    user.window.notices.dismiss_all()


def boxes(user):
    user.frames(2)
    docks = user.window.docks
    return {name: dock.geometry() for name, dock in docks.items() if docks.is_in_front(name)}


def assert_alike(one, other):
    assert one.keys() == other.keys()
    for name in one:
        assert one[name].getCoords() == pytest.approx(other[name].getCoords(), abs=2), name


@pytest.mark.parametrize(
    ("values", "offered"),
    [
        (PLAY, {"genome", "species", "fitness"}),
        (PLAY | {"run.agent": "mcts"}, {"genome", "fitness"}),
        (PLAY | {"run.agent": "random"}, set()),
        (XOR, {"genome", "species", "fitness"}),
        (TRAINED, {"genome"}),
    ],
)
def test_a_panel_whose_records_the_run_lacks_is_not_offered(user, values, offered):
    user.start(values)
    asked, switches = {"genome", "species", "fitness"}, user.window.docks.switches
    assert {name for name in asked if switches[name].isVisible()} == offered
    user.press("Ctrl+4" if "species" not in offered else "")
    assert boxes(user).keys() & asked == offered


@pytest.mark.parametrize("keys", [(), ("Ctrl+6",)])
def test_the_charts_come_back_as_large_as_they_were(user, new_user, keys):
    train(user)
    user.press(*keys)
    docks = user.window.docks
    user.window.resizeDocks([docks["game"], docks["fitness"]], [250, 330], Qt.Orientation.Vertical)
    user.window.resizeDocks([docks["game"], docks["genome"]], [400, 680], Qt.Orientation.Horizontal)
    before = boxes(user)
    for values in (TRAINED, PLAY | {"run.agent": "random"}, TRAINED):
        user.start(values)
        assert "fitness" not in boxes(user)
        train(user)
        assert_alike(boxes(user), before)
    user.start(TRAINED)
    user.window.notices.dismiss_all()
    user.window.close()
    later = new_user()
    later.window.resize(1366, 700)
    assert boxes(later).keys() == before.keys()


def test_the_evolution_panel_has_room_on_a_small_screen(user):
    train(user)
    before = boxes(user)
    user.press("Ctrl+6")
    box = boxes(user)["evolution"]
    assert box.width() > 500 and box.height() > 260
    user.press("Ctrl+6")
    assert_alike(boxes(user), before)
    assert before["parameters"].width() >= 270
    user.press("Ctrl+6", "Ctrl+4")  # behind Species, it needs the room no longer
    user.wait(lambda: abs(boxes(user)["game"].height() - before["game"].height()) < 4)


def test_a_notice_follows_the_theme(user):
    user.bench.noticed.emit(Notice("Careful.", "warning"))
    [card] = user.window.notices.cards
    before = card.close_button.icon().pixmap(18).toImage()
    user.press("Ctrl+T")
    assert card.close_button.icon().pixmap(18).toImage() != before
    user.press("Ctrl+T")
    assert card.close_button.icon().pixmap(18).toImage() == before


def test_notices_cover_no_panel_and_give_their_room_back(user):
    train(user)
    before = boxes(user)
    for text in ("Short.", "A long one. " * 200, "Many\nlines\n" * 50):
        user.bench.noticed.emit(Notice(text, "warning"))
    panels = boxes(user).values()
    for card in user.window.notices.cards:
        place = QRect(card.mapTo(user.window, QPoint()), card.size())
        assert user.window.rect().contains(place) and not any(map(place.intersects, panels))
        assert card.height() >= card.heightForWidth(card.width())
    user.press("Shift+Esc")
    assert_alike(boxes(user), before)


def test_a_panels_key_brings_it_to_the_front_before_it_hides_it(user):
    user.press("Ctrl+0")
    assert "parameters" not in boxes(user)
    user.press("Ctrl+1")
    assert "parameters" in boxes(user)
    user.press("Ctrl+1")
    assert user.window.docks["parameters"].isHidden()


def test_any_panel_is_maximised_by_keyboard_and_the_layout_returns(user):
    train(user)
    before = boxes(user)
    user.press("F6", "F6", "Ctrl+M")
    assert list(boxes(user)) == ["game"]
    for name in [name for name in PANELS if name not in ("game", "inspector")]:
        if (switch := user.window.docks.switches[name]).isVisible():
            switch.trigger()
            assert list(boxes(user)) == [name] and boxes(user)[name].width() > 1300
    user.press("Ctrl+M")
    assert_alike(boxes(user), before)


def test_presentation_mode_enlarges_text_and_fills_the_screen_until_it_is_left(user):
    train(user)
    size, before = QApplication.font().pointSizeF(), boxes(user)
    user.press("Ctrl+Shift+T")
    assert QApplication.font().pointSizeF() >= 1.25 * size
    assert user.window.minimumSizeHint().width() <= 1366
    user.press("Ctrl+Shift+T")
    assert_alike(boxes(user), before)
    user.press("F5")
    assert user.window.isFullScreen() and text_scale() > 1
    user.press("F5")
    assert not user.window.isFullScreen() and QApplication.font().pointSizeF() == size
    user.press("F5")
    user.window.close()
    assert text_scale() == 1


def test_help_has_the_tour_and_a_glossary_that_can_be_searched(user):
    user.press("F2")
    window = user.window.tools.help
    assert window.text.toPlainText().startswith((DOCS / "tour.md").read_text().split("\n")[0][2:])
    user.press("F3")
    window.search.setText("crossover")
    assert window.text.textCursor().block().text().startswith("Crossover. Making a child")
    user.press("Esc", window=window)
    assert not window.isVisible()


def test_the_transport_tells_the_runs_tick_from_the_episodes(user):
    user.start(PLAY | {"run.game": HALL}, 10.0)
    user.wait(lambda: user.moment.scene.episode > 0)
    user.pause()
    moment, scene = user.moment, user.moment.scene
    said = f"Run's tick {moment.tick} (tick {scene.ticks} of episode {scene.episode + 1})"
    assert moment.tick > scene.ticks and user.window.transport.details.text().startswith(said)


def test_the_transport_names_the_tick_and_generation_that_the_panels_show(user):
    user.start(PLAY, 10.0)
    user.wait(lambda: user.moment.tick > 1)
    for _ in range(20):
        user.frames(1)
        said = f"Tick {user.moment.tick}  ·  generation {user.moment.population.number}"
        assert user.window.transport.details.text().startswith(said)


def test_a_panel_behind_a_tab_draws_nothing_until_it_comes_to_the_front(user, monkeypatch):
    docks, panel = user.window.docks, user.window.stage.views["genome"]
    user.window.tabifyDockWidget(docks["game"], docks["genome"])
    docks.bring("game")
    user.frames(2)
    composed, compose = [], panel.compose
    monkeypatch.setattr(panel, "compose", lambda *size: composed.append(compose(*size)))
    train(user)
    assert not composed and panel.rest() == 0

    docks.bring("genome")
    user.frames(2)
    assert composed and not panel.message


@pytest.mark.parametrize(("cost", "rest"), [(0.001, 0.07), (0.04, 0.5), (30, 1)])
def test_a_panel_that_is_dear_to_draw_changes_less_often(user, monkeypatch, cost, rest):
    panel = user.window.stage.views["genome"]
    monkeypatch.setattr(panel, "cost", lambda: cost)
    assert panel.rest(0.07) == pytest.approx(rest)
