"""The commands that need nothing but the bench, and when each command can be given."""

import secrets
from collections.abc import Callable
from functools import partial

from workbench.model import choices
from workbench.model.bench import Bench
from workbench.model.pace import SPEEDS

STEPS = {
    "back": ("tick", -1), "forward": ("tick", 1),
    "far_back": ("tick", -10), "far_forward": ("tick", 10),
    "earlier": ("generation", -1), "later": ("generation", 1),
}  # fmt: skip


def of(bench: Bench) -> dict[str, Callable[..., object]]:
    return {
        **{name: partial(bench.playback.step, *step) for name, step in STEPS.items()},
        "play": partial(_play_or_pause, bench),
        "first": partial(bench.playback.seek, 0),
        "last": bench.playback.follow,
        "hold": partial(_hold, bench),
        "faster": partial(_change_speed, bench, 1),
        "slower": partial(_change_speed, bench, -1),
        "restart": bench.runs.restart,
        "new_seed": lambda: bench.runs.restart({"run.seed": secrets.randbelow(100_000)}),
        "defaults": bench.edits.reset,
        "undo": bench.edits.undo,
        "redo": bench.edits.redo,
        "demo": bench.runs.start_demo,
        "train": lambda: bench.runs.start(choices.training_further(bench.settings)),
        "fork": bench.runs.fork,
        "resume": bench.runs.resume,
    }


def possible(bench: Bench) -> dict[str, bool]:
    playhead, recording = bench.playhead, bench.recording
    shown, has_game = playhead is not None, bool(bench.settings.run.game)
    recorded = bool(recording and playhead and playhead.place())
    can_branch = recorded and bench.opening is None
    is_over = playhead is not None and playhead.live is None and not playhead.growing
    can_save = not bench.shows_sample and playhead is not None and playhead.in_generations
    return {
        **dict.fromkeys(("play", "last", "forward", "far_forward", "later"), shown),
        **dict.fromkeys(("first", "back", "far_back", "earlier"), recorded or bench.shows_sample),
        **dict.fromkeys(("restart", "new_seed", "save_settings", "study"), has_game),
        **dict.fromkeys(("keep", "save_copy", "export"), recorded),
        "hold": bench.settings.plans and bench.is_editable and bench.keyboard is None,
        "keyboard": bench.settings.plans and (bench.is_editable or can_branch),
        "train": playhead is not None and playhead.setup.plays_saved_agent and not bench.opening,
        **dict.fromkeys(("fork", "compare"), can_branch),
        "undo": bool(bench.edits.done),
        "redo": bool(bench.edits.undone),
        "resume": can_branch and is_over,
        "save_agent": can_save,
    }


def _play_or_pause(bench: Bench) -> None:
    bench.playback.play(not (bench.playhead and bench.playhead.moving))


def _hold(bench: Bench, held: bool) -> None:
    bench.edits.edit(choices.HOLD, held)
    if held:
        bench.playback.play(True)


def _change_speed(bench: Bench, by: int) -> None:
    bench.speed = SPEEDS[min(max(SPEEDS.index(bench.speed) + by, 0), len(SPEEDS) - 1)]
