"""Episodes recorded from GVGAI itself, replayed and compared on every tick."""

import functools
import gzip
import json
import struct

import pytest

from core.contracts.game import LOST, RUNNING, WON, reported_score
from core.games.vgdl import layout as at
from core.games.vgdl.game import GridGame
from core.games.vgdl.memory import wide, words

OUTCOMES = {-1: RUNNING, 0: LOST, 1: WON}
ROW = struct.Struct("3i")  # type id, x, y


@functools.lru_cache(5)
def load(folder, name, level):
    files = folder / f"{name}.txt", folder / f"{name}_lvl{level}.txt"
    return GridGame(*(file.read_text() for file in files), name, *map(str, files))


def first_difference(game, episode):
    game.reset(episode["seed"])
    ids = {sprite.name: place for place, sprite in enumerate(game.description.types)}
    moves = [action if action in game.actions else "ACTION_NIL" for action in episode["actions"]]
    state, sprites, expected, draws = words(game.state), [b""] * len(ids), {}, 0
    random = (episode["seed"] ^ 0x5DEECE66D) % 2**48
    for tick, change in enumerate(episode["ticks"]):
        if tick:
            game.step(game.actions.index(moves[tick - 1]))
        for name, places in change.get("sprites", {}).items():
            sprites[ids[name]] = b"".join(ROW.pack(ids[name], *place) for place in places)
        found = game.all_sprites()[:, :3].tobytes()
        if found != b"".join(sprites):
            rows = set(ROW.iter_unpack(found)), set(ROW.iter_unpack(b"".join(sprites)))
            odd = rows[0] - rows[1], rows[1] - rows[0]
            return tick, [[(list(ids)[row[0]], *row[1:]) for row in each] for each in odd]

        expected |= change
        for _ in range(expected["draws"] - draws):
            random = (random * 0x5DEECE66D + 11) % 2**48
        draws, avatar, player = expected["draws"], expected["avatar"], state[at.PLAYER]
        held = {each: state[player + word] for each, word in game.stores.items()}
        pairs = {
            "score": (game.score, expected["score"]),
            "outcome": (game.outcome, OUTCOMES[expected["winner"]]),
            "random": (wide(state, at.RANDOM), random),
            "health": (state[player + at.HEALTH], avatar["health"]),
            "facing": (list(state[player + at.FACE_X : player + at.SPEED]), avatar["orientation"]),
            **{name: (held.get(ids[name], 0), n) for name, n in avatar["resources"].items()},
        }
        if wrong := {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}:
            return tick, wrong
    score = reported_score(game.outcome == WON, game.score)
    if episode["ended"] and score != episode["final_score"]:
        return "end", score
    return None


@pytest.mark.parametrize(("part", "count"), [(".", 443), ("more", 630)])
def test_every_tick_matches_gvgai(gvgai, part, count):
    differences, played = {}, 0
    for file in sorted((gvgai / part / "traces").glob("*.jsonl.gz")):
        with gzip.open(file, "rt") as lines:
            for number, episode in enumerate(map(json.loads, lines)):
                game = load(gvgai / part / "games", episode["game"], episode["level"])
                blank_line = (episode["game"], episode["level"]) == ("realsokoban", 1)
                assert [game.width, game.height + blank_line * game.block] == episode["world_size"]
                played += 1
                if difference := first_difference(game, episode):
                    differences[episode["game"], number] = difference
    assert differences == {}
    assert played == count
