"""The lines of a rule file as a tree, and the `key=value` options on them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from core.errors import NeatbenchError, suggestion
from core.games.vgdl.language import MAX_CHARACTERS, MAX_NUMBER, MAX_SPEED, Choice, Names, Options

_MAX_DEPTH = 30
_SPEEDS = ("speed", "offset", "value")  # as decimals, these are measured in blocks


@dataclass
class Line:
    file: str
    number: int
    indent: int
    words: list[str]
    children: list["Line"] = field(default_factory=list)

    def say(self, text: str) -> str:
        return f"{self.file}, line {self.number}: {text}"

    def error(self, text: str) -> NeatbenchError:
        return NeatbenchError(self.say(text))

    def descendants(self) -> Iterator["Line"]:
        for child in self.children:
            yield child
            yield from child.descendants()

    def keyword(self, word: str, known: Iterable[str], what: str) -> str:
        """The known word that `word` spells, in any case."""
        spellings = {name.lower(): name for name in known}
        if word.lower() not in spellings:
            raise self.error(f"{word!r} is not {what}.{suggestion(word, spellings.values())}")
        return spellings[word.lower()]

    def type_id(self, name: str, ids: dict[str, int]) -> int:
        if name not in ids:
            raise self.error(f"there is no sprite called {name!r}.{suggestion(name, ids)}")
        return ids[name]

    def halves(self, form: str) -> tuple[list[str], list[str]]:
        """The words before and after the line's `>`."""
        if ">" not in self.words[1:]:
            raise self.error(f"expected {form!r}, with a space on each side of '>'.")
        middle = self.words.index(">", 1)
        return self.words[:middle], self.words[middle + 1 :]

    def head_and_options(self, words: list[str]) -> tuple[str, dict[str, "Given"]]:
        """The one bare word among `words`, if any, and the options by their lower-case keys."""
        bare, given = [], {}
        for word in words:
            key, equals, text = word.partition("=")
            if not equals:
                bare.append(word)
            elif key and text:
                given[key.lower()] = Given(self, key, text)
            else:
                raise self.error(f"{word!r} should read key=value, with no spaces.")
        if len(bare) > 1:
            raise self.error(f"{bare[1]!r} should read key=value, with no spaces.")
        return "".join(bare), given


@dataclass(frozen=True)
class Given:
    """An option as it was typed."""

    line: Line
    key: str
    text: str

    def read(self, key: str, spec: Any, ids: dict[str, int]) -> Any:
        if isinstance(spec, Names):
            names = self.text.rstrip(",").split(",") if spec.many else [self.text]
            return tuple(self.line.type_id(name, ids) for name in names)
        if isinstance(spec, Choice):
            return self.line.keyword(self.text, spec.words, f"a value of {key}")
        if isinstance(spec, bool):
            return self.line.keyword(self.text, ("True", "False"), "True or False") == "True"
        if isinstance(spec, str):
            return self.text
        whole = isinstance(spec, int)
        most = MAX_SPEED if key in _SPEEDS and not whole else MAX_NUMBER
        try:
            if abs(number := type(spec)(self.text)) <= most:
                return number
        except ValueError:
            pass
        kind = "a whole number" if whole else "a number"
        raise self.line.error(f"{key} must be {kind} from -{most} to {most}, not {self.text!r}.")


def read_options(
    line: Line, given: dict[str, Given], specs: Options, owner: str, ids: dict[str, int]
) -> Options:
    """A value for every option in `specs`."""
    values = {}
    for key, spec in specs.items():
        if key.lower() in given:
            values[key] = given[key.lower()].read(key, spec, ids)
        elif isinstance(spec, Names):
            values[key] = None if spec.required else ()
        else:
            values[key] = spec.default if isinstance(spec, Choice) else spec
        if values[key] is None:
            raise line.error(f"{owner} needs {key}=...")
    return values


def split_lines(text: str, file: str) -> list[str]:
    if len(text) > MAX_CHARACTERS:
        raise NeatbenchError(f"{file} is longer than the limit of {MAX_CHARACTERS:,} characters.")
    return re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff"))


def read_tree(text: str, file: str) -> Line:
    """The first line, holding all others. A parent is the last line that is indented less."""
    path: list[Line] = []
    for number, whole in enumerate(split_lines(text, file), 1):
        code = whole.partition("#")[0]
        if not code.strip():
            continue
        line = Line(file, number, len(code) - len(code.lstrip()), code.split())
        while len(path) > 1 and path[-1].indent >= line.indent:
            path.pop()
        if path:
            path[-1].children.append(line)
        path.append(line)
        if len(path) > _MAX_DEPTH:
            raise line.error(f"lines are nested more than {_MAX_DEPTH} deep.")
    if not path:
        raise NeatbenchError(f"{file} is empty: a rule file starts with BasicGame.")
    return path[0]
