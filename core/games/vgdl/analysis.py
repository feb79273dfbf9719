"""What the rules imply for the engine: which types are tiles, and which resources there are."""

from collections import Counter, defaultdict
from itertools import combinations

import numpy as np

from core.games.vgdl.description import EOS, TIME, Description, SpriteType
from core.games.vgdl.language import CLASSES, EFFECTS, Names, Options
from core.games.vgdl.level import Level

PASSIVE_CLASSES = ("Immovable", "Door", "Portal", "Conveyor", "Passive", "Resource", "ResourcePack")
SPEED_EFFECTS = ("setSpeedForAll", "increaseSpeedToAll", "decreaseSpeedToAll")
_AFFECTING_OTHERS = (
    *SPEED_EFFECTS,
    "killAll",
    "transformToAll",
    "transformToSingleton",
    "subtractHealthPoints",
)
COLLECTING = ("collectResource", "collectResourceIfHeld")
_CHANGING_FIRST = frozenset(
    "reverseDirection flipDirection turnAround wrapAround bounceForward pullWithIt align "  # noqa: SIM905
    "teleportToExit attractGaze changeResource addHealthPoints addHealthPointsToMax "
    "subtractHealthPoints spawnIfHasMore".split()
)


def is_oriented(sprite: SpriteType) -> bool:
    return sprite.options["is_oriented"] or sprite.options["orientation"] != "NONE"


def tile_types(description: Description, level: Level) -> set[int]:
    """The types whose sprites in the level can only stand as they are, or vanish."""
    types = description.types
    tiles = {place for place, sprite in enumerate(types) if _is_inert(sprite)}
    for rule in description.interactions:
        effect = rule.final_effect
        if effect in _CHANGING_FIRST or rule.second == TIME:
            tiles -= set(types[rule.first].members)
        if rule.second >= 0 and (effect in COLLECTING or rule.options.get("subtract")):
            tiles -= set(types[rule.second].members)
        if effect in (*SPEED_EFFECTS, "subtractHealthPoints"):
            tiles -= {each for named in rule.options["stype"] for each in types[named].members}

    # Tiles are only found from records, so two that interact in one cell cannot both be tiles.
    cells = defaultdict(list)
    for made, column, row in level.sprites:
        cells[column, row].append(made)
    counts = Counter(sprite[0] for sprite in level.sprites)
    meets = _meetings(description)
    for pile in sorted({tuple(pile) for pile in cells.values()}):
        tiles -= {made for made, number in Counter(pile).items() if number > 1}
        for a, b in combinations(sorted(tiles.intersection(pile)), 2):
            if meets[a, b] and a in tiles and b in tiles:
                tiles.remove(min(a, b, key=counts.__getitem__))
    return tiles & counts.keys()


def _meetings(description: Description) -> np.ndarray:
    """For each two types, whether some rule acts when they overlap."""
    types = description.types
    named, covers = np.zeros((2, len(types), len(types)))
    for place, sprite in enumerate(types):
        covers[place, list(sprite.members)] = 1
    for rule in description.interactions:
        if rule.second >= 0:
            named[rule.first, rule.second] = named[rule.second, rule.first] = 1
    return covers.T @ named @ covers > 0


def _is_inert(sprite: SpriteType) -> bool:
    options = sprite.options
    drifts = is_oriented(sprite) and options["speed"] != 0 and not options["is_static"]
    return sprite.kind in (*PASSIVE_CLASSES, "Missile") and not drifts and options["timeToLive"] < 0


def removable_types(description: Description) -> set[int]:
    """The types that some effect may kill or transform, and perhaps a few more."""
    named = set()
    for rule in description.interactions:
        effect, options = rule.effect, rule.options
        if effect not in ("stepBack", "undoAll"):
            named.add(rule.first)
        if effect == "killBoth" or options.get("killSecond") or options.get("killResource"):
            named.add(rule.second)
        named.update(options.get("stype", ()))
    return {each for side in named if side >= 0 for each in description.types[side].members}


def stray_types(description: Description) -> tuple[set[int], set[int]]:
    """The missiles that nothing but a collision can affect, and the types that could meet them."""
    types, reached = description.types, set()
    for sprite in types:
        for key, spec in CLASSES.get(sprite.kind, {}).items():
            if isinstance(spec, Names) and not spec.created:
                reached.update(sprite.options[key])
    for rule in description.interactions:
        effect = rule.final_effect
        if effect == "undoAll":
            return set(), set()
        if rule.second < 0:
            reached.add(rule.first)
        if effect in _AFFECTING_OTHERS:
            reached.update(rule.options["stype"])
    missiles = {
        place
        for place, sprite in enumerate(types)
        if sprite.kind == "Missile"
        and sprite.options["cooldown"] <= 1
        and sprite.options["timeToLive"] < 0
    } - {each for named in reached for each in types[named].members}
    meets = _meetings(description)
    strays = {each for each in missiles if not meets[each, list(missiles)].any()}
    avatars = {place for place, sprite in enumerate(types) if sprite.is_avatar}  # for the sensor
    return strays, avatars.union(np.flatnonzero(meets[list(strays)].any(axis=0)).tolist())


def made_types(description: Description) -> set[int]:
    """The types of which sprites may be made during play."""
    types, made = description.types, set()
    for place, sprite in enumerate(types):
        made |= set(products(place, sprite))
    for rule in description.interactions:
        effect = rule.final_effect
        made |= _created(EFFECTS[effect], rule.options)
        if effect == "cloneSprite":
            made |= set(types[rule.first].members)
        elif effect == "transformToRandomChild":
            made |= set(types[rule.options["stype"][0]].members)
    return made


def _created(specs: Options, options: Options) -> set[int]:
    keys = (key for key, spec in specs.items() if isinstance(spec, Names) and spec.created)
    return {made for key in keys for made in options[key]}


def products(place: int, sprite: SpriteType) -> tuple[int, ...]:
    """What a sprite spawns or shoots."""
    specs = CLASSES.get(sprite.kind, {})
    for key, spec in specs.items():
        if isinstance(spec, Names) and spec.created:
            fallback = {"Spreader": (place,), "OngoingTurningAvatar": (0,)}  # itself; a wall
            return sprite.options[key] or fallback.get(sprite.kind, ())
    return ()


def resources(description: Description) -> list[int]:
    """The types that some sprite may hold, or be asked for."""
    types, rules, found = description.types, description.interactions, set()
    for options in [each.options for each in types] + [each.options for each in rules]:
        for key in ("resource", "heldResource", "ammo"):
            found.update(options.get(key, ()))
    for rule in description.interactions:
        if rule.effect in COLLECTING:
            found.update(_collectable(description, rule.first))
    return sorted(found)


def store_limit(description: Description, resource: int) -> int:
    """The most of it that a sprite can hold."""
    sprite = description.types[resource]
    return sprite.options["limit"] if sprite.kind == "Resource" else 0


def avatar_resources(description: Description) -> list[int]:
    """The resources that an avatar can gain."""
    types, found = description.types, set()

    def may_be_avatar(side: int) -> bool:
        return side not in (EOS, TIME) and any(
            types[each].is_avatar for each in types[side].members
        )

    for rule in description.interactions:
        if rule.effect in COLLECTING and may_be_avatar(rule.second):
            found.update(_collectable(description, rule.first))
        elif rule.effect == "changeResource" and may_be_avatar(rule.first):
            found.update(rule.options["resource"] if rule.options["value"] > 0 else ())
    return sorted(found)


def _collectable(description: Description, named: int) -> list[int]:
    types = description.types
    return [each for each in types[named].members if types[each].kind.startswith("Resource")]
