"""Atari games. Frame skip and stickiness are ours, so that a snapshot holds all that is random."""

import struct
import zlib
from collections.abc import Callable

import numpy as np
from ale_py import ALEInterface, ALEState, LoggerMode, roms

from core.contracts.game import PixelFrame
from core.contracts.observed_game import ObservedGame
from core.errors import NeatbenchError
from core.games.atari.names import INEXACT, atari_roms
from core.games.atari.settings import AtariSettings
from core.kernels import kernel
from core.streams import below, new_stream, uniform

_UNKNOWN = 0xFFFFFFFF  # in the palette, an index that has not been on the screen yet
_STATE = struct.Struct("<Qiid?")


class AtariGame(ObservedGame):
    """An agent observes the last frame of each step; `frame` merges the last two."""

    def __init__(self, name: str, rules: AtariSettings) -> None:
        self.name, self._rules = name, rules
        ALEInterface.setLoggerMode(LoggerMode.Error)
        self._load()
        ale = self._ale
        joystick = ale.getLegalActionSet() if rules.all_actions else ale.getMinimalActionSet()
        self.actions = tuple(action.name for action in joystick)
        self._codes = [action.value for action in joystick]
        self._screens = np.zeros((2, *ale.getScreenDims()), np.uint8)  # the last frame is second
        self._picture = np.zeros(ale.getScreenDims(), "<u4")
        self._palette = np.full(256, _UNKNOWN, "<u4")
        self._look()
        self._start, self._start_screen = ale.cloneState(include_rng=True), self._screens[1].copy()
        self._begin(0)

    def _load(self) -> None:
        self._ale = ALEInterface()
        self._ale.setInt("random_seed", 0)
        self._ale.setFloat("repeat_action_probability", 0.0)
        self._ale.loadROM(str(roms.get_rom_path(atari_roms()[self.name])))
        ale, rules = self._ale, self._rules
        for name, wanted, offered, choose in (
            ("mode", rules.mode, ale.getAvailableModes(), ale.setMode),
            ("difficulty", rules.difficulty, ale.getAvailableDifficulties(), ale.setDifficulty),
        ):
            if wanted and wanted not in offered:
                raise NeatbenchError(
                    f"{self.name} has no {name} {wanted}. atari.{name} can be "
                    f"{', '.join(map(str, sorted({0, *offered})))}."
                )
            if wanted:
                choose(wanted)
        if rules.mode or rules.difficulty:
            ale.reset_game()

    def reset(self, seed: int) -> None:
        if self.name in INEXACT:
            self._load()
        else:  # the emulator's own reset depends on earlier play
            self._ale.restoreState(self._start)
        self._begin(seed)

    def _begin(self, seed: int) -> None:
        self._screens[:] = self._start_screen
        self.reseed(seed)
        self._held, self._ticks, self._score, self._over = 0, 0, 0.0, False

    def reseed(self, seed: int) -> None:
        """Draw other skips and stickiness from here on."""
        self._stream = new_stream(seed, "atari")

    def step(self, action: int) -> None:
        rules, ale = self._rules, self._ale
        frames, late = _draw_step(self._stream, rules.min_skip, rules.max_skip, rules.stickiness)
        for frame in range(frames):
            if frame == late:
                self._held = self._codes[action]
            self._score += ale.act(self._held)
            if frame >= frames - 2:
                self._look()
        self._ticks += 1
        self._over = ale.game_over() or self._ticks >= rules.max_steps

    def _look(self) -> None:
        """Keep the frame. The emulator does not tell its palette, so that is learnt by sight."""
        self._screens[0] = self._screens[1]
        screen = self._screens[1]
        self._ale.getScreen(screen)
        if _has_unknown_colour(screen.reshape(-1).view(np.uint64), self._palette):
            self._palette[screen] = self._ale.getScreenRGB() @ np.array([1, 256, 65536])

    @property
    def lives(self) -> int:
        """Some games still report the last life when it has been lost."""
        return 0 if self._ale.game_over() else self._ale.lives()

    def observe(self) -> np.ndarray:
        _paint(self._screens[1].reshape(-1), self._palette, self._picture.reshape(-1))
        return self._picture

    def observe_merged(self) -> np.ndarray:
        return self.observe_through(np.asarray, merged=True)

    def observe_through(self, tint: Callable[[np.ndarray], np.ndarray], merged: bool) -> np.ndarray:
        screens, picture = self._screens.reshape(2, -1), self._picture.reshape(-1)
        _paint(screens[1], paints := tint(self._palette), picture)
        if merged:
            _merge(screens, self._palette, paints, picture)
        return self._picture

    def frame(self) -> PixelFrame:
        """Some games draw their objects on alternate frames, so take the brighter of two."""
        colours = self._palette.view(np.uint8).reshape(-1, 4)[:, :3].copy()
        return PixelFrame(np.maximum(*colours.take(self._screens, axis=0)))

    def snapshot(self) -> bytes:
        ours = _STATE.pack(self._stream[0], self._held, self._ticks, self._score, self._over)
        palette = np.full_like(self._palette, _UNKNOWN)
        palette[self._screens] = self._palette[self._screens]
        emulator = self._ale.cloneState(include_rng=True).serialize()
        return zlib.compress(ours + palette.tobytes() + self._screens.tobytes() + emulator, 1)

    def restore(self, snapshot: bytes) -> None:
        try:
            data = zlib.decompressobj().decompress(snapshot, 1 << 20)
            palette = np.frombuffer(data, "<u4", 256, _STATE.size)
            start = _STATE.size + palette.nbytes
            screens = np.frombuffer(data, np.uint8, self._screens.size, start)
            self._ale.restoreState(ALEState(data[start + screens.size :]))
        except (zlib.error, ValueError, RuntimeError, SystemError):
            raise NeatbenchError(f"This is not a state of {self.name}.") from None
        self._stream[0], self._held, self._ticks, self._score, self._over = _STATE.unpack_from(data)
        self._screens[:] = screens.reshape(self._screens.shape)
        np.minimum(self._palette, palette, out=self._palette)


@kernel
def _draw_step(stream: np.ndarray, fewest: int, most: int, stickiness: float) -> tuple[int, int]:
    """How many frames a step lasts, and for how many of them the joystick sticks."""
    frames, late = fewest + below(stream, most - fewest + 1), 0
    while late < frames and uniform(stream) < stickiness:
        late += 1
    return frames, late


@kernel
def _has_unknown_colour(words: np.ndarray, palette: np.ndarray) -> bool:
    checked = ~words[0]
    for word in words:  # eight pixels at a time, most of which repeat the eight before
        if word != checked:
            checked = word
            for shift in range(0, 64, 8):
                if palette[(word >> np.uint64(shift)) & np.uint64(255)] == _UNKNOWN:
                    return True
    return False


@kernel
def _paint(screen: np.ndarray, palette: np.ndarray, picture: np.ndarray) -> None:
    for place in range(len(screen)):
        picture[place] = palette[screen[place]]


@kernel
def _merge(
    screens: np.ndarray, palette: np.ndarray, paints: np.ndarray, picture: np.ndarray
) -> None:
    """Each pixel has the brighter of its two colours, so that no new colour arises."""
    earlier, later = screens[0].view(np.uint64), screens[1].view(np.uint64)
    for word in range(len(later)):
        if earlier[word] != later[word]:
            for place in range(8 * word, 8 * word + 8):
                before, now = screens[0, place], screens[1, place]
                if _brightness(palette[before]) > _brightness(palette[now]):
                    picture[place] = paints[before]


@kernel
def _brightness(colour: int) -> int:
    return (colour & 255) + (colour >> 8 & 255) + (colour >> 16 & 255)
