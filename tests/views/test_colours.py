"""Colours that must be told apart, as people with each kind of dichromacy see them."""

from itertools import combinations

import numpy as np
import pytest
from PIL import ImageColor

from core.studies.charts import COLOURS
from workbench.plots.species_colours import SpeciesColours
from workbench.shell.theme import DARK, LIGHT, OPERATOR_COLOURS, SPECIES_COLOURS

# On linear RGB, at full severity: Machado, Oliveira and Fernandes (2009).
VISION = {
    "typical": np.eye(3),
    "protanopia": [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216],
                   [-0.003882, -0.048116, 1.051998]],
    "deuteranopia": [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413],
                     [-0.011820, 0.042940, 0.968881]],
    "tritanopia": [[1.255528, -0.076749, -0.178779], [-0.078411, 0.930809, 0.147602],
                   [0.004733, 0.691367, 0.303900]],
}  # fmt: skip
XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
APART = 12  # in CIELAB, where about 2.3 is just noticeable
SETS = {"species": SPECIES_COLOURS, "operators": OPERATOR_COLOURS, "variants": COLOURS} | {
    f"{theme.name} {roles}": [getattr(theme, role) for role in roles.split()]
    for theme in (DARK, LIGHT)
    for roles in ("positive negative new", "attention positive good negative", "good error")
}


def lab(colour, vision):
    rgb = np.array(ImageColor.getrgb(colour)) / 255
    linear = np.where(rgb < 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    xyz = XYZ @ np.clip(VISION[vision] @ linear, 0, 1) / XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def distance(pair, vision):
    return float(np.linalg.norm(lab(pair[0], vision) - lab(pair[1], vision)))


def test_the_simulation_confuses_red_and_green():
    pair = ("#c05030", "#708020")
    assert distance(pair, "deuteranopia") < APART < distance(pair, "typical") / 4


@pytest.mark.parametrize("name", SETS)
def test_colours_that_are_seen_together_stay_apart(name):
    pairs = list(combinations(SETS[name], 2))
    assert [(p, vision) for p in pairs for vision in VISION if distance(p, vision) < APART] == []


def test_living_species_never_share_a_colour_and_keep_their_own():
    rng, colour, alive, first_seen = np.random.default_rng(0), SpeciesColours(), [], {}
    for newest in range(1, 3000, 3):
        alive = [each for each in alive[-30:] if rng.random() < 0.85]
        alive += [newest, newest + 1]
        colour.meet(np.array(alive))
        assert len(set(map(colour, alive))) == len(alive)
        assert all(first_seen.setdefault(each, colour(each)) == colour(each) for each in alive)


def test_species_that_were_first_seen_apart_are_told_apart_once_seen_together():
    colour = SpeciesColours()
    colour.meet(np.array([1, 13]), np.array([0, 1]))
    elder = colour(1)
    colour.meet(np.array([1, 13]))
    assert colour(1) == elder != colour(13)


def test_species_that_live_together_differ_as_a_chart_slides_along():
    random, colour = np.random.default_rng(0), SpeciesColours()
    births = np.sort(random.integers(0, 200, 120))
    lives = [range(born, born + random.integers(1, 15)) for born in births]
    for start in range(0, 200, 7):
        alive = {
            time: [each for each, life in enumerate(lives) if time in life]
            for time in range(start, start + 40)
        }
        rows = np.array([(each, time) for time in alive for each in alive[time]])
        colour.meet(*rows.T)
        assert all(len(set(map(colour, each))) == len(each) for each in alive.values())
