"""What a plugin's file calls to declare its parts. Declaring registers nothing; loading does."""

import inspect
import math
import reprlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from numbers import Integral
from typing import Any, Literal, overload

from core.errors import NeatbenchError, suggestion
from core.neat.activations import FUNCTIONS
from core.parameters import Parameter, Value

Kind = Literal[
    "planner", "learner", "sensor", "heuristic", "mutation", "patch_features", "task", "schedule"
]
_ARGUMENTS = {
    "planner": ("model", "rng"),
    "learner": ("training", "rng"),
    "patch_features": ("patch",),
    "sensor": ("state",),
    "heuristic": ("state",),
    "mutation": ("genome", "rng"),
    "task": ("network", "rng"),
    "schedule": ("run",),
}
# These are a part of an agent, which plays alike whenever it is played.
_FIXED = ("patch_features", "task")
MOST_INPUTS, MOST_OUTPUTS = 2048, 512  # of a task
TIMES = ("tick", "generation")  # an argument of either name, with no default, is given the run's
_NAME_RULE = "needs a name of lower-case letters, digits and _ that starts with a letter"


def parameter(
    default: Value,
    meaning: str = "",
    *,
    within: tuple[float, float] | None = None,
    choices: Sequence[str] = (),
    restart: bool = False,
) -> Any:
    """Make an argument a setting, for `--set`, files, studies and live edits.

    Args:
        default: A number, text, True or False. The setting has the same type.
        meaning: A sentence for the Parameters panel.
        within: The lowest and the highest value. A number needs it.
        choices: The lower-case words that a text may be.
        restart: Whether a change needs a new run.

    Raises:
        NeatbenchError: If the default is not allowed, or `within` does not fit its type.

    Example:
        >>> @heuristic
        ... def bold(state, pull: float = parameter(0.5, "How strongly.", within=(0, 10))):
        ...     return state.value + pull * state.avatar[0]
    """
    if type(default) not in (bool, int, float, str):
        raise NeatbenchError(f"A parameter is a number, text, True or False, not {default!r}.")
    if (type(default) in (int, float)) != (within is not None):
        raise NeatbenchError(
            "A parameter takes within=(low, high) if, and only if, it is a number."
        )
    if within is not None:
        if len(within) != 2 or not -math.inf < within[0] < within[1] < math.inf:
            raise NeatbenchError(f"within takes a finite low and a higher high, not {within!r}.")
        if any(isinstance(end, float) for end in within):
            default = float(default)
    if isinstance(choices, str) or any(str(each).strip().lower() != each for each in choices):
        raise NeatbenchError(f"choices takes a list of lower-case words, not {choices!r}.")
    low, high = within or (None, None)
    declared = Parameter(
        "The default", "", str(meaning), "", default, None, low, high, tuple(choices),
        restart=bool(restart), basic=True,
    )  # fmt: skip
    return replace(declared, default=declared.read(default))


class Declared:
    """A decorated function. Called directly, it takes its parameters' defaults."""

    def __init__(self, kind: Kind, function: Callable[..., Any], **options: Value) -> None:
        if not inspect.isfunction(function):
            raise NeatbenchError(f"@{kind} goes on a function, not on {function!r}.")
        self.kind, self.function, self.name = kind, function, function.__name__
        self.options = options
        self.companions: dict[str, Callable[..., Any]] = {}  # further functions, by their use
        self.meaning = " ".join((inspect.getdoc(function) or "").partition("\n\n")[0].split())
        signature = inspect.signature(function)
        self._defaults: dict[str, Value] = {}
        parameters = []
        for name, argument in signature.parameters.items():
            if isinstance(declared := argument.default, Parameter):
                label = f"{self.name}: {name}".replace("_", " ").capitalize()
                parameters.append(replace(declared, key=f"{self.name}.{name}", label=label))
                self._defaults[name] = declared.default
        if kind in _FIXED:
            parameters = [replace(each, restart=True) for each in parameters]
        self.parameters = tuple(parameters)
        later = list(signature.parameters.values())[len(_ARGUMENTS[kind]) :]
        bare = [each.name for each in later if each.default is each.empty]
        self.times = tuple(name for name in bare if name in TIMES and kind not in _FIXED)
        self._defaults |= dict.fromkeys(self.times, 0)
        for name in (self.name, *self._defaults):
            if not (name.isascii() and name[0].isalpha() and name.islower()):
                raise NeatbenchError(f"{name} {_NAME_RULE}.")
        try:
            signature.bind(*_ARGUMENTS[kind], **self._defaults)
        except TypeError:
            raise NeatbenchError(
                f"A {kind} takes ({', '.join(_ARGUMENTS[kind])}), then only arguments with "
                "defaults, such as parameter(...)."
            ) from None

    def __call__(self, *arguments: Any, **values: Any) -> Any:
        return self.function(*arguments, **self._defaults | values)


Function = Callable[..., Any]


@overload
def planner(function: Function, /) -> Declared: ...
@overload
def planner(*, inputs: bool = ...) -> Callable[[Function], Declared]: ...
def planner(function: Function | None = None, /, *, inputs: bool = False) -> Any:
    """Declare `function(model, rng)`, which yields its best action after each generation.

    Args:
        inputs: Whether networks of its own steer rollouts, through `model.steer`.

    Raises:
        NeatbenchError: If the function's name or arguments are not of this form.

    Example:
        >>> @planner
        ... def lazy(model: Model, rng: np.random.Generator):
        ...     return model.roll_out([[each] for each in range(len(model.actions))]).argmax()
    """
    declare = partial(Declared, "planner", inputs=bool(inputs))
    return declare if function is None else declare(function)


@overload
def learner(function: Function, /) -> Declared: ...
@overload
def learner(*, activation: str = ...) -> Callable[[Function], Declared]: ...
def learner(function: Function | None = None, /, *, activation: str = "tanh") -> Any:
    """Declare `function(training, rng)`, which is one generation of a way of training.

    It yields a list of networks, is sent their fitness, and may return its champion.

    Args:
        activation: That of every node of its networks.

    Raises:
        NeatbenchError: If the activation is unknown, or the function is not of this form.

    Example:
        >>> @learner
        ... def guess(training: TrainingView, rng: np.random.Generator):
        ...     shape = training.outputs, training.inputs + 1
        ...     yield [training.network(rng.normal(size=shape)) for _ in range(20)]
    """
    if activation not in FUNCTIONS:
        hint = suggestion(str(activation), FUNCTIONS) or f" There are: {', '.join(FUNCTIONS)}."
        raise NeatbenchError(f"There is no activation {activation!r}.{hint}")
    declare = partial(Declared, "learner", activation=activation)
    return declare if function is None else declare(function)


def task(
    function: Function | None = None,
    /,
    *,
    inputs: int | Sequence[str] = 0,
    outputs: int | Sequence[str] = 0,
    unseen: Function | None = None,
    picture: Function | None = None,
) -> Callable[[Function], Declared]:
    """Declare `function(network, rng)`, which returns a fitness. Its name is then a game's.

    Args:
        inputs, outputs: The network's: how many, or a name for each.
        unseen: A function of the same form, on other cases. It scores champions and controls,
            and never bears on fitness.
        picture: A function of the same form, which returns an image to show of a champion.

    Raises:
        NeatbenchError: If inputs or outputs are missing, or a function is not of this form.

    Example:
        >>> @task(inputs=2, outputs=1)
        ... def product(network: Network, rng: np.random.Generator):
        ...     cases = rng.random((20, 2))
        ...     return -sum((network.activate((a, b))[0] - a * b) ** 2 for a, b in cases)
    """
    if function is not None:
        raise NeatbenchError("@task needs the network's size, as in @task(inputs=2, outputs=1).")
    names = {
        "inputs": _names("input", inputs, MOST_INPUTS),
        "outputs": _names("output", outputs, MOST_OUTPUTS),
    }

    def declare(function: Function) -> Declared:
        declared = Declared("task", function, **names)
        for use, companion in ("unseen", unseen), ("picture", picture):
            if companion is None:
                continue
            if not callable(companion) or isinstance(companion, Declared):
                raise NeatbenchError(f"{use} takes a plain function of (network, rng).")
            declared.companions[use] = companion
        return declared

    return declare


def _names(noun: str, given: Any, most: int) -> str:
    """One to a line, since a part's options are plain values."""
    is_count = isinstance(given, Integral) and not isinstance(given, bool)
    size = given if is_count else len(given) if isinstance(given, list | tuple) else 0
    if not 1 <= size <= most:
        raise NeatbenchError(
            f"{noun}s takes a number from 1 to {most:,}, or as many names, "
            f"not {reprlib.repr(given)}."
        )
    words = (f"{noun} {place}" for place in range(size)) if is_count else map(str, given)
    names = [" ".join(each.split()) for each in words]
    if not all(names) or len(set(names)) < size:
        raise NeatbenchError(f"Each {noun} needs a name of its own.")
    return "\n".join(names)


def patch_features(function: Function) -> Declared:
    """Declare `function(patch)`, which returns further inputs for one patch, by name.

    Raises:
        NeatbenchError: If the function's name or arguments are not of this form.

    Example:
        >>> @patch_features
        ... def light(patch: Patch):
        ...     return {"brightness": patch.pixels.mean() / 255}
    """
    return Declared("patch_features", function)


def sensor(function: Callable[..., Any]) -> Declared:
    """Declare `function(state)`, which returns a network's inputs by name.

    Raises:
        NeatbenchError: If the function's name or arguments are not of this form.

    Example:
        >>> @sensor
        ... def place(state: GridState):
        ...     return {"x": state.avatar[0] / state.size[0]}
    """
    return Declared("sensor", function)


def heuristic(function: Callable[..., Any]) -> Declared:
    """Declare `function(state)`, which returns how good that state is.

    Raises:
        NeatbenchError: If the function's name or arguments are not of this form.

    Example:
        >>> @heuristic
        ... def hasty(state: GridState):
        ...     return state.value - 0.01 * state.ticks
    """
    return Declared("heuristic", function)


def mutation(function: Callable[..., Any]) -> Declared:
    """Declare `function(genome, rng)`, which changes a newly bred genome in place.

    Raises:
        NeatbenchError: If the function's name or arguments are not of this form.

    Example:
        >>> @mutation
        ... def decay(genome: Child, rng: np.random.Generator):
        ...     genome.weights *= 0.99
    """
    return Declared("mutation", function)


def schedule(function: Callable[..., Any]) -> Declared:
    """Declare `function(run)`, which returns the parameters to change now, by key, or None.

    It is called before each tick or, in training, each generation.

    Raises:
        NeatbenchError: If the function's name or arguments are not of this form.

    Example:
        >>> @schedule
        ... def restless(run: RunView):
        ...     return {"rhneat.add_node": 0.9 if run.stagnation > 50 else 0.3}
    """
    return Declared("schedule", function)
