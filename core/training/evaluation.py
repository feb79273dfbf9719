"""Scores on seeds never trained on: an agent's, and those of the controls to read it against."""

from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np

from core.rollouts.agent import Agent, Control, Task
from core.rollouts.batch import Work
from core.rollouts.trials import Trial, play_trials
from core.streams import derive
from core.training.population import ranking

_SEEDS_A_TRY = 25  # each constant action is tried once for this many episodes of the best


@dataclass(frozen=True)
class Controls:
    random_score: float
    constant_score: float
    constant_action: int


def evaluation_seed(seed: int, episode: int) -> int:
    return derive(seed, "evaluation", episode)


def score_agent(executor: Executor | None, agent: Agent, seeds: list[int]) -> Work[np.ndarray]:
    results = yield from play_trials(executor, [Trial(agent, seed) for seed in seeds])
    return results.scores


def score_frozen(executor: Executor | None, agent: Agent, seeds: list[int]) -> Work[float]:
    """The mean score of an agent's network if its inputs stay as they are in the first frame."""
    trials = [Trial(agent, seed, frozen=True) for seed in seeds]
    results = yield from play_trials(executor, trials)
    return float(results.scores.mean())


def score_controls(
    executor: Executor | None, task: Task, actions: int, seeds: list[int], patience: int = 0
) -> Work[Controls]:
    """The mean scores of random play and of the best constant action, on these seeds.

    A constant action plays much the same episode whatever the seed, so a few other episodes are
    enough to choose among them.
    """
    others = [derive(seed, "constant") for seed in seeds[::_SEEDS_A_TRY]]

    def trials(action: int | None, seeds: list[int]) -> list[Trial]:
        return [Trial(Control(task, action), seed, patience=patience) for seed in seeds]

    tries = [trial for action in range(actions) for trial in trials(action, others)]
    first = yield from play_trials(executor, tries + trials(None, seeds))
    tried, random = np.split(first.scores, [len(tries)])
    best = int(ranking(tried.reshape(actions, -1).mean(axis=1))[0])
    constant = yield from play_trials(executor, trials(best, seeds))
    return Controls(float(random.mean()), float(constant.scores.mean()), best)
