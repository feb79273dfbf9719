"""A run's chosen parts, each adapted to its place."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from core.contracts.extensions import Extensions
from core.plugins.call import Call
from core.plugins.sensor import PluginSensor


def extensions_of(calls: Iterable[Call]) -> Extensions:
    places = (_ADAPTERS[call.part.kind](call) for call in calls)
    return Extensions(**{name: adapted for place in places for name, adapted in place.items()})


def _mutation(call: Call) -> dict[str, Any]:
    from core.plugins.mutation import Mutation

    return {"mutation": partial(Mutation, call)}


def _patch_features(call: Call) -> dict[str, Any]:
    from core.plugins.patch_features import FeatureSensor

    return {"patch_features": partial(FeatureSensor.extending, call)}


_ADAPTERS: dict[str, Callable[[Call], dict[str, Any]]] = {
    "planner": lambda call: {"own": call},
    "learner": lambda call: {"own": call},
    "sensor": lambda call: {"sensor": PluginSensor(call)},
    "heuristic": lambda call: {"heuristic": lambda state: call.number(call(state))},
    "task": lambda call: {},  # it is the game
    "schedule": lambda call: {},  # the run calls it
    "mutation": _mutation,
    "patch_features": _patch_features,
}
