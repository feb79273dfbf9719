"""Training, a short step at a time. The run plays the episodes that its learner asks for."""

import math
from collections.abc import Generator, Iterable
from concurrent.futures import Executor
from dataclasses import astuple, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from core import stored
from core.contracts.agent import Agent, GenomeAgents
from core.contracts.joystick import AXES
from core.contracts.learner import Batch, Training
from core.contracts.method import LearnerMethod
from core.contracts.records import Generation
from core.contracts.work import Work
from core.errors import NeatbenchError
from core.execution.batch import during, gather
from core.execution.player import fitted_names
from core.execution.trials import Trial, game_of, play_trials
from core.execution.workers import Workers
from core.parameters import Value
from core.runs.evaluation import Controls, score_controls
from core.runs.records import CONTROLS, DONE, Edit, Moment, Progress, Setup
from core.runs.run import Run, Snapshot
from core.runs.sources import Sources
from core.runs.target import Target
from core.runs.turns import Turns
from core.runs.validation import Validation
from core.runs.warm_start import read_start
from core.streams import derive
from core.words import count

T = TypeVar("T")
Moments = Generator[Moment, None, T]

_PREVIEW_STEPS = 300
_VERDICT_GENERATION = 10  # after which, as after the last, the champion is set beside blind players


class TrainingRun(Run):
    def __init__(
        self, sources: Sources, setup: Setup | None, workers: int | Executor, episodes: bool
    ) -> None:
        super().__init__(settings := sources.settings)
        assert isinstance(settings.method, LearnerMethod)
        self._method, self._game, opened = settings.method, sources.game, game_of(sources.game)
        self._start = start = read_start(sources.files)
        if start:
            fitted_names(start, opened)
        self._own_workers: list[Workers] = []
        self._players = self._start_workers(workers) if isinstance(workers, int) else workers
        helper = self._start_workers(int(workers != 0))
        self._learner = learner = self._method.create(
            Training(self._game, opened, settings, start, self._extensions(), self._players, helper)
        )
        self.setup = setup or Setup(
            settings.stored(), self._game.title, True, opened.actions,
            files=sources.files, outputs=AXES * learner.joystick, substrate=learner.substrate,
        )  # fmt: skip
        spent = start.origin.get("steps") if start else 0
        self._steps = min(max(spent, 0), 2**53) if isinstance(spent, int) else 0
        self._steps_before = self._steps  # those of the agent that it starts from
        self._constants = len(opened.constants)
        is_instant = settings.family.is_instant(settings.run.game)
        self._judges = None if is_instant else self._players  # of the champion and the controls
        self._validation = Validation(settings.run.seed, self._judges, episodes)
        self._work: Moments[Moment] | None = None  # the generation in progress
        self._controls: Controls | None = None
        self._target = Target()
        self._notices = [*self._game.notices(), *opened.notices]  # for the next moment
        self._notices += settings.given.remarks
        self._told: set[str] = set()  # notices are given once
        self._forget_views()

    @property
    def agent(self) -> Agent | None:
        return self._agent

    @property
    def can_snapshot(self) -> bool:
        return self._work is None

    def step(self) -> Moment:
        if self.finished:
            raise NeatbenchError("The run has finished.")
        self._work = self._work or self._generation()
        try:
            return next(self._work)
        except StopIteration as end:
            self._work = None
            self._settle()
            return end.value
        except BaseException:
            self.finished = True  # half a generation cannot be taken up again; a snapshot can
            raise

    def edit(self, key: str, value: Value) -> None:
        """As for any run; more generations take a finished run further."""
        super().edit(key, value)
        self._settle()

    def replay(self, edits: Iterable[Edit]) -> None:
        super().replay(edits)
        self._settle()

    def close(self) -> None:
        if self._work is not None:
            self._work.close()
        for workers in self._own_workers:
            workers.close()
        self.finished = True
        self._learner.close()

    def _start_workers(self, count: int) -> Workers | None:
        if count == 0:
            return None
        self._own_workers.append(Workers(count))
        return self._own_workers[-1]

    def _forget_views(self) -> None:
        self._work = None
        self._population: Generation | None = None
        self._agent: Agent | None = None
        self._edits: tuple[Edit, ...] = ()
        self._turns = Turns(self._method)
        self._stage, self._candidates = CONTROLS, 0.0  # those scored of the batch in progress

    def _settle(self) -> None:
        """A run is finished when nothing is left to do, the edits that are due included."""
        if self._work is None:
            is_due = self._script and self._script[0].generation <= self.generation
            self.finished = self._next_stage() is None and not (self._asked or is_due)

    def _share_spent(self) -> float | None:
        steps = self.settings.training.steps
        return (self._steps - self._steps_before) / steps if steps else None

    def _next_stage(self, has_begun: bool = False) -> str | None:
        """Between generations, the stage with which the next begins, if there is one."""
        share = self._learner.share_spent = self._share_spent()
        is_spent = (has_begun or self.generation) and (share or 0) >= 1
        if is_spent or self._target.is_reached(self.settings.training):
            return None
        return self._learner.next_stage

    def _generation(self) -> Moments[Moment]:
        """One generation. The moment that ends it is returned, and the others are yielded."""
        before, training = self._agent, self.settings.training  # before any edit
        learner, validation = self._learner, self._validation
        self._edits = self._take_edits(self._schedule)
        learner.configure(self.settings)
        if (stage := self._next_stage()) is None:
            self._stage = DONE
            return self._moment()
        if self._controls is None:
            yield from self._prepare()
        elif validation.keeps_episode and validation.episode is None and before:
            # A snapshot holds no pictures.
            yield from self._show(stage, validation.preview(before, training))
        while not self._method.stage((scored := (yield from self._score())).stage).ends_generation:
            yield self._moment(scored)
        champion = learner.champion
        assert champion is not None
        work = validation.score(champion, self.settings.training, self.generation)
        yield from self._doing(scored.stage, work)
        if math.isnan(validation.mean):
            self._notices.append("A champion's score on unseen seeds is not a finite number.")
        self._target.note(scored := replace(scored, unseen=validation.mean))
        is_last = self._next_stage(has_begun=True) is None
        is_due = is_last or self.generation + 1 == _VERDICT_GENERATION
        if validation.keeps_episode and learner.aims_at_score and is_due:
            assert self._controls is not None
            judging = validation.verdict(
                champion, self.settings.training, self._controls.constant_score
            )
            self._notices += filter(None, [(yield from self._doing(scored.stage, judging))])
        self._population = scored
        self._agent = self._described()
        is_new = before is None or before.policy.identity != champion.policy.identity
        self.generation += 1
        if is_last:
            self._stage = DONE
        moment = self._moment(scored, ("champion",) if is_new else ())
        if self._schedule:
            self._schedule.note(moment)
        return replace(moment, generation=moment.generation - 1)

    def _prepare(self) -> Moments[None]:
        learner = self._learner
        self._population, self._stage = learner.preview(), learner.preparation or CONTROLS
        yield self._moment()
        if not (stage := learner.preparation):
            return
        training = self.settings.training
        for place, job in enumerate(learner.drafts() if self._validation.keeps_episode else ()):
            players = self._players if place else None  # a worker takes seconds to start
            [draft] = yield from self._doing(stage, gather(players, [job]))
            playing = self._validation.preview(draft, training, _PREVIEW_STEPS, here=not place)
            yield from self._show(stage, playing)
        self._steps += yield from self._doing(stage, learner.prepare())

    def _score(self) -> Moments[Generation]:
        """One stage of a generation."""
        learner, stage = self._learner, self._learner.next_stage
        assert stage is not None
        batch = yield from self._doing(stage, learner.ask(self.generation))
        if self._controls is None:
            yield from self._score_controls(batch.agents[0])
        if batch.played is None:
            fitness = yield from self._doing(stage, self._play(batch, stage), len(batch.agents))
        else:
            fitness, self._steps = batch.played[0], self._steps + batch.played[1]
        scored = yield from self._doing(stage, learner.tell(self.generation, fitness))
        self._candidates = 0.0  # the learner now counts them
        return scored

    def _score_controls(self, first: Agent) -> Moments[None]:
        """With a first candidate at play to watch meanwhile."""
        validation, training = self._validation, self.settings.training
        if validation.keeps_episode:
            yield from self._show(CONTROLS, validation.preview(first, training, _PREVIEW_STEPS))
        seeds = validation.seeds(training.unseen_episodes)
        limits = training.patience, training.random_starts
        work = score_controls(self._judges, self._game, self._constants, seeds, *limits)
        self._controls = yield from self._doing(CONTROLS, work)

    def _play(self, batch: Batch, stage: str) -> Work[np.ndarray]:
        """Each agent's mean score. Seeds follow from an episode's place, never from its worker."""
        settings, agents = self.settings.training, batch.agents
        episodes = batch.episodes or settings.episodes
        scores = np.full((len(agents), episodes), np.nan)
        self._turns.begin(stage, self.generation, batch, scores)
        limits = settings.episode_steps, settings.patience, settings.random_starts
        if self._game.is_compiled and isinstance(agents, GenomeAgents) and not any(limits):
            scores.T[:], steps = yield from self._game.score_genomes(agents.genomes, agents.kind)
            self._steps += steps * episodes
        else:
            seed = derive(self.settings.run.seed, f"{stage} episodes", batch.turn)
            seeds = np.random.default_rng(seed).integers(2**63, size=scores.shape)
            trials = [
                Trial(
                    agent, seed, settings.episode_steps, settings.patience,
                    random_starts=settings.random_starts, lives=settings.lives, training=True,
                )
                for place, agent in enumerate(agents)
                for seed in seeds[0 if settings.shared_seeds else place].tolist()
            ]  # fmt: skip
            results = yield from play_trials(self._players, trials, so_far=scores.reshape(-1))
            self._steps += results.steps
        scores[~np.isfinite(scores)] = np.nan
        self._turns.end()
        fitness = scores.mean(axis=1)
        if np.isnan(fitness).all() and not self.generation:
            raise NeatbenchError(
                f"No candidate's score in {self._game.name} is a finite number, so there is "
                "nothing to train on. Check that the game's rewards are never NaN or infinite."
            )
        if np.isnan(fitness).any():
            self._notices.append("Some candidates' scores are not finite numbers; they rank last.")
        return fitness

    def _show(self, stage: str, playing: Work[None]) -> Moments[None]:
        """An episode to watch until a generation has finished."""
        yield from self._doing(stage, playing)
        yield self._moment()

    @cached_property
    def _first_values(self) -> dict[str, Value]:
        """The settings that bear on the champion, as they were at the start."""
        keys = {"run.seed", *self.settings.bearing()}
        return {key: each for key, each in self.setup.settings.items() if key in keys}

    def _described(self) -> Agent | None:
        (_, generations), *others = self._learner.counts.items()
        origin: dict[str, Any] = {
            "method": self._method.name,
            "generations": generations,
            **{f"{stage}_generations": number for stage, number in others},
            "steps": self._steps,
            "unseen_score": self._validation.mean,
            "settings": dict(self._first_values),
            "edits": [[edit.generation, edit.key, edit.value] for edit in self.edits],
        }
        if self._start is not None:
            origin["start"] = self._start.origin
        return (champion := self._learner.champion) and replace(champion, origin=origin)

    def _doing(self, stage: str, work: Work[T], candidates: int = 0) -> Moments[T]:
        self._stage, before = stage, self._candidates

        def report(share: float) -> Moment:
            self._candidates = before + share * candidates
            return self._moment()

        result = yield from during(work, report)
        self._candidates = before + candidates
        return result

    def _moment(self, scored: Generation | None = None, events: tuple[str, ...] = ()) -> Moment:
        done, total = self._learner.workload
        if (share := self._share_spent()) is None:
            share = (done + self._candidates) / max(total, 1)
        fraction = 1.0 if self._stage == DONE else min(share, 1)
        known = self._controls
        controls = (known.random_score, known.constant_score) if known else (math.nan, math.nan)
        progress = Progress(
            self._stage, fraction, self._steps, *controls, turns=self._turns.latest()
        )
        edits, self._edits = self._edits, ()
        return Moment(
            self.tick, self.generation, None, None, scored, self._population,
            self._validation.episode, progress, edits, events, self._take_notices(),
            self._learner.crowd() if self._validation.keeps_episode else None,
        )  # fmt: skip

    def _take_notices(self) -> tuple[str, ...]:
        waiting = dict.fromkeys([*self._notices, *self._learner.notices])
        notices = [text for text in waiting if text not in self._told]
        self._told.update(notices)
        self._notices.clear()
        self._learner.notices.clear()
        if self._stage == DONE:
            (_, generations), *others = self._learner.counts.items()
            more = (f" and {n:,} of {self._method.stage(name).title}" for name, n in others if n)
            done = count(generations, "generation") + "".join(more)
            words, training = f"Training has finished its {done}.", self.settings.training
            reached = self._target.is_reached(training)
            notices.append(f"{words} {self._target.notice(training)}" if reached else words)
        return tuple(notices)

    def _state(self) -> Snapshot:
        return {
            "learner": self._learner.state(),
            "steps": self._steps,
            "controls": self._controls and list(astuple(self._controls)),
            "unseen": self._validation.state(),
            "told": sorted(self._told),
            **self._target.state(),
        }

    def _restore(self, state: Snapshot) -> None:
        if self._work is not None:
            self._work.close()
        self._forget_views()
        self._learner.configure(self.settings)
        self._learner.restore(state["learner"])
        self._steps, self._controls = stored.whole(state["steps"], "the count of steps"), None
        done = sum(self._learner.counts.values())
        stored.require(bool(self.generation) <= done <= self.generation, "its counts do not agree")
        if self.generation:
            random, constant, action = state["controls"]
            scores = [stored.number(each, "a control's score") for each in (random, constant)]
            self._controls = Controls(scores[0], scores[1], stored.whole(action, "a control"))
        self._validation.restore(state["unseen"])
        self._target.restore(state)
        self._told = {stored.text(each, "a notice") for each in state["told"]}
        self._agent = self._described()
        if self._agent is not None:
            self._population = self._learner.latest(self.generation - 1)
        self._settle()
