from contextlib import closing
from time import perf_counter

import psutil
import pytest

from core.execution.workers import Workers, core_count
from core.studies.plan import Plan
from core.studies.report import write_report
from core.studies.runner import Runner
from core.studies.store import Store
from core.studies.study import Study, Variant
from core.studies.summary import Summary

pytestmark = pytest.mark.timeout(1800)


def finish(plan, folder, workers):
    with closing(Store(folder)) as store:
        runner = Runner(plan, store, workers)
        while not runner.finished:
            runner.step(workers.count)
        write_report(Summary(plan, store), store)


def starfall(repeats, values):
    variants = tuple(Variant(agent, agent, values=values) for agent in ("rhneat", "rhea"))
    return Plan(Study("benchmark", "Benchmark", ("starfall",), variants, repeats=repeats))


@pytest.mark.skipif(core_count() < 2, reason="needs two free cores")
def test_two_workers_play_at_least_1_7_times_as_fast_as_one(tmp_path):
    plan, rates = starfall(4, {}), {}
    for count in (1, 2):
        with closing(Workers(count)) as workers:
            finish(starfall(1, {"planner.calls": 15}), tmp_path / f"warm {count}", workers)
            started = perf_counter()
            finish(plan, tmp_path / str(count), workers)
            rates[count] = plan.total / (perf_counter() - started)
    ratio = rates[2] / rates[1]
    print(f"\nplays a second: {rates[1]:.2f} with one worker, {rates[2]:.2f} with two: {ratio:.2f}")
    assert ratio >= 1.7


def test_memory_does_not_grow_with_the_number_of_plays(tmp_path):
    megabytes = {}
    with closing(Workers(1)) as workers:
        for repeats in (10, 150):
            plan = starfall(repeats, {"planner.calls": 2, "planner.rollout_length": 2})
            finish(plan, tmp_path, workers)
            processes = psutil.Process(), psutil.Process(workers.pids[0])
            megabytes[plan.total] = [each.memory_info().rss / 1e6 for each in processes]
    for plays, (main, worker) in megabytes.items():
        print(f"\nafter {plays:,} plays: {main:.1f} MB in the main process, {worker:.1f} a worker")
    few, many = megabytes.values()
    assert all(after - before < 5 for before, after in zip(few, many, strict=True))
