"""An Atari game's picture for the gallery."""

import numpy as np
from ale_py import ALEInterface, LoggerMode, roms

from core.games.atari.names import atari_roms

_OPENING_FRAMES = 200  # most games have left their title screen by then


def thumbnail(game: str) -> np.ndarray:
    """A moment of play."""
    ALEInterface.setLoggerMode(LoggerMode.Error)
    ale = ALEInterface()
    ale.setInt("random_seed", 0)
    ale.loadROM(str(roms.get_rom_path(atari_roms()[game])))
    actions = ale.getMinimalActionSet()
    for frame in range(_OPENING_FRAMES):
        ale.act(actions[frame // 12 % len(actions)])
    before = ale.getScreenRGB()
    ale.act(actions[0])
    merged = np.maximum(before, ale.getScreenRGB())  # some sprites show on alternate frames
    return merged.repeat(2, axis=1)  # the console's pixels are twice as wide as they are high
