"""This checkout beside an earlier one, which RELEASE names. The two take turns. Run with -s."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from statistics import geometric_mean, median

import pytest

from core.games.vgdl.catalogue import PAPER_GAMES

pytestmark = pytest.mark.skipif("RELEASE" not in os.environ, reason="needs RELEASE, a checkout")
PROBE = Path(__file__).with_name("release_probe.py")


def checkouts():
    return Path(os.environ["RELEASE"]).absolute(), PROBE.parents[2]


def in_turns(measure, turns):
    """By name: the median in the earlier checkout, and in this one."""

    def probe(checkout):
        environment = os.environ | {"PYTHONPATH": str(checkout)}
        command = [sys.executable, "-P", PROBE, measure]
        return json.loads(subprocess.check_output(command, cwd=checkout, env=environment))

    sides = list(zip(*([probe(each) for each in checkouts()] for _ in range(turns)), strict=True))
    found = {name: [median(turn[name] for turn in side) for side in sides] for name in sides[0][0]}
    for name, (before, now) in found.items():
        print(f"\n{name:18} before {before:7.3f}, now {now:7.3f}: {now / before:.2f}", end="")
    return found.values()


def test_no_run_is_slower():
    """Within the noise between two runs of the same code."""
    assert all(now <= 1.05 * before for before, now in in_turns("runs", 3))


def test_the_game_is_drawn_at_least_as_often():
    assert all(now >= before for before, now in in_turns("frames", 2))


def test_a_decision_is_nearly_twice_as_fast_and_the_same(gvgai):
    def probe(checkout):
        command = [sys.executable, "-P", PROBE.with_name("decision_probe.py")]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        environment = os.environ | {"PYTHONPATH": str(checkout)}
        return subprocess.Popen(command, cwd=checkout, env=environment, **pipes)

    def decide(side, name, seed):
        print(seed, gvgai / "games" / f"{name}.txt", file=side.stdin, flush=True)
        seconds, *course = side.stdout.readline().split()
        return 1000 * float(seconds), course

    gains = []
    with ExitStack() as stack:
        sides = [stack.enter_context(probe(each)) for each in checkouts()]
        for name in PAPER_GAMES:
            # The first turn only loads what the game needs.
            _, *turns = ([decide(side, name, seed) for side in sides] for seed in (0, *range(5)))
            assert all(old[1] == new[1] for old, new in turns)
            before, now = (sum(turn[side][0] for turn in turns) / len(turns) for side in (0, 1))
            gains.append(before / now)
            print(f"\n{name:17} before {before:.2f} ms, now {now:.2f} ms: {gains[-1]:.2f}", end="")
    print(f"\ngeometric mean {geometric_mean(gains):.2f}")
    assert geometric_mean(gains) >= 1.8
