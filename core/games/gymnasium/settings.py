"""The arguments that `gymnasium.make` is given, as one setting. Reading them runs nothing."""

import ast
import re
from typing import Any

from pydantic import field_validator

from core.parameters import Section, parameter

_LONGEST = 20_000
_WORDS = {"true": True, "false": False, "none": None}
_OURS = ("id", "render_mode", "disable_env_checker")
_FORM = "gymnasium.arguments is name=value, name=value, as in: gravity=-5.0, enable_wind=True"
# Python's parser would refuse a bare 8x8 or maps/a.txt, as shells leave them.
_BARE = re.compile(r"\s*(\w+)\s*=\s*([\w./-]+)\s*")


class GymnasiumSettings(Section):
    """Gymnasium"""

    table = "gymnasium"

    arguments: str = parameter(
        "", "Arguments",
        "For gymnasium.make, as in Python: gravity=-5.0, enable_wind=True. A value is a number, "
        "text, True, False, None, or a list or dict of those.",
        paper=None, restart=True, basic=True,
    )  # fmt: skip

    @field_validator("arguments")
    @classmethod
    def _in_one_spelling(cls, text: str) -> str:
        """So that equal arguments are one game to studies and agents."""
        return ", ".join(f"{key}={value!r}" for key, value in sorted(read_arguments(text).items()))


def read_arguments(text: str) -> dict[str, Any]:
    """Raises ValueError if they are not plain values, each with a name of its own."""
    if len(text) > _LONGEST:
        raise ValueError(f"gymnasium.arguments is longer than {_LONGEST:,} characters.")
    try:
        pairs = _pairs(text)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise ValueError(f"Cannot read {text[:80]!r}. {_FORM}.") from None
    names = [name for name, _ in pairs]
    for name in names:
        if name in _OURS:
            raise ValueError(f"gymnasium.arguments cannot set {name}; neatbench does that.")
        if names.count(name) > 1:
            raise ValueError(f"gymnasium.arguments gives {name} twice.")
    return dict(pairs)


def _pairs(text: str) -> list[tuple[str, Any]]:
    bare = [each for part in text.split(",") if (each := _BARE.fullmatch(part))]
    if len(bare) == text.count(",") + 1:
        return [(each[1], _bare_value(each[2])) for each in bare]
    match ast.parse(f"make({text})", mode="eval").body:
        case ast.Call(ast.Name(), [], keywords) if all(each.arg for each in keywords):
            return [(str(each.arg), _value(each.value)) for each in keywords]
    raise ValueError(text)


def _bare_value(word: str) -> Any:
    try:
        return _value(ast.parse(word, mode="eval").body)
    except (SyntaxError, ValueError):
        return word


def _value(node: ast.expr) -> Any:
    return ast.literal_eval(_Words().visit(node))


class _Words(ast.NodeTransformer):
    """A bare word is text, unless it is one of Python's, TOML's or `float`'s."""

    def visit_Name(self, node: ast.Name) -> ast.AST:
        word = node.id.lower()
        return ast.Constant(float(word) if word == "inf" else _WORDS.get(word, node.id))
