"""rhNEAT's decisions on the paper's 20 games, and what standing sprites cost. Run with -s.

JAVA_TIMES may name a CSV file of `game,milliseconds`: the authors' Java, timed on this machine.
"""

import csv
import os
from pathlib import Path
from statistics import geometric_mean
from time import thread_time

import numpy as np
import pytest

from core import resolve, start
from core.contracts.extensions import Extensions
from core.games.vgdl.catalogue import PAPER_GAMES
from core.games.vgdl.forward_model import GridModel
from core.games.vgdl.game import GridGame
from core.streams import new_stream

EARLY, SEEDS = 25, range(3)


def play(file, seed):
    """The CPU seconds of each tick of an episode: the decision, the move and their records."""
    values = {"run.game": str(file), "run.seed": seed, "run.episodes": 1}
    with start(resolve(values), genomes=False) as run:
        clock = [thread_time()]
        while not run.finished:
            if run.step().decision:
                clock.append(thread_time())
    return np.diff(clock)


@pytest.fixture(scope="module")
def decisions(gvgai):
    """Each game's mean milliseconds a decision, in the first ticks and in whole episodes."""
    play(gvgai / "games" / "waitforbreakfast.txt", 0)
    means = {}
    for name in PAPER_GAMES:
        episodes = [1000 * play(gvgai / "games" / f"{name}.txt", seed) for seed in SEEDS]
        early = np.concatenate([episode[:EARLY] for episode in episodes]).mean()
        means[name] = early, np.concatenate(episodes).mean()
    return means


def test_a_whole_episodes_decision_costs_at_most_twice_an_early_one(decisions):
    for name, (early, whole) in decisions.items():
        print(f"{name:17} early {early:5.2f} ms, whole {whole:5.2f} ms, {whole / early:.2f}x")
    early, whole = (geometric_mean(column) for column in zip(*decisions.values(), strict=True))
    print(
        f"{'geometric mean':17} early {early:5.2f} ms, whole {whole:5.2f} ms, {whole / early:.2f}x"
    )
    assert whole <= 2 * early


@pytest.mark.skipif("JAVA_TIMES" not in os.environ, reason="needs JAVA_TIMES")
def test_a_decision_is_thirty_times_faster_than_javas(decisions):
    java = dict(csv.reader(Path(os.environ["JAVA_TIMES"]).read_text().splitlines()))
    gains = {name: float(java[name]) / early for name, (early, _) in decisions.items()}
    for name, gain in gains.items():
        print(f"{name:17} Java {float(java[name]):5.1f} ms, {gain:.0f}x")
    print(f"geometric mean {geometric_mean(gains.values()):.1f}x")
    assert geometric_mean(gains.values()) >= 30 and min(gains.values()) >= 10


def model_calls(rules, level):
    """Again and again, the CPU seconds of a tick and its share of copying, in random rollouts."""
    game = GridGame(rules, level)
    model = GridModel(lambda: game, new_stream(0, "copies"), Extensions())
    model.length = 15
    model.look(0)
    plans = np.random.default_rng(0).integers(len(game.actions), size=(500, 15), dtype=np.int8)
    for _ in range(40):
        batch, model.calls_left = model.new_batch(len(plans)), plans.size
        began = thread_time()
        model.run_plans(plans, 0, len(plans), *batch)
        yield (thread_time() - began) / (plans.size - model.calls_left)


@pytest.mark.parametrize("name", ["bait", "chase", "butterflies", "survivezombies"])
def test_ten_times_the_walls_and_floor_cost_about_the_same(gvgai, name):
    files = (gvgai / "games" / f"{name}{end}.txt" for end in ("", "_lvl0"))
    rules, level = (file.read_text() for file in files)
    rows = level.split()
    rules = rules.replace("BasicGame", "BasicGame square_size=20")
    filler = [("w." * len(row))[: len(row)] for row in rows]
    larger = [row + filler[0] * 4 for row in rows] + [row * 5 for row in filler]
    in_turns = zip(*(model_calls(rules, "\n".join(each)) for each in (rows, larger)), strict=True)
    small, large = np.median(list(in_turns), axis=0)
    print(f"{name}: {small * 1e9:.0f} ns a tick, and {large * 1e9:.0f} ns with ten times the cells")
    assert large < 1.25 * small
