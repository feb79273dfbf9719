"""Why a network chose its action, or a node has its value, and what would change either."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.explanation.sources import Source, masked_inputs, sources_of
from core.explanation.thought import FUNCTIONS, Thought, Trace
from core.neat.genome import Genome
from core.rollouts.records import Decision, Scene
from core.runs.records import Setup
from core.runs.settings import PLANNERS


@dataclass(frozen=True)
class Question:
    """About the action, unless it names a node."""

    node: int | None = None  # an id
    rival: int | None = None  # the output that the action is set against; by default the runner-up
    masked: frozenset[str] = frozenset()  # the names of sources whose inputs are to read 0
    cut: frozenset[int] = frozenset()  # the innovation numbers of links that are to be disabled


@dataclass(frozen=True, eq=False)
class Explanation:
    scene: Scene
    thought: Thought
    sources: list[Source]
    is_contest: bool  # whether the highest of several outputs is played; else each has its say
    choice: int  # the highest output
    node: int  # the place of the node that is explained
    rival: int | None  # and of the output that it leads, if the question is about the action
    trace: Trace
    masked: list[int]  # inputs
    cut: np.ndarray  # a flag for each link
    altered: Thought | None  # without those
    altered_choice: int

    def share(self, source: Source) -> float:
        return float(self.trace.inputs[list(source.inputs)].sum())


def explain(
    scene: Scene, setup: Setup, thought: Thought, question: Question, decision: Decision | None
) -> Explanation:
    """`decision` is the one taken in this scene, perhaps by another genome or by the player."""
    genome, first = thought.genome, thought.input_count
    choice, *others = order = ranking(thought, setup)
    is_contest = setup.is_contest and len(setup.actions) == len(order)
    is_contest &= decision is None or decision.amounts is None
    if is_contest and decision and decision.genome is genome and not decision.by_player:
        choice = decision.action  # an episode's rounded inputs could tip a near tie
        others = [each for each in order if each != choice]
    asked = np.flatnonzero(genome.nodes["id"] == question.node)
    node, rival = int(asked[0]) if len(asked) else first + choice, None
    if is_contest and not len(asked):
        rival = first + (question.rival if question.rival in others else others[0])
    trace = thought.trace(node) if rival is None else thought.lead(node, rival)
    sources = sources_of(scene, setup)
    hidden = [each for each in sources if each.name in question.masked]
    masked = [place for each in hidden for place in each.inputs]
    cut = np.isin(genome.links["innovation"], list(question.cut))
    altered = None
    if masked or cut.any():
        inputs = masked_inputs(scene, hidden) if masked else thought.values[:first]
        altered = thought.altered(inputs, question.cut)
    instead = ranking(altered, setup)[0] if altered else choice
    return Explanation(
        scene, thought, sources, is_contest, choice, node, rival, trace,
        masked, cut, altered, instead,
    )  # fmt: skip


def ranking(thought: Thought, setup: Setup) -> list[int]:
    """The outputs as they would be played: the highest, and the first of equals.

    A planner compares sums, which stay apart even where the values have all reached 1.
    """
    scores = thought.sums if setup.settings["run.agent"] in PLANNERS else thought.values
    return np.argsort(-scores[thought.outputs], kind="stable").tolist()


def rethink(
    scene: Scene, decision: Decision, usual: str, memory: np.ndarray | None
) -> Thought | None:
    """The step behind a decision, or None if no activation gives the outputs that it recorded.

    The activation can be edited while an older champion's episode is still on show.
    """
    genome, recorded = decision.genome, decision.activations
    if genome is None or recorded is None or not fits(genome, scene.input_names):
        return None
    for activation in dict.fromkeys([usual, *FUNCTIONS]):
        thought = Thought(genome, activation, scene.inputs, memory)
        if np.allclose(thought.values[thought.outputs], recorded[thought.outputs], 1e-3, 1e-3):
            return thought
    return None


def fits(genome: Genome, input_names: Sequence[str]) -> bool:
    """A genome from before a restart of the population has other inputs."""
    return bool(genome.head["inputs"] == len(input_names))
