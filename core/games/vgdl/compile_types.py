"""Write each sprite type into the tables."""

import math

import numpy as np

from core.games.vgdl import analysis
from core.games.vgdl import layout as at
from core.games.vgdl.description import SpriteType
from core.games.vgdl.language import DIRECTIONS
from core.games.vgdl.tables import UNBOUNDED, Tables, halves, kind_of

_WAYS = (at.LEFT, at.RIGHT, at.DOWN, at.UP)
_AVATARS = {  # each class's behaviour, and its actions in GVGAI's order
    "MovingAvatar": (at.WALKING, _WAYS),
    "HorizontalAvatar": (at.WALKING, (at.LEFT, at.RIGHT)),
    "VerticalAvatar": (at.WALKING, (at.UP, at.DOWN)),
    "FlakAvatar": (at.FLAK, (at.USE, at.LEFT, at.RIGHT)),
    "OrientedAvatar": (at.TURNING, _WAYS),
    "ShootAvatar": (at.TURNING, (at.USE, *_WAYS)),
    "MissileAvatar": (at.DRIFTING, _WAYS),
    "OngoingAvatar": (at.ONGOING, _WAYS),
    "OngoingShootAvatar": (at.ONGOING, (at.USE, *_WAYS)),
    "OngoingTurningAvatar": (at.ONGOING_TURNING, _WAYS),
}
_BEHAVIOURS = {
    **dict.fromkeys((*analysis.PASSIVE_CLASSES, "Missile", "Flicker", "OrientedFlicker"), at.PLAIN),
    **dict.fromkeys(("Chaser", "Fleeing", "LOSChaser"), at.CHASER),
    **dict.fromkeys(("AlternateChaser", "RandomAltChaser"), at.ALTERNATE_CHASER),
    **dict.fromkeys(("PathAltChaser", "RandomPathAltChaser"), at.PURSUER),
    **dict.fromkeys(("SpawnPoint", "SpawnPointMultiSprite", "Bomber"), at.SPAWNER),
    "RandomMissile": at.RANDOM_MISSILE,
    "Spreader": at.SPREADER,
    "RandomNPC": at.WANDERER,
    "PathChaser": at.PATH_CHASER,
    "RandomBomber": at.RANDOM_BOMBER,
    "BomberRandomMissile": at.MIXED_BOMBER,
} | {name: behaviour for name, (behaviour, _) in _AVATARS.items()}


def actions_of(avatar: SpriteType) -> tuple[int, ...]:
    return _AVATARS[avatar.kind][1]


def category_of(sprite: SpriteType) -> int | None:
    """How GVGAI reports a sprite to agents. A movable one that the avatar shot is FROM_AVATAR."""
    options = sprite.options
    if options["hidden"] or sprite.is_avatar:
        return None
    if sprite.kind.startswith("Resource"):
        return at.RESOURCE
    flags = {"portal": at.PORTAL, "is_npc": at.NPC, "is_static": at.IMMOVABLE}
    return next((category for flag, category in flags.items() if options[flag]), at.MOVABLE)


def template_of(tables: Tables, place: int) -> np.ndarray:
    """The record of a new sprite."""
    sprite, record = tables.types[place], np.zeros(tables.record_size, np.int32)
    options = sprite.options
    most = options["maxHealthPoints"] or options["healthPoints"]
    record[[at.KIND, at.MEMORY]] = kind_of(place), at.NIL
    record[[at.FACE_X, at.FACE_Y]] = DIRECTIONS[options["orientation"]]
    record[at.SPEED : at.SPEED + 2] = halves(options["speed"])
    record[at.FLAGS] = at.ORIENTED * analysis.is_oriented(sprite)
    record[[at.HEALTH, at.MAX_HEALTH]] = min(options["healthPoints"], most), most
    return record


def write_type(tables: Tables, place: int) -> None:
    sprite, kind = tables.types[place], kind_of(place)
    options, behaviour = sprite.options, _BEHAVIOURS[sprite.kind]
    products = analysis.products(place, sprite)
    updated = place in tables.description.update_order
    if not (updated or sprite.is_avatar):
        behaviour = at.IDLE
    fields = {
        at.BEHAVIOUR: behaviour,
        at.TRAITS: _traits(tables, place, behaviour),
        at.COOLDOWN: max(options["cooldown"], 1),
        at.LIFETIME: _lifetime(sprite),
        at.BIT: tables.bits.get(place, 0),
        at.TEMPLATE: tables.add(template_of(tables, place)),
        at.MEMBERS: tables.add_kinds(tables.members(place)),
        at.GUARDS: tables.add_kinds(tables.description.guards(place)),
        at.MAKES: tables.add_kinds(products),
        at.HEALTH_LIMIT: options["limitHealthPoints"],
        at.LIMIT: options.get("cons", 0),
    }
    if "total" in options:
        fields[at.LIMIT] = options["total"] if options["total"] > 0 else UNBOUNDED
        fields[at.CHILD_X], fields[at.CHILD_Y] = DIRECTIONS[options["spawnorientation"]]
    if sprite.is_avatar:
        moves = [move for move in actions_of(sprite) if move != at.USE or products]
        stores = [tables.stores[each] for each in options.get("ammo", ())]
        fields[at.MOVES] = sum(1 << move for move in moves)
        fields[at.AMMO] = tables.add_list([*stores, *[0] * len(products)])
        fields[at.AMMO_FLOOR] = max(options.get("minAmmo", 0), 0)
        fields[at.AMMO_COST] = options.get("ammoCost", 1)
    if sprite.kind.startswith("Resource") and place in tables.stores:
        fields[at.STORE] = tables.stores[place]
        fields[at.STORE_LIMIT] = analysis.store_limit(tables.description, place)
        fields[at.WORTH] = options["value"]
    if len(options.get("stype", ())) == 1:
        fields[at.EXIT] = kind_of(options["stype"][0])
    if behaviour in (at.CHASER, at.PATH_CHASER):
        reach = options["maxDistance"]
        fields[at.REACH] = UNBOUNDED if reach == -1 else math.floor(reach)
        fields[at.TARGETS] = _targets(tables, options["stype"][0])
    elif behaviour in (at.ALTERNATE_CHASER, at.PURSUER):
        fields[at.TARGETS] = tables.add_list([_targets(tables, each) for each in options["stype1"]])
    for field, value in fields.items():
        tables.head[kind + field] = value
    chance = next(
        (options[key] for key in ("prob", "spreadprob", "epsilon") if key in options), 0.0
    )
    tables.head[kind + at.CHANCE : kind + at.CHANCE + 2] = halves(chance)


def _targets(tables: Tables, named: int) -> int:
    """GVGAI lists a type's own sprites, then all its members, and so its own twice."""
    return tables.add_kinds([named, *tables.members(named)])


def _lifetime(sprite: SpriteType) -> int:
    """The number of updates that a sprite survives."""
    options, spans = sprite.options, [UNBOUNDED]
    if options["timeToLive"] >= 0 and sprite.kind != "RandomMissile":
        spans.append(options["timeToLive"])
    if sprite.kind in ("Flicker", "OrientedFlicker", "Spreader"):
        spans.append(options["limit"] + 1)
    return min(spans)


def _traits(tables: Tables, place: int, behaviour: int) -> int:
    sprite = tables.types[place]
    options = sprite.options
    traits = {
        at.STATIC: options["is_static"],
        at.STATIONARY: options["stationary"],
        at.ROTATES: options["rotateInPlace"],
        at.FLEES: behaviour == at.CHASER and options["fleeing"],
        at.AVATAR: sprite.is_avatar,
        at.SEES_AHEAD: sprite.kind == "LOSChaser",
        at.ANY_TARGET: options.get("randomTarget"),
        at.ERRS: "epsilon" in options,
        at.MAY_STRAY: place in tables.strays,
        at.WATCHED: place in tables.watched,
    }
    return sum(trait for trait, holds in traits.items() if holds)
