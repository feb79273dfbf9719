"""Our own pixel art, read from the text grids in assets/art. docs/games.md gives their form."""

import tomllib
from dataclasses import dataclass
from functools import cache

import numpy as np

from assets import ASSETS
from core.contracts.grid_picture import BACKDROP

SIDE = 16
_FOLDER = ASSETS / "art"
_DIM = {"0": 0.03, "4": 0.10, "5": 0.16, "6": 0.23, "7": 0.36, "8": 0.52, "9": 0.72}


@dataclass(frozen=True)
class Art:
    rows: tuple[str, ...]
    colour: str  # what its digits stand for, unless a game gives another
    traits: frozenset[str]  # "outlined"; "turns": drawn facing up; "mirrors": drawn facing right

    def tiles(self, colour: str) -> np.ndarray:
        """RGBA, uint8 (5, SIDE, SIDE, 4): facing up, left, down, right, and no way."""
        inks = _inks(colour)
        tile = np.array([[inks[letter] for letter in row] for row in self.rows], np.uint8)
        if "outlined" in self.traits:
            solid = np.pad(tile[..., 3] == 255, 1)
            near = solid[:-2, 1:-1] | solid[2:, 1:-1] | solid[1:-1, :-2] | solid[1:-1, 2:]
            tile[near & ~solid[1:-1, 1:-1]] = (*inks["k"][:3], 220)
        if "turns" in self.traits:
            return np.stack([np.rot90(tile, turns) for turns in (0, 1, 2, 3, 0)])
        left = tile[:, ::-1] if "mirrors" in self.traits else tile
        return np.stack([tile, left, tile, tile, tile])


@cache
def artworks() -> dict[str, Art]:
    """Every picture, by the name that `img=` gives."""
    found = {}
    for file in sorted(_FOLDER.glob("*.txt")):
        for paragraph in file.read_text("utf-8").strip().split("\n\n")[1:]:
            heading, *rows = paragraph.splitlines()
            name, colour, *traits = heading.split()
            whole = tuple(row if len(row) == SIDE else row + row[::-1] for row in rows)
            found[name] = Art(whole, colour, frozenset(traits))
    return found


@cache
def palette() -> dict[str, dict[str, tuple[int, ...]]]:
    """Each colour's dark, middle and light shade as RGB, by the shade's letter."""
    colours = tomllib.loads((_FOLDER / "palette.toml").read_text("utf-8"))
    return {
        name: {letter: tuple(bytes.fromhex(code[1:])) for letter, code in shades.items()}
        for name, shades in colours.items()
    }


@cache
def _inks(colour: str) -> dict[str, tuple[int, ...]]:
    """The RGBA of every character, in a picture whose own colour is `colour`."""
    inks = {letter: rgb for shades in palette().values() for letter, rgb in shades.items()}
    inks |= zip("123", palette()[colour].values(), strict=True)
    for digit, share in _DIM.items():
        pairs = zip(BACKDROP, inks["2"], strict=True)
        inks[digit] = tuple(round(dark + share * (own - dark)) for dark, own in pairs)
    clear = {".": (0, 0, 0, 0), "-": (0, 0, 0, 70), "+": (*inks["2"], 60)}
    return {letter: (*rgb, 255) for letter, rgb in inks.items()} | clear
