"""Finding parameters by what a user types: words, keys, or the papers' symbols."""

import re
import unicodedata
from collections.abc import Iterable

from core.parameters import Parameter


def matching(parameters: Iterable[Parameter], typed: str) -> list[Parameter]:
    """A symbol, such as "μl", "mu_l" or "P", gives just its own parameters."""
    parameters, symbol = list(parameters), _spelled(typed)
    exact = [each for each in parameters if symbol in _symbols(each)]
    if exact:  # "sigma" is a symbol, and also a part of keys
        return [each for each in parameters if each in exact or _is_named(each, typed)]
    words = [word.removesuffix("s") or word for word in typed.casefold().split()]
    return [
        each
        for each in parameters
        if all(word in f"{each.key} {each.label} {each.meaning}".casefold() for word in words)
        or (symbol and any(own.startswith(symbol) for own in _symbols(each)))
    ]


def _is_named(parameter: Parameter, typed: str) -> bool:
    word = typed.strip().casefold()
    return len(word) > 3 and word in parameter.key


def _symbols(parameter: Parameter) -> list[str]:
    return [_spelled(each) for each in parameter.symbol.split(",") if each]


def _spelled(symbol: str) -> str:
    """In plain letters, without the marks of subscripts or of TeX."""
    letters = re.sub(r"[\s_\\{}$]", "", unicodedata.normalize("NFKC", symbol).casefold())
    names = ((letter, unicodedata.name(letter, "")) for letter in letters)
    spelled = "".join(name.split()[-1].lower() if "GREEK" in name else it for it, name in names)
    return spelled.replace("lamda", "lambda")  # as Unicode spells it
