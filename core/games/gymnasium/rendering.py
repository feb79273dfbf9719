"""A game's own pictures. They come from a second environment, so drawing changes no result."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np

from core.contracts.game import PixelFrame
from core.contracts.rendered import as_picture
from core.games.gymnasium.own_module import describe
from core.global_random import GlobalRandom

if TYPE_CHECKING:
    from core.games.gymnasium.game import GymGame

PICTURE, TEXT = "rgb_array", "ansi"
# Some games open a window or a sound device in any mode, and SDL would take over SIGTERM.
_HEADLESS = {
    "SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy", "SDL_NO_SIGNAL_HANDLERS": "1",
    "MPLBACKEND": "agg",
}  # fmt: skip


def best_render_mode(env: Any) -> str:
    """The best that a game declares, or nothing. Calling `render` unasked might open a window."""
    modes = env.metadata.get("render_modes") or env.metadata.get("render.modes") or ()
    return next((mode for mode in (PICTURE, TEXT) if mode in modes), "")


class Renderer:
    """Plays a game's episode again in a copy that renders, as far as a picture is asked for."""

    def __init__(self, open_copy: Callable[[], "GymGame"]) -> None:
        self._open_copy = open_copy
        self._copy: GymGame | None = None
        self._random = GlobalRandom()
        self.forget()

    def forget(self) -> None:
        """A new episode has begun."""
        self._has_begun, self.remark = False, ""

    def picture(self, seed: int, played: Sequence[Any], seen: np.ndarray) -> PixelFrame | None:
        """After these actions, which led to the numbers `seen`. Without one, see `remark`."""
        if self.remark:
            return None
        try:
            if self._has_begun:
                return self._draw(played, seen)
            with _headless():
                self._copy = self._copy or self._open_copy()
                self._copy.reset(seed)
                self._random.seed(0)
                self._has_begun = True
                return self._draw(played, seen)
        except Exception as error:
            self.remark = f"No picture: {describe(error)}"
            return None

    def _draw(self, played: Sequence[Any], seen: np.ndarray) -> PixelFrame | None:
        copy = self._copy
        assert copy is not None
        for action in played[copy.ticks :]:
            copy.play(action)
        if not np.array_equal(copy.observe(), seen, equal_nan=True):
            self.remark = (
                "No picture: with the same seed, the game plays otherwise when it renders."
            )
            return None
        # What `render` draws at random must not move the generators that the game plays by.
        generator = copy.env.unwrapped.np_random.bit_generator
        state = generator.state
        with self._random:
            drawn = copy.env.render()
        generator.state = state
        if isinstance(drawn, str):
            from core.games.gymnasium.text_picture import draw_text

            drawn = draw_text(drawn)
        return as_picture(drawn)


@contextmanager
def _headless() -> Iterator[None]:
    """Libraries read these when they start, which is by a game's first picture."""
    before = {name: os.environ.get(name) for name in _HEADLESS}
    os.environ.update(_HEADLESS)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value
