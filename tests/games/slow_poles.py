"""Two poles in plain Python, straight from Wieland's equations."""

import math

START = (0.0, 0.0, math.radians(1), 0.0, 0.0, 0.0)
SCALES = (4.8, 2.0, 0.52, 2.0, 0.52, 2.0)
POLES = (0.1, 0.5), (0.01, 0.05)  # mass and half length


def rates(state, force):
    mass, drags = 1.0, []
    for (m, half), angle, spin in zip(POLES, state[2::2], state[3::2], strict=True):
        drags.append(2e-6 * spin / (m * half) - 9.8 * math.sin(angle))
        force += m * half * spin**2 * math.sin(angle) + 0.75 * m * math.cos(angle) * drags[-1]
        mass += m * (1 - 0.75 * math.cos(angle) ** 2)
    found = [state[1], force / mass]
    for (_, half), angle, spin, drag in zip(POLES, state[2::2], state[3::2], drags, strict=True):
        found += [spin, -0.75 / half * (force / mass * math.cos(angle) + drag)]
    return found


def advanced(state, force, h=0.01):
    for _ in range(2):
        a = rates(state, force)
        b = rates([x + h / 2 * k for x, k in zip(state, a, strict=True)], force)
        c = rates([x + h / 2 * k for x, k in zip(state, b, strict=True)], force)
        d = rates([x + h * k for x, k in zip(state, c, strict=True)], force)
        slopes = zip(state, a, b, c, d, strict=True)
        state = [x + h / 6 * (p + 2 * q + 2 * r + s) for x, p, q, r, s in slopes]
    return state


def balance(activate, limit, stride=1, state=START):
    """The states after each tick that both poles stood, under an output from −1 to 1."""
    states = []
    while len(states) < limit:
        inputs = [x / scale for x, scale in zip(state[::stride], SCALES[::stride], strict=True)]
        state = advanced(state, 10 * activate(inputs)[0])
        if abs(state[0]) > 2.4 or max(abs(state[2]), abs(state[4])) > math.radians(36):
            break
        states.append(state)
    return states


def damping(states):
    calm = 0.75 / sum(abs(x) for state in states[-100:] for x in state[:4]) if states[99:] else 0
    return 0.1 * len(states) / 1000 + 0.9 * calm
