"""The Why page's sentences: what a network did, and what it would do if it were altered."""

from collections.abc import Callable

import numpy as np

from core.contracts.joystick import AXES, positions
from core.explanation.attribution import formula
from core.explanation.decision import Explanation, plays_by_sums
from core.neat.activations import SIGNED
from core.runs.records import Setup
from workbench.plots.canvas import figure
from workbench.plots.names import action_name

_POSITIONS = (("up", "centred", "down"), ("left", "centred", "right"), ("", "released", "pressed"))
Namer = Callable[[int], str]  # of a node, by its place


def answer(why: Explanation, setup: Setup, name: Namer, asked: int | None) -> tuple[str, str]:
    """A title and its answer. `asked` is the action that the user set against the chosen one."""
    forward, node = why.forward, why.nodes[0]
    if why.rival is not None:
        return f"Why {name(node)}, not {name(why.rival)}?", _lead(why, setup, name(why.rival))
    if len(why.nodes) == 1:
        words = value_of(why, node)
        is_idle = node >= forward.input_count and not forward.genome.useful_nodes()[node]
        return name(node), words + " It reaches no output." * bool(is_idle)
    is_signed = forward.activation in SIGNED
    if why.choice is None:
        return "Why these amounts?", (
            f"Each output sets one amount: its least at {'−1' if is_signed else '0'}, and its "
            "most at 1."
        )
    low, high, pressed = ("−1/3", "1/3", "0") if is_signed else ("1/3", "2/3", "1/2")
    words = (
        f"Three outputs work a joystick: up or left below {low}, down or right above {high}, and "
        f"fire above {pressed}. The game's closest action is played."
    )
    chosen = action_name(setup.actions[why.choice])
    if asked is None or asked == why.choice:
        return f"Why {chosen}?", words
    stick, other = positions(setup.actions), action_name(setup.actions[asked])
    axes = [AXES[axis] for axis in np.flatnonzero(stick[asked] != stick[why.choice])]
    return f"Why {chosen}, not {other}?", f"They differ in {' and '.join(axes)}. {words}"


def value_of(why: Explanation, node: int) -> str:
    """A node's value and, unless it is an input, how that comes from its sum."""
    forward, value = why.forward, figure(why.forward.values[node])
    if node < forward.input_count:
        return f"Its value is {value}."
    total = float(forward.sums[node])
    aggregation, response = forward.genome.aggregations[node], forward.genome.responses[node]
    made = "Its sum"
    if aggregation != "sum" or response != 1:
        times = f"{response:.3g} × " * bool(response != 1)
        made = f"Its bias, plus {times}the {aggregation} of its links,"
    made, computed = f"{made} is {total:.4g}", formula(forward.activations[node], total)
    words = f"{made}, so its value is {computed}"
    if (share := forward.openness.get(node)) is not None and forward.memory is not None:
        words = (
            f"A memory node, whose gate is {share:.0%} open. {made}, so its value is {share:.3g} × "
            f"({computed}) + {1 - share:.3g} × the {figure(forward.memory[node])} that it held"
        )
    return f"{words} = {value}.".replace("-", "−")


def stick_position(setup: Setup, action: int, axis: int) -> str:
    stick = positions(setup.actions)[:, axis]
    return _POSITIONS[axis][int(stick[action]) + 1] if stick.any() else "unused"


def consequence(why: Explanation, setup: Setup, name: Namer) -> str:
    assert why.altered is not None
    forward, altered = why.forward, why.altered
    if why.altered_choice is not None:
        verb = "still be" if why.altered_choice == why.choice else "change to"
        return f"The action would {verb} {action_name(setup.actions[why.altered_choice])}."
    outputs = range(forward.outputs.start, forward.outputs.stop)
    nodes = why.nodes if why.nodes[0] >= forward.input_count else outputs
    node = max(nodes, key=lambda each: abs(altered.values[each] - forward.values[each]))
    before, after = (figure(each.values[node]) for each in (forward, altered))
    if before == after:
        return f"{name(node) if len(nodes) == 1 else 'Every output'} would stay as it is."
    most = ", the largest change" * (len(nodes) > 1)
    return f"The value of {name(node)} would go from {before} to {after}{most}."


def is_tied(why: Explanation, setup: Setup) -> bool:
    """Values can saturate, and then the first output wins whatever the sums are."""
    scores = why.forward.sums if plays_by_sums(setup) else why.forward.values
    return why.rival is not None and bool(scores[why.nodes[0]] <= scores[why.rival])


def _lead(why: Explanation, setup: Setup, rival: str) -> str:
    forward = why.forward
    if is_tied(why, setup):
        value = figure(forward.values[why.nodes[0]])
        return f"It ties with {rival} at {value}, and the first of equals is played."
    compared = "sum" if forward.compares_sums else "value"
    return f"Its {compared} is {abs(why.traces[0].total):.3g} above that of {rival}."
