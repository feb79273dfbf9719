import json
import os
import socket
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from distributed import Client
from distributed.comm import CommClosedError

from core import start
from core.errors import NeatbenchError
from core.studies.cluster import Cluster
from core.studies.file import load_study
from core.studies.plan import Plan
from core.studies.runner import Runner
from core.studies.store import Store
from core.studies.tables import play_rows
from tests.methods.test_learners import CASES, fitness_of, settings_of
from tests.plugins.test_learner import generations


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    """A real scheduler and two workers on loopback, in an empty folder. Tests use them up."""
    folder = tmp_path_factory.mktemp("cluster")
    environment = os.environ | {
        "PYTHONPATH": str(Path(__file__).parents[2]),
        "NEATBENCH_HOME": str(folder),
        "DASK_TEMPORARY_DIRECTORY": str(folder),
    }
    local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"

    def launch(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, *local, "--scheduler-file", "s.json"]
        return psutil.Popen(command, cwd=folder, env=environment)

    scheduler = launch("scheduler", "--port", "0")
    workers = {
        name: launch("worker", "--no-nanny", "--nthreads", threads, "--name", name)
        for name, threads in (("doomed", "1"), ("spared", "2"))
    }
    try:
        with Client(scheduler_file=str(folder / "s.json"), set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
            yield SimpleNamespace(address=address, client=client, scheduler=scheduler, **workers)
    finally:
        for process in (scheduler, *workers.values()):
            if process.poll() is None:
                process.kill()
            process.wait()


def test_a_study_of_training_equals_a_local_one(dask, neatbench, training_file, store, run):
    run(plan := Plan(load_study(training_file)), store)
    out = store.folder / "cluster"
    code, _, _ = neatbench("study", training_file, "--cluster", dask.address, "--out", out)
    with closing(Store(out)) as theirs:
        assert code == 0
        assert [theirs.get(play).training for play in plan.plays()] == [
            store.get(play).training for play in plan.plays()
        ]


def test_hybrid_training_equals_a_local_run(dask, neatbench, tmp_path):
    def train(*where):
        sizes = "neat.population=4", "attention.candidates=4", "training.tuning_candidates=4"
        limits = "atari.max_steps=60", "training.unseen_episodes=1"
        options = [word for each in (*sizes, *limits) for word in ("--set", each)]
        options += ["--preset", "quick", "--generations", 2, "--tune", 1, "--json"]
        agent = tmp_path / f"{where[0]}.json"
        printed = neatbench("train", "ALE/Asteroids-v5", *options, *where, "--out", agent)[1]
        return json.loads(printed)["best_fitness"], json.loads(agent.read_text("utf-8"))

    fitness, agent = train("--cluster", dask.address)
    assert (fitness, agent) == train("--workers", 1) and max(fitness) > 0


@pytest.mark.parametrize(("name", "game"), dict(CASES).items())
def test_each_other_learner_equals_a_local_run(dask, name, game):
    settings = settings_of(name, game, **{"training.generations": 2})
    with Cluster(dask.address) as cluster:
        there, here = (start(settings, workers=each, episodes=False) for each in (cluster, 0))
        assert fitness_of(generations(there)) == fitness_of(generations(here))
    assert there.agent.plays_as(here.agent)


def test_a_worker_with_other_code_is_refused(dask, monkeypatch):
    monkeypatch.setattr("core.studies.cluster.fingerprint", lambda agent: "other")
    with Cluster(dask.address) as cluster, pytest.raises(NeatbenchError, match="other code"):
        cluster.submit(abs, -1).result()


def test_a_link_that_breaks_under_a_result_is_told_from_a_jobs_own_error(dask, monkeypatch):
    def broken(*_):
        raise CommClosedError

    with Cluster(dask.address) as cluster:
        with pytest.raises(FileNotFoundError):
            cluster.submit(os.stat, "no such file").result()
        monkeypatch.setattr("distributed.Future.result", broken)
        with pytest.raises(NeatbenchError, match="is gone"):
            cluster.submit(abs, -1).result()


def test_a_worker_killed_mid_run_changes_no_result(dask, study_file, store, run, tmp_path):
    plan = Plan(replace(load_study(study_file()), repeats=10))
    for file in tmp_path.rglob("flies*"):
        file.unlink()  # so the workers can have the game only from their jobs
    run(plan, store)
    workers = dask.client.scheduler_info()["workers"]
    (doomed,) = (address for address, facts in workers.items() if facts["name"] == "doomed")
    with Cluster(dask.address) as cluster, closing(Store(tmp_path / "cluster")) as theirs:
        runner = Runner(plan, theirs, cluster)
        while runner.done < 6:
            runner.step(cluster.count)
        dask.doomed.suspend()  # so that it is sure to die holding a job
        while not dask.client.processing()[doomed] and runner.done < plan.total - 6:
            runner.step(cluster.count)
        dask.doomed.kill()
        assert runner.done < plan.total
        while not runner.finished:
            runner.step(cluster.count)
        assert doomed not in dask.client.nthreads()
        assert list(play_rows(plan, theirs)) == list(play_rows(plan, store))


def test_a_lost_scheduler_gets_a_message(dask, plan_of, store, monkeypatch):
    monkeypatch.setattr("core.studies.cluster.CONNECT_SECONDS", 2)
    with Cluster(dask.address) as cluster:
        runner = Runner(Plan(replace(plan_of().study, repeats=1000)), store, cluster)
        while not runner.done:
            runner.step(cluster.count)
        dask.client.close()
        dask.scheduler.kill()
        with pytest.raises(NeatbenchError, match="is gone"):
            while not runner.finished:
                runner.step(cluster.count)


def test_an_address_with_no_scheduler_gets_a_message(neatbench, training_file, monkeypatch):
    monkeypatch.setattr("core.studies.cluster.CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        arguments = "study", training_file, "--cluster", f"127.0.0.1:{ours.getsockname()[1]}"
        code, _, said = neatbench(*arguments)
        assert code == 2 and "No Dask scheduler answers" in said
        assert "not both" in neatbench(*arguments, "--workers", 2)[2]
        monkeypatch.setitem(sys.modules, "distributed", None)
        assert "`cluster` extra" in neatbench(*arguments)[2]
