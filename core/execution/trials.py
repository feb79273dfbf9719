"""Episodes as jobs. A job holds all that it needs, so any worker anywhere can play it."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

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


@dataclass(frozen=True, eq=False)
class Results:
    scores: np.ndarray  # one for each trial
    steps: int
    episode: Episode | None  # the first trial's, if it was kept


def play_trials(
    executor: Executor | None, trials: Sequence[Trial], *, keep_first: bool = False
) -> Work[Results]:
    game = trials[0].player.game
    game.require_trusted()  # since whoever plays the trials will import it
    size = 1 if game.is_pictured else _QUICK_TRIALS
    rest = trials[keep_first:]
    jobs = [partial(_play_all, rest[first : first + size]) for first in range(0, len(rest), size)]
    replies = yield from gather(
        executor, [partial(play_and_keep, trials[0])] * keep_first + [*jobs]
    )
    episode = replies.pop(0) if keep_first else None
    played = [(episode.score, len(episode) - 1)] if episode else []
    played += [each for reply in replies for each in reply]
    scores, steps = zip(*played, strict=True)
    return Results(np.array(scores, float), sum(steps), episode)


def play(trial: Trial) -> tuple[float, int]:
    """An episode's score and its number of steps."""
    with _started(trial) as game:
        if isinstance(player := trial.player, Agent):
            playing = Player(player, game, trial.frozen)
            for _ in _ticks(game, trial):
                playing.think()
                playing.play()
        else:
            stream = new_stream(trial.seed, "random play")
            for _ in _ticks(game, trial):
                if player.action is None:
                    game.step_at_random(stream)
                else:
                    game.step(player.action)
    return game.score, game.ticks


def play_and_keep(trial: Trial) -> Episode:
    """Play an agent's episode, and keep all that the views show of it."""
    assert isinstance(trial.player, Agent)

    def scenes(game: ObservedGame, playing: Player) -> Iterator[tuple[Scene, Decision | None]]:
        for _ in _ticks(game, trial):
            playing.think()
            yield playing.report(0, trial.seed)
            playing.play()
        playing.think()
        yield playing.report(0, trial.seed)[0], None

    # An unbounded activation in a loop can outgrow float32.
    with _started(trial) as game, np.errstate(over="ignore"):
        playing = Player(trial.player, game, trial.frozen)
        return pack_episode(scenes(game, playing), trial.player.policy.graph)


def game_of(spec: GameSpec) -> ObservedGame:
    """This thread's own game, kept between jobs because loading a ROM is slow."""
    if getattr(_kept, "spec", None) != spec:
        _kept.game, _kept.spec = spec.open(), spec
    return _kept.game


def _play_all(trials: Sequence[Trial]) -> list[tuple[float, int]]:
    return [play(trial) for trial in trials]


@contextmanager
def _started(trial: Trial) -> Iterator[ObservedGame]:
    trial.player.game.load()
    game = game_of(trial.player.game)
    with game.uninterrupted():
        game.reset(trial.seed)
        if trial.random_starts:
            stream = new_stream(trial.seed, "random start")
            for _ in range(1 + below(stream, trial.random_starts)):
                if game.outcome == RUNNING:
                    game.step_at_random(stream)
        yield game


def _ticks(game: ObservedGame, trial: Trial) -> Iterator[None]:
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
