"""The sprite or patch behind each of a network's inputs, found from the record alone."""

from dataclasses import dataclass

import numpy as np

from core.contracts.family import Sensed
from core.contracts.records import Scene
from core.runs.records import Setup
from core.sensors.attention_inputs import patch_name
from core.sensors.meanings import meaning
from core.sensors.zones import ZONES, fill_zones


@dataclass(frozen=True)
class Source(Sensed):
    # Of a patch: each zone that it adds to, as an input, and its part of that input's value.
    zones: tuple[tuple[int, float], ...] = ()


def input_meaning(name: str, names: tuple[str, ...], setup: Setup) -> str:
    """A sentence on one of a network's inputs, `names`, from the game or sensor that makes it."""
    settings = setup.first_settings
    own = settings.family.input_meaning(settings.run.game, name, setup.look)
    return own or meaning(name, names) or "A number that the game or a plugin's sensor gives."


def sources_of(scene: Scene, setup: Setup) -> list[Source]:
    """A zone is no source of its own: it is shared among the patches that fill it."""
    zones, parts = _zone_parts(scene)
    things = _patches(scene) or setup.first_settings.family.sensed(scene, setup.look, setup.files)
    told = {*zones, *(place for thing in things for place in thing.inputs)}
    things += [Sensed(name, (n,)) for n, name in enumerate(scene.input_names) if n not in told]
    totals = sum(parts.values(), np.zeros(len(zones)))
    squashing = np.divide(np.tanh(totals), totals, out=np.ones(len(zones)), where=totals != 0)
    sources = []
    for thing in sorted(things, key=lambda thing: thing.inputs):
        amounts = zip(zones, (squashing * parts.get(thing.name, 0)).tolist(), strict=True)
        filled = tuple((zone, amount) for zone, amount in amounts if amount)
        sources.append(Source(thing.name, thing.inputs, thing.box, thing.sprite, filled))
    return sources


def masked_inputs(scene: Scene, masked: list[Source]) -> np.ndarray:
    """The inputs if these sources read 0, and add nothing to any zone. The others keep their ranks.

    Zones move from their recorded values, so those that lose nothing stay the same to the last bit.
    """
    inputs = scene.inputs.astype(float)
    inputs[[place for source in masked for place in source.inputs]] = 0
    zones, parts = _zone_parts(scene)
    nothing = np.zeros(len(zones))
    totals = sum(parts.values(), nothing)
    lost = sum((parts.get(source.name, nothing) for source in masked), nothing)
    inputs[zones] += np.tanh(totals - lost) - np.tanh(totals)
    return inputs


def _zone_parts(scene: Scene) -> tuple[list[int], dict[str, np.ndarray]]:
    """The zones' places among the inputs, and what each patch adds to them before their tanh."""
    read = dict(zip(scene.input_names, scene.inputs.tolist(), strict=True))
    if scene.sight is None or not read.keys() >= set(ZONES):
        return [], {}
    names = [patch_name(rank) for rank in range(len(scene.sight.patches))]
    offsets = np.array([[read.get(f"{name} {axis}", 0.0) for axis in "yx"] for name in names])
    parts = np.zeros((len(names), len(ZONES)))
    fill_zones(offsets, np.zeros(len(ZONES)), parts)
    return list(map(scene.input_names.index, ZONES)), dict(zip(names, parts, strict=True))


def _patches(scene: Scene) -> list[Sensed]:
    if (sight := scene.sight) is None:
        return []
    read, found = dict(zip(scene.input_names, scene.inputs.tolist(), strict=True)), []
    for rank, patch in enumerate(sight.patches.tolist()):
        name = patch_name(rank)
        places = tuple(n for n, each in enumerate(scene.input_names) if each.startswith(f"{name} "))
        row, column = divmod(patch, sight.importance.shape[1])
        box = column * sight.stride, row * sight.stride, sight.size
        # A place that attention left empty repeats the first patch, and reads 0.
        repeats = rank and patch == sight.patches[0]
        is_empty = repeats and not (read.get(f"{name} y") or read.get(f"{name} x"))
        if places:
            found.append(Sensed(name, places, *((None, "empty") if is_empty else (box, ""))))
    return found
