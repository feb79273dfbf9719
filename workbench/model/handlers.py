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
        **{name: partial(bench.step, *step) for name, step in STEPS.items()},
        "play": partial(_play_or_pause, bench),
        "first": partial(bench.seek, 0),
        "last": bench.follow,
        "hold": partial(_hold, bench),
        "faster": partial(_change_speed, bench, 1),
        "slower": partial(_change_speed, bench, -1),
        "restart": bench.restart,
        "new_seed": lambda: bench.restart({"run.seed": secrets.randbelow(100_000)}),
        "defaults": partial(_reset_parameters, bench),
        "demo": bench.start_demo,
        "train": lambda: bench.start(choices.training_further(bench.settings)),
        "fork": bench.fork,
        "resume": bench.resume,
    }


def possible(bench: Bench) -> dict[str, bool]:
    playhead, recording = bench.playhead, bench.recording
    shown, has_game = playhead is not None, bool(bench.settings.run.game)
    recorded = bool(recording and playhead and playhead.place())
    can_branch = recorded and bench.opening is None
    is_over = playhead is not None and playhead.live is None and not playhead.growing
    return {
        **dict.fromkeys(("play", "last", "forward", "far_forward", "later"), shown),
        **dict.fromkeys(("first", "back", "far_back", "earlier"), recorded or bench.shows_sample),
        **dict.fromkeys(("restart", "new_seed", "save_settings", "study"), has_game),
        **dict.fromkeys(("keep", "save_copy", "export"), recorded),
        "hold": bench.plans and bench.is_editable and bench.keyboard is None,
        "keyboard": bench.plans and (bench.is_editable or can_branch),
        "train": playhead is not None and playhead.setup.plays_saved_agent and not bench.opening,
        **dict.fromkeys(("fork", "compare"), can_branch),
        "resume": can_branch and is_over,
        "save_agent": playhead is not None and playhead.setup.training and not bench.shows_sample,
    }


def _play_or_pause(bench: Bench) -> None:
    bench.play(not (bench.playhead and bench.playhead.moving))


def _hold(bench: Bench, held: bool) -> None:
    bench.edit(choices.HOLD, held)
    if held:
        bench.play(True)


def _change_speed(bench: Bench, by: int) -> None:
    bench.speed = SPEEDS[min(max(SPEEDS.index(bench.speed) + by, 0), len(SPEEDS) - 1)]


def _reset_parameters(bench: Bench) -> None:
    usual = choices.with_preset(bench.wanted, bench.preset).flat()
    # A recording may name parameters of a plugin that is not loaded.
    bench.edit_all({key: usual[key] for key in bench.wanted.flat() if key in usual})
