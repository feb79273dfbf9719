"""The window's charts, on one time axis."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.window.user import PLAY


def test_a_zoomed_live_chart_keeps_still_until_one_key_follows_the_run_again(user):
    user.start(PLAY, 10.0)
    stage, views = user.window.stage, user.window.stage.views
    fitness, species = views["fitness"], views["species"]
    user.wait(lambda: fitness.plotted and fitness.plotted[0].span[1] > 30)
    user.wait(lambda: species.plotted)
    QTest.keyClick(fitness, Qt.Key.Key_Plus)
    zoom = stage.time.zoom
    user.wait(lambda: user.bench.recording.generations > zoom[1] + 20)
    user.wait(lambda: species.plotted[0].span == fitness.plotted[0].span == zoom)
    user.press("0")
    end = user.bench.recording.generations
    user.wait(lambda: species.plotted[0].span[1] > end and fitness.plotted[0].span[1] > end)
    assert species.plotted[0].span[0] == 0 and user.window.commands["whole"].isChecked()
