"""A batch of rollouts in a grid game, as one compiled call (the rhNEAT paper, section 3.2)."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from core.contracts.game import RUNNING, WON
from core.contracts.records import WIN_VALUE
from core.games.vgdl.cell_sensor import Substrates, choose_by_cells
from core.games.vgdl.known_steps import (
    CHILDREN,
    INPUTS,
    OUTCOME,
    SENSED,
    WORTH,
    KnownSteps,
    X,
    Y,
    add_child,
)
from core.games.vgdl.model import (
    advance,
    avatar_place,
    copy_state,
    outcome_of,
    reseed,
    score_of,
    was_chance,
)
from core.games.vgdl.move_sensor import Moves, best_rated, sense_moves
from core.games.vgdl.novelty import novelty_of
from core.games.vgdl.object_sensor import sense
from core.kernels import inlined, kernel
from core.neat.forward import Network
from core.neat.network import bound_influence, choose_with_lead, wire
from core.neat.pool import Fields, Pool
from core.sensors.clock import Clock, tell_time
from core.streams import bits

int64: Callable[[Any], int] = np.int64  # type: ignore[assignment]  # one width, one compilation
unsigned: Callable[[Any], int] = np.uint32  # type: ignore[assignment]  # indexes with no test of sign
_ROUNDING = 1e-6  # far more than the sums can be out by


class Simulation(NamedTuple):
    rules: np.ndarray
    real: np.ndarray  # the real game's state, which is only read
    state: np.ndarray  # room for a copy
    known: Fields  # of `KnownSteps`


class Sensing(NamedTuple):
    plan: np.ndarray  # the object sensor's
    values: np.ndarray  # room for the nodes' values, the inputs last chosen on, and their influence
    clock: Clock
    now: int  # the clock's time in the real game


class Batch(NamedTuple):
    """A row for each rollout, to be filled in."""

    fitness: np.ndarray
    lengths: np.ndarray
    actions: np.ndarray
    paths: np.ndarray


class Reward(NamedTuple):
    discount: float  # negative counts only the last state
    novelty: float
    trail: np.ndarray
    block: int  # pixels along a side of the trail's cells
    risks: np.ndarray  # for each first action, what it takes from a rollout's fitness


@inlined
def heuristic(state: np.ndarray) -> float:
    outcome = outcome_of(state)
    if outcome == RUNNING:
        return float(score_of(state))
    return WIN_VALUE if outcome == WON else -WIN_VALUE


@inlined
def _note(known: KnownSteps, node: int, state: np.ndarray) -> None:
    known.facts[node, X], known.facts[node, Y] = avatar_place(state)
    known.facts[node, OUTCOME], known.numbers[node, WORTH] = outcome_of(state), heuristic(state)


@kernel(_nrt=False)
def roll_out(
    simulation_fields: Fields,
    sensing_fields: Fields,
    pool_fields: Fields,
    network_fields: Fields,
    plans: np.ndarray,
    substrates: Substrates | None,
    moves_fields: Fields | None,
    opening: np.ndarray,
    first: int,
    stop: int,
    batch_fields: Fields,
    reward_fields: Fields,
    calls: int,
    stream: np.ndarray,
) -> tuple[int, int]:
    """Play rows of `substrates`, or of `plans`, or of the pool, whose networks may rate moves.

    Each rollout begins with the `opening`. Returns the row reached and the calls left.
    One kernel serves plans and networks, because each caller of `advance` compiles the whole engine
    again. With substrates or moves it is compiled apart, when it is first given some.
    """
    rules, real, state, known_fields = Simulation(*simulation_fields)
    sensing, pool, network = Sensing(*sensing_fields), Pool(*pool_fields), Network(*network_fields)
    batch, reward, known = Batch(*batch_fields), Reward(*reward_fields), KnownSteps(*known_fields)
    values, before, influence = sensing.values[0], sensing.values[1], sensing.values[2]
    facts, numbers, is_network = known.facts, known.numbers, substrates is None and len(plans) == 0
    length, inputs, outputs, lead = batch.actions.shape[1], 0, 0, 0.0
    if known.size[0] == 0:
        known.size[0] = 1
        _note(known, add_child(known, 0, 0), real)
    for row in range(first, stop):
        if calls < length:
            return row, calls
        seed = bits(stream)
        if is_network:
            wire(pool, row, network)
            inputs, outputs = int64(pool.heads[row].inputs), int64(pool.heads[row].outputs)
            bound_influence(network, inputs, outputs, influence)
        node, is_copied = unsigned(1), False
        step, total, weight, action = 0, 0.0, 1.0, 0
        batch.paths[row, 0, 0], batch.paths[row, 0, 1] = facts[node, X], facts[node, Y]
        while step < length and facts[node, OUTCOME] == RUNNING:
            is_sensed = facts[node, SENSED] > 0 and substrates is None and moves_fields is None
            if not (is_copied or is_sensed or step < len(opening) or len(plans)):
                is_copied = _catch_up(rules, real, state, seed, batch.actions[row, :step])
            if step < len(opening):
                action = int64(opening[step])
            elif substrates is not None:
                action = choose_by_cells(rules, state, substrates, row)
            elif moves_fields is not None:
                moves, played = Moves(*moves_fields), batch.actions[row, :step]
                sense_moves(rules, state, moves, influence, played, batch.paths[row])
                action = best_rated(moves, network, values, stream)
            elif is_network:
                if is_sensed:
                    for place in range(facts[node, SENSED]):
                        values[place] = numbers[node, INPUTS + place]
                else:
                    count = sense(rules, state, sensing.plan, values)
                    if node:
                        facts[node, SENSED] = count
                        for place in range(count):
                            numbers[node, INPUTS + place] = values[place]
                tell_time(sensing.clock, sensing.now + step, values, inputs)
                swing = 0.0
                for place in range(inputs):
                    swing += influence[place] * abs(values[place] - before[place])
                # Mostly the inputs have moved too little for another action to take the lead.
                if step == len(opening) or (swing > 0 and swing > lead - _ROUNDING):
                    action, lead = choose_with_lead(network, values, outputs)
                    for place in range(inputs):
                        before[place] = values[place]
            else:
                action = int64(plans[row, step])

            child = facts[node, CHILDREN + action]
            if not (child or is_copied):
                is_copied = _catch_up(rules, real, state, seed, batch.actions[row, :step])
            if is_copied:
                advance(rules, state, action)
                if node and not child and not was_chance(state):
                    child = add_child(known, int64(node), action)
                _note(known, unsigned(child), state)
            node = unsigned(child)
            batch.actions[row, step] = action
            step += 1
            batch.paths[row, step, 0], batch.paths[row, step, 1] = facts[node, X], facts[node, Y]
            total += weight * numbers[node, WORTH]
            weight *= reward.discount
        batch.fitness[row] = numbers[node, WORTH] if reward.discount < 0 else total
        if reward.novelty:
            novelty = novelty_of(reward.trail, reward.block, batch.paths, row, step)
            batch.fitness[row] += reward.novelty * novelty
        batch.fitness[row] -= reward.risks[batch.actions[row, 0]]
        batch.lengths[row] = step
        calls -= step
    return stop, calls


@inlined
def _catch_up(
    rules: np.ndarray, real: np.ndarray, state: np.ndarray, seed: int, actions: np.ndarray
) -> bool:
    """Bring a copy to where a rollout has come by known steps."""
    copy_state(real, state)
    reseed(state, seed)
    for action in actions:
        advance(rules, state, int64(action))
    return True
