"""A grid game as a Gymnasium environment."""

import warnings
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from core.contracts.game import RUNNING, WON
from core.contracts.grid_picture import draw
from core.errors import NeatbenchError, suggestion
from core.games.vgdl.catalogue import DEMO_GAME, find_grid_game
from core.games.vgdl.look import build_look
from core.games.vgdl.object_sensor import ObjectSensor

_OBSERVATIONS = ("features", "pixels")
_MAX_SIDE = 64


class GridEnvironment(gymnasium.Env[np.ndarray, np.int64]):
    """The reward is the change in score. `side` is a cell's width in pictures."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 25}  # noqa: RUF012

    def __init__(
        self,
        game: str | Path = DEMO_GAME,
        level: int | str | Path = 0,
        observation: str = "features",
        side: int = 16,
        render_mode: str | None = None,
    ) -> None:
        if observation not in _OBSERVATIONS:
            hint = suggestion(str(observation), _OBSERVATIONS)
            raise NeatbenchError(
                f"observation is 'features' or 'pixels', not {observation!r}.{hint}"
            )
        if side not in range(1, _MAX_SIDE + 1):
            raise NeatbenchError(f"side is a whole number from 1 to {_MAX_SIDE}, not {side!r}.")
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise NeatbenchError(f"render_mode is 'rgb_array' or None, not {render_mode!r}.")
        source = find_grid_game(game, level)
        self._game = source.open()
        for notice in source.notices():
            warnings.warn(notice, stacklevel=2)
        self._pixels, self._side, self.render_mode = observation == "pixels", int(side), render_mode
        self._look = build_look(self._game, source) if self._pixels or render_mode else None
        self._sensor = ObjectSensor(self._game)
        self._sensor.expect_all()
        self._highest = self._sensor.highest().astype(np.float32)

        self.action_space = spaces.Discrete(len(self._game.actions))
        self.observation_space = (
            spaces.Box(0, 255, self._picture().shape, np.uint8)
            if self._pixels
            else spaces.Box(-1, self._highest, dtype=np.float32)
        )

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        """`seed` is GVGAI's, and so may be negative."""
        super().reset(seed=None if seed is None else int(seed) % 2**32)
        self._game.reset(int(self.np_random.integers(2**32)) if seed is None else seed)
        return self._observe(), self._info()

    def step(self, action: np.int64) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        game, before = self._game, self._game.score
        game.step(int(action))
        return self._observe(), game.score - before, game.outcome != RUNNING, False, self._info()

    def render(self) -> Any:
        return self._picture() if self.render_mode else None

    def get_action_meanings(self) -> list[str]:
        return list(self._game.actions)

    def get_feature_meanings(self) -> list[str]:
        return list(self._sensor.names)

    def sprite_positions(self) -> dict[str, list[tuple[int, int]]]:
        """Each type that has sprites, with their top left corners in GVGAI's pixels."""
        return self._game.sprite_positions()

    def _observe(self) -> np.ndarray:
        if self._pixels:
            return self._picture()
        return np.minimum(np.maximum(self._sensor.read(), -1), self._highest, dtype=np.float32)

    def _picture(self) -> np.ndarray:
        assert self._look is not None
        return draw(self._game.frame(), self._look, self._side)

    def _info(self) -> dict[str, Any]:
        game = self._game
        return {"score": game.score, "ticks": game.ticks, "win": game.outcome == WON}
