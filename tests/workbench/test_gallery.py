import subprocess
import sys

import psutil
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QPushButton

from core.games.atari import names
from core.games.vgdl import catalogue
from workbench.dialogs.gallery import Gallery

PATIENCE = 60_000  # milliseconds


@pytest.fixture
def gallery(qtbot):
    dialog = Gallery()
    qtbot.addWidget(dialog)
    dialog.resize(1160, 690)
    dialog.show()
    qtbot.waitExposed(dialog)
    return dialog


def cards(gallery):
    return {card.offer.game: card for card in gallery.cards()}


def click(qtbot, button):
    qtbot.mouseClick(button, Qt.MouseButton.LeftButton)


def test_a_click_chooses_a_game_and_ends_the_worker(qtbot):
    before = set(psutil.Process().children())
    gallery = Gallery()
    qtbot.addWidget(gallery)
    gallery.show()
    qtbot.waitUntil(lambda: cards(gallery)["pantry"].picture is not None, timeout=PATIENCE)
    qtbot.waitUntil(lambda: bool(set(psutil.Process().children()) - before), timeout=PATIENCE)
    with qtbot.waitSignal(gallery.chosen) as chosen:
        click(qtbot, cards(gallery)["pantry"])
    assert chosen.args == ["pantry"]
    assert not gallery.isVisible()
    assert set(psutil.Process().children()) <= before


def test_the_papers_games_are_grey_beside_the_command_that_gets_them(qtbot, gallery):
    grey = {game for game, card in cards(gallery).items() if not card.isEnabled()}
    assert grey == set(catalogue.PAPER_GAMES)
    assert {"xor", "CartPole-v1", *names.PAPER_GAMES} <= set(cards(gallery))
    click(qtbot, next(each for each in gallery.findChildren(QPushButton) if each.text() == "Copy"))
    assert QApplication.clipboard().text() == catalogue.GET_GVGAI


def test_any_atari_game_can_be_found_seen_and_chosen(qtbot, gallery):
    gallery.open_tab("Atari")
    qtbot.waitUntil(lambda: len(gallery.cards()) > 100, timeout=PATIENCE)
    assert tuple(cards(gallery))[:4] == names.PAPER_GAMES
    qtbot.keyClicks(gallery.search, "ms PAC")
    [card] = gallery.cards()
    qtbot.waitUntil(lambda: card.picture is not None, timeout=PATIENCE)
    with qtbot.waitSignal(gallery.chosen) as chosen:
        qtbot.keyClick(gallery.search, Qt.Key.Key_Return)
    assert chosen.args == ["ALE/MsPacman-v5"]


def test_enter_chooses_nothing_when_no_playable_game_matches(qtbot, gallery):
    for query in ("no such game", "digdug"):
        gallery.search.setText(query)
        with qtbot.assertNotEmitted(gallery.chosen):
            qtbot.keyClick(gallery.search, Qt.Key.Key_Return)
        assert gallery.isVisible()


def test_the_arrow_keys_move_among_cards(qtbot, gallery):
    with qtbot.waitSignal(gallery.chosen) as chosen:
        for key in (Qt.Key.Key_Down, Qt.Key.Key_Right, Qt.Key.Key_Return):
            qtbot.keyClick(gallery.focusWidget(), key)
    assert chosen.args == ["pantry"]


def test_adding_a_folder_draws_only_the_cards_on_screen(qtbot, gallery, gvgai, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(gvgai))
    click(qtbot, gallery.add_button)
    assert gallery.notice.text() == "Added 110 games."
    assert len(gallery.cards()) == 110
    assert all(card.isEnabled() for card in gallery.cards())
    qtbot.waitUntil(lambda: all(card.picture for card in gallery.cards()[:8]), timeout=PATIENCE)
    assert not any(card.picture for card in gallery.cards()[30:])


def test_bad_folders_and_broken_games_say_why(qtbot, gallery, tmp_path):
    gallery.add_folder(tmp_path)
    assert "There are no games in" in gallery.notice.text()
    for name, kind in (("good", "Passive"), ("bad", "<b>Pasive")):
        (tmp_path / f"{name}.txt").write_text(f"BasicGame\n SpriteSet\n  box > {kind}\n")
        (tmp_path / f"{name}_lvl0.txt").write_text("wAw")
    gallery.add_folder(tmp_path)
    assert gallery.notice.text() == "Added 1 game. Not playable: bad."
    with qtbot.assertNotEmitted(gallery.chosen):
        click(qtbot, cards(gallery)["bad"])
    assert "line 3" in gallery.notice.text()
    assert "&lt;b&gt;Pasive" in cards(gallery)["bad"].toolTip()


def test_opening_imports_neither_the_compiler_nor_the_emulator(request):
    script = """
import sys
from PySide6.QtWidgets import QApplication
from workbench.dialogs.gallery import Gallery
app = QApplication()
gallery = Gallery()
gallery.show()
while not gallery.cards()[0].picture:
    app.processEvents()
gallery.close()
print({"numba", "ale_py", "gymnasium"} & set(sys.modules))
"""
    output = subprocess.check_output([sys.executable, "-c", script], cwd=request.config.rootpath)
    assert output.strip() == b"set()"
