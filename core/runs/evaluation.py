"""Scores on seeds never trained on: an agent's, and those of the controls to read it against."""

from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np

from core.contracts.agent import Agent, Control
from core.contracts.family import GameSpec
from core.contracts.work import Work
from core.errors import NeatbenchError
from core.execution.ranking import ranking
from core.execution.trials import Trial, play_trials
from core.streams import derive

# Each constant action is tried once for this many episodes of the best; random starts add luck.
_SEEDS_A_TRY, _SEEDS_A_TRY_WITH_STARTS = 25, 10


@dataclass(frozen=True)
class Controls:
    random_score: float
    constant_score: float
    constant_action: int


def evaluation_seed(seed: int, episode: int) -> int:
    return derive(seed, "evaluation", episode)


def score_agent(
    executor: Executor | None, agent: Agent, seeds: list[int], random_starts: int = 0
) -> Work[np.ndarray]:
    trials = [Trial(agent, seed, random_starts=random_starts) for seed in seeds]
    results = yield from play_trials(executor, trials)
    if bad := int((~np.isfinite(results.scores)).sum()):
        raise NeatbenchError(
            f"In {bad:,} of {len(seeds):,} episodes the score in {agent.game.name} is not a finite "
            "number. Check that the game's rewards are never NaN or infinite."
        )
    return results.scores


def score_frozen(
    executor: Executor | None, agent: Agent, seeds: list[int], random_starts: int = 0
) -> Work[float]:
    """The mean score of an agent's network if its inputs stay as they are in the first frame."""
    trials = [Trial(agent, seed, frozen=True, random_starts=random_starts) for seed in seeds]
    results = yield from play_trials(executor, trials)
    return float(results.scores.mean())


def score_controls(
    executor: Executor | None,
    game: GameSpec,
    actions: int,
    seeds: list[int],
    patience: int = 0,
    random_starts: int = 0,
) -> Work[Controls]:
    """The mean scores of random play and of the best constant action, on these seeds.

    A constant action plays much the same episode whatever the seed, so a few other episodes are
    enough to choose among them.
    """
    every = _SEEDS_A_TRY_WITH_STARTS if random_starts else _SEEDS_A_TRY
    others = [derive(seed, "constant") for seed in seeds[::every]]

    def trials(action: int | None, seeds: list[int]) -> list[Trial]:
        player = Control(game, action)
        return [Trial(player, seed, 0, patience, random_starts=random_starts) for seed in seeds]

    tries = [trial for action in range(actions) for trial in trials(action, others)]
    first = yield from play_trials(executor, tries + trials(None, seeds))
    tried, random = np.split(first.scores, [len(tries)])
    best = int(ranking(tried.reshape(actions, -1).mean(axis=1))[0])
    constant = yield from play_trials(executor, trials(best, seeds))
    return Controls(float(random.mean()), float(constant.scores.mean()), best)
