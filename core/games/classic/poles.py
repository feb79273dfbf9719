"""Two poles as a game, with or without their velocities among the inputs."""

import struct

import numpy as np

from core import stored
from core.contracts.agent import Agent, NetworkKind
from core.contracts.game import Acting, VectorFrame
from core.contracts.work import Work
from core.execution.batch import finish
from core.execution.player import Player, fitted_names
from core.execution.trials import ScoresWhole, Trial
from core.games.classic import pole_physics as physics
from core.games.classic.family import POLE_INPUTS, POLES
from core.games.classic.pole_physics import DAMPING, DURATION, GENERALISATION, State
from core.games.classic.scoring import score_all
from core.neat.genome import Genomes
from core.streams import new_stream, uniform

_STATE = struct.Struct("<6dii")
_CONSTANTS = {"at rest": 0.5, "left": 0.0, "right": 1.0}


def score_genomes(
    name: str, genomes: Genomes, kind: NetworkKind, training: bool = True, max_steps: int = 0
) -> Work[tuple[np.ndarray, int]]:
    task = *_scoring(name, training, max_steps), np.zeros(physics.CALM_STEPS)
    return score_all(physics.score_poles, genomes, kind, *task)


def _scoring(name: str, training: bool, max_steps: int) -> tuple[int, int]:
    """The way, and the most steps from the usual start."""
    way = DURATION if name == POLES else DAMPING if training else GENERALISATION
    limit = physics.SHORT_STEPS if way == DAMPING else physics.LONG_STEPS
    return way, min(max_steps or limit, limit)


class PolesGame(ScoresWhole):
    """Played tick by tick, it scores 1 for each after which both poles stand."""

    actions = ("force",)
    acting = Acting(ranges=((-physics.MOST_FORCE, physics.MOST_FORCE),))
    is_continuous = takes_amounts = True

    def __init__(self, name: str) -> None:
        self.name, self._seen = name, slice(None, None, 1 if name == POLES else 2)
        self.observation_names = tuple(POLE_INPUTS)[self._seen]
        self._last: tuple[object, tuple[float, int]] = None, (0.0, 0)
        self.reset(0)

    @property
    def constants(self) -> tuple[str, ...]:
        return tuple(_CONSTANTS)

    def reset(self, seed: int) -> None:
        self._set(physics.START, 0, 0)

    def _set(self, state: State, ticks: int, score: int) -> None:
        self._state, self._ticks, self._score = state, ticks, float(score)
        self._won = score >= physics.LONG_STEPS
        self._over = self._won or score < ticks

    def step(self, action: int) -> None:
        self.respond(np.array([_CONSTANTS[self.constants[action]]]))

    def step_at_random(self, stream: np.ndarray) -> None:
        self.respond(np.array([uniform(stream)]))

    def respond(self, outputs: np.ndarray) -> None:
        state = physics.advanced(self._state, float(outputs[0]))
        self._set(state, self._ticks + 1, self._ticks + (not physics.has_failed(state)))

    def amounts(self, outputs: np.ndarray) -> np.ndarray:
        return physics.MOST_FORCE * (2 * np.nan_to_num(outputs).clip(0, 1) - 1)

    def observe(self) -> np.ndarray:
        return np.divide(self._state, physics.SCALES)[self._seen].copy()

    def frame(self) -> VectorFrame:
        return VectorFrame("poles", np.array(self._state), fps=1 / physics.TICK)

    def snapshot(self) -> bytes:
        return _STATE.pack(*self._state, self._ticks, int(self._score))

    def restore(self, snapshot: bytes) -> None:
        stored.require(len(snapshot) == _STATE.size, "this is not a state of two poles")
        parts = _STATE.unpack(snapshot)
        stored.require(0 <= parts[7] <= parts[6], "this is not a state of two poles")
        self._set(parts[:6], *parts[6:])

    def score_whole(self, trial: Trial) -> tuple[float, int]:
        agent = trial.player
        if not isinstance(agent, Agent) or trial.frozen or (genome := agent.policy.graph) is None:
            return self.score_by_ticks(trial)
        fitted_names(agent, self)
        asked = agent, trial.training, trial.max_steps
        if asked != self._last[0]:  # every seed gives the same episode
            one = Genomes(np.array([genome.head]), genome.nodes, genome.links)
            scores, steps = finish(score_genomes(self.name, one, agent.policy.network, *asked[1:]))
            self._last = asked, (float(scores[0]), steps)
        return self._last[1]

    def score_by_ticks(self, trial: Trial) -> tuple[float, int]:
        """As the kernel scores, for a player that it cannot run."""
        way, limit = _scoring(self.name, trial.training, trial.max_steps)
        unrest = self._balance(trial, physics.START, limit)
        score, spent = self._score, self._ticks
        if way == DURATION:
            return score, spent
        if way == DAMPING:
            return physics.damping_fitness(
                int(score), np.array(unrest[-physics.CALM_STEPS :])
            ), spent
        passed = 0
        for number in range(physics.STARTS if score == limit else 0):
            self._balance(trial, physics.other_start(number), physics.SHORT_STEPS)
            passed, spent = passed + (self._score == physics.SHORT_STEPS), spent + self._ticks
        return float(passed), spent

    def _balance(self, trial: Trial, start: State, limit: int) -> list[float]:
        """Returns the unrest after each tick that both poles stood."""
        self._set(start, 0, 0)
        player, stream, unrest = trial.player, new_stream(trial.seed, "random play"), []
        playing = Player(player, self, trial.frozen) if isinstance(player, Agent) else None
        while not self._over and self._ticks < limit:
            if playing:
                playing.think()
                playing.play()
            elif isinstance(player, Agent) or player.action is None:
                self.step_at_random(stream)
            else:
                self.step(player.action)
            unrest.append(physics.unrest(self._state))
        return unrest[: int(self._score)]
