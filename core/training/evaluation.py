"""Scores on seeds never trained on: an agent's, and those of the controls to read it against."""

from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np

from core.rollouts.agent import Agent, Control, Task
from core.rollouts.batch import Work, finish
from core.rollouts.trials import Trial, play_trials
from core.streams import derive
from core.training.population import ranking

STUCK_STEPS = 1000  # a player that cannot see, and has not scored for this long, is stuck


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
    trials = [Trial(agent, seed, patience=STUCK_STEPS, frozen=True) for seed in seeds]
    results = yield from play_trials(executor, trials)
    return float(results.scores.mean())


def evaluate(
    agent: Agent, episodes: int = 100, seed: int = 0, executor: Executor | None = None
) -> np.ndarray:
    """An agent's scores in whole episodes, on seeds that no training uses."""
    seeds = [evaluation_seed(seed, episode) for episode in range(episodes)]
    return finish(score_agent(executor, agent, seeds))


def score_controls(
    executor: Executor | None, task: Task, actions: int, seeds: list[int], patience: int = 0
) -> Work[Controls]:
    """The mean scores of random play and of the best constant action, on these seeds.

    A constant action plays almost the same episode whatever the seed, so one more episode of each
    is enough to choose among them.
    """
    stuck, other_seed = min(patience or STUCK_STEPS, STUCK_STEPS), derive(seeds[0], "constant")
    trials = [Trial(Control(task, action), other_seed, patience=stuck) for action in range(actions)]
    trials += [Trial(Control(task), seed, patience=patience) for seed in seeds]
    first = yield from play_trials(executor, trials)
    best = int(ranking(first.scores[:actions])[0])
    trials = [Trial(Control(task, best), seed, patience=stuck) for seed in seeds]
    constant = yield from play_trials(executor, trials)
    return Controls(float(first.scores[actions:].mean()), float(constant.scores.mean()), best)
