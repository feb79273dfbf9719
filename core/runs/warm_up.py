"""Compile ahead all that a run may call, so that a window can leave that to another process."""

import hashlib
import platform
import re
import sys
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from core import cache_files
from core.contracts import registry
from core.parameters import Value
from core.runs.games import default_method, find_game
from core.runs.settings import Settings
from core.runs.start import start

Report = Callable[[float, str], object]  # takes the share done, and what is being done
_FEWEST_KERNELS = 40  # about as many as any run has
_BRIEF_TRAINING = {
    "training.generations": 2, "training.episodes": 1, "training.episode_steps": 2,
    "training.patience": 1, "training.unseen_episodes": 1,
}  # fmt: skip


def stand_in(settings: Settings) -> dict[str, Value]:
    """A built-in method and a small game that call the same kernels as these settings' run.

    A plugin's method or a trained agent is stood in for by the first method that takes its game.
    """
    is_plugin = any(part.is_method for part in settings.parts)
    method = None if is_plugin else settings.method
    kind = "planner" if settings.plans else "learner"
    # A grid game's engine is slow to compile, so only its own family's runs wait for it.
    others = sorted(registry.families(), key=lambda family: family.is_for_planning)
    for family in (settings.family, *others):
        game = family.stand_in(settings.run.game)
        name = method.name if method else default_method(game, kind)
        values: dict[str, Value] = {"run.game": game, "run.agent": name}
        example = Settings().changed(values)
        if settings.plans or example.is_pictured == settings.is_pictured:
            break
    keys = example.method.compiled_on_use if example.method else ()
    return values | {key: settings[key] for key in keys if settings[key]}


def is_warm(settings: Settings) -> bool:
    """Whether this kind of run will find its kernels in the cache. Quick: it loads none."""
    names = cache_files.read(_marker(settings))
    return names is not None and all(map(cache_files.read, names.decode().splitlines()))


def warm_up(settings: Settings, report: Report) -> None:
    report(0.0, "Loading the compiler")
    from numba.core import event

    from core.neat import species

    with event.install_listener("numba:compile", _listener(report)):
        load_kernels(settings)
        species.load_kernels()  # explanations call these on the window's thread
    kernels = sorted(name for name in cache_files.used.copy() if not name.endswith(".ready"))
    cache_files.write(_marker(settings), "\n".join(kernels).encode())
    report(1.0, "Ready")


def load_kernels(settings: Settings) -> None:
    """Call a run's kernels in brief runs, so that its first steps take no longer than the rest."""
    example = Settings().changed(stand_in(settings))
    assert example.method is not None
    brief: dict[str, Any]
    brief = {**example.family.brief, "planner.novelty": 1} if example.plans else _BRIEF_TRAINING
    if find_game(example).is_compiled:  # whose kernel plays only whole episodes
        brief = {"training.generations": 2, "training.target": "none"}
    for exercise in example.method.exercises if not _is_refused(example) else ():
        with start(example.changed({**brief, **exercise}), workers=0, episodes=False) as run:
            while run.time < 2 and not run.finished:
                run.step()


def _is_refused(settings: Settings) -> bool:
    """Then the run itself will say why."""
    return bool(settings.method and settings.method.refusal(find_game(settings)))


@cache
def _stamp() -> str:
    # Machines that share a home may have other processors, which only the compiler can tell.
    digest = hashlib.sha256(f"{version('numba')} {sys.version} {platform.node()}".encode())
    for file in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


def _marker(settings: Settings) -> str:
    """The cached file that lists the kernels of this kind of run."""
    values = stand_in(settings)
    game = re.sub(r"\W", "", str(values["run.game"])).lower()
    extras = "".join(f"-{key}" for key in values if not key.startswith("run."))
    return f"{values['run.agent']}-{game}{extras}-{_stamp()}.ready"


def _listener(report: Report) -> Any:
    """Reports each of our kernels as numba finishes it, as a share of those imported."""
    from numba.core import dispatcher, event

    done: set[object] = set()

    class Listener(event.Listener):
        share = 0.0

        def on_start(self, started: Any) -> None:
            pass

        def on_end(self, ended: Any) -> None:
            done.add(kernel := ended.data["dispatcher"])
            # A run imports its kernels as it comes to them, so their number grows.
            modules = [
                each for name, each in sys.modules.copy().items() if name.startswith("core.")
            ]
            members = (each for module in modules for each in vars(module).values())
            ours = {each for each in members if isinstance(each, dispatcher.Dispatcher)}
            if kernel in ours:
                self.share = max(
                    self.share, 0.95 * len(done & ours) / max(len(ours), _FEWEST_KERNELS)
                )
                report(self.share, f"Compiling {kernel.py_func.__module__.split('.')[1]}")

    return Listener()
