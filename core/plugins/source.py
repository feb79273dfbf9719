"""A plugin's text. It travels with the settings, so workers need no file."""

import linecache
import sys
import traceback
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType
from zlib import crc32

from core.errors import NeatbenchError
from core.plugins.declare import Declared

MODULE_PREFIX = "neatbench_plugin_"


@dataclass(frozen=True)
class Source:
    path: str  # as the user gave it, for messages
    text: str

    @cache  # noqa: B019  (a module lives as long as its process anyway)
    def declarations(self) -> dict[str, Declared]:
        """Run the text, once in each process, and collect what it declares."""
        module = ModuleType(f"{MODULE_PREFIX}{crc32(self.text.encode()):08x}")
        sys.modules[module.__name__] = module  # dataclasses look their module up there
        # Standard output is for results, such as --json's.
        vars(module).update(__file__=self.path, print=_print)
        linecache.cache[self.path] = (0, None, self.text.splitlines(keepends=True), self.path)
        try:
            exec(compile(self.text, self.path, "exec", dont_inherit=True), vars(module))
        except (Exception, SystemExit) as error:
            raise self.blame(error) from error
        return {each.name: each for each in vars(module).values() if isinstance(each, Declared)}

    def blame(self, error: BaseException, line: int = 1) -> NeatbenchError:
        """An error as one line, which names the innermost line of the plugin that led to it."""
        for frame, number in traceback.walk_tb(error.__traceback__):
            line = number if frame.f_code.co_filename == self.path else line
        text = str(error)
        if isinstance(error, SyntaxError) and error.filename == self.path:
            line, text = error.lineno or line, error.msg
        if not isinstance(error, NeatbenchError):
            text = f"{type(error).__name__}: {text}".removesuffix(": ")
        return NeatbenchError(f"{self.path}, line {line}: {' '.join(text.split())[:500]}")

    @property
    def name(self) -> str:
        return Path(self.path).name


def _print(*things: object, **options: object) -> None:
    print(*things, **{"file": sys.stderr} | options)  # type: ignore[call-overload]
