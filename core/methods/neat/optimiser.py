"""A search by CMA-ES that goes on from one generation to the next, through edits and resumes."""

from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from core.contracts.work import Work
from core.execution.batch import during, gather
from core.methods.neat.cma_es import Drawn, Search, draw


class Optimiser:
    """`ask`, then `tell`, in turn. The `helper` does the sums; `notices` is the learner's."""

    def __init__(self, name: str, helper: Executor | None, notices: list[str]) -> None:
        self._name, self._helper, self._notices = name, helper, notices
        self._search: Search | None = None

    def ask(
        self, start: np.ndarray, sigma: float, candidates: int, covariance: str, seed: int
    ) -> Work[Drawn]:
        """The next samples. A search that cannot go on as it was begins anew, with this seed."""
        wanted = sigma, candidates, covariance
        if search := self._search:
            if (search.sigma, search.candidates, search.covariance) == wanted:
                drawn = yield from self._draw(search)
                if drawn.digest == search.digest:
                    return drawn
                self._notices.append(
                    f"CMA-ES draws other {self._name} samples here than where this run was "
                    "recorded, so it restarts from its stored mean."
                )
            assert search.mean is not None
            start = search.mean
        self._search = Search(start, *wanted, seed)
        return (yield from self._draw(self._search))

    def tell(self, fitness: np.ndarray) -> Work[Drawn]:
        """Move the search on. Its new mean and step size are in what it returns."""
        assert self._search is not None
        search = self._search.tell(fitness)
        drawn = yield from self._draw(search)
        self._search = replace(search, mean=drawn.mean, digest=drawn.digest)
        return drawn

    def forget(self) -> None:
        self._search = None

    def state(self) -> dict[str, Any]:
        """Under its name, if it has begun."""
        return {self._name: dict(vars(self._search))} if self._search else {}

    def restore(self, state: dict[str, Any], dimensions: int) -> None:
        fields = state.get(self._name)
        self._search = None if fields is None else Search(**fields).checked(dimensions)

    def _draw(self, search: Search) -> Work[Drawn]:
        [drawn] = yield from during(gather(self._helper, [partial(draw, search)]), lambda _: 0.0)
        return drawn
