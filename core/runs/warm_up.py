"""Compile ahead all that a run may call, so that a window can leave that to another process."""

import hashlib
import platform
import sys
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any

from core import cache_files
from core.games.names import PAPER_GAMES, XOR
from core.runs.settings import PLANNERS, Settings
from core.runs.start import start

Report = Callable[[float, str], object]  # takes the share done, and what is being done


def is_warm(settings: Settings) -> bool:
    """Whether this kind of run will find its kernels in the cache. Quick: it loads none."""
    names = cache_files.read(_marker(_kind(settings)))
    return names is not None and all(map(cache_files.read, names.decode().splitlines()))


def warm_up(settings: Settings, report: Report) -> None:
    from numba.core import event

    kind = _kind(settings)
    report(0.0, "Loading the compiler")
    import_module(f"core.runs.{kind}")
    with event.install_listener("numba:compile", _listener(report)):
        _EXERCISES[kind]()
    kernels = sorted(name for name in cache_files.used.copy() if not name.endswith(".ready"))
    cache_files.write(_marker(kind), "\n".join(kernels).encode())
    report(1.0, "Ready")


def load_planner(settings: Settings) -> None:
    """Load a planner's kernels, so that its first decisions take no longer than the rest."""
    brief: dict[str, object] = {"run.game": "starfall", "run.agent": settings.run.agent}
    if settings.plans_on_atari:
        brief |= {"run.game": settings.run.game, "planner.rollout_length": 2, "planner.calls": 40}
        brief |= {"lookahead.repeat": 1}
    brief |= {key: settings[key] for key in ("rhneat.speciation", "planner.novelty")}
    with start(Settings().changed(brief), workers=0) as run:
        while run.tick < 2:
            run.step()


def _kind(settings: Settings) -> str:
    """The module of `core.runs` that holds this kind of run."""
    if settings.plans_on_atari:
        return "atari_planning"
    return "grid_planning" if settings.plans else "training"


def _exercise_planning(game: str) -> None:
    unusual = {"rhneat.speciation": False, "planner.novelty": 1}
    variants = [{"run.agent": agent} for agent in PLANNERS] + [unusual]
    for variant in variants:
        load_planner(Settings().changed({"run.game": game, **variant}))


def _exercise_training() -> None:
    """A generation of breeding, then a few steps on pictures. A saved agent needs no more."""
    from core.contracts.agent import Task
    from core.execution.player import open_game
    from core.sensors.attention import Attention, first_parameters

    values = {"run.game": XOR, "run.agent": "neat", "neat.population": 8}
    with start(settings := Settings().changed(values), workers=0) as run:
        while run.generation < 2:
            run.step()
    game = open_game(Task(PAPER_GAMES[0]))
    game.step(0)
    unusual = {"merged": True, "centred": True, "colour": True, "movement": True}
    for changes in ({}, unusual | {"marked_colours": 1}):
        sight = settings.attention.model_copy(update=changes)
        Attention(sight, game.observe().shape, first_parameters(sight, 0)).watch(game)


_EXERCISES: dict[str, Callable[[], None]] = {
    "grid_planning": partial(_exercise_planning, "starfall"),
    "atari_planning": partial(_exercise_planning, PAPER_GAMES[0]),
    "training": _exercise_training,
}


@cache
def _stamp() -> str:
    # Machines that share a home may have other processors, which only the compiler can tell.
    digest = hashlib.sha256(f"{version('numba')} {sys.version} {platform.node()}".encode())
    for file in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


def _marker(kind: str) -> str:
    """The cached file that lists the kernels of this kind of run."""
    return f"{kind}-{_stamp()}.ready"


def _listener(report: Report) -> Any:
    """Reports each of our kernels as numba finishes it, as a share of those imported."""
    from numba.core import dispatcher, event

    modules = [module for name, module in sys.modules.items() if name.startswith("core.")]
    members = [each for module in modules for each in vars(module).values()]
    waiting = {each for each in members if isinstance(each, dispatcher.Dispatcher)}
    total = len(waiting)

    class Listener(event.Listener):
        def on_start(self, started: Any) -> None:
            pass

        def on_end(self, ended: Any) -> None:
            if (done := ended.data["dispatcher"]) in waiting:
                waiting.remove(done)
                part = done.py_func.__module__.split(".")[1]
                report(0.95 * (1 - len(waiting) / total), f"Compiling {part}")

    return Listener()
