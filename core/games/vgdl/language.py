"""The words of VGDL: each class, effect and termination, with its options and their defaults."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Names:
    """An option that names sprite types. Its value is a tuple of type ids."""

    many: bool = False
    required: bool = True
    created: bool = False  # sprites of these types get made, so the types need a class


@dataclass(frozen=True)
class Choice:
    words: tuple[str, ...]
    default: str | None  # None: it must be given


Options = dict[str, Any]  # a default (its type is the option's type), or Names, or a Choice

MAX_CHARACTERS = 200_000  # of a rule file or a level
MAX_TYPES = 250
MAX_RULES = 2_000  # effects, after `a b c > ...` and `repeat` are spelled out
MAX_SIDE = 200  # of a level, in cells
MAX_WORLD = 16_000  # of a level, in pixels
MAX_SPRITES = 10_000
MAX_PATH_CELLS = 2_500  # of a level with path chasers, whose paths are all found beforehand
MAX_NUMBER = 1_000_000
MAX_SPEED = 100
LAST_TICK = 2_000

DIRECTIONS = {
    "UP": (0, -1),
    "LEFT": (-1, 0),
    "DOWN": (0, 1),
    "RIGHT": (1, 0),
    "NONE": (0, 0),
    "NIL": (-1, -1),
}
_ONE, _MAYBE, _SEVERAL = Names(), Names(required=False), Names(many=True)
_NEW, _MAYBE_NEW = Names(created=True), Names(required=False, created=True)
_SEVERAL_NEW, _ANY = Names(many=True, created=True), Names(many=True, required=False)


def _facing(default: str) -> Choice:
    return Choice(tuple(DIRECTIONS), default)


GAME: Options = {
    "square_size": -1,
    "obs": _ANY,
    "key_handler": "",
    "no_players": 1,
    "no_counters": 0,
}

DRAWING: Options = {
    "img": "",
    "orientedImg": "",
    "color": "",
    "shrinkfactor": 1.0,
    "invisible": False,
    "autotiling": False,
    "randomtiling": -1.0,
    "frameRate": -1.0,
    "draw_arrow": False,
    "solid": False,
}
SPRITE: Options = DRAWING | {
    "speed": 0.0,
    "cooldown": 1,
    "orientation": _facing("NONE"),
    "rotateInPlace": False,
    "stationary": False,
    "singleton": False,
    "timeToLive": -1,
    "healthPoints": 0,
    "maxHealthPoints": 0,
    "limitHealthPoints": 1000,
    "hidden": False,
    "portal": False,
    "is_static": False,
    "is_npc": False,
    "is_oriented": False,
    "physicstype": Choice(("GRID", "CONT"), "GRID"),
}
_STATIC = SPRITE | {"is_static": True}
_FLICKER = SPRITE | {"limit": 1}
_RESOURCE = SPRITE | {"value": 1, "limit": 2}
_MISSILE = SPRITE | {"speed": 1.0, "is_oriented": True}
_NPC = SPRITE | {"speed": 1.0, "is_npc": True, "cons": 0}
_CHASER = _NPC | {"stype": _ONE, "fleeing": False, "maxDistance": -1.0}
_ALTERNATE = _NPC | {"stype1": _SEVERAL, "stype2": _ANY, "fleeing": False}
_PATH_ALTERNATE = _ALTERNATE | {"randomTarget": False}
_SOURCE = _STATIC | {"prob": 1.0, "total": 0, "spawnorientation": _facing("NONE")}
_AIMED = {"is_npc": True, "orientation": _facing("RIGHT")}
_BOMBER = _SOURCE | _AIMED | {"is_static": False, "stype": _NEW}
_AVATAR = SPRITE | {"speed": 1.0}
_TURNING = _AVATAR | {"orientation": _facing("RIGHT"), "is_oriented": True, "rotateInPlace": True}
_SHOOTER = _TURNING | {"stype": _SEVERAL_NEW, "ammo": _ANY}

CLASSES: dict[str, Options] = {
    "Immovable": _STATIC,
    "Door": _STATIC | {"portal": True},
    "Portal": _STATIC | {"portal": True, "stype": _MAYBE},
    "Conveyor": _STATIC | {"is_oriented": True},
    "Passive": SPRITE,
    "Resource": _RESOURCE,
    "ResourcePack": _RESOURCE | {"is_static": True},
    "Missile": _MISSILE,
    "RandomMissile": _MISSILE | {"orientation": _facing("NIL")},
    "Flicker": _FLICKER,
    "OrientedFlicker": _FLICKER | {"is_oriented": True},
    "Spreader": _FLICKER | {"spreadprob": 1.0, "stype": _MAYBE_NEW},
    "RandomNPC": _NPC,
    "Chaser": _CHASER,
    "Fleeing": _CHASER | {"fleeing": True},
    "LOSChaser": _CHASER,
    "PathChaser": _CHASER,
    "AlternateChaser": _ALTERNATE,
    "RandomAltChaser": _ALTERNATE | {"epsilon": 0.0},
    "PathAltChaser": _PATH_ALTERNATE,
    "RandomPathAltChaser": _PATH_ALTERNATE | {"epsilon": 0.0},
    "SpawnPoint": _SOURCE | {"stype": _NEW},
    "SpawnPointMultiSprite": _SOURCE | _AIMED | {"stypes": _SEVERAL_NEW},
    "Bomber": _BOMBER,
    "RandomBomber": _BOMBER | {"speed": 1.0},
    "BomberRandomMissile": _BOMBER | {"stype": _MAYBE, "stypeMissile": _SEVERAL_NEW},
    "MovingAvatar": _AVATAR,
    "HorizontalAvatar": _AVATAR,
    "VerticalAvatar": _AVATAR,
    "FlakAvatar": _AVATAR | {"stype": _NEW, "ammo": _MAYBE, "minAmmo": -1, "ammoCost": 1},
    "OrientedAvatar": _TURNING,
    "ShootAvatar": _SHOOTER,
    "MissileAvatar": _TURNING,
    "OngoingAvatar": _TURNING,
    "OngoingShootAvatar": _SHOOTER,
    "OngoingTurningAvatar": _TURNING | {"spawnBehind": _MAYBE_NEW},
}

EFFECT: Options = {"scoreChange": 0, "prob": 1.0, "repeat": 1}
TIMER: Options = {"timer": -1, "nextExecution": -1, "repeating": False}
_TRANSFORM = {"stype": _NEW, "killSecond": False, "forceOrientation": False}
_HOLDS = {"resource": _ONE, "limit": 0}
_BESIDE = {"stype": _NEW, "stepBack": False}
_HEAL = {"value": 1, "killSecond": False}

# These work on one sprite or none, and so can follow EOS or TIME.
LONE_EFFECTS: dict[str, Options] = {
    "killSprite": {},
    "killAll": {"stype": _ONE},
    "killIfHasMore": _HOLDS,
    "killIfHasLess": _HOLDS,
    "stepBack": {"pixelPerfect": False},
    "undoAll": {"notStype": _ANY},
    "reverseDirection": {},
    "flipDirection": {},
    "turnAround": {},
    "wrapAround": {"offset": 0.0},
    "transformTo": _TRANSFORM,
    "transformToRandomChild": _TRANSFORM | {"stype": _ONE},
    "transformToAll": _TRANSFORM | {"stype": _ONE, "stypeTo": _NEW},
    "transformIfCount": _TRANSFORM
    | {"stypeCount": _ONE, "estype": _MAYBE_NEW, "geq": 0, "leq": MAX_SPRITES},
    "cloneSprite": {},
    "spawn": {"stype": _NEW},
    "spawnIfHasMore": _HOLDS | {"stype": _NEW, "spend": 0},
    "spawnIfHasLess": _HOLDS | {"stype": _NEW},
    "changeResource": {"resource": _ONE, "value": 1, "killResource": False},
    "addHealthPoints": _HEAL,
    "addHealthPointsToMax": _HEAL,
    "subtractHealthPoints": {"value": 1, "limit": 0, "stype": _MAYBE, "scoreChangeIfKilled": 0},
    "setSpeedForAll": {"stype": _ONE, "value": 0.0},
    "increaseSpeedToAll": {"stype": _ONE, "value": 0.1},
    "decreaseSpeedToAll": {"stype": _ONE, "value": 0.1},
}
PAIR_EFFECTS: dict[str, Options] = {
    "killBoth": {},
    "killIfAlive": {},
    "killIfOtherHasMore": _HOLDS | {"subtract": False},
    "killIfFromAbove": {},
    "killIfFrontal": {},
    "killIfNotFrontal": {},
    "bounceForward": {},
    "pullWithIt": {"pixelPerfect": False},
    "teleportToExit": {},
    "attractGaze": {"align": False},
    "align": {"orient": True},
    "transformToSingleton": {"stype": _NEW, "stype_other": _NEW, "takeOrientation": False},
    "spawnBehind": {"stype": _NEW},
    "spawnAbove": _BESIDE,
    "spawnLeft": _BESIDE,
    "spawnBelow": _BESIDE,
    "spawnRight": _BESIDE,
    "collectResource": {"killResource": True},
    "collectResourceIfHeld": {"killResource": True, "heldResource": _ONE, "value": 1},
}
_ANY_EFFECT = Choice((*LONE_EFFECTS, *PAIR_EFFECTS, "addTimer"), None)
EFFECTS: dict[str, Options] = {
    **LONE_EFFECTS,
    **PAIR_EFFECTS,
    "shieldFrom": {"stype": _ONE, "ftype": _ANY_EFFECT},
    "addTimer": TIMER | {"ftype": Choice(tuple(LONE_EFFECTS), None)},
}

TERMINATION: Options = {"limit": 0, "win": False, "count_score": False}
TERMINATIONS: dict[str, Options] = {
    "SpriteCounter": {"stype": _ONE},
    "SpriteCounterMore": {"stype": _ONE},
    "MultiSpriteCounter": {"stype1": _MAYBE, "stype2": _MAYBE, "stype3": _MAYBE, "min": False},
    "MultiSpriteCounterSubTypes": {"stype1": _ONE, "subTypesNum": -1},
    "Timeout": {},
}

# Classes, effects and options that only GVGAI's continuous physics gives a meaning to.
CONTINUOUS = frozenset(
    "AimedAvatar BirdAvatar CarAvatar LanderAvatar PlatformerAvatar SpaceshipAvatar WizardAvatar "  # noqa: SIM905
    "RandomInertial Walker WalkerJumper bounceDirection killIfFast killIfSlow killIfNotUpright "
    "wallBounce wallReverse wallStop waterPhysics gravity friction mass jump_strength max_speed "
    "wMult hMult physicstype=CONT".split()
)
