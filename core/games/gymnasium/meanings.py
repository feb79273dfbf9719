"""The inputs and actions of Gymnasium's best-known games. Nothing slow is imported."""

from core.games.gymnasium.names import title_of

_CAR = {
    "position": "The car's place along the valley: the flag is at about 0.5, on the right.",
    "velocity": "The car's speed. Positive is to the right.",
}
_MEANINGS = {
    "cartpole": {
        "position": "The cart's place in metres from the middle. The episode ends beyond ±2.4.",
        "velocity": "The cart's speed in metres a second. Positive is to the right.",
        "angle": "The pole's lean to the right, in radians. The episode ends beyond ±0.21.",
        "spin": "How fast the pole turns to the right, in radians a second.",
    },
    "mountaincar": _CAR,
    "mountaincarcontinuous": _CAR,
    "acrobot": {
        "cos 1": "The cosine of the upper arm's angle: 1 when it hangs straight down.",
        "sin 1": "The sine of the upper arm's angle: 0 when it hangs straight down.",
        "cos 2": "The cosine of the angle between the arms: 1 when they are in line.",
        "sin 2": "The sine of the angle between the arms: 0 when they are in line.",
        "spin 1": "How fast the upper arm turns, in radians a second.",
        "spin 2": "How fast the lower arm turns against the upper, in radians a second.",
    },
    "pendulum": {
        "cos": "The cosine of the pendulum's angle: 1 when it stands upright.",
        "sin": "The sine of the pendulum's angle: 0 when it stands upright.",
        "spin": "How fast the pendulum turns, in radians a second.",
    },
    "lunarlander": {
        "x": "The lander's place to the right of the pad.",
        "y": "The lander's height above the pad.",
        "speed x": "The lander's speed to the right.",
        "speed y": "The lander's speed upwards.",
        "angle": "The lander's tilt in radians: 0 when it is upright.",
        "spin": "How fast the lander turns.",
        "left leg": "1 while the left leg touches the ground, and 0 otherwise.",
        "right leg": "1 while the right leg touches the ground, and 0 otherwise.",
    },
}
_MEANINGS["lunarlandercontinuous"] = _MEANINGS["lunarlander"]
_LANDER_AMOUNTS = "main engine", "side engines"
_WALKER = tuple(f"{joint} {leg}" for leg in (1, 2) for joint in ("hip", "knee"))
_CHOICES = {
    "cartpole": ("left", "right"),
    "mountaincar": ("left", "coast", "right"),
    "acrobot": ("torque −1", "no torque", "torque +1"),
    "lunarlander": ("coast", "left engine", "main engine", "right engine"),
    "carracing": ("coast", "right", "left", "gas", "brake"),
    "frozenlake": ("left", "down", "right", "up"),
    "frozenlake8x8": ("left", "down", "right", "up"),
    "cliffwalking": ("up", "right", "down", "left"),
    "blackjack": ("stick", "hit"),
    "taxi": ("south", "north", "east", "west", "pick up", "drop off"),
}
_AMOUNTS = {
    "mountaincarcontinuous": ("force",),
    "pendulum": ("torque",),
    "carracing": ("steer", "gas", "brake"),
    "lunarlander": _LANDER_AMOUNTS,
    "lunarlandercontinuous": _LANDER_AMOUNTS,
    "bipedalwalker": _WALKER,
    "bipedalwalkerhardcore": _WALKER,
}


def input_names(task: str, plain: tuple[str, ...]) -> tuple[str, ...]:
    """Arguments can change a game's spaces, so the known names count only where they fit."""
    known = tuple(_MEANINGS.get(task, ()))
    return known if len(known) == len(plain) else plain


def action_names(task: str, count: int, is_continuous: bool) -> tuple[str, ...]:
    known = (_AMOUNTS if is_continuous else _CHOICES).get(task, ())
    return known if len(known) == count else tuple(f"action {place}" for place in range(count))


def meaning(game: str, name: str) -> str:
    known = {} if ":" in game else _MEANINGS.get(title_of(game).lower(), {})
    return known.get(name, "")
