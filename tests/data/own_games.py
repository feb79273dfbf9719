"""Gymnasium games as a user would write them."""

import gymnasium
import numpy as np
from gymnasium import spaces


class Lamp(gymnasium.Env):
    """A lamp lights on the left or the right of a grey picture. Naming its side scores."""

    observation_space, action_space = spaces.Box(0, 1, (12, 12)), spaces.Discrete(2)

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        return self._light(), {}

    def step(self, action):
        reward = float(action == self.side)
        return self._light(), reward, False, False, {}

    def _light(self):
        self.side, picture = self.np_random.integers(2), np.zeros((12, 12), np.float32)
        picture[5:7, 1 + 8 * self.side : 3 + 8 * self.side] = 1
        return picture


class Broken(Lamp):
    def step(self, action):
        raise KeyError("lamp")


gymnasium.register("Lamp-v0", Lamp, max_episode_steps=20)
gymnasium.register("Broken-v0", Broken)
