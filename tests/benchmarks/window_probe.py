"""Runs `neatbench`, prints when it first draws and when its own run moves, and closes it."""

import json
import time

from workbench import cli
from workbench.panels.game import GamePanel

seen = {}
paint = GamePanel.draw_over


def watched_paint(panel, canvas):
    paint(panel, canvas)
    window = panel.window()
    seen.setdefault("window", time.time())
    if window.banner.isVisible():
        seen.setdefault("progress", time.time())
    if window.bench.live and panel.moment and panel.moment.tick > 0 and "moving" not in seen:
        seen["moving"] = time.time()
        print(json.dumps(seen), flush=True)
        window.close_soon()


if __name__ == "__main__":
    GamePanel.draw_over = watched_paint
    cli.main()
