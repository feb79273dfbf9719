"""How long each moment stays on show. Pace changes what is seen, never what happens."""

import math
from functools import cache

from core.contracts.game import RUNNING, GridFrame, VectorFrame
from core.contracts.records import Scene
from core.contracts.registry import family_of
from core.runs.records import Moment

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 10.0, math.inf)
_GENERATION_SECONDS = 0.3  # of training, so that the growth of a quick task can be followed
_GRID_SECONDS, _VECTOR_SECONDS = 0.1, 0.02  # of a tick
_ENDING_SECONDS = 1.5
_SLOW_TICK_SECONDS = 0.35  # from here on there is time to see each generation within a tick


def speed_name(speed: float) -> str:
    return "Max" if math.isinf(speed) else f"{speed:g}×"


@cache
def _is_instant(task: str) -> bool:
    return family_of(task).is_instant(task)


def tick_seconds(scene: Scene, speed: float) -> float:
    """How long a scene is shown."""
    frame = scene.frame
    if isinstance(frame, VectorFrame):
        if _is_instant(frame.task):  # each scene is a case to be read
            return 0.6 / speed
        usual = 1 / min(max(frame.fps, 1), 250) if frame.fps > 0 else _VECTOR_SECONDS
    else:
        usual = _GRID_SECONDS if isinstance(frame, GridFrame) else 0.05
    return (usual if scene.outcome == RUNNING else _ENDING_SECONDS) / speed


def dwell(moment: Moment, speed: float, held: bool = False) -> float:
    """Seconds from this moment to the next."""
    if moment.crowd:
        return (_GRID_SECONDS if moment.crowd.picture else _VECTOR_SECONDS) / speed
    if moment.scene is None:
        return _GENERATION_SECONDS / speed if moment.ends_generation else 0.0
    tick = tick_seconds(moment.scene, speed)
    if held or moment.scored is None:
        return tick
    return tick / 5 if tick > _SLOW_TICK_SECONDS else 0.0
