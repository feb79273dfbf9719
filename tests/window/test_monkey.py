"""MONKEY_SEED and MONKEY_ACTIONS choose another walk, or a longer one."""

import itertools
import os

import pytest

from core.runs.settings import PARAMETERS
from tests.window.monkey import CLIMBER, watched
from workbench.shell.actions import COMMANDS

ACTIONS = int(os.environ.get("MONKEY_ACTIONS", 700))
ESSENTIAL = {"play", "fork", "export", "quit", "undo", "edits", "differing", "present", "maximise"}
ESSENTIAL |= {"tour", "glossary", "copy_game", "compare"}


def has_tried_enough(monkey):
    given = {name for name, each in COMMANDS.items() if monkey.done["command", each.text]}
    return (
        given >= ESSENTIAL
        and len(given) > 0.8 * len(COMMANDS)
        and all(monkey.done["edit", key] for key in PARAMETERS)
    )


@pytest.mark.timeout(max(ACTIONS / 2, 600))
@pytest.mark.usefixtures("no_plugins")
def test_random_actions_cause_no_exception_hang_or_leftover_process(
    new_user, qtbot, monkeypatch, tmp_path
):
    """`new_user` looks for processes, and every wait has a limit."""
    with watched(new_user, qtbot, monkeypatch, tmp_path) as monkey:
        monkey.window.files.plug_in(CLIMBER)
        # Timing changes what the monkey meets, so it goes on until it has tried enough.
        for count in itertools.count():
            if count >= ACTIONS and has_tried_enough(monkey):
                break
            monkey.act()
