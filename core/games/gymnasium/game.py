"""Gymnasium's games, Atari aside: seen as a vector or a picture, with any usual kind of action."""

import math
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache, cached_property, partial
from operator import add
from typing import Any

import numpy as np
from gymnasium import spaces

from core.contracts.game import Acting, Frame, PixelFrame, VectorFrame
from core.contracts.observed_game import ObservedGame, unpacked
from core.errors import NeatbenchError
from core.games.gymnasium.actions import MAX_NUMBERS, ActionRanges
from core.games.gymnasium.board_picture import draw_board
from core.games.gymnasium.lookup import find_spec
from core.games.gymnasium.making import Maker
from core.games.gymnasium.meanings import action_names, input_names
from core.games.gymnasium.names import title_of
from core.games.gymnasium.observation import Observer
from core.games.gymnasium.own_module import OLD_API, describe, require_imported
from core.games.gymnasium.rendering import Renderer, best_render_mode
from core.global_random import GlobalRandom
from core.streams import uniform

_SHORT_SEEDS = 2**31
_BOARD_FPS = 20.0

_Act = Callable[[np.ndarray], np.ndarray]


def open_gym(
    name: str, legacy: bool = False, arguments: str = "", render_mode: str = ""
) -> "GymGame":
    require_imported(name)
    maker = Maker(name, find_spec(name), arguments, render_mode)
    with GlobalRandom():
        env = maker.make()
    if not isinstance(env.action_space, (spaces.Discrete, *ActionRanges.SPACES)):
        raise NeatbenchError(
            f"{name} cannot be trained: its actions are a {type(env.action_space).__name__}, not "
            "a Discrete, Box, MultiDiscrete or MultiBinary."
        )
    kind = GymGame if isinstance(env.action_space, spaces.Discrete) else ContinuousGame
    mode = "" if render_mode else best_render_mode(env)
    renderer = Renderer(partial(open_gym, name, legacy, arguments, mode)) if mode else None
    return kind(name, maker, env, legacy, renderer)


@cache
def shows_picture(name: str, legacy: bool, arguments: str) -> bool:
    return not open_gym(name, legacy, arguments).observation_names


class GymGame(ObservedGame):
    """Won by ending with at least the reward threshold that the game is registered with.

    An episode depends on its seed alone: it has a new environment, and global generators of its
    own. Every environment is made from the same seed, so a world that the constructor draws stays.
    """

    _STORED = "<i8"  # an action's type in a snapshot
    _seen: np.ndarray

    def __init__(
        self, name: str, maker: Maker, env: Any, legacy: bool, renderer: Renderer | None
    ) -> None:
        self.name, self.env, self._maker, self._renderer = name, env, maker, renderer
        self._task = "" if ":" in name else title_of(name).lower()
        self._random = None if maker.is_self_contained else GlobalRandom()
        fps = env.metadata.get("render_fps")
        self._fps = float(fps) if isinstance(fps, int | float) else 0.0
        self._observer = observer = Observer(name, env.observation_space, legacy)
        if (outputs := self._read_actions(env.action_space)) > MAX_NUMBERS:
            raise NeatbenchError(f"{name} cannot be trained: it has over {MAX_NUMBERS} actions.")
        goal = env.unwrapped.spec.reward_threshold
        self._goal = math.inf if goal is None else goal
        inputs = () if observer.is_pictured else observer.names
        self.observation_names = input_names(self._task, inputs)
        self.actions = action_names(self._task, outputs, self.is_continuous)
        self.extra_names = observer.names if observer.is_pictured else ()
        if left_out := ", ".join(observer.left_out):
            self.notices = (f"Left out of the observation, since it is not numbers: {left_out}.",)
        self.reset(0)

    def uninterrupted(self) -> AbstractContextManager[None]:
        return self._random or nullcontext()

    def _read_actions(self, space: Any) -> int:
        """Returns the number of a network's outputs."""
        self.acting = Acting(first := int(space.start))
        self._spelled: Callable[[Any], Any] = partial(add, first)
        return int(space.n)

    def reset(self, seed: int) -> None:
        self._seed, self._score, self._ticks, self._over = seed, 0.0, 0, False
        self._played: list[Any] = []
        if self._renderer:
            self._renderer.forget()
        with self.uninterrupted(), self._explained():
            if self._random:
                self._renew(seed % 2**63)
                self._random.seed(seed % 2**63)
            with self.uninterrupted():
                self._reset(seed % 2**63)

    def step(self, action: int) -> None:
        self.play(int(action))

    def respond(self, outputs: np.ndarray) -> None:
        self.play(int(outputs.argmax()))

    def play(self, action: Any) -> None:
        """An action's number, or its amounts."""
        self._play_until(self._ticks + 1, lambda _: action)

    def play_out(self, act: _Act, is_signed: bool, max_steps: int) -> None:
        if not self._over:
            self._play_until(max_steps or math.inf, self._chooser(act, is_signed))

    def _chooser(self, act: _Act, is_signed: bool) -> Callable[[np.ndarray], Any]:
        return lambda seen: int(act(seen).argmax())

    def _play_until(self, tick: float, choose: Callable[[np.ndarray], Any]) -> None:
        """At least one step. Training spends most of its time here, so it makes few calls."""
        if self._random and not self._random.depth:
            with self._random:
                return self._play_until(tick, choose)
        step, spelled, note = self.env.step, self._spelled, self._played.append
        limit, vector, seen = self._maker.limit, self._observer.vector, self._seen
        is_real = vector is not None and vector[0] in ("f4", "f8")  # a policy takes it with no copy
        while True:
            note(action := choose(seen))
            try:
                seen, reward, ended, cut, _ = step(spelled(action))
                self._score += float(reward)
                self._ticks += 1
                if ended or cut or self._ticks >= limit:
                    self._over, self._won = True, self._score >= self._goal
            except Exception as error:
                if isinstance(error, ValueError) and "expected 5, got 4" in str(error):
                    raise self._is_old("step returns four values") from None
                with self._explained():
                    raise
            if not (type(seen) is np.ndarray and (seen.dtype, seen.shape) == vector):
                self._keep(seen)
                seen = self._seen
            elif not is_real or self._over or self._ticks >= tick:
                seen = self._seen = self._numbers = seen.astype(float)
            if self._over or self._ticks >= tick:
                return None

    def _renew(self, seed: int) -> None:
        assert self._random is not None
        self.env.close()
        self._random.seed(0)
        self._random.seed_entropy(seed)
        with self._random:
            self.env = env = self._maker.make()
        env.action_space.seed(seed % _SHORT_SEEDS)  # games sample it for an opponent's moves

    def _reset(self, seed: int) -> None:
        try:
            answer = self.env.reset(seed=seed)
        except Exception as error:
            if any(f"keyword argument {word!r}" in str(error) for word in ("seed", "options")):
                raise self._is_old("reset takes no seed or no options") from None
            if seed < _SHORT_SEEDS:
                raise
            answer = self.env.reset(seed=seed % _SHORT_SEEDS)  # as np.random.seed needs
        is_pair = isinstance(answer, tuple | list) and len(answer) == 2
        if not is_pair or isinstance(answer[1], int | float | np.generic | np.ndarray):
            raise self._is_old("reset returns no info")
        self._keep(answer[0])

    def _is_old(self, sign: str) -> NeatbenchError:
        return NeatbenchError(f"In {self.name}, {sign}. {OLD_API}")

    def _keep(self, observation: Any) -> None:
        observer = self._observer
        try:
            self._numbers = observer.numbers(observation)
            self._seen = observer.picture(observation) if observer.is_pictured else self._numbers
        except (ValueError, LookupError, TypeError) as error:
            raise NeatbenchError(
                f"{self.name} gave an observation that does not fit its space: {error}."
            ) from error

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except NeatbenchError:
            raise
        except Exception as error:
            raise NeatbenchError(f"{self.name} failed: {describe(error)}") from error

    def observe(self) -> np.ndarray:
        return self._seen

    def observe_extras(self) -> np.ndarray:
        return self._numbers[: len(self.extra_names)]

    def frame(self) -> Frame:
        if self._observer.is_pictured:
            return PixelFrame(unpacked(self._seen))
        remark = ""
        if renderer := self._renderer:
            if picture := renderer.picture(self._seed, self._played, self._seen):
                return VectorFrame(self._task, self._seen, picture, self._fps)
            remark = renderer.remark
        if (board := self._observer.board(self._seen)) is not None:
            drawn = PixelFrame(draw_board(board))
            return VectorFrame(self._task, self._seen, drawn, self._fps or _BOARD_FPS)
        return VectorFrame(self._task, self._seen, remark=remark)

    def snapshot(self) -> bytes:
        """The seed and the actions: an environment cannot in general be copied."""
        seed, played = np.array(self._seed, "<i8"), np.array(self._played, self._STORED)
        return seed.tobytes() + played.tobytes()

    def restore(self, snapshot: bytes) -> None:
        self.reset(int(np.frombuffer(snapshot, "<i8", 1)[0]))
        played = np.frombuffer(snapshot[8:], self._STORED)
        with self.uninterrupted():
            shape = (-1, len(self.actions)) if self.is_continuous else -1
            for action in played.reshape(shape).tolist():
                self.play(action)


class ContinuousGame(GymGame):
    is_continuous = takes_amounts = True
    _STORED = "<f8"

    def _read_actions(self, space: Any) -> int:
        self._ranges = ActionRanges(space)
        self.acting, self._spelled = self._ranges.acting, self._ranges.action
        return len(self._ranges)

    @cached_property
    def _constants(self) -> dict[str, np.ndarray]:
        return self._ranges.constants(self.actions)

    @property
    def constants(self) -> tuple[str, ...]:
        return tuple(self._constants)

    def step(self, action: int) -> None:
        self.play(self._constants[self.constants[action]])

    def respond(self, outputs: np.ndarray) -> None:
        self.play(self._ranges.amounts(outputs))

    def _chooser(self, act: _Act, is_signed: bool) -> Callable[[np.ndarray], Any]:
        amounts = self._ranges.amounts
        return lambda seen: amounts(act(seen), is_signed)

    def step_at_random(self, stream: np.ndarray) -> None:
        self.respond(np.array([uniform(stream) for _ in self.actions]))

    def amounts(self, outputs: np.ndarray) -> np.ndarray:
        return np.array(self._ranges.amounts(outputs))
