"""Why a network chose its action, or a node has its value, and what would change either."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.contracts.joystick import Stick
from core.contracts.records import Decision, Scene
from core.explanation.attribution import ForwardPass, Trace
from core.explanation.sources import Source, masked_inputs, sources_of
from core.neat.activations import ACTIVATIONS, SIGNED
from core.neat.genome import Genome
from core.runs.network import network_of
from core.runs.records import Setup


@dataclass(frozen=True)
class Question:
    """About the action, unless it names a node."""

    node: int | None = None  # an id
    rival: int | None = None  # the action that the chosen one is set against, or the runner-up
    masked: frozenset[str] = frozenset()  # the names of sources whose inputs are to read 0
    cut: frozenset[int] = frozenset()  # the innovation numbers of links that are to be disabled


@dataclass(frozen=True, eq=False)
class Explanation:
    """Of one node, of one output's lead over another, or of all outputs that make up an action."""

    scene: Scene
    forward: ForwardPass
    sources: list[Source]
    is_contest: bool  # whether the highest of several outputs is played; else each has its say
    choice: int | None  # the network's action; None where its outputs are played as amounts
    nodes: tuple[int, ...]  # the places of the nodes that are explained
    rival: int | None  # and of the output that the one node leads, if the question is about that
    traces: list[Trace]  # one for each of those nodes
    masked: list[int]  # inputs
    cut: np.ndarray  # a flag for each link
    altered: ForwardPass | None  # without those
    altered_choice: int | None

    @cached_property
    def links(self) -> np.ndarray:
        """Each link's contribution, to the node to which it gave most."""
        return strongest([trace.links for trace in self.traces])

    @cached_property
    def inputs(self) -> np.ndarray:
        """Each input's contribution, to the node to which it gave most."""
        return strongest([trace.inputs for trace in self.traces])

    @cached_property
    def leading(self) -> np.ndarray:
        """Whether a link leads to any of the nodes."""
        return np.any([trace.leading for trace in self.traces], axis=0)

    @cached_property
    def _shares(self) -> dict[tuple[int, ...], list[float]]:
        return {
            source.inputs: [
                float(trace.inputs[list(source.inputs)].sum())
                + sum(float(trace.gains[zone]) * amount for zone, amount in source.zones)
                for trace in self.traces
            ]
            for source in self.sources
        }

    @cached_property
    def _indirect(self) -> set[tuple[int, ...]]:
        forward, links, found = self.forward, self.forward.genome.links, set()
        linked = set(links["source"][links["enabled"] != 0].tolist())
        for source in self.sources:
            if any(self.shares(source)) or (linked.isdisjoint(source.inputs) and not source.zones):
                continue
            if not np.array_equal(inputs := masked_inputs(self.scene, [source]), self.scene.inputs):
                without = forward.altered(inputs, ())
                if not np.array_equal(without.sums[forward.outputs], forward.sums[forward.outputs]):
                    found.add(source.inputs)
        return found

    def shares(self, source: Source) -> list[float]:
        """What a source gave to each of the nodes, by its own inputs and through zones."""
        return self._shares[source.inputs]

    def share(self, source: Source) -> float:
        """The largest of those."""
        return max(self.shares(source), key=abs)

    def is_indirect(self, source: Source) -> bool:
        """Whether it gave nothing to what is explained, and yet the outputs depend on it.

        It may hold back a third action, or keep a relu at 0.
        """
        return source.inputs in self._indirect


def strongest(rows: Sequence[np.ndarray]) -> np.ndarray:
    """From each column, the value that is furthest from 0."""
    table = np.array(rows)
    return table[np.abs(table).argmax(axis=0), np.arange(table.shape[1])]


def explain(
    scene: Scene, setup: Setup, forward: ForwardPass, question: Question, decision: Decision | None
) -> Explanation:
    """`decision` is the one taken in this scene, perhaps by another genome or by the player."""
    genome, first, order = forward.genome, forward.input_count, ranking(forward, setup)
    is_discrete = decision is None or decision.amounts is None
    is_contest = is_discrete and setup.is_contest and len(setup.actions) == len(order)

    def action(step: ForwardPass) -> int | None:
        if setup.outputs and not setup.rates_moves:
            stick = Stick(setup.actions, step.activation in SIGNED)
            return stick.action(step.values[step.outputs])
        return ranking(step, setup)[0] if is_contest else None

    choice = computed = action(forward)
    if choice is not None and decision and decision.genome is genome and not decision.by_player:
        choice = decision.action  # an episode's rounded inputs could tip a near tie
    nodes, rival = np.flatnonzero(genome.nodes["id"] == question.node).tolist()[:1], None
    if not nodes and is_contest and choice is not None:
        others = [each for each in order if each != choice]
        nodes = [first + choice]
        rival = first + (question.rival if question.rival in others else others[0])
    nodes = nodes or list(range(first, first + len(order)))
    traces = [forward.trace(node) if rival is None else forward.lead(node, rival) for node in nodes]

    sources = sources_of(scene, setup)
    hidden = [each for each in sources if each.name in question.masked]
    masked = [place for each in hidden for place in each.inputs]
    cut = np.isin(genome.links["innovation"], list(question.cut))
    altered, instead = None, choice
    if masked or cut.any():
        altered = forward.altered(masked_inputs(scene, hidden), question.cut)
        instead = choice if (other := action(altered)) == computed else other
    return Explanation(
        scene, forward, sources, is_contest, choice, tuple(nodes), rival, traces,
        masked, cut, altered, instead,
    )  # fmt: skip


def ranking(forward: ForwardPass, setup: Setup) -> list[int]:
    """The outputs as they would be played: the highest, and the first of equals.

    A planner compares sums, which stay apart even where the values have all reached 1.
    """
    scores = forward.sums if plays_by_sums(setup) else forward.values
    return np.argsort(-scores[forward.outputs], kind="stable").tolist()


def plays_by_sums(setup: Setup) -> bool:
    return (kind := network_of(setup)) is not None and kind.compares_sums


def replay_decision(
    scene: Scene, decision: Decision, usual: str, memory: np.ndarray | None
) -> ForwardPass | None:
    """The step behind a decision, or None if no activation gives the outputs that it recorded.

    The activation can be edited while an older champion's episode is still on show.
    """
    genome, recorded = decision.genome, decision.activations
    if genome is None or recorded is None or not fits(genome, scene.input_names):
        return None
    for activation in dict.fromkeys([usual, *ACTIVATIONS]):
        forward = ForwardPass(genome, activation, scene.inputs, memory)
        if np.allclose(forward.values[forward.outputs], recorded[forward.outputs], 1e-3, 1e-3):
            return forward
    return None


def as_rated(scene: Scene, decision: Decision) -> Scene:
    """With the inputs of the action that was played. A scene's own are those of waiting."""
    assert decision.activations is not None
    return replace(scene, inputs=decision.activations[: len(scene.inputs)].astype(float))


def fits(genome: Genome, input_names: Sequence[str]) -> bool:
    """A genome from before a restart of the population has other inputs."""
    return bool(genome.head["inputs"] == len(input_names))
