"""Run with `pytest -s tests/benchmarks/test_recordings.py`."""

import gc
import multiprocessing
import random
import statistics
import time
import tracemalloc

import pytest

from core import Recorder, Recording, resume
from core.execution.agent_file import write_agent
from core.recording.recorder import WRITE_SECONDS
from tests.recording.helpers import HYBRID, TRAINING, begin, drive

GRID = {"run.game": "starfall", "run.episodes": 0}  # the paper's settings
pytestmark = pytest.mark.timeout(1800)


@pytest.fixture(autouse=True)
def collect_as_the_window_does():
    """At Python's own threshold, one seek in a hundred sets off a collection of the whole heap."""
    usual = gc.get_threshold()
    gc.set_threshold(10_000)
    yield
    gc.set_threshold(*usual)


def record(path, values, ticks, ticks_a_second=None):
    """At a given pace the chunks are as short as in the window, which costs the most room."""
    with begin(values) as run, Recorder(run, path) as recorder:
        while run.tick < ticks:
            recorder.add(moment := run.step())
            is_paced = ticks_a_second and moment.decision
            if is_paced and run.tick % int(ticks_a_second * WRITE_SECONDS) == 0:
                recorder.flush()
    return path.stat().st_size


def milliseconds(work):
    began = time.thread_time()
    work()
    return 1000 * (time.thread_time() - began)


def seeks(path, count=200):
    """What the window does for a click on the timeline: the moment, its picture and the charts."""

    def seek():
        if recording.setup.training:
            moment = recording[recording.at_generation(chance.randrange(recording.generations))]
            moment.episode[chance.randrange(len(moment.episode))]
        else:
            moment = recording[recording.at_tick(chance.randrange(recording.ticks))]
        recording.series(moment.generation - 300, moment.generation + 300, limit=601)

    chance = random.Random(0)
    with Recording(path) as recording:
        return [milliseconds(seek) for _ in range(count)]


@pytest.mark.parametrize("game", ["starfall", "aliens", "butterflies", "roguelike"])
def test_size_and_seeks_of_2000_ticks(game, tmp_path, request):
    if game != "starfall":
        game = str(request.getfixturevalue("gvgai") / "games" / f"{game}.txt")
    for name, pace in ("flat out", None), ("10 ticks/s", 10):
        size = record(path := tmp_path / str(pace), GRID | {"run.game": game}, 2000, pace)
        times = seeks(path, 100)
        print(
            f"\n{game.rpartition('/')[2]}, {name}: {size / 1e6:.1f} MB; "
            f"seek median {statistics.median(times):.1f} ms, worst {max(times):.1f} ms"
        )
        assert size < 40e6 and max(times) < 100


@pytest.mark.parametrize("game", ["Asteroids", "Berzerk", "SpaceInvaders", "Seaquest"])
def test_size_and_seeks_of_atari(game, tmp_path):
    values = HYBRID | {"run.game": f"ALE/{game}-v5", "atari.max_steps": 600}
    values |= {"training.generations": 2, "training.tune": 0}
    with begin(values) as run, Recorder(run, path := tmp_path / "training") as recorder:
        episodes = {moment.episode for moment in drive(run, recorder)} - {None}
        (agent := tmp_path / "agent.json").write_text(write_agent(run.agent))
    trained = path.stat().st_size / sum(map(len, episodes))
    shown = record(tmp_path / "play", {"run.agent": str(agent), "run.episodes": 0}, 1000, 20) / 1000
    worst = max(seeks(path, 50) + seeks(tmp_path / "play", 50))
    print(
        f"\n{game}: {trained:.0f} bytes a frame in training, {shown:.0f} in a play at 20 ticks/s; "
        f"worst seek {worst:.1f} ms"
    )
    assert max(trained, shown) < 2000 and worst < 100


def record_training(path, generations):
    values = TRAINING | {"training.generations": generations, "training.tune": 0}
    with begin(values) as run, Recorder(run, path) as recorder:
        while not run.finished:
            recorder.add(moment := run.step())
            if moment.scored and run.generation % 10 == 0:
                recorder.flush()


@pytest.mark.parametrize(("unit", "short"), [("ticks", 2000), ("generations", 600)])
def test_a_recording_ten_times_as_long_costs_no_more(unit, short, tmp_path):
    def open_():
        with Recording(path) as recording:
            recording[-1], recording.series(recording.generations - 600), recording.settings_at()

    def overview():
        with Recording(path) as recording:
            recording.series(limit=601), recording.marks()

    costs = []
    for length in short, 10 * short:
        path = tmp_path / str(length)
        if unit == "ticks":
            record(path, GRID, length, 80)
        else:
            record_training(path, length)
        cost = {
            "open ms": min(milliseconds(open_) for _ in range(20)),
            "whole chart and timeline ms": min(milliseconds(overview) for _ in range(20)),
            "median seek ms": statistics.median(seeks(path)),
        }
        tracemalloc.start()
        seeks(path)
        costs.append(cost | {"peak MB": tracemalloc.get_traced_memory()[1] / 1e6})
        tracemalloc.stop()
        print(f"\n{length:,} {unit}:", {name: round(value, 1) for name, value in costs[-1].items()})
    assert all(costs[1][name] < 2 * costs[0][name] for name in costs[0])


def run_until_killed(values, path, pause, times):
    run = begin(values)
    recorder = Recorder(run, path)
    for index in range(len(times)):
        recorder.add(run.step())
        times[index] = time.monotonic()
        time.sleep(pause)


def test_what_twenty_kills_lose(tmp_path):
    context, chance, losses = multiprocessing.get_context("spawn"), random.Random(0), []
    endless = TRAINING | {"training.generations": 10_000}
    for trial in range(20):
        values, pause = [(GRID, 0), (GRID, 0.012), (endless, 0), (endless, 0.3)][trial % 4]
        times, path = context.RawArray("d", 200_000), tmp_path / str(trial)
        victim = context.Process(target=run_until_killed, args=(values, path, pause, times))
        victim.start()
        while not times[3] and victim.is_alive():
            time.sleep(0.05)
        time.sleep(chance.uniform(1, 2.5))
        killed = time.monotonic()
        victim.kill()
        victim.join()
        with Recording(path) as recording:
            losses.append(max(0, killed - (times[len(recording)] or killed)))
            end = (recording.generations if recording.setup.training else recording.ticks) + 2
        run, recorder = resume(path, workers=0)
        with run, recorder:
            assert drive(run, recorder, until=end)
    print(f"\nLost: median {statistics.median(losses):.2f} s, worst {max(losses):.2f} s")
    assert max(losses) < 1
