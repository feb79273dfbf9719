"""Two poles on a cart, as in the NEAT paper (Stanley and Miikkulainen, 2002), compiled.

A state is the cart's position and speed, then each pole's angle and spin, the long pole first.
The equations of motion are Wieland's (1991), with friction in the hinges and none on the track.
"""

import math

import numpy as np

from core.games.classic.scoring import wired
from core.kernels import kernel
from core.neat.forward import Network
from core.neat.network import step
from core.neat.pool import Fields

State = tuple[float, float, float, float, float, float]

CART_MASS, POLE_MASSES, HALF_LENGTHS = 1.0, (0.1, 0.01), (0.5, 0.05)  # kg and m
GRAVITY, HINGE_FRICTION, MOST_FORCE = 9.8, 2e-6, 10.0
TRACK, FALLEN = 2.4, math.radians(36)  # to either side
TICK = 0.02  # seconds, in two steps of Runge-Kutta
START: State = (0.0, 0.0, math.radians(1), 0.0, 0.0, 0.0)
SCALES = (4.8, 2.0, 0.52, 2.0, 0.52, 2.0)  # which bring a network's inputs to about ±1
LONG_STEPS, SHORT_STEPS, CALM_STEPS = 100_000, 1000, 100
STARTS = 625  # of the test of generalisation
_REACHES = (2.16, 1.35, math.radians(3.6), math.radians(8.6))  # of those, to either side
_SHARES = (0.05, 0.25, 0.5, 0.75, 0.95)
DURATION, DAMPING, GENERALISATION = range(3)  # the ways of scoring


@kernel(inline="always")
def _rates(state: State, force: float) -> State:
    sines, cosines = (math.sin(state[2]), math.sin(state[4])), (
        math.cos(state[2]), math.cos(state[4])
    )  # fmt: skip
    push, mass, spins = force, CART_MASS, (state[3], state[5])
    drags = (
        HINGE_FRICTION / (POLE_MASSES[0] * HALF_LENGTHS[0]) * spins[0] - GRAVITY * sines[0],
        HINGE_FRICTION / (POLE_MASSES[1] * HALF_LENGTHS[1]) * spins[1] - GRAVITY * sines[1],
    )
    for pole in range(2):
        swing = HALF_LENGTHS[pole] * spins[pole] ** 2 * sines[pole]
        push += POLE_MASSES[pole] * (swing + 0.75 * cosines[pole] * drags[pole])
        mass += POLE_MASSES[pole] * (1 - 0.75 * cosines[pole] ** 2)
    cart = push / mass
    long = -0.75 / HALF_LENGTHS[0] * (cart * cosines[0] + drags[0])
    short = -0.75 / HALF_LENGTHS[1] * (cart * cosines[1] + drags[1])
    return state[1], cart, spins[0], long, spins[1], short


@kernel(inline="always")
def _moved(at: State, by: State, seconds: float) -> State:
    return (
        at[0] + seconds * by[0], at[1] + seconds * by[1], at[2] + seconds * by[2],
        at[3] + seconds * by[3], at[4] + seconds * by[4], at[5] + seconds * by[5],
    )  # fmt: skip


@kernel(_nrt=False)
def advanced(state: State, share: float) -> State:
    """One tick later. A `share` of 0 is the full force to the left, and 1 to the right."""
    force = MOST_FORCE * (2 * (min(share, 1.0) if share > 0 else 0.0) - 1)
    for _ in range(2):
        rates, after = _rates(state, force), state
        for reach, weight in ((0.5, 1.0), (0.5, 2.0), (1.0, 2.0)):
            after = _moved(after, rates, weight * TICK / 12)
            rates = _rates(_moved(state, rates, reach * TICK / 2), force)
        state = _moved(after, rates, TICK / 12)
    return state


@kernel(_nrt=False)
def has_failed(state: State) -> bool:
    return not (abs(state[0]) <= TRACK and abs(state[2]) <= FALLEN and abs(state[4]) <= FALLEN)


@kernel(_nrt=False)
def other_start(number: int) -> State:
    """Five values each of the cart's position and speed, and the long pole's angle and spin."""
    return (
        _REACHES[0] * (2 * _SHARES[number % 5] - 1),
        _REACHES[1] * (2 * _SHARES[number // 5 % 5] - 1),
        _REACHES[2] * (2 * _SHARES[number // 25 % 5] - 1),
        _REACHES[3] * (2 * _SHARES[number // 125] - 1),
        0.0,
        0.0,
    )


@kernel(_nrt=False)
def unrest(state: State) -> float:
    return abs(state[0]) + abs(state[1]) + abs(state[2]) + abs(state[3])


@kernel(_nrt=False)
def damping_fitness(steps: int, recent: np.ndarray) -> float:
    """Gruau's, which rewards a calm end. `recent` is the unrest of the last CALM_STEPS."""
    total = 0.0
    for each in recent:
        total += each
    return 0.1 * steps / SHORT_STEPS + (0.9 * 0.75 / total if steps >= CALM_STEPS else 0.0)


@kernel(_nrt=False)
def _balance(
    network: Network,
    before: np.ndarray,
    values: np.ndarray,
    form: tuple[int, int, int],
    inputs: int,
    state: State,
    limit: int,
    recent: np.ndarray,
) -> int:
    """The steps after which both poles still stand."""
    stride = 6 // inputs
    for node in range(len(values)):
        values[node] = 0.0
    for tick in range(limit):
        for node in range(inputs):
            values[node] = state[stride * node] / SCALES[stride * node]
        step(network, before, values, form[0])
        state = advanced(state, (values[inputs] + 1) / 2 if form[2] else values[inputs])
        if has_failed(state):
            return tick
        recent[tick % CALM_STEPS] = unrest(state)
    return limit


@kernel(_nrt=False)
def score_poles(
    genes: tuple[np.ndarray, ...],
    network_fields: Fields,
    room: np.ndarray,
    form: tuple[int, int, int],
    first: int,
    most_steps: int,
    scores: np.ndarray,
    way: int,
    limit: int,
    recent: np.ndarray,
) -> tuple[int, int]:
    """See `score_all`. `limit` ends the episode from the usual start; `recent` is room."""
    network, spent = Network(*network_fields), 0
    for place in range(first, len(scores)):
        before, values = wired(genes, place, network, room, form[1])
        inputs = int(np.int64(genes[0][place].inputs))
        steps = _balance(network, before, values, form, inputs, START, limit, recent)
        spent += min(steps + 1, limit)
        if way == DURATION:
            scores[place] = steps
        elif way == DAMPING:
            scores[place] = damping_fitness(steps, recent)
        elif steps == limit:
            for number in range(STARTS):
                start = other_start(number)
                steps = _balance(network, before, values, form, inputs, start, SHORT_STEPS, recent)
                scores[place] += steps == SHORT_STEPS
                spent += min(steps + 1, SHORT_STEPS)
        if spent >= most_steps:
            return place + 1, spent
    return len(scores), spent
