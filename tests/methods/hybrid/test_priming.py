import numpy as np
import pytest

from core.contracts.joystick import Stick, positions
from core.execution.trials import game_of
from core.methods.hybrid.priming import prime
from core.sensors.attention import Attention
from core.sensors.settings import AttentionSettings
from tests.games.specs import spec


def test_primed_attention_follows_the_cannon():
    settings = AttentionSettings(
        patches=4, dimensions=1, merged=True, spacing=10, centred=True,
        marked_colours=16,
    )  # fmt: skip
    parameters, steps = prime(game_spec := spec("ALE/SpaceInvaders-v5"), settings, 40, seed=0)
    assert len(parameters) == settings.parameter_count and 2000 < steps < 6000
    game, attention = game_of(game_spec), Attention(settings, (210, 160), parameters)
    game.reset(5)
    seen, true = [], []
    for step in range(110):
        game.step(game.actions.index("RIGHT"))
        inputs = attention.watch(game)
        if step > 50:  # the cannon blinks at first
            seen.append((inputs[:2] + 1) / 2 * (210, 160))
            true.append((190, game._ale.getRAM()[28] + 2))  # the game's own record of its place
    assert np.ptp(true, axis=0)[1] > 50
    assert np.abs(np.subtract(seen, true)).max() < 6


@pytest.mark.parametrize("activation", ["tanh", "sigmoid"])
def test_the_stick_reaches_every_action_and_takes_the_nearest_that_a_game_has(activation):
    def outputs(*axes):
        return np.array(axes, float) if activation == "tanh" else (np.array(axes) + 1) / 2

    actions = game_of(spec("ALE/Seaquest-v5")).actions
    stick = Stick(actions, activation == "tanh")
    for action, (down, right, fire) in enumerate(positions(actions)):
        assert stick.action(outputs(down, right, 2 * fire - 1)) == action
    assert actions[stick.action(outputs(0.3, -0.3, 0.1))] == "FIRE"
    assert actions[stick.action(outputs(0.4, -0.4, -0.1))] == "DOWNLEFT"
    assert Stick(("NOOP", "LEFT", "LEFTFIRE"), activation == "tanh").action(outputs(1, -1, 1)) == 2
