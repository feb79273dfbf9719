"""Valid but senseless games, drawn from the whole language."""

import random

from core.games.vgdl import language
from core.games.vgdl.language import CLASSES, EFFECTS, Choice, Names

AVATARS = [name for name in CLASSES if name.endswith("Avatar")]
OTHERS = [name for name in CLASSES if name not in AVATARS] + ["Immovable", "Missile"] * 5
LEAVES = ["a", "b", "c", "d", "e"]
NUMBERS = {
    "speed": [0.1, 0.25, 0.5, 0.7, 1, 2],
    "cooldown": [1, 2, 5],
    "maxDistance": [20, 50],
    "offset": [0, 0.5, 1],
    "scoreChange": [-1, 1, 7],
    "timeToLive": [2, 9],
    "timer": [1, 3, 8],
    "repeat": [1, 2],
    "limitHealthPoints": [3, 6],
}
RARE = {*language.DRAWING, "physicstype", "hidden", "portal", "is_npc", "is_static", "is_oriented"}


def random_game(seed, avoid=()):
    """A rule file and a level. `avoid` names classes, effects and options to leave out."""
    chance = random.Random(seed)

    def one(names):
        return chance.choice([name for name in names if name not in avoid])

    def value(key, spec):
        if key in ("resource", "heldResource", "ammo"):
            return "gold"
        if isinstance(spec, Names):
            names = LEAVES if spec.created else [*LEAVES, "group", "hero", "wall"]
            return ",".join(chance.sample(names, chance.randint(1, 1 + spec.many)))
        if isinstance(spec, Choice):
            return chance.choice(spec.words[:4])
        if isinstance(spec, bool):
            return not spec
        usual = [0.1, 0.5, 1] if isinstance(spec, float) else [0, 1, 2, 3]
        return chance.choice(NUMBERS.get(key, usual))

    def options(specs, always=()):
        def share(key):
            if key in always or getattr(specs[key], "required", False):
                return 1
            if key in avoid or key in RARE or key in language.TIMER:
                return 0
            return 0.08 if key in language.SPRITE and key not in ("speed", "orientation") else 0.45

        keys = [key for key in specs if chance.random() < share(key)]
        return " ".join(f"{key}={value(key, specs[key])}" for key in keys)

    def sprite(name, classes):
        kind = one(classes)
        return f"{name} > {kind} {options(CLASSES[kind], ['stype'] * (kind == 'Portal'))}"

    def interaction():
        sides = [*LEAVES, "group", "hero", "hero", "gold", "wall"]
        first, second = chance.choice(sides), chance.choice([*sides, "EOS", "TIME"])
        lone = second in ("EOS", "TIME")
        effect = one(language.LONE_EFFECTS if lone else [*EFFECTS, *["stepBack"] * 6])
        specs, more = language.EFFECT | EFFECTS[effect], ""
        if effect == "addTimer":
            kind = one(["killAll", "transformToAll", "setSpeedForAll"])
            specs, more = language.EFFECT | EFFECTS[kind], f"ftype={kind} "
        elif effect == "shieldFrom":
            more = f"ftype={one(['killSprite', 'stepBack', 'transformTo'])} "
            del specs["ftype"]
        if second == "TIME" or effect == "addTimer":
            more += f"timer={value('timer', 0)} repeating={chance.random() < 0.5} "
        return f"{first} {second} > {effect} {more}{options(specs)}"

    def termination():
        kind = one(language.TERMINATIONS)
        limit = "limit=70 " * (kind == "Timeout" or "More" in kind)
        return f"{kind} {limit}{options(language.TERMINATIONS[kind] | {'win': False}, ['stype1'])}"

    sections = {
        "SpriteSet": [
            *(sprite(name, OTHERS) for name in LEAVES[:3]),
            "group >",
            *(" " + sprite(name, OTHERS) for name in LEAVES[3:]),
            sprite("gold", ["Resource"]),
            sprite("hero", AVATARS),
        ],
        "LevelMapping": [*(f"{name} > {name}" for name in LEAVES), "g > gold", "H > hero", ". >"],
        "InteractionSet": [interaction() for _ in range(chance.randint(3, 12))],
        "TerminationSet": [termination()],
    }
    lines = [f"BasicGame square_size={chance.choice([10, 16, 23, 49])} obs=wall"]
    for name, entries in sections.items():
        lines += [f" {name}", *(f"  {entry}" for entry in entries)]
    cells = ["H", *chance.choices("abcdegw.", [2, 2, 2, 2, 2, 2, 5, 20], k=41)]
    chance.shuffle(cells)
    return "\n".join(lines), "\n".join("".join(cells[row : row + 7]) for row in range(0, 42, 7))
