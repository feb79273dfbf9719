"""Load a plugin's file, and register its parts by name."""

import hashlib
import io
import re
import sys
import tokenize
from pathlib import Path

from core.contracts import registry
from core.errors import NeatbenchError
from core.files import read_at_most
from core.plugins.identity import code_of
from core.plugins.method import method_of
from core.plugins.parts import LOADED, Part
from core.plugins.snapshot import MODULE, Snapshot, file_of
from core.plugins.source import Source
from core.plugins.task_family import TASKS

MAX_FILE_BYTES = 1_000_000
_USES_CORE = re.compile(r"^(from|import)\s+core\b", re.MULTILINE)
_FILES: dict[Path, tuple[Part, ...]] = {}
_IMPORTED: dict[Path | None, str] = {}  # each module's hash when a plugin first imported it


def load_plugin(file: str | Path) -> tuple[str, ...]:
    """Run a plugin's file, and return the names that it registers. Loading it again replaces them.

    Settings that were made before keep the code that they were made with.

    Raises:
        NeatbenchError: If the file cannot be read or run. The message names its line.

    Example:
        >>> load_plugin("lazy.py")
        ('lazy',)
    """
    source = Source(str(file), _read(file))
    declarations = source.declarations().values()
    if not declarations:
        raise NeatbenchError(
            f"{file} declares nothing: put a decorator from core, such as @task, @planner, "
            "@learner or @heuristic, on a function."
        )
    place = Path(file).resolve()
    taken = dict.fromkeys(_built_in_names(), "neatbench")
    for other in _FILES.keys() - {place}:
        taken |= {part.name: str(other) for part in _FILES[other]}
    for each in declarations:
        if each.kind == "task" and _is_game(each.name):
            taken[each.name] = f"a game of neatbench; call the function my_{each.name}, say"
        if each.name in taken:
            error = NeatbenchError(f"The name {each.name} is taken by {taken[each.name]}.")
            raise source.blame(error, each.function.__code__.co_firstlineno)
    code, imports = code_of(source.text), _imports(source.text)
    _forget(place)
    _FILES[place] = parts = tuple(
        Part(
            each.kind, each.name, each.meaning, each.parameters, source.name, code, source,
            imports, tuple(each.options.items()),
        )
        for each in declarations
    )  # fmt: skip
    for part in parts:
        LOADED[part.name] = part
        if part.is_method:
            registry.register(method_of(part))
    return tuple(part.name for part in parts)


def is_plugin(file: str | Path) -> bool:
    """Whether a Python file imports from `core`, as every plugin does. Nothing is run."""
    return bool(_USES_CORE.search(_read(file)))


def forget_plugins() -> None:
    for place in list(_FILES):
        _forget(place)


def _forget(place: Path) -> None:
    for part in _FILES.pop(place, ()):
        del LOADED[part.name]
        registry.unregister_method(part.name)


def _built_in_names() -> set[str]:
    """A part's name is also the table of its parameters, and a choice among built-in ones."""
    parameters = registry.parameters().values()
    return (
        (registry.methods().keys() - LOADED.keys())
        | {each.key.partition(".")[0] for each in parameters}
        | {str(each.default) for each in parameters if each.chooses}
    )


def _is_game(name: str) -> bool:
    families = (family for family in registry.families() if family.name != TASKS.name)
    return any(family.claims(name) for family in families)


def _imports(text: str) -> str:
    """A hash of the user's modules that a plugin imports, directly or not, as they run here."""
    states = []
    for name, state in Snapshot().reach([text]).items():
        if name.startswith(MODULE):
            # Python does not read a module again, however its file changes.
            is_loaded = name.removeprefix(MODULE) in sys.modules
            states.append(_IMPORTED.setdefault(file_of(name), state) if is_loaded else state)
    return hashlib.sha256(" ".join(states).encode()).hexdigest()[:12]


def _read(file: str | Path) -> str:
    """As Python reads a source file: by its BOM or coding line, with any line ends."""
    data = read_at_most(file, MAX_FILE_BYTES)
    try:
        encoding = tokenize.detect_encoding(io.BytesIO(data).readline)[0]
        return io.TextIOWrapper(io.BytesIO(data), encoding).read()
    except (SyntaxError, UnicodeDecodeError):
        raise NeatbenchError(f"{file}: this is not UTF-8 text; save it as UTF-8.") from None
