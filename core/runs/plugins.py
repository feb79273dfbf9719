"""Load a plugin's file, and register its parts by name."""

import hashlib
import io
import sys
import tokenize
from pathlib import Path

from core.errors import NeatbenchError
from core.files import read_at_most
from core.plugins.identity import code_of
from core.plugins.parts import CHOOSERS, LOADED, Part
from core.plugins.snapshot import MODULE, Snapshot, file_of
from core.plugins.source import Source
from core.runs.settings import PARAMETERS, PLANNERS, SECTIONS, TRAINERS

MAX_FILE_BYTES = 1_000_000
_FILES: dict[Path, tuple[Part, ...]] = {}
_IMPORTED: dict[Path | None, str] = {}  # each module's hash when a plugin first imported it


def load_plugin(file: str | Path) -> tuple[str, ...]:
    """Run a plugin's file, and return the names that it registers. Loading it again replaces them.

    Settings that were made before keep the code that they were made with.
    """
    source = Source(str(file), _read(file))
    declarations = source.declarations().values()
    if not declarations:
        raise NeatbenchError(
            f"{file} declares nothing: put @planner, @sensor, @heuristic or @mutation, from core, "
            "on a function."
        )
    place = Path(file).resolve()
    built_in = (str(PARAMETERS[key].default) for key in CHOOSERS)
    taken = dict.fromkeys([*SECTIONS, *PLANNERS, *TRAINERS, *built_in], "neatbench")
    for other in _FILES.keys() - {place}:
        taken |= {part.name: str(other) for part in _FILES[other]}
    for each in declarations:
        if each.name in taken:
            error = NeatbenchError(f"The name {each.name} is taken by {taken[each.name]}.")
            raise source.blame(error, each.function.__code__.co_firstlineno)
    code, imports = code_of(source.text), _imports(source.text)
    for part in _FILES.get(place, ()):
        del LOADED[part.name]
    _FILES[place] = tuple(
        Part(
            each.kind, each.name, each.meaning, each.parameters, source.name, code, source, imports
        )
        for each in declarations
    )
    LOADED.update({part.name: part for part in _FILES[place]})
    return tuple(part.name for part in _FILES[place])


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
