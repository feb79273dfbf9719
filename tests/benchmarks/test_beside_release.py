"""This checkout beside an earlier one, which RELEASE names. The two take turns. Run with -s."""

import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import median

import pytest

pytestmark = pytest.mark.skipif("RELEASE" not in os.environ, reason="needs RELEASE, a checkout")
PROBE = Path(__file__).with_name("release_probe.py")


def in_turns(measure, turns):
    """By name: the median in the earlier checkout, and in this one."""

    def probe(checkout):
        environment = os.environ | {"PYTHONPATH": str(checkout)}
        command = [sys.executable, "-P", PROBE, measure]
        return json.loads(subprocess.check_output(command, cwd=checkout, env=environment))

    checkouts = Path(os.environ["RELEASE"]).absolute(), PROBE.parents[2]
    sides = list(zip(*([probe(each) for each in checkouts] for _ in range(turns)), strict=True))
    found = {name: [median(turn[name] for turn in side) for side in sides] for name in sides[0][0]}
    for name, (before, now) in found.items():
        print(f"\n{name:18} before {before:7.3f}, now {now:7.3f}: {now / before:.2f}", end="")
    return found.values()


def test_no_run_is_slower():
    """Within the noise between two runs of the same code."""
    assert all(now <= 1.05 * before for before, now in in_turns("runs", 3))


def test_the_game_is_drawn_at_least_as_often():
    assert all(now >= before for before, now in in_turns("frames", 2))
