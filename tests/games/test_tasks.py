import numpy as np
import pytest
from ale_py import ALEInterface, roms

from core.contracts.game import LOST, WON
from core.errors import NeatbenchError
from core.games.atari.game import AtariGame, _draw_step
from core.games.atari.names import atari_roms
from core.games.atari.settings import AtariSettings
from core.games.classic.xor import XorGame
from core.streams import new_stream
from tests.games.specs import spec


@pytest.mark.parametrize(
    "typed",
    ["ALE/SpaceInvaders-v5", " ale/spaceinvaders-V5 ", "SpaceInvadersNoFrameskip-v4",
     "SpaceInvaders-v0", "ALE/SpaceInvaders"],
)  # fmt: skip
def test_every_id_of_a_rom_picks_it(typed):
    assert spec(typed).name == "ALE/SpaceInvaders-v5"


def test_a_wrong_name_gets_a_hint():
    with pytest.raises(NeatbenchError, match="Did you mean 'ALE/Seaquest-v5'"):
        spec("ALE/Seaqest-v5")
    with pytest.raises(NeatbenchError, match="Did you mean 'ALE/SpaceInvaders-v5'"):
        spec("space_invaders")
    with pytest.raises(NeatbenchError, match="Did you mean 'starfall'"):
        spec("starfal")


def test_every_listed_rom_is_one_that_the_emulator_supports():
    assert len(atari_roms()) > 100
    assert all(ALEInterface.isSupportedROM(roms.get_rom_path(r)) for r in atari_roms().values())


def test_atari_sees_and_scores_as_the_bare_emulator_does():
    game = AtariGame("ALE/Asteroids-v5", AtariSettings(min_skip=3, max_skip=3, stickiness=0))
    ale = ALEInterface()
    ale.setFloat("repeat_action_probability", 0.0)
    ale.loadROM(str(roms.get_rom_path("asteroids")))
    score = 0
    for action in np.random.default_rng(0).integers(len(game.actions), size=150).tolist():
        game.step(action)
        frames = []
        for _ in range(3):
            score += ale.act(ale.getMinimalActionSet()[action])
            frames.append(ale.getScreenRGB())
        observed = game.observe().view(np.uint8).reshape(210, 160, 4)[..., :3]
        assert (observed == frames[-1]).all()
        assert (game.frame().rgb == np.maximum(*frames[-2:])).all()
    assert game.score == score > 0


def test_skips_and_stickiness_are_drawn_as_in_the_old_rules():
    stream = new_stream(0, "test")
    frames, late = np.array([_draw_step(stream, 2, 4, 0.25) for _ in range(20_000)]).T
    assert np.bincount(frames) / len(frames) == pytest.approx([0, 0, *[1 / 3] * 3], abs=0.015)
    assert [(late >= n).mean() for n in (1, 2)] == pytest.approx([0.25, 0.0625], abs=0.01)


def test_a_rom_with_hidden_state_still_repeats_its_episodes():
    game, frames = AtariGame("ALE/Qbert-v5", AtariSettings()), []
    for _ in range(2):
        game.reset(1)
        for action in np.random.default_rng(0).integers(len(game.actions), size=300).tolist():
            game.step(action)
        frames.append(game.frame().rgb)
    assert (frames[0] == frames[1]).all()
    with pytest.raises(NeatbenchError, match="not a state of ALE/Qbert-v5"):
        game.restore(game.snapshot()[:-200])


@pytest.mark.parametrize(
    ("answers", "score", "outcome"), [([0, 1, 1, 0], 4, WON), ([0.5, 1, 1, 1], 2.75, LOST)]
)
def test_xor_scores_the_squared_error(answers, score, outcome):
    game = XorGame()
    for answer in answers:
        game.respond(np.array([answer]))
    assert (game.score, game.outcome) == (score, outcome)
