"""Episodes as jobs. A job holds all that it needs, so any worker anywhere can play it."""

import threading
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from core.contracts.agent import Agent, Control
from core.contracts.family import GameSpec
from core.contracts.game import RUNNING
from core.contracts.observed_game import ObservedGame
from core.contracts.records import Decision, Scene
from core.contracts.work import Work
from core.execution.batch import gather
from core.execution.episode import Episode, pack_episode
from core.execution.player import Player
from core.streams import below, new_stream

_QUICK_TRIALS = 25  # to a job, where an episode costs little more than sending it does
_FEWEST_JOBS = 8  # so that a few long episodes are shared out too
_kept = threading.local()  # a cluster's worker may run several threads


@dataclass(frozen=True, eq=False)
class Trial:
    """One episode to play."""

    player: Agent | Control
    seed: int
    max_steps: int = 0  # 0 leaves the end to the game
    patience: int = 0  # steps without a change of score that end the episode; 0 for no limit
    frozen: bool = False  # an agent's inputs stay as they are in the first frame
    random_starts: int = 0  # 1 to this many random actions come before the player's first
    lives: int = 0  # whose loss ends the episode; 0 for no limit
    training: bool = False  # it gives fitness; a task may score an unseen episode in another way


class ScoresWhole(ObservedGame):
    """A game whose score is not the sum over one episode's steps."""

    @abstractmethod
    def score_whole(self, trial: Trial) -> tuple[float, int]:
        """The score, and the steps that it took."""


@dataclass(frozen=True, eq=False)
class Results:
    scores: np.ndarray  # one for each trial
    steps: int
    episode: Episode | None  # the first trial's, if it was kept


def play_trials(
    executor: Executor | None,
    trials: Sequence[Trial],
    *,
    keep_first: bool = False,
    so_far: np.ndarray | None = None,
) -> Work[Results]:
    """`so_far` is given each trial's score as it arrives."""
    game = trials[0].player.game
    game.require_trusted()  # since whoever plays the trials will import it
    size = 1 if game.is_pictured else max(min(_QUICK_TRIALS, len(trials) // _FEWEST_JOBS), 1)
    scores, steps = np.zeros(len(trials)) if so_far is None else so_far, np.zeros(len(trials), int)
    is_scored = keep_first and not game.shown_steps  # the kept episode is the first trial
    firsts = range(is_scored, len(trials), size)
    jobs: list[Callable[[], Any]] = [partial(play_and_keep, trials[0])] * keep_first
    jobs += [partial(_play_all, trials[first : first + size]) for first in firsts]

    def arrive(job: int, reply: Any) -> None:
        if job >= keep_first:
            places = slice(first := firsts[job - keep_first], first + size)
            scores[places], steps[places] = zip(*reply, strict=True)
        elif is_scored:
            scores[0], steps[0] = reply.score, len(reply) - 1

    replies = yield from gather(executor, jobs, arrive)
    return Results(scores, int(steps.sum()), replies[0] if keep_first else None)


def play(trial: Trial) -> tuple[float, int]:
    """An episode's score and its number of steps."""
    with _started(trial) as game:
        if isinstance(game, ScoresWhole):
            return game.score_whole(trial)
        if isinstance(player := trial.player, Agent):
            playing = Player(player, game, trial.frozen)
            if playing.is_plain and not (trial.patience or trial.lives):
                playing.play_out(trial.max_steps)
                return game.score, game.ticks
            for _ in ticks_of(game, trial):
                playing.think()
                playing.play()
        else:
            stream = new_stream(trial.seed, "random play")
            for _ in ticks_of(game, trial):
                if player.action is None:
                    game.step_at_random(stream)
                else:
                    game.step(player.action)
    return game.score, game.ticks


def play_and_keep(trial: Trial) -> Episode:
    """Play an agent's episode, and keep all that the views show of it."""
    if shown := trial.player.game.shown_steps:
        trial = replace(trial, max_steps=min(trial.max_steps or shown, shown))
    assert isinstance(trial.player, Agent)

    def scenes(game: ObservedGame, playing: Player) -> Iterator[tuple[Scene, Decision | None]]:
        for _ in ticks_of(game, trial):
            playing.think()
            yield playing.report(0, trial.seed)
            playing.play()
        playing.think()
        yield playing.report(0, trial.seed)[0], None

    # An unbounded activation in a loop can outgrow float32.
    with _started(trial) as game, np.errstate(over="ignore"):
        playing = Player(trial.player, game, trial.frozen)
        return pack_episode(scenes(game, playing), trial.player.policy.shown)


def game_of(spec: GameSpec) -> ObservedGame:
    """This thread's own game, kept between jobs because loading a ROM is slow."""
    if getattr(_kept, "spec", None) != spec:
        _kept.game, _kept.spec = spec.open(), spec
    return _kept.game


def _play_all(trials: Sequence[Trial]) -> list[tuple[float, int]]:
    (spec := trials[0].player.game).load()
    with game_of(spec).uninterrupted():
        return [play(trial) for trial in trials]


@contextmanager
def _started(trial: Trial) -> Iterator[ObservedGame]:
    trial.player.game.load()
    game = game_of(trial.player.game)
    with game.uninterrupted():
        begin(game, trial)
        yield game


def begin(game: ObservedGame, trial: Trial) -> None:
    """Reset the game, and play the trial's random start."""
    game.reset(trial.seed)
    if trial.random_starts and not isinstance(game, ScoresWhole):
        stream = new_stream(trial.seed, "random start")
        for _ in range(1 + below(stream, trial.random_starts)):
            if game.outcome == RUNNING:
                game.step_at_random(stream)


def ticks_of(game: ObservedGame, trial: Trial) -> Iterator[None]:
    """Yields before each step, until the game or one of the trial's limits ends the episode."""
    score, idle, lives, lost = game.score, 0, game.lives, 0
    while game.outcome == RUNNING:
        yield
        score, idle = game.score, idle + 1 if game.score == score else 0
        if trial.lives:  # lives can be won too, so each loss is counted as it comes
            lost, lives = lost + max(lives - game.lives, 0), game.lives
        if (
            0 < trial.max_steps <= game.ticks
            or 0 < trial.patience <= idle
            or 0 < trial.lives <= lost
        ):
            return
