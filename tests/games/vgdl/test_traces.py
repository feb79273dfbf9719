"""Episodes recorded from GVGAI itself, replayed and compared on every tick."""

import functools
import gzip
import json

import pytest

from core.games.contract import LOST, RUNNING, WON
from core.games.vgdl import layout as at
from core.games.vgdl.game import GridGame
from core.games.vgdl.words import wide, words

OUTCOMES = {-1: RUNNING, 0: LOST, 1: WON}


@functools.lru_cache(5)
def load(folder, name, level):
    files = folder / f"{name}.txt", folder / f"{name}_lvl{level}.txt"
    return GridGame(*(file.read_text() for file in files), name, *map(str, files))


def first_difference(game, episode):
    game.reset(episode["seed"])
    state, sprites, expected, draws = words(game.state), {}, {}, 0
    random = (episode["seed"] ^ 0x5DEECE66D) % 2**48
    for tick, change in enumerate(episode["ticks"]):
        if tick:
            action = episode["actions"][tick - 1]
            game.step(game.actions.index(action if action in game.actions else "ACTION_NIL"))
        for name, places in change.get("sprites", {}).items():
            sprites[name] = list(map(tuple, places))
            if not places:
                del sprites[name]
        expected |= change
        for _ in range(expected["draws"] - draws):
            random = (random * 0x5DEECE66D + 11) % 2**48
        draws, avatar, player = expected["draws"], expected["avatar"], state[at.PLAYER]
        if (found := game.sprite_positions()) != sprites:
            names = (name for name in found | sprites if found.get(name) != sprites.get(name))
            return tick, {name: (found.get(name), sprites.get(name)) for name in names}
        held = {game.description.types[n].name: state[player + w] for n, w in game.stores.items()}
        pairs = {
            "score": (game.score, expected["score"]),
            "outcome": (game.outcome, OUTCOMES[expected["winner"]]),
            "random": (wide(state, at.RANDOM), random),
            "health": (state[player + at.HEALTH], avatar["health"]),
            "facing": (list(state[player + at.FACE_X : player + at.SPEED]), avatar["orientation"]),
            "resources": (held, dict.fromkeys(held, 0) | avatar["resources"]),
        }
        if wrong := {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}:
            return tick, wrong
    if episode["ended"] and game.reported_score != episode["final_score"]:
        return "end", game.reported_score
    return None


@pytest.mark.parametrize(("part", "count"), [(".", 443), ("more", 630)])
def test_every_tick_matches_gvgai(gvgai, part, count):
    differences, played = {}, 0
    for file in sorted((gvgai / part / "traces").glob("*.jsonl.gz")):
        with gzip.open(file, "rt") as lines:
            for number, episode in enumerate(map(json.loads, lines)):
                game = load(gvgai / part / "games", episode["game"], episode["level"])
                assert [game.width, game.height] == episode["world_size"]
                played += 1
                if difference := first_difference(game, episode):
                    differences[episode["game"], number] = difference
    assert differences == {}
    assert played == count
