"""A trained agent's score on seeds never trained on, beside the controls."""

from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from core.agents import load_agent
from core.contracts.agent import Agent
from core.contracts.work import Work
from core.errors import NeatbenchError
from core.execution.batch import during, finish
from core.execution.trials import game_of
from core.execution.workers import Workers
from core.parameters import Value
from core.runs.evaluation import evaluation_seed, score_agent, score_controls, score_frozen
from core.runs.games import require_game, rules_of
from core.runs.settings import Settings
from core.studies.statistics import Mean

T = TypeVar("T")
EPISODES, MAX_EPISODES, MAX_RANDOM_STARTS = 100, 100_000, 10_000


@dataclass(frozen=True)
class Evaluation:
    """What `evaluate` measured. The last four are None if the controls were left out."""

    mean: float
    std: float
    low: float | None  # the mean's 95% interval; None after one episode
    high: float | None
    scores: tuple[float, ...]  # one for each episode
    game: str
    rules: dict[str, Value] | None  # those it was played by, if the game has any to set
    parameters: int  # the agent's
    random_starts: int
    random_score: float | None = None  # of random play
    constant_score: float | None = None  # of the best constant action
    constant_action: str | None = None
    frozen_score: float | None = None  # of the agent, if its inputs stay as they first were


def evaluate(
    agent: Agent | str | Path,
    *,
    episodes: int = EPISODES,
    seed: int | None = None,
    random_starts: int = 0,
    controls: bool = True,
    settings: Settings | None = None,
    workers: int | Executor = 1,
    progress: Callable[[str, float], object] | None = None,
) -> Evaluation:
    """Score a trained agent on seeds that no training uses, as `neatbench evaluate` does.

    Args:
        agent: An agent, or anything that `load_agent` takes.
        episodes: How many to play.
        seed: Fixes the episodes. By default it is that of `settings`, or 0.
        random_starts: Each episode, the controls' too, begins with 1 to this many random actions.
        controls: Whether to score random play, the best constant action and frozen inputs too.
        settings: From `resolve`. A level or rules given there replace the agent's own, and
            a network of neat-python plays the game given there.
        workers: The number of processes, 0 to play in this one, or an executor to borrow.
        progress: Called with what is being scored, and the share of that which is done.

    Raises:
        NeatbenchError: If the agent cannot be loaded, `settings` name another game, a number is
            out of range, or a score is not finite.

    Example:
        >>> result = evaluate("xor.json", episodes=10)
        >>> result.mean > result.random_score
        True
    """
    if not 1 <= episodes <= MAX_EPISODES:
        raise NeatbenchError(f"episodes must be from 1 to {MAX_EPISODES:,}, not {episodes}.")
    if not 0 <= random_starts <= MAX_RANDOM_STARTS:
        raise NeatbenchError(
            f"random_starts must be from 0 to {MAX_RANDOM_STARTS:,}, not {random_starts}."
        )
    player = agent if isinstance(agent, Agent) else load_agent(agent, settings or "")
    settings = settings or _usual_settings(agent)
    require_game(player.game, settings.run.game, "This" if player is agent else str(agent))
    settings = settings if seed is None else settings.changed({"run.seed": seed})
    player = replace(player, game=(game := player.game.under(settings)))
    seeds = [evaluation_seed(settings.run.seed, episode) for episode in range(episodes)]
    actions, report = game_of(game).constants, progress or (lambda *_: None)

    def follow(name: str, work: Work[T]) -> T:
        report(name, 0.0)
        outcome = finish(during(work, lambda share: report(name, share)))
        report(name, 1.0)
        return outcome

    with ExitStack() as stack:
        pool = workers if isinstance(workers, Executor) else None
        if isinstance(workers, int) and workers:
            pool = stack.enter_context(closing(Workers(workers)))
        scores = follow(game.name, score_agent(pool, player, seeds, random_starts))
        mean = Mean()
        for score in scores.tolist():
            mean.add(score)
        estimate = mean.estimate()
        assert estimate is not None
        result = Evaluation(
            float(scores.mean()), float(scores.std()), estimate.low, estimate.high,
            tuple(scores.tolist()), game.name, rules_of(game), player.parameter_count,
            random_starts,
        )  # fmt: skip
        if not controls:
            return result
        others = follow(
            "Controls", score_controls(pool, game, len(actions), seeds, 0, random_starts)
        )
        return replace(
            result,
            random_score=others.random_score,
            constant_score=others.constant_score,
            constant_action=actions[others.constant_action],
            frozen_score=follow("Frozen inputs", score_frozen(pool, player, seeds, random_starts)),
        )


def _usual_settings(agent: Agent | str | Path) -> Settings:
    """A bundled agent is named by its game's id, which may ask for rules."""
    is_bundled = not (isinstance(agent, Agent) or Path(agent).is_file())
    return Settings().changed({"run.game": str(agent)} if is_bundled else {})
