"""The attention sensor: it weighs a picture's patches, selects a few, and describes them."""

import numpy as np

from core.contracts.game import PixelFrame
from core.contracts.observed_game import ObservedGame, unpacked
from core.contracts.records import AttentionMaps, Sight
from core.kernels import kernel
from core.sensors.attention_inputs import (
    COLOUR,
    FEATURES,
    MOVEMENT,
    WALLS,
    given_features,
    patch_grid,
)
from core.sensors.colours import colour_table
from core.sensors.features import locate, mean_colours, movements
from core.sensors.heat import as_heat
from core.sensors.importance import Importance
from core.sensors.marks import recoloured, with_moving_key
from core.sensors.selection import most_important
from core.sensors.settings import AttentionSettings
from core.sensors.tracking import follow, memory_size, weigh_by_key
from core.sensors.walls import read_walls
from core.sensors.zones import OFFSET_UNIT, ZONES, fill_zones

_fill_zones = kernel(_nrt=False)(fill_zones)


def picture_of(game: ObservedGame, settings: AttentionSettings) -> np.ndarray:
    return game.observe_merged() if settings.merged else game.observe()


class Attention:
    """Turns pictures into a network's inputs: the patches' features, any zones, and a constant 1.

    `parameters` has a row for each dimension of the query, then of the key, end to end. A row is a
    patch's weights, by row, column and colour, and then a bias. Any marks follow.
    The inputs depend on the picture and on `memory`, which is all zeros when an episode starts.
    """

    def __init__(
        self, settings: AttentionSettings, shape: tuple[int, ...], parameters: np.ndarray
    ) -> None:
        size, stride = self.size, self.stride = settings.patch_size, settings.stride
        self.grid = rows, columns = patch_grid(settings, shape)
        self._settings, self._shape, count = settings, np.array(shape), rows * columns
        weights, marks = np.split(parameters, [settings.weight_count])
        self._colours = colour_table(marks.reshape(-1, 3)) if len(marks) else None
        table = weights.reshape(2, settings.dimensions, -1)
        self._parameters = AttentionMaps(table.astype(np.float32), marks.reshape(-1, 3))
        self._game: ObservedGame | None = None  # the last that it watched
        self._sees_marks_apart = settings.centred and len(marks) > 0
        table = with_moving_key(table) if self._sees_marks_apart else table
        self._weigher = Importance(table, shape, size, stride, count)
        self.importance = self._weigher.values
        self._things = np.zeros_like(self.importance) if self._sees_marks_apart else self.importance
        self._maps = self.importance.reshape(self.grid), self._things.reshape(self.grid)
        self.patches = np.zeros(settings.patches, np.int16)  # an empty place repeats the first

        self.memory = np.zeros(1 + 2 * settings.patches + memory_size(count) * settings.centred)
        self._found, before, self._tracks = np.split(self.memory, [1, 1 + 2 * settings.patches])
        self._before, self._places = before.reshape(-1, 2), np.zeros((settings.patches, 2))
        self._features = np.zeros((settings.patches, len(FEATURES)))
        self._given = np.flatnonzero(given_features(settings))
        sizes = len(self._given), len(ZONES) * settings.centred, len(WALLS) * settings.walls
        self._inputs = np.ones(sum(sizes) + 1)
        self._described, self._zones, self._walls, _ = np.split(self._inputs, np.cumsum(sizes))
        self._zone_parts = np.zeros((settings.patches, len(ZONES)))

    def read(self, game: ObservedGame) -> np.ndarray:
        inputs = self.watch(game)
        return np.append(inputs, game.observe_extras()) if game.extra_names else inputs

    def sight(self) -> Sight:
        heat, extremes = as_heat(self.importance.reshape(self.grid))
        difference = None
        if self._game is not None and isinstance(frame := self._game.frame(), PixelFrame):
            seen = unpacked(picture_of(self._game, self._settings))
            difference = PixelFrame(seen ^ frame.rgb) if seen.shape == frame.rgb.shape else None
        return Sight(
            self.patches.copy(),
            heat,
            self.size,
            self.stride,
            extremes,
            self._parameters,
            difference,
        )

    def watch(self, game: ObservedGame) -> np.ndarray:
        self._game = game
        if self._colours is None or self._settings.colour:
            return self.sense(picture_of(game, self._settings))
        marked = game.observe_through(self._marked, self._settings.merged)
        return self._sense(marked, marked)  # no feature needs the true colours

    def sense(self, picture: np.ndarray) -> np.ndarray:
        """The inputs for a picture of packed colours. They are good until the next call."""
        return self._sense(picture, self._marked(picture))

    def _marked(self, picture: np.ndarray) -> np.ndarray:
        return picture if self._colours is None else recoloured(picture, self._colours)

    def _sense(self, picture: np.ndarray, marked: np.ndarray) -> np.ndarray:
        self._weigher.weigh(marked)
        found = self._select()
        if self._settings.walls:
            self._read_walls(marked, self._places[:found])
        self.found, self.patches[found:] = found, self.patches[0]  # the other places are empty
        self._describe(picture, self.patches[:found], self._places[:found])
        self._features[found:] = 0
        self._features.take(self._given, out=self._described)
        if self._settings.centred:
            _fill_zones(self._features, self._zones, self._zone_parts)
        return self._inputs

    def _select(self) -> int:
        weigher, patches, places = self._weigher, self.patches, self._places
        (importance, things), reach = self._maps, self._settings.spacing // self.stride
        if self._settings.centred:
            patches[0], found = importance.argmax(), 1
        else:
            found = most_important(importance, reach, patches)
        locate(patches[:found], importance, self.importance[weigher.background], reach > 0, places)
        if self._sees_marks_apart:  # or the player would outshine what is about to touch it
            weigh_by_key(weigher.last_key, weigher.background, self._things)
        if self._settings.centred:
            plain, side = self._things[weigher.background], self.size / self.stride
            found = follow(
                things, plain, weigher.hashes, reach, side, self._tracks, patches, places
            )
        return found

    def _read_walls(self, marked: np.ndarray, places: np.ndarray) -> None:
        row, column = divmod(self._weigher.background, self.grid[1])
        background = int(marked[row * self.stride, column * self.stride])
        read_walls(marked, background, places, self.size, self.stride, self._walls)

    def _describe(self, picture: np.ndarray, patches: np.ndarray, places: np.ndarray) -> None:
        settings, features, side = self._settings, self._features, self.size / self.stride
        _centres(self._places, self.size, self.stride, self._shape, settings.centred, features)
        if settings.colour:
            mean_colours(picture, patches, self.size, self.stride, features[:, COLOUR])
        if settings.movement:
            movements(places, self._before[: int(self._found[0])], side, features[:, MOVEMENT])
            self._before[:], self._found[0] = self._places, len(places)


@kernel(_nrt=False)
def _centres(
    places: np.ndarray, size: int, stride: int, shape: np.ndarray, centred: bool, out: np.ndarray
) -> None:
    """As shares of the picture's sides. If centred, the first's from −1 to 1, then offsets."""
    for axis in range(2):
        for rank in range(len(places)):
            out[rank, axis] = (places[rank, axis] * stride + size // 2) / shape[axis]
        if centred:
            out[0, axis] = 2 * out[0, axis] - 1
            for rank in range(1, len(places)):
                offset = (places[rank, axis] - places[0, axis]) * stride / size
                out[rank, axis] = offset / OFFSET_UNIT
