"""Gymnasium games with the habits that real ones have. In each, naming the side scores."""

import os
import random
from ctypes import CDLL

import gymnasium
import numpy as np
from gymnasium import spaces

SIDE, PICTURE = spaces.Box(0, 1, (1,)), spaces.Box(0, 255, (48, 48, 3), np.uint8)


class Side(gymnasium.Env):
    observation_space, action_space = SIDE, spaces.Discrete(2)

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        return self.deal(), {}

    def step(self, action):
        reward = float(action == self.side)
        return self.deal(), reward, False, False, {}

    def deal(self):
        self.side = self.draw()
        return self.show()

    def draw(self):
        return int(self.np_random.integers(2))

    def show(self):
        return np.float32([self.side])


class Global(Side):
    """Draws from both global generators, also when it is made, and remembers its episodes."""

    def __init__(self):
        self.offset, self.episodes = random.random() + np.random.normal(), 0

    def reset(self, seed=None, options=None):
        self.episodes += 1
        return super().reset(seed=seed)

    def draw(self):
        return (random.randrange(2) + (np.random.normal() > 0) + self.episodes) % 2

    def step(self, action):
        seen, reward, *rest = super().step(action)
        return seen, reward + self.offset + random.random() + np.random.normal(), *rest


class Unseeded(Side):
    """Makes generators without a seed, and ignores the one that it is given."""

    def __init__(self):
        self.generators = np.random.default_rng(), np.random.RandomState(), self.np_random

    def reset(self, seed=None, options=None):
        return self.deal(), {}

    def step(self, action):
        return self.deal(), sum(each.random() for each in self.generators), False, False, {}


class Seeded(Side):
    def reset(self, seed=None, options=None):
        np.random.seed(seed)
        return super().reset(seed=seed)


class Talker(Side):
    def draw(self):
        print("from Python")
        os.write(1, b"from the descriptor\n")
        if os.name == "posix":
            CDLL(None).puts(b"from C")
        return super().draw()


class Layers(Side):
    observation_space = spaces.Box(0, 1, (10, 10, 6), bool)

    def show(self):
        board = np.zeros((10, 10, 6), bool)
        board[5, 9 * self.side, 0] = board[self.np_random.integers(10), 3, 5] = True
        return board


class Mixed(Side):
    observation_space = spaces.Dict({"camera": PICTURE, "side": SIDE})

    def show(self):
        return {"camera": np.zeros(PICTURE.shape, np.uint8), "side": super().show()}


class Errand(Side):
    observation_space = spaces.Dict({"side": SIDE, "task": spaces.Space()})

    def show(self):
        return {"side": super().show(), "task": "go on"}


class Words(Side):
    observation_space = spaces.Dict({"task": spaces.Text(9)})


class OldStep(Side):
    def step(self, action):
        return self.deal(), 0.0, False, {}


class OldReset(Side):
    observation_space = spaces.Box(0, 1, (2,))

    def reset(self, seed=None, options=None):
        return np.zeros(2, np.float32)


class OldSeed(Side):
    def reset(self):
        return self.deal()


for game in (Side, *Side.__subclasses__()):
    gymnasium.register(f"{game.__name__}-v0", game, max_episode_steps=20)
gymnasium.register("Odd/Breakout-v1", Side, max_episode_steps=20)


class Unregistered(Side):
    pass
