"""GVGAI's action log: a line `seed win score tick`, then one action's name on each line."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from core.contracts.game import reported_score
from core.errors import NeatbenchError, suggestion
from core.files import read_text

NIL, ESCAPE = "ACTION_NIL", "ACTION_ESCAPE"
NAMES = (NIL, *(f"ACTION_{name}" for name in ("UP", "LEFT", "DOWN", "RIGHT", "USE")), ESCAPE)
MAX_FILE_BYTES = 2_000_000


@dataclass(frozen=True)
class Result:
    """How a logged play ended."""

    win: bool
    score: float  # as GVGAI reports it: a win scores at least 1
    ticks: int  # actions played; the file has the last tick's number, which is one less

    @classmethod
    def of(cls, win: bool, score: float, ticks: int) -> "Result":
        return cls(win, reported_score(win, score), ticks)

    def __str__(self) -> str:
        return f"{'a win' if self.win else 'no win'}, score {self.score:g}, {self.ticks:,} ticks"


@dataclass(frozen=True)
class ActionLog:
    actions: tuple[str, ...]  # up to any ESCAPE
    seed: int | None = None  # a list of actions alone has neither seed nor result
    result: Result | None = None

    def indices(self, available: Sequence[str]) -> list[int]:
        """As in GVGAI, an action that the avatar lacks is NIL."""
        return [available.index(name if name in available else NIL) for name in self.actions]


def to_text(seed: int, result: Result, actions: Sequence[str]) -> str:
    head = f"{seed} {int(result.win)} {float(result.score)} {result.ticks - 1}"
    return "\n".join([head, *actions]) + "\n"


def read_log(file: str | Path) -> ActionLog:
    text = read_text(file, MAX_FILE_BYTES)
    lines = [(at, line.split()) for at, line in enumerate(text.splitlines(), 1) if line.strip()]
    seed = result = None
    if lines and not lines[0][1][0][0].isalpha():
        at, words = lines.pop(0)
        seed, result = _head(words, f"{file}, line {at}")
    actions = [_action(word, f"{file}, line {at}") for at, words in lines for word in words]
    if ESCAPE in actions:
        actions, result = actions[: actions.index(ESCAPE)], None  # GVGAI disqualifies the player
    if not actions:
        raise NeatbenchError(f"{file} holds no actions.")
    return ActionLog(tuple(actions), seed, result)


def _head(words: list[str], place: str) -> tuple[int, Result]:
    try:
        seed, win, score, tick = words
        if -(2**31) <= int(seed) < 2**32 and win in ("0", "1") and math.isfinite(float(score)):
            return int(seed), Result(win == "1", float(score), int(tick) + 1)
    except ValueError:
        pass
    raise NeatbenchError(
        f"{place}: expected a 32-bit seed, 1 or 0 for a win, the score and the last tick, such as "
        f"'42 1 56.0 480', not {' '.join(words)[:60]!r}."
    )


def _action(word: str, place: str) -> str:
    name = f"ACTION_{word.upper().removeprefix('ACTION_')}"
    if name not in NAMES:
        hint = suggestion(word[:40], NAMES) or f" Actions are {', '.join(NAMES)}."
        raise NeatbenchError(f"{place}: there is no action {word[:40]!r}.{hint}")
    return name
