"""What the death of a worker costs a training."""

from time import perf_counter

import psutil

from core.execution.agent_file import write_agent
from core.runs.presets import resolve
from core.runs.start import start

VALUES = {
    "run.game": "ALE/SpaceInvaders-v5",
    "attention.learning": False,
    "training.generations": 3,
    "training.episodes": 1,
    "training.tune": 0,
}


def train(kills):
    """The agent's file, and the seconds from the end of the first generation."""
    with start(resolve(VALUES), workers=2) as run:
        while run.step().scored is None:
            pass
        began = perf_counter()
        for _ in range(3):  # so that episodes are under way
            run.step()
        if kills:
            psutil.Process(run._own_workers[0].pids[0]).kill()
        while not run.finished:
            run.step()
        return write_agent(run.agent), perf_counter() - began


def test_a_killed_worker_costs_little_and_changes_nothing():
    (whole, usual), (disturbed, seconds) = train(kills=False), train(kills=True)
    print(f"\n{usual:.1f} s, and {seconds:.1f} s with a worker killed: {seconds / usual:.2f} times")
    assert disturbed == whole and seconds < 1.5 * usual
