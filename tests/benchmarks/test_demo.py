"""How the demo plays, on seeds that it was not tuned on."""

import numpy as np

from core.contracts.game import WON
from tests.games.test_bundled import watch_demo


def test_the_demo_on_thirty_seeds():
    ends, ticks = zip(*map(watch_demo, range(100, 130)), strict=True)
    wins, (species, links, hidden) = sum(end.outcome == WON for end in ends), np.vstack(ticks).T
    print(
        f"\n{wins} wins of 30, in {len(links) / 30:.0f} ticks; species {np.median(species)}, "
        f"3 or more in {np.mean(species >= 3):.0%} of ticks; median links {np.median(links)}, "
        f"mean hidden nodes {hidden.mean():.1f}"
    )
    assert wins >= 27 and np.mean(species >= 3) > 0.9 and np.median(links) <= 16
