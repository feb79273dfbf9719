"""Make a game's environments: the first through `gymnasium.make`, and later ones more quickly."""

import os
import warnings
from copy import deepcopy
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import gymnasium
from gymnasium.envs.registration import EnvSpec, load_env_creator

from core.errors import NeatbenchError
from core.games.gymnasium.own_module import OLD_API, describe
from core.games.gymnasium.settings import read_arguments

MAX_STEPS = 10_000  # for a game with no limit of its own
# By the package of their games: the extra of ours that they need, and a module that it brings.
_EXTRAS = {
    "gymnasium.envs.box2d": ("box2d", "Box2D"),
    "gymnasium.envs.mujoco": ("mujoco", "mujoco"),
}
_SELF_CONTAINED = "gymnasium.envs.classic_control.", "gymnasium.envs.toy_text."


def missing_extra(spec: EnvSpec) -> str:
    """The extra that one of Gymnasium's own games needs, if that is not installed."""
    for package, (extra, module) in _EXTRAS.items():
        if str(spec.entry_point).startswith(package) and not find_spec(module):
            return extra
    return ""


def how_to_get(extra: str) -> str:
    return f"pip install 'neatbench[{extra}]', or in a checkout, uv sync --extra {extra}"


class Maker:
    """Whoever steps its environments ends their episodes after `limit` steps."""

    def __init__(self, name: str, spec: EnvSpec, arguments: str, render_mode: str = "") -> None:
        self._name, self._render_mode = name, render_mode
        given = read_arguments(arguments)
        if given and spec.id.startswith("GymV2"):  # whose argument names a module to import
            raise NeatbenchError(f"{name} takes no arguments here.")
        self.limit = given.pop("max_episode_steps", None)
        if self.limit is None:
            self.limit = spec.max_episode_steps or MAX_STEPS
        if type(self.limit) is not int or self.limit < 1:
            raise NeatbenchError(f"max_episode_steps must be 1 or more, not {self.limit!r}.")
        self._about = f"{name} with {arguments}" if arguments else name
        kwargs = spec.kwargs | given
        if kwargs.get("render_mode") == "human":
            kwargs["render_mode"] = None
        self._spec = replace(spec, kwargs=kwargs, order_enforce=False)
        self._made: EnvSpec | None = None  # as `gymnasium.make` completed it

    @property
    def is_self_contained(self) -> bool:
        """Whether it is known to keep nothing from one episode to the next, and to its own seed."""
        spec = self._spec
        return str(spec.entry_point).startswith(_SELF_CONTAINED) and not spec.additional_wrappers

    def make(self) -> Any:
        try:
            return self._make_again(self._made) if self._made else self._make_first()
        except NeatbenchError:
            raise
        except gymnasium.error.Error as error:
            raise NeatbenchError(
                f"Cannot start {self._about}: {str(error).splitlines()[0]}"
            ) from None
        except Exception as error:
            if "gym.Env" in str(error):
                raise NeatbenchError(f"{self._name} is a gym.Env. {OLD_API}") from None
            if isinstance(error, TypeError) and "keyword argument" in str(error):
                cause = str(error).partition(" was raised from")[0]
                raise NeatbenchError(f"Cannot start {self._about}: {cause}.") from None
            raise NeatbenchError(f"Cannot start {self._about}: {describe(error)}") from error

    def _make_first(self) -> Any:
        os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
        if extra := missing_extra(self._spec):
            raise NeatbenchError(f"{self._name} needs the {extra} extra: {how_to_get(extra)}")
        if str(self._spec.entry_point).startswith("gymnasium.envs.box2d"):
            with warnings.catch_warnings(action="ignore"):  # a warning raised there is a segfault
                import_module("Box2D")
                import_module("pygame")
        options: dict[str, Any] = {"max_episode_steps": self.limit, "disable_env_checker": True}
        try:
            mode: dict[str, Any] = {"render_mode": self._render_mode} if self._render_mode else {}
            env = gymnasium.make(self._spec, **options | mode)
        except (TypeError, gymnasium.error.Error) as error:
            if not (self._render_mode and "render_mode" in str(error)):
                raise
            env = gymnasium.make(self._spec, **options)  # it renders, but takes no such argument
            env.unwrapped.render_mode = self._render_mode
        if type(env) is not gymnasium.wrappers.TimeLimit:
            return env
        if not self._render_mode:
            self._made = env.unwrapped.spec
        return env.env

    def _make_again(self, made: EnvSpec) -> Any:
        """`gymnasium.make` takes longer than a short episode does."""
        creator: Any = made.entry_point
        env = (creator if callable(creator) else load_env_creator(creator))(**deepcopy(made.kwargs))
        env.unwrapped.spec = made
        return env
