"""The population plays in this process, tick by tick. A generation is only a stretch of ticks."""

from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from core import stored
from core.contracts.game import PixelFrame
from core.contracts.learner import Batch, Training
from core.contracts.observed_game import ObservedGame
from core.contracts.records import Crowd, Generation
from core.contracts.settings import SettingsView, TrainingSettings
from core.contracts.work import Work
from core.errors import NeatbenchError, suggestion
from core.execution.ranking import ranking
from core.execution.trials import Trial
from core.methods.neat.learner import NeatLearner
from core.methods.rtneat.member import LIFE, Member
from core.methods.rtneat.replacement import SteadyPopulation
from core.methods.rtneat.sensor import SpriteSensor
from core.methods.rtneat.settings import (
    NO_SPRITE,
    NearnessSettings,
    RealTimeSettings,
    RewardSettings,
)
from core.neat.genome import Genome
from core.streams import derive

_SHOWN_VALUES = 8


class _Rules(NamedTuple):
    """A change to any of these starts every episode anew."""

    activation: str
    steps: int
    patience: int
    random_starts: int


class RtNeat(NeatLearner):
    population_kind = SteadyPopulation
    population: SteadyPopulation

    def __init__(self, training: Training) -> None:
        self._types = training.game.sprite_types
        super().__init__(training, SpriteSensor() if training.game.has_sprites else None)
        if self.notices:  # only a run that is under way goes on without its sprite
            raise NeatbenchError(self.notices[0])
        self._opened, self._members = training.opened, list[Member]()
        self._ticks = self._replaced = self._pictured = 0
        self._stored: tuple[np.ndarray, np.ndarray] | None = None  # lives and earnings to take up
        self._rules = self._wanted_rules  # under which the episodes in progress began

    def configure(self, settings: SettingsView) -> None:
        super().configure(settings)
        self.tuning = self.tuning.model_copy(update={"tune": 0, "tuning_turns": 0})
        self.own, rewards = settings.section(RealTimeSettings), settings.section(RewardSettings)
        training = settings.section(TrainingSettings)
        limits = training.episode_steps, training.patience, training.random_starts
        self._wanted_rules = _Rules(self.neat.activation, *limits)
        nearness = self._nearness(settings.section(NearnessSettings))
        self._rewards = np.array([rewards.score, rewards.survival, *nearness])
        self.aims_at_score = rewards.score > 0

    def _nearness(self, settings: NearnessSettings) -> list[float]:
        """The reward for each sprite type."""
        name = settings.sprite.strip()
        alike = [each for each in self._types if each.lower() == name.lower()]
        if self._types and not alike and name.lower() not in (NO_SPRITE, ""):
            hint = suggestion(name, self._types) or f" There are: {', '.join(self._types)}."
            self.notices.append(f"rtneat.sprite names no sprite type of this game: {name!r}.{hint}")
        chosen = [name] if name in alike else alike[:1]
        return [settings.nearness * (each in chosen) for each in self._types]

    def ask(self, generation: int) -> Work[Batch]:
        if not self._members:
            yield from self._open_games()
        if self._rules != self._wanted_rules:
            self._take_up_rules()
        if len(self._members) != self.neat.population:
            self._resize(generation)
        own = self.own
        period = max(round(own.minimum_age / (len(self._members) * own.young_share)), 1)
        for tick in range(own.ticks):
            for member in self._members:
                member.tick()
            self._ticks += 1
            if not self._ticks % period:
                self._replace_worst(generation)
            yield (tick + 1) / own.ticks
        if np.isnan(fitness := self._fitness()).all():
            fitness = np.array([member.so_far for member in self._members]) @ self._rewards
        played = fitness, own.ticks * len(self._members)
        return Batch(self._agents(self.population.genomes), self.evolved, played=played)

    def tell(self, generation: int, fitness: np.ndarray) -> Work[Generation]:
        scored = yield from super().tell(generation, fitness)
        self._champion = self.population.genomes[self._most_proven(fitness)]
        return scored

    def _fitness(self) -> np.ndarray:
        """The mean over its finished episodes, under today's rewards; NaN before the first."""
        episodes = np.array([member.episodes for member in self._members])
        with np.errstate(invalid="ignore"):
            means = np.array([member.earned for member in self._members]) @ self._rewards / episodes
        return np.where(np.isfinite(means), means, np.nan)

    def _most_proven(self, fitness: np.ndarray) -> int:
        """The fittest, if each is given one more episode at the population's mean, against luck."""
        if np.isnan(fitness).all():
            return 0
        episodes = np.array([max(member.episodes, 1) for member in self._members])
        merit = (fitness - np.nanmean(fitness)) * episodes / (episodes + 1)
        return int(np.lexsort((-episodes, -merit))[0])

    def _replace_worst(self, generation: int) -> None:
        age = self.own.minimum_age
        adults = np.flatnonzero([each.age >= age and each.episodes for each in self._members])
        if len(adults) < 2:
            return
        fitness = self._fitness()
        worst = self.population.worst(fitness, adults[adults != self._most_proven(fitness)])
        places: list[Any] = list(range(len(fitness)))
        places[worst] = self.population.parents(
            fitness, adults[adults != worst], self.neat.survival
        )
        self.population.renew(self.neat, generation, fitness, places)
        self._members[worst] = self._member(
            self.population.genomes[worst], self._members[worst].game
        )
        self._members[worst].begin()
        self._replaced += 1

    def _open_games(self) -> Work[None]:
        """Give each genome its game, as it stood in any snapshot."""
        members = []
        for place, genome in enumerate(self.population.genomes):
            members.append(member := self._member(genome, self.game.open()))
            ticks = 0
            if self._stored:
                member.age, member.episodes, ticks = self._stored[0][place].tolist()
                member.earned[:] = self._stored[1][place]
            member.begin(ticks)
            yield 0.0
        self._members, self._stored = members, None

    def _take_up_rules(self) -> None:
        self._rules, self._activation = self._wanted_rules, self.neat.activation
        for member, genome in zip(self._members, self.population.genomes, strict=True):
            member.trial = self._trial(genome)
            member.begin()

    def _resize(self, generation: int) -> None:
        """Keep the fittest that there is room for, and fill up with children."""
        size, fitness = self.neat.population, self._fitness()
        kept, everyone = np.sort(ranking(fitness)[:size]).tolist(), np.arange(len(fitness))
        births = [
            self.population.parents(fitness, everyone, self.neat.survival)
            for _ in range(size - len(kept))
        ]
        self.population.renew(self.neat, generation, fitness, [*kept, *births])
        self._members, self._pictured = [self._members[place] for place in kept], 0
        for genome in list(self.population.genomes)[len(kept) :]:
            self._members.append(self._member(genome, self.game.open()))
            self._members[-1].begin()

    def _member(self, genome: Genome, game: ObservedGame) -> Member:
        return Member(game, self._trial(genome), len(self._types))

    def _trial(self, genome: Genome) -> Trial:
        _, steps, patience, starts = self._rules
        seed = derive(self.seed, "copies", int(genome.head["id"]))
        return Trial(self.agent(genome), seed, steps, patience, random_starts=starts)

    def crowd(self) -> Crowd | None:
        if not (members := self._members):
            return None
        heads, ages = self.population.heads, np.array([each.age for each in members], np.int32)
        if self.sensor:
            values = [each.game.observe_sprites()[:2] for each in members]
        else:
            values = [each.game.observe()[:_SHOWN_VALUES] for each in members]
        with np.errstate(over="ignore"):
            crowd = Crowd(
                self._ticks, self._replaced, heads["id"].copy(), heads["species"].copy(), ages,
                self.own.minimum_age, np.array(values, np.float32),
            )  # fmt: skip
        if not self.sensor:
            names = self._opened.observation_names[:_SHOWN_VALUES]
            return replace(crowd, names=names, task=self._task)
        if not members[self._pictured].ticks:  # the picture stays with one copy for an episode
            self._pictured = min(range(len(members)), key=lambda n: (members[n].ticks, -ages[n]))
        picture = members[self._pictured].game.frame()
        assert isinstance(picture, PixelFrame)
        return replace(crowd, picture=picture, pictured=self._pictured)

    @cached_property
    def _task(self) -> str:
        return getattr(self._opened.frame(), "task", "")

    def state(self) -> dict[str, Any]:
        lives, earned = self._stored or (
            np.array([(each.age, each.episodes, each.ticks) for each in self._members], LIFE),
            np.array([each.earned for each in self._members]),
        )
        own = {"lives": lives, "earned": earned, "limits": list(self._rules[1:])}
        return super().state() | own | {"clock": [self._ticks, self._replaced]}

    def restore(self, state: dict[str, Any]) -> None:
        super().restore(state)
        self._ticks, self._replaced = (stored.whole(each, "a count") for each in state["clock"])
        steps, patience, starts = (
            stored.whole(each, "a limit", high=100_000) for each in state["limits"]
        )
        self._rules = _Rules(self._activation, steps, patience, starts)
        self._members, self._pictured, self._stored = [], 0, None
        if self.evolved:
            count = len(self.population.heads)
            lives = stored.array(state["lives"], "the genomes' ages", LIFE, (count,))
            for name in LIFE.names or ():
                is_possible = (lives[name] >= 0) & (lives[name] <= min(self._ticks, 2**31 - 1))
                stored.require(is_possible.all(), "a genome's age does not fit the run's")
            shape = count, len(self._rewards)
            self._stored = (
                lives,
                stored.array(state["earned"], "what the genomes earned", float, shape),
            )
