"""Training, a short step at a time."""

import math
from collections.abc import Generator, Iterable
from concurrent.futures import Executor
from dataclasses import astuple, replace
from typing import Any, TypeVar

from core import stored
from core.contracts.agent import Agent
from core.contracts.joystick import axes_of, require_stick
from core.contracts.records import Generation
from core.errors import NeatbenchError
from core.execution.batch import Work, during
from core.execution.player import Pilot, output_names
from core.execution.trials import game_of
from core.execution.workers import Workers
from core.methods.neat.cma_es import forget
from core.methods.neat.learner import Trainer
from core.parameters import Value
from core.plugins.mutation import Mutation
from core.runs.evaluation import Controls, score_controls
from core.runs.games import find_task, task_files, task_notices
from core.runs.records import Edit, Moment, Progress, Setup
from core.runs.run import Run, Snapshot
from core.runs.settings import Settings
from core.runs.validation import Exam
from core.runs.warm_start import find_start, fitted, start_files
from core.sensors.attention import input_names, patch_grid
from core.words import count

T = TypeVar("T")
Moments = Generator[Moment, None, T]
_PREVIEW_STEPS = 300


class TrainingRun(Run):
    """`workers` is a number of processes, 0 to play in this one, or an executor to borrow.

    Without `films` the champion's episodes are scored but not kept.
    """

    def __init__(
        self,
        settings: Settings,
        *,
        workers: int | Executor = 1,
        setup: Setup | None = None,
        films: bool = True,
    ) -> None:
        files = setup.files if setup else None
        self._start = start = find_start(settings, files)
        if start and not (setup and setup.actions):  # a recording's settings are fitted already
            settings = fitted(settings, start)
        task = find_task(settings, files, start)
        name = settings.run.game if task.grid else task.game
        super().__init__(settings := settings.changed({"run.game": name}))
        method = "hybrid" if task.is_pictured else "neat"
        if settings.run.agent != method:
            seen = "a picture" if task.is_pictured else "a vector"
            raise NeatbenchError(
                f"{name} is seen as {seen}, so {method} trains on it, not {settings.run.agent}."
            )
        game = game_of(task)
        outputs = output_names(game, settings.neat.joystick)
        self.setup = setup or Setup(
            settings.stored(), task.title, True, game.actions,
            files=task_files(task) | start_files(start), outputs=outputs * settings.neat.joystick,
        )  # fmt: skip
        self._constants = len(game.constants)
        attention, inputs = None, game.observation_names
        if method == "hybrid":
            attention, inputs = (
                settings.attention,
                input_names(settings.attention) + game.extra_names,
            )
            patch_grid(attention, game.observe().shape)
            if attention.priming and not start:
                require_stick(game, "attention.priming")
        if start:
            Pilot(start, game)  # which refuses an agent that does not fit

        self._own: list[Workers] = []
        self._players = self._hire(workers) if isinstance(workers, int) else workers
        self._trainer = Trainer(
            task, (len(inputs), len(outputs)), settings.run.seed, settings.neat,
            settings.training, attention, self._players, self._hire(int(workers != 0)), start,
        )  # fmt: skip
        self._trainer.notices += task_notices(task, game)
        if settings.neat.joystick and settings.neat.by_axis:
            self._trainer.population.first_targets = axes_of(inputs)
        if part := settings.part("mutation"):
            rules = {"recurrent": settings.neat.recurrent, "biases": True}
            self._trainer.population.mutation = Mutation(self._call(part), **rules)
        self._exam = Exam(settings.run.seed, self._players, films)
        self._work: Moments[Moment] | None = None  # the generation in progress
        self._controls: Controls | None = None
        self._told: set[str] = set()  # notices are given once
        self._forget_views()

    @property
    def agent(self) -> Agent | None:
        """The champion of the last finished generation, ready to be saved."""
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
        for workers in self._own:
            workers.close()
        self.finished = True
        forget()

    def _hire(self, count: int) -> Workers | None:
        if count == 0:
            return None
        self._own.append(Workers(count))
        return self._own[-1]

    def _forget_views(self) -> None:
        self._work = None
        self._population: Generation | None = None
        self._agent: Agent | None = None
        self._edits: tuple[Edit, ...] = ()
        self._stage, self._candidates = "controls", 0.0  # those scored in this generation

    def _settle(self) -> None:
        """A run is finished when nothing is left to do, the edits that are due included."""
        if self._work is None:
            is_due = self._script and self._script[0].generation <= self.generation
            self.finished = self._next_stage() == "done" and not (self._asked or is_due)

    def _next_stage(self) -> str:
        generations, tune = self._planned()
        if self._trainer.evolved < generations:
            return "neat"
        return "tuning" if self._trainer.tuned < tune else "done"

    def _planned(self) -> tuple[int, int]:
        """Generations of NEAT and of tuning. There is always one that gives a champion."""
        settings = self.settings.training
        can_skip = self._start is not None and settings.tune > 0
        return max(settings.generations, not can_skip), settings.tune

    def _configure(self) -> None:
        trainer, settings = self._trainer, self.settings
        trainer.neat, trainer.training = settings.neat, settings.training
        trainer.attention = trainer.attention and settings.attention

    def _generation(self) -> Moments[Moment]:
        """One generation. The moment that ends it is returned, and the others are yielded."""
        champion, patience = self._agent, self.settings.training.patience  # before any edit
        self._edits = self._take_edits()
        self._configure()
        trainer, exam = self._trainer, self._exam
        number, stage = self.generation, self._next_stage()
        self._candidates = 0.0
        if stage == "done":
            self._stage = stage
            return self._moment()

        if self._controls is None:
            yield from self._begin()
        elif exam.films and exam.episode is None and champion:  # a snapshot holds no pictures
            yield from self._show(stage, exam.film(champion, patience=patience))
        if stage == "tuning":
            size = self.settings.training.tuning_candidates
            scored = yield from self._doing(stage, trainer.tune(number), size)
        else:
            if trainer.evolved:
                if size := self._attention_candidates:
                    work = trainer.score_attention(number)
                    yield self._moment((yield from self._doing("attention", work, size)))
                trainer.breed(number)
            size = self.settings.neat.population
            scored = yield from self._doing(stage, trainer.score_genomes(number), size)
            if trainer.population.is_at_capacity:
                trainer.notices.append(
                    "A genome is full; neat.max_hidden and neat.extra_links set its capacity."
                )

        before, self._candidates = self._agent, 0.0  # the trainer now counts them as a generation
        latest = trainer.champion
        assert latest is not None
        yield from self._doing(stage, exam.score(latest, self.settings.training, number))
        if math.isnan(exam.mean):
            trainer.notices.append("A champion's score on unseen seeds is not a finite number.")
        self._population = scored = replace(scored, unseen=exam.mean)
        self._agent = self._described()
        is_new = before is None or _id(before) != _id(latest)
        if self._next_stage() == "done":
            self._stage = "done"
        moment = self._moment(scored, ("champion",) if is_new else ())
        self.generation += 1
        return moment

    def _begin(self) -> Moments[None]:
        """Show the first genomes and one of them at play, then score the controls."""
        self._trainer.breed(0)
        self._population = first = self._trainer.record(0)
        self._stage = "priming" if self._trainer.needs_priming else "controls"
        yield self._moment()
        if self._trainer.needs_priming:
            yield from self._doing("priming", self._trainer.prime())
        assert first.genomes is not None
        if self._exam.films:
            agent = self._trainer.agent(first.genomes[0])
            yield from self._show("controls", self._exam.film(agent, _PREVIEW_STEPS))
        task, training = self._trainer.task, self.settings.training
        seeds = self._exam.seeds(training.unseen_episodes)
        work = score_controls(self._players, task, self._constants, seeds, training.patience)
        self._controls = yield from self._doing("controls", work)

    def _show(self, stage: str, filming: Work[None]) -> Moments[None]:
        """An episode to watch until a generation has finished."""
        yield from self._doing(stage, filming)
        yield self._moment()

    def _described(self) -> Agent | None:
        trainer, settings = self._trainer, self.settings
        sections = ("run.seed", *(f"{section}." for section in settings.sections()))
        origin: dict[str, Any] = {
            "generations": trainer.evolved,
            "tuning_generations": trainer.tuned,
            "steps": trainer.steps,
            "unseen_score": self._exam.mean,
            "settings": {k: v for k, v in self.setup.settings.items() if k.startswith(sections)},
            "edits": [[edit.generation, edit.key, edit.value] for edit in self.edits],
        }
        if self._start is not None:
            origin["start"] = self._start.origin
        return (champion := trainer.champion) and replace(champion, origin=origin)

    def _doing(self, stage: str, work: Work[T], candidates: int = 0) -> Moments[T]:
        self._stage, before = stage, self._candidates

        def report(share: float) -> Moment:
            self._candidates = before + share * candidates
            return self._moment()

        result = yield from during(work, report)
        self._candidates = before + candidates
        return result

    @property
    def _attention_candidates(self) -> int:
        attention = self._trainer.attention
        return attention.candidates if attention and attention.learning else 0

    def _fraction(self) -> float:
        """The share of all candidates that have been scored, at today's sizes."""
        trainer, settings = self._trainer, self.settings.training

        def candidates(evolved: int, tuned: int) -> int:
            seesaw = evolved * self.settings.neat.population
            seesaw += max(evolved - 1, 0) * self._attention_candidates
            return seesaw + tuned * settings.tuning_candidates

        if self._stage == "done":
            return 1.0
        tuned = trainer.tuned if self._stage == "tuning" else 0
        done = candidates(trainer.evolved, tuned) + self._candidates
        generations, tune = self._planned()
        return min(done / max(candidates(max(generations, trainer.evolved), tune), 1), 1.0)

    def _moment(self, scored: Generation | None = None, events: tuple[str, ...] = ()) -> Moment:
        controls = astuple(self._controls)[:2] if self._controls else ()
        progress = Progress(self._stage, self._fraction(), self._trainer.steps, *controls)
        notices = [text for text in dict.fromkeys(self._trainer.notices) if text not in self._told]
        self._told.update(notices)
        self._trainer.notices.clear()
        if self._stage == "done":
            trainer = self._trainer
            notices.append(
                f"Training has finished its {count(trainer.evolved, 'generation')}"
                + (f" and {trainer.tuned:,} of tuning." if trainer.tuned else ".")
            )
        edits, self._edits = self._edits, ()
        return Moment(
            self.tick, self.generation, None, None, scored, self._population, self._exam.episode,
            progress, edits, events, tuple(notices),
        )  # fmt: skip

    def _state(self) -> Snapshot:
        return {
            "trainer": self._trainer.state(),
            "controls": self._controls and list(astuple(self._controls)),
            "unseen": self._exam.state(),
            "told": sorted(self._told),
        }

    def _restore(self, state: Snapshot) -> None:
        if self._work is not None:
            self._work.close()
        self._forget_views()
        self._configure()
        self._trainer.restore(state["trainer"])
        trainer, self._controls = self._trainer, None
        done = trainer.evolved + trainer.tuned
        stored.require(bool(self.generation) <= done <= self.generation, "its counts do not agree")
        if self.generation:
            stored.require(len(trainer.population.genomes), "it has no genomes")
            random, constant, action = state["controls"]
            scores = [stored.number(each, "a control's score") for each in (random, constant)]
            self._controls = Controls(scores[0], scores[1], stored.whole(action, "a control"))
        self._exam.restore(state["unseen"])
        self._told = {stored.text(each, "a notice") for each in state["told"]}
        self._agent = self._described()
        if self._agent is not None:
            self._population = self._trainer.record(self.generation - 1)
        self._settle()


def _id(agent: Agent) -> int:
    return int(agent.genome.head["id"])
