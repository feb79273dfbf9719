"""Hybrid Self-Attention NEAT: the seesaw between attention and NEAT, then tuning.

On a game without pictures there is no attention, and what is left is NEAT, then tuning.
"""

import math
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from core import stored
from core.contracts.agent import Agent, Task
from core.contracts.records import Generation
from core.errors import NeatbenchError
from core.execution.batch import Work, during, gather
from core.execution.trials import Trial, play_trials
from core.methods.hybrid.priming import prime
from core.methods.neat.cma_es import Drawn, Search, draw
from core.methods.neat.population import Population, ranking
from core.methods.neat.settings import NeatSettings, TrainingSettings
from core.neat.genome import Genome, Genomes
from core.neat.network import ACTIVATIONS
from core.neat.threshold import are_mostly_alone, threshold_notice
from core.sensors.attention import first_parameters
from core.sensors.settings import AttentionSettings
from core.streams import derive


class Trainer:
    """Each stage is `Work` that returns its record. The settings may change between stages."""

    def __init__(
        self,
        task: Task,
        shape: tuple[int, int],
        seed: int,
        neat: NeatSettings,
        training: TrainingSettings,
        attention: AttentionSettings | None,
        players: Executor | None,
        searcher: Executor | None,
        start: Agent | None = None,
    ) -> None:
        """`shape` is the network's inputs and outputs; `searcher` runs CMA-ES."""
        self.task, self.neat, self.training, self.attention = task, neat, training, attention
        self.population = Population(neat, *shape, seed, start.genome if start else None)
        self.evolved = self.tuned = self.steps = 0  # generations of each stage, and game steps
        if start and isinstance(spent := start.origin.get("steps"), int):
            self.steps = min(max(spent, 0), 2**53)
        self.notices: list[str] = []
        self._seed, self._players, self._searcher = seed, players, searcher
        self._activation: str = neat.activation  # as it was when the champion was scored
        self._parameters = start.attention_parameters if start else None
        self._is_founded = start is not None
        if attention and not start:
            self._parameters = first_parameters(attention, derive(seed, "attention"))
        self._searches: dict[str, Search] = {}
        self._champion: Genome | None = None  # the best of NEAT's latest generation
        self._best_tuned: Genome | None = None  # once tuning has beaten that

    @property
    def champion(self) -> Agent | None:
        genome = self._best_tuned or self._champion
        return None if genome is None else self.agent(genome)

    def agent(self, genome: Genome) -> Agent:
        return Agent(
            self.task, genome, self._activation, self.neat.recurrent, self.attention,
            self._parameters, joystick=self.neat.joystick,
        )  # fmt: skip

    @property
    def needs_priming(self) -> bool:
        return bool(self.attention and self.attention.priming and not self._is_founded)

    def prime(self) -> Work[None]:
        assert self.attention
        job = partial(prime, self.task, self.attention, derive(self._seed, "priming"))
        [(self._parameters, steps)] = yield from gather(self._players, [job])
        self.steps += steps

    def score_attention(self, number: int) -> Work[Generation]:
        """Try attention candidates with the champion's network, and pass one on."""
        assert self.attention and self._champion and self._parameters is not None
        settings, agent = self.attention, self.agent(self._champion)
        weights, marks = np.split(self._parameters, [settings.weight_count])
        drawn = yield from self._ask("attention", weights, settings.sigma, settings.candidates)
        agents = [
            replace(agent, attention_parameters=np.append(sample, marks))
            for sample in drawn.samples
        ]
        fitness = yield from self._score(agents, "attention", self.evolved)
        mean = yield from self._tell("attention", fitness)
        best = int(ranking(fitness)[0])
        passed_on = drawn.samples[best] if settings.passes_on == "best" else mean
        self._parameters = np.append(passed_on, marks)
        return Generation(number, "attention", fitness, np.zeros(len(fitness), np.int32), best)

    def breed(self, number: int) -> None:
        self._activation = self.neat.activation
        self.population.breed(self.neat, number)
        if self._is_founded and self._champion is None:
            self._champion = self.population.genomes[0]

    def record(self, number: int) -> Generation:
        """NEAT's genomes as they stand, scored or not."""
        best = int(self.population.ranking(self.neat)[0])
        scored = _record(number, "neat", self.population.genomes, best)
        return replace(scored, representatives=self.population.representatives)

    def score_genomes(self, number: int) -> Work[Generation]:
        agents = [self.agent(genome) for genome in self.population.genomes]
        self.population.score((yield from self._score(agents, "neat", self.evolved)))
        scored = self.record(number)
        if are_mostly_alone(scored.species):
            self.notices.append(threshold_notice("neat.threshold"))
        self._champion = self.population.genomes[scored.best]
        # More generations after tuning go on as if it had not begun.
        self.evolved, self.tuned, self._best_tuned = self.evolved + 1, 0, None
        self._searches.pop("tuning", None)
        return scored

    def tune(self, number: int) -> Work[Generation]:
        """Try other weights and biases in the champion's network."""
        assert self._champion is not None
        settings, base = self.training, self._champion
        enabled, inputs = base.links["enabled"] == 1, base.head["inputs"]
        share = settings.tuning_bias_share
        start = np.append(base.links["weight"][enabled], base.nodes["bias"][inputs:] / share)
        drawn = yield from self._ask(
            "tuning", start, settings.tuning_sigma, settings.tuning_candidates
        )

        def reweighted(samples: np.ndarray) -> Genomes:
            count = len(samples)
            heads, nodes = np.full(count, base.head), np.tile(base.nodes, (count, 1))
            links = np.tile(base.links, (count, 1))
            weights, biases = np.hsplit(samples, [enabled.sum()])
            links["weight"][:, enabled], nodes["bias"][:, inputs:] = weights, biases * share
            heads["id"], heads["parent"] = self.population.new_ids(count), base.head["id"]
            heads["mate"], heads["born"], heads["mutations"] = -1, number, 0
            heads["fitness"] = np.nan
            return Genomes(heads, nodes.reshape(-1), links.reshape(-1))

        genomes = reweighted(drawn.samples)
        agents = [self.agent(genome) for genome in genomes]
        genomes.heads["fitness"] = fitness = yield from self._score(agents, "tuning", self.tuned)
        mean = yield from self._tell("tuning", fitness)
        scored = _record(number, "tuning", genomes, int(ranking(fitness)[0]))
        record = (self._best_tuned or base).head["fitness"]
        if settings.tuning_keeps == "mean":
            self._best_tuned = reweighted(mean[None])[0]
        elif fitness[scored.best] > record or math.isnan(record):
            self._best_tuned = genomes[scored.best]
        self.tuned += 1
        return scored

    def state(self) -> dict[str, Any]:
        champions = [self._champion, self._best_tuned]
        return {
            "counts": [self.evolved, self.tuned, self.steps],
            "population": self.population.state(),
            "activation": self._activation,
            "attention": self._parameters,
            "searches": {stage: dict(vars(search)) for stage, search in self._searches.items()},
            "champions": [
                each and [np.array([each.head]), each.nodes, each.links] for each in champions
            ],
        }

    def restore(self, state: dict[str, Any]) -> None:
        counts = [stored.whole(each, "a count of generations or steps") for each in state["counts"]]
        self.evolved, self.tuned, self.steps = counts
        self.population.restore(state["population"])
        stored.require(self.population.is_scored or not self.evolved, "its species are not scored")
        stored.require(state["activation"] in ACTIVATIONS, "its activation is unknown")
        self._activation = state["activation"]
        if self._parameters is not None:
            self._parameters = stored.finite(
                state["attention"], "attention", self._parameters.shape
            )
        self._champion, self._best_tuned = map(self._checked_champion, state["champions"])
        has_begun = bool(self.evolved or self.tuned)
        stored.require(self._champion or not (has_begun or self._best_tuned), "it has no champion")
        self._searches = {
            stage: Search(**fields).checked(self._dimensions(stage))
            for stage, fields in state["searches"].items()
        }

    def _checked_champion(self, parts: Any) -> Genome | None:
        if parts is None:
            return None
        (genome,) = self.population.checked(parts)
        return genome

    def _dimensions(self, stage: str) -> int:
        """How many numbers a stage searches."""
        if stage == "attention" and self.attention:
            return self.attention.weight_count
        if stage == "tuning" and (base := self._champion):
            return int(base.links["enabled"].sum() + len(base.nodes) - base.head["inputs"])
        raise stored.DamagedState("it has a search that its run cannot have")

    def _score(self, agents: Sequence[Agent], stage: str, turn: int) -> Work[np.ndarray]:
        """Each agent's mean score. Seeds follow from an episode's place, never from its worker."""
        settings, episodes = self.training, self.training.episodes
        generator = np.random.default_rng(derive(self._seed, f"{stage} episodes", turn))
        seeds = generator.integers(2**63, size=(len(agents), episodes)).tolist()
        trials = [
            Trial(agent, seed, settings.episode_steps, settings.patience)
            for place, agent in enumerate(agents)
            for seed in seeds[0 if settings.shared_seeds else place]
        ]
        results = yield from play_trials(self._players, trials)
        self.steps += results.steps
        scores = np.where(np.isfinite(results.scores), results.scores, np.nan)
        fitness = scores.reshape(-1, episodes).mean(axis=1)
        if np.isnan(fitness).all() and not (self.evolved or self.tuned):
            raise NeatbenchError(
                f"No candidate's score in {self.task.game} is a finite number, so there is nothing "
                "to train on. Check that the game's rewards are never NaN or infinite."
            )
        if np.isnan(fitness).any():
            self.notices.append("Some candidates' scores are not finite numbers; they rank last.")
        return fitness

    def _ask(self, stage: str, start: np.ndarray, sigma: float, candidates: int) -> Work[Drawn]:
        """The next samples of a stage's search, which begins anew if it cannot go on as it was."""
        wanted = sigma, candidates, self.training.covariance
        if search := self._searches.get(stage):
            if (search.sigma, search.candidates, search.covariance) == wanted:
                drawn = yield from self._draw(search)
                if drawn.digest == search.digest:
                    return drawn
                self.notices.append(
                    f"CMA-ES draws other {stage} samples here than where this run was recorded, "
                    "so it restarts from its stored mean."
                )
            assert search.mean is not None
            start = search.mean
        seed = derive(self._seed, f"{stage} search", self.evolved, self.tuned * (stage == "tuning"))
        self._searches[stage] = search = Search(start, *wanted, seed)
        return (yield from self._draw(search))

    def _tell(self, stage: str, fitness: np.ndarray) -> Work[np.ndarray]:
        """Move a stage's search on, and return its new mean."""
        search = self._searches[stage].tell(fitness)
        drawn = yield from self._draw(search, share=1.0)
        self._searches[stage] = replace(search, mean=drawn.mean, digest=drawn.digest)
        return drawn.mean

    def _draw(self, search: Search, share: float = 0.0) -> Work[Drawn]:
        [drawn] = yield from during(
            gather(self._searcher, [partial(draw, search)]), lambda _: share
        )
        return drawn


def _record(number: int, stage: str, genomes: Genomes, best: int) -> Generation:
    fitness, species = genomes.heads["fitness"].copy(), genomes.heads["species"].copy()
    return Generation(number, stage, fitness, species, best, genomes)
