"""NEAT's settings, as the breeding kernels take them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from core.methods.neat.breeding import PLAIN_RATES, RATES
from core.methods.neat.settings import NeatSettings
from core.neat.activations import ACTIVATIONS, AGGREGATIONS
from core.neat.genome import activation_gene


@lru_cache(maxsize=8)
def rates_of(settings: NeatSettings) -> Any:
    """A record of RATES."""
    own, rates = settings, np.zeros(1, RATES)[0]
    for name in PLAIN_RATES:
        rates[name] = getattr(own, name)
    rates["exact_share"] = own.first_connection.startswith("partial")
    rates["one_input"] = own.first_connection.startswith("fs_neat")
    limit = own.weight_limit
    rates["weight"] = (
        own.weight_mean, own.weight_spread, own.weight_draw == "uniform",
        *np.clip((own.weight_min, own.weight_max), -limit, limit),
        own.shift_weight, own.shift_strength, own.replace_weight,
    )  # fmt: skip
    rates["bias"] = (
        own.bias_mean, own.weight_spread if own.bias_spread < 0 else own.bias_spread,
        own.bias_draw == "uniform", *np.clip((own.bias_min, own.bias_max), -limit, limit),
        own.shift_bias, own.bias_strength, own.replace_bias,
    )  # fmt: skip
    rates["response"] = (
        own.response_mean, own.response_spread, own.response_draw == "uniform",
        own.response_min, own.response_max,
        own.shift_response, own.response_strength, own.replace_response,
    )  # fmt: skip
    options = [activation_gene(name, own.activation) for name in own.activations]
    first = -1 if own.random_activation else 0
    rates["activation"] = _choice(own.change_activation, first, options)
    options = [AGGREGATIONS.index(name) for name in own.aggregations]
    first = -1 if own.random_aggregation else AGGREGATIONS.index(own.aggregation)
    rates["aggregation"] = _choice(own.change_aggregation, first, options)
    return rates


def _choice(change: float, first: int, options: Sequence[int]) -> tuple[Any, ...]:
    return change, first, len(options), np.resize(options, len(ACTIVATIONS))


def first_ends(settings: NeatSettings, inputs: int, outputs: int) -> np.ndarray:
    """The source and target, by place, of each link that a first genome may have."""
    kind, fixed = settings.first_connection, inputs + outputs
    sensors, hidden = list(range(inputs)), list(range(fixed, fixed + settings.first_hidden))
    is_layered = kind.startswith(("full", "partial"))
    sources = {}
    for node in range(inputs, fixed):
        direct = [] if hidden and kind.endswith("nodirect") else sensors
        sources[node] = direct + hidden * is_layered
    if kind != "fs_neat_nohidden":
        sources |= dict.fromkeys(hidden, sensors)
    loops = settings.recurrent and is_layered
    ends = [(each, node) for node, own in sources.items() for each in own + [node] * loops]
    return np.array([] if kind == "unconnected" else ends, np.int64).reshape(-1, 2)
