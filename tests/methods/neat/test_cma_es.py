import numpy as np
import pytest

from core.methods.neat.cma_es import Search, draw, forget


@pytest.mark.parametrize(("covariance", "size"), [("full", 1), ("full", 8), ("diagonal", 320)])
def test_the_search_climbs_and_a_replay_draws_the_same(covariance, size, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    search = Search(np.ones(size), 0.1, 16, covariance, seed=0)
    for _ in range(40):
        fitness = -(draw(search).samples ** 2).sum(axis=1)
        fitness[0] = np.nan
        search = search.tell(fitness)
    kept = draw(search)
    forget()
    assert (draw(search).samples == kept.samples).all()
    assert (kept.mean**2).mean() < (0.8 if size > 100 else 0.001)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("value", [0.0, np.nan])
def test_flat_fitness_does_not_stop_it(value):
    search = Search(np.zeros(5), 0.1, 4, "full", seed=1)
    for _ in range(30):
        search = search.tell(np.full(4, value))
    samples = draw(search).samples
    assert np.isfinite(samples).all() and len(np.unique(samples)) == 20
