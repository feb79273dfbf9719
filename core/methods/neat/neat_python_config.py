"""neat-python's config files, of any of its versions, as our settings."""

import configparser
import math
import re
from collections.abc import Callable
from functools import cache

from core.contracts.settings import ForeignConfig, TrainingSettings
from core.errors import NeatbenchError
from core.methods.neat.settings import WIDEST, NeatSettings
from core.neat.activations import ACTIVATIONS, AGGREGATIONS
from core.parameters import Parameter, Value

_MARK = re.compile(
    r"^[ \t]*(pop_size\s*[=:]|\[\s*DefaultGenome\s*\])", re.IGNORECASE | re.MULTILINE
)
_NUMBER_KEYS = {  # of a weight, a bias and a response
    "{}_init_mean": "{}_mean", "{}_init_stdev": "{}_spread", "{}_min_value": "{}_min",
    "{}_max_value": "{}_max", "{}_mutate_rate": "shift_{}", "{}_replace_rate": "replace_{}",
    "{}_mutate_power": "{}_strength",
}  # fmt: skip
# Keys that are one of the section `neat` under another name.
_RENAMED = {
    **{
        theirs.format(kind): ours.format(kind)
        for kind in ("weight", "bias", "response")
        for theirs, ours in _NUMBER_KEYS.items()
    },
    "weight_mutate_power": "shift_strength", "pop_size": "population", "num_hidden": "first_hidden",
    "compatibility_threshold": "threshold", "target_num_species": "target_species",
    "compatibility_disjoint_coefficient": "disjoint_coefficient",
    "compatibility_weight_coefficient": "weight_coefficient",
    "conn_add_prob": "add_link", "conn_delete_prob": "delete_link",
    "node_add_prob": "add_node", "node_delete_prob": "delete_node",
    "single_structural_mutation": "single_change", "enabled_mutate_rate": "toggle_link",
    "enabled_rate_to_true_add": "toggle_disabled", "enabled_rate_to_false_add": "toggle_enabled",
    "activation_mutate_rate": "change_activation", "aggregation_mutate_rate": "change_aggregation",
    "max_stagnation": "stagnation", "species_elitism": "protected_species",
    "elitism": "elites", "survival_threshold": "survival", "min_species_size": "min_species_size",
}  # fmt: skip
# What neat-python always does, or does where a key is left out. It replaces a game's own defaults.
_IMPLIED: dict[str, Value] = {
    "training.tune": 0, "training.tuning_turns": 0, "training.target": "none",
    "neat.target_species": 0, "neat.younger_wins": False, "neat.link_tries": 1,
    "neat.zero_bias_nodes": True, "neat.weight_limit": WIDEST, "neat.first_links": 1.0,
    "neat.first_connection": "unconnected", "neat.max_hidden": 128, "neat.extra_links": 512,
    "neat.elites": 0, "neat.survival": 0.2, "neat.min_species_size": 1, "neat.stagnation": 15,
    "neat.protected_species": 1, "neat.species_fitness": "mean", "neat.start_over": 0,
}  # fmt: skip
_OLD_CONNECTIONS = {
    "full": "full_nodirect", "partial": "partial_nodirect", "fs_neat": "fs_neat_nohidden",
}  # fmt: skip
_CRITERIA = {"max": "best", "mean": "mean", "min": "worst"}
_UNDRAWN = ("random", "none")
_SHAPE = "num_inputs", "num_outputs"


def read_config(text: str) -> ForeignConfig | None:
    return _Translation(_keys(text)).config() if _MARK.search(text) else None


def _keys(text: str) -> dict[str, str]:
    """Of all sections, since those are named after classes that a user may have replaced."""
    parser = configparser.ConfigParser(interpolation=None, inline_comment_prefixes=("#", ";"))
    try:
        parser.read_file((line.strip() for line in text.splitlines()), "")
    except configparser.Error as error:
        cause = " ".join(error.message.split()).replace("While reading from '' ", "")
        raise NeatbenchError(f"this neat-python config cannot be read: {cause[:200]}") from None
    keys: dict[str, str] = {}
    for section in parser.values():
        for key, value in section.items():
            if keys.setdefault(key, value.lower()) != value.lower():
                raise NeatbenchError(f"{key} is given twice, with different values.")
    return keys


@cache
def _parameters() -> dict[str, Parameter]:
    return {each.key: each for each in NeatSettings.parameters() + TrainingSettings.parameters()}


class _Translation:
    """Each key is taken out of `keys` as it is honoured, so that the idle ones are left."""

    def __init__(self, keys: dict[str, str]) -> None:
        self._keys, self._values = keys, dict(_IMPLIED)
        self._remarks: list[str] = []

    def config(self) -> ForeignConfig:
        keys, values = self._keys, self._values
        for theirs, ours in _RENAMED.items():
            self._take(theirs, f"neat.{ours}")
        for kind in "weight", "bias", "response":
            self._take(f"{kind}_init_type", f"neat.{kind}_draw", _draw)
        self._take("species_fitness_func", "neat.species_fitness", lambda word: word.rstrip("2"))
        if "feed_forward" in keys:
            values["neat.recurrent"] = not self._flag("feed_forward")
        if keys.get("enabled_default") in _UNDRAWN:
            self._take("enabled_default", "neat.new_enabled", lambda _: "0.5")
        elif "enabled_default" in keys:
            values["neat.new_enabled"] = float(self._flag("enabled_default"))
        if keys.get("structural_mutation_surer", "default") == "default":
            keys["structural_mutation_surer"] = str(values.get("neat.single_change", False)).lower()
        self._take("structural_mutation_surer", "neat.surer_change")
        if (seed := keys.pop("seed", "none")) not in ("none", ""):
            values["run.seed"] = seed
        self._functions("activation", ACTIVATIONS)
        self._functions("aggregation", AGGREGATIONS)
        self._connection()
        self._target()
        shape = {key: int(self._number(key)) if key in keys else 0 for key in _SHAPE}
        if keys.pop("reset_on_extinction", None) is not None:
            self._remarks.append("reset_on_extinction has no effect: the best species never ends.")
        if keys:
            self._remarks.append(f"These keys have no effect here: {', '.join(keys)}.")
        return ForeignConfig(values, tuple(self._remarks), shape)

    def _take(self, theirs: str, ours: str, spelled: Callable[[str], str] = str) -> None:
        """A number beyond our range is brought within it, with a remark."""
        if theirs not in self._keys:
            return
        declared, given = _parameters()[ours], self._keys[theirs]
        self._keys[theirs] = spelled(given)
        if declared.low is None or declared.high is None:
            value: Value = self._keys.pop(theirs)
        else:
            number = self._number(theirs)
            if (value := min(max(number, declared.low), declared.high)) != number:
                self._remarks.append(f"{theirs} = {given} is taken as {value:g}, the limit here.")
        try:
            self._values[ours] = declared.read(value)
        except NeatbenchError:
            raise NeatbenchError(f"{theirs} must be {declared.allowed}, not {given!r}.") from None

    def _number(self, key: str) -> float:
        given = self._keys.pop(key)
        try:
            if not math.isnan(number := float(given)) and (key not in _SHAPE or number < math.inf):
                return number
        except ValueError:
            pass
        raise NeatbenchError(f"{key} must be a number, not {given!r}.")

    def _flag(self, key: str) -> bool:
        if (given := self._keys.pop(key)) not in configparser.ConfigParser.BOOLEAN_STATES:
            raise NeatbenchError(f"{key} must be True or False, not {given!r}.")
        return configparser.ConfigParser.BOOLEAN_STATES[given]

    def _functions(self, kind: str, known: tuple[str, ...]) -> None:
        """Functions of the user's own are left out, while a known one is left."""
        named = self._keys.pop(f"{kind}_options", "").replace(",", " ").split()
        first = self._keys.pop(f"{kind}_default", "random" if named else "")
        if not first:
            return
        named = named or [first] * (first not in _UNDRAWN)
        options = [name for name in named if name in known]
        own = list(dict.fromkeys(each for each in (first, *named) if each not in known + _UNDRAWN))
        if not (options or first in known):
            raise NeatbenchError(
                f"{kind}_options names no {kind} that is built in. There are: {', '.join(known)}."
            )
        if own:
            self._remarks.append(f"{kind}_options: {', '.join(own)} is not built in, and left out.")
        self._values |= {
            f"neat.{kind}": first if first in known else options[0],
            f"neat.{kind}_options": " ".join(options or [first]),
            f"neat.random_{kind}": first not in known,
        }

    def _connection(self) -> None:
        kind, *share = self._keys.get("initial_connection", "").split() or ["unconnected"]
        self._take(
            "initial_connection",
            "neat.first_connection",
            lambda _: _OLD_CONNECTIONS.get(kind, kind),
        )
        if kind.startswith("partial"):
            self._keys[name := "initial_connection's share"] = " ".join(share)
            self._take(name, "neat.first_links")

    def _target(self) -> None:
        keys = self._keys
        is_endless = "no_fitness_termination" in keys and self._flag("no_fitness_termination")
        criterion = keys.pop("fitness_criterion", "max")
        if is_endless or "fitness_threshold" not in keys:
            keys.pop("fitness_threshold", None)
            return
        if criterion not in _CRITERIA:
            raise NeatbenchError(f"fitness_criterion must be max, mean or min, not {criterion!r}.")
        self._values["training.target"] = _CRITERIA[criterion]
        self._take("fitness_threshold", "training.target_fitness")


def _draw(word: str) -> str:
    return "normal" if "gauss" in word or "normal" in word else word
