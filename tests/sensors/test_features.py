"""Selection and description of patches, each against a slow, obvious version."""

import math

import numpy as np
import pytest

from core.contracts.joystick import AXES
from core.contracts.observed_game import unpacked
from core.games.atari.game import AtariGame
from core.games.atari.settings import AtariSettings
from core.sensors.attention import Attention
from core.sensors.attention_inputs import inputs_of
from core.sensors.colours import colour_table
from core.sensors.features import locate
from core.sensors.importance import Importance
from core.sensors.marks import recoloured, with_moving_key
from core.sensors.selection import FRESH_STEPS, most_important, nearest_moving, refresh
from core.sensors.settings import AttentionSettings
from core.sensors.tracking import follow, memory_size, weigh_by_key
from core.sensors.zones import OFFSET_UNIT, ZONES, fill_zones
from tests.sensors.untrained import first_parameters, input_names

SEEDS = pytest.mark.parametrize("seed", range(10))


def peaks(importance, reach):
    """From the most important down."""
    places = sorted(np.ndindex(importance.shape), key=lambda place: -importance[place])
    return [
        place
        for rank, place in enumerate(places)
        if all(np.abs(np.subtract(place, other)).max() > reach for other in places[:rank])
    ]


@SEEDS
def test_selected_patches_are_the_highest_peaks(seed):
    importance = np.random.default_rng(seed).integers(6, size=(7, 9)).astype(float)
    patches, reach = np.zeros(5, np.int16), seed % 4
    found = most_important(importance, reach, patches)
    assert [divmod(each, 9) for each in patches[:found]] == peaks(importance, reach)[:5]


@SEEDS
def test_centred_patches_are_the_nearest_peaks_that_move(seed):
    rng, patches = np.random.default_rng(seed), np.zeros(4, np.int16)
    importance, moving = 2 * rng.random((9, 9)), rng.integers(2, size=(9, 9)).astype(float)
    centre = rng.integers(81)
    player = divmod(centre, 9)
    things = [place for place in sorted(peaks(importance, 1)) if place != player and moving[place]]
    things = [place for place in things if importance[place] > 1.25]
    things.sort(key=lambda place: np.square(np.subtract(place, player)).sum())
    found = nearest_moving(importance, 1.0, moving.reshape(-1), 1, centre, patches)
    assert [divmod(each, 9) for each in patches[:found]] == things[:4]


@pytest.mark.parametrize(
    ("path", "seen"),
    [
        ([(5, 6), (5, 7), (5, 8)], False),  # away, at half a side a step
        ([(5, 8), (5, 7), (5, 6)], True),  # closer
        ([(3, 8), (4, 8), (5, 8)], True),  # past
        ([(5, 7), (5, 8), (5, 8)], True),  # at rest for now
    ],
)
def test_only_what_flies_away_from_the_player_is_left_out(path, seen):
    memory, patches, places = np.zeros(memory_size(121)), np.zeros(3, np.int16), np.zeros((3, 2))
    patches[0], places[0] = 5 * 11 + 1, (5, 1)
    for place in path:
        importance = np.ones((11, 11))
        importance[place] = 3
        hashes = importance.reshape(-1).astype(np.uint64) << np.uint64(40)
        found = follow(importance, 1.0, hashes, 1, 2.0, memory, patches, places)
    assert found == 1 + seen
    assert not seen or divmod(patches[1], 11) == tuple(places[1]) == path[-1]


@pytest.mark.parametrize("seed", range(3))
def test_the_moving_key_weighs_green_alone_and_leaves_attention_as_it_was(seed):
    rng = np.random.default_rng(seed)
    table = rng.normal(0, 0.3, (2, 4, 301))
    table[0, :, :-1] = 0  # as priming leaves it
    picture = rng.integers(2**24, size=(20, 25)).astype(np.uint32)

    def weighed(table, picture):
        weigher = Importance(table, picture.shape, 10, 5, 12)
        weigher.weigh(picture)
        return weigher

    both, things = weighed(with_moving_key(table), picture), np.zeros(12, np.float32)
    assert both.values == pytest.approx(weighed(table, picture).values, rel=1e-4)
    weigh_by_key(both.last_key, 0, things)
    green = weighed(table, picture & 0xFF00).values
    assert things == pytest.approx(green / green[0], rel=1e-3)


def test_a_patch_counts_as_moving_for_a_while_after_it_changed():
    last, freshness, seen = np.zeros(1), np.zeros(1), []
    for value in [1, 1, 2, *[2] * FRESH_STEPS]:
        refresh(np.array([value << 40], np.uint64), last, freshness)
        seen.append(freshness[0])
    assert seen == [0, 0, *range(FRESH_STEPS, -1, -1)]


@SEEDS
def test_a_refined_place_is_the_centre_of_mass(seed):
    importance, places = np.random.default_rng(seed).random((3, 3)), np.zeros((1, 2))
    locate(np.array([4], np.int16), importance, 0.3, True, places)
    mass = np.maximum(importance - 0.3, 0)
    assert np.allclose(places[0], (np.indices((3, 3)) * mass).sum(axis=(1, 2)) / mass.sum())


def zones_of(*offsets):
    values, parts = np.zeros(len(ZONES)), np.zeros((1 + len(offsets), len(ZONES)))
    fill_zones(np.array([(0.3, 0.7), *offsets]) / OFFSET_UNIT, values, parts)
    owners = np.abs(parts).argmax(axis=0)
    return dict(zip(ZONES, values, strict=True)), dict(zip(ZONES, owners, strict=True))


@pytest.mark.parametrize("seed", range(5))
def test_zones_are_sums_over_the_patches(seed):
    y, x = offsets = np.random.default_rng(seed).normal(0, 2, (2, 6))
    parts = {"near?": np.exp(-(x**2 + y**2) / 9), "any?": np.ones(6)}
    for axis, along, across, question in (("y", y, x, "in column?"), ("x", x, y, "in row?")):
        narrow, broad = np.exp(-2 * across**2), np.exp(-(across**2) / 10)
        parts |= {question: narrow, f"nearest {axis}": along * np.eye(6)[0]}
        for lane, share in {"in line": narrow, "beside": broad - narrow, "wide": 1 - broad}.items():
            parts[f"close {lane} {axis}"] = share * np.tanh(4 * along) * np.exp(-(along**2) / 1.5)
            parts[f"near {lane} {axis}"] = share * np.tanh(along) * np.exp(-(along**2) / 12)
            parts[f"far {lane} {axis}"] = share * np.tanh(along / 3)
    values, owners = zones_of(*offsets.T, (0, 0))
    assert values == pytest.approx({zone: np.tanh(each.sum()) for zone, each in parts.items()})
    assert owners == {zone: 1 + abs(each).argmax() for zone, each in parts.items()}


def test_a_thing_straight_above_fills_only_the_zones_that_say_so():
    values, _ = zones_of((-9, 0))
    filled = {zone: round(value) for zone, value in values.items() if abs(value) > 0.01}
    assert filled == {"far in line y": -1, "nearest y": -1, "in column?": 1, "any?": 1}
    assert not any(zones_of((0, 0))[0].values())


def test_attention_gives_the_zones_of_its_offsets_whatever_it_saw_before():
    settings, rng = AttentionSettings(patches=5, centred=True), np.random.default_rng(0)
    parameters = np.zeros((2, settings.dimensions, 301))
    parameters[0, 0, -1], parameters[1, 0, :-1] = 1, 0.1  # bright patches matter
    attention, filled = Attention(settings, (60, 80), parameters.reshape(-1)), []
    for squares in (4, 4, 2, 4, 0):
        picture = np.zeros((60, 80), np.uint32)
        for top, left in rng.integers(50, size=(squares, 2)):
            picture[top : top + 10, left : left + 10] = 0xFFFFFF
        inputs = attention.sense(picture)
        values, _ = zones_of(*inputs[2:10].reshape(-1, 2) * OFFSET_UNIT)
        assert inputs[10:-1] == pytest.approx(list(values.values()))
        filled.append(values["any?"] > 0)
    assert any(filled) and not filled[-1]


@pytest.mark.parametrize("centred", [False, True])
def test_every_input_declares_the_axis_on_which_it_bears(centred):
    inputs = inputs_of(AttentionSettings(patches=10, centred=centred, colour=True, movement=True))
    found = [(*AXES, None)[each.axis] for each in inputs]
    patch = ["vertical", "horizontal", None, None, None, "vertical", "horizontal"]
    zones = ["vertical"] * 10 + ["horizontal"] * 10 + ["fire"] * 4
    assert found == (patch + [None] * 63 + zones if centred else patch * 10) + [None]


def test_colour_and_movement_follow_a_square():
    settings = AttentionSettings(patches=1, dimensions=1, colour=True, movement=True)
    parameters = np.zeros((2, 301))
    parameters[0, -1], parameters[1, :-1] = 1, 0.1  # bright patches matter
    attention = Attention(settings, (60, 80), parameters.reshape(-1))

    def see(top, left):
        picture = np.zeros((60, 80), np.uint32)
        picture[top : top + 10, left : left + 10] = 255 | 51 << 8 | 102 << 16
        return attention.sense(picture).tolist()

    assert len(input_names(settings)) == 8
    assert see(10, 15) == pytest.approx([15 / 60, 20 / 80, 1, 0.2, 0.4, 0, 0, 1])
    assert see(5, 25)[5:7] == [-0.5, 1]
    assert see(45, 65)[5:7] == [0, 0]  # too far to be the same thing


@SEEDS
def test_marks_replace_red_and_green(seed):
    picture = np.random.default_rng(seed).integers(2**24, size=(2, 3)).astype(np.uint32)
    parts = unpacked(picture).astype(int) // 8
    table = colour_table(np.array([[parts[0, 0] @ [1, 32, 1024], 1, 0.2]]))
    wanted = np.dstack([np.zeros((2, 3)), np.full((2, 3), 64), parts.sum(axis=2) * 255 // 93])
    wanted[0, 0, :2] = 255, 51
    assert (unpacked(recoloured(picture, table)) == wanted).all()


def test_merged_frames_show_what_flickers_and_memory_is_all_that_carries_over():
    settings = AttentionSettings(patches=4, merged=True, centred=True, movement=True, spacing=10)
    game, parameters = AtariGame("ALE/Asteroids-v5", AtariSettings()), first_parameters(settings, 0)
    attention, other = (Attention(settings, (210, 160), parameters) for _ in range(2))
    gained = 0
    for step in range(60):
        game.step(step % len(game.actions))
        last = unpacked(game.observe())
        earlier = unpacked(game._palette[game._screens[0]])
        brighter = earlier.sum(axis=2, keepdims=True) > last.sum(axis=2, keepdims=True)
        assert (unpacked(game.observe_merged()) == np.where(brighter, earlier, last)).all()
        gained += brighter.sum()
        other.memory[:] = attention.memory
        inputs = attention.watch(game)
        assert step % 7 or (other.watch(game) == inputs).all()
        assert math.isfinite(inputs.sum())
    assert gained > 1000
