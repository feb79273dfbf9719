"""Fit attention to stored frames, before any score: the player first, then whatever moves.

This is no part of the paper, whose attention (sections II-E and III-B) learns from scores alone.
Scores say almost nothing about where to look, so this gives attention its start. All patches share
one query, which makes the logarithm of importance a linear function of a patch: the key.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from threadpoolctl import threadpool_limits

from core.contracts.family import GameSpec
from core.execution.trials import game_of
from core.methods.hybrid.pretraining_data import RandomPlay, Sample
from core.sensors.colours import CODES, colour_table
from core.sensors.marks import recoloured
from core.sensors.selection import STANDS_OUT
from core.sensors.settings import AttentionSettings

_MARGIN = 4.0  # of the key above the background's, at which a patch stands out
_STEPS, _RATE, _DECAY = 400, 0.1, 2e-5
_SMOOTHING = 3e-2
SCENERY, STILL, MOVER, PLAYER = range(4)
_ALWAYS_MOVING = 0.3  # a pixel that moves in this share of all samples is scenery, such as waves
_SCENE_CHANGE = 0.05  # of a picture: more change than this is a flash or a new level
_THIN = 7  # pixels in a patch
_MOVING = 0.08  # of a colour's pixels, moving at once, mark it in full


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """Frames as numbers of distinct patches, and what should become of each patch."""

    patches: np.ndarray  # float32 (distinct, values), less the background's values
    frames: np.ndarray  # (frames, places) of those that show the player
    player: np.ndarray  # (frames, places): how much of the player a patch holds, up to 1
    wanted: np.ndarray  # (distinct,) the weight with which a patch should stand out
    unwanted: np.ndarray


def prime(
    game: GameSpec, settings: AttentionSettings, frames: int, seed: int, contrast: float = 1.0
) -> tuple[np.ndarray, int]:
    """Attention's parameters, and the game steps that they took."""
    play = RandomPlay(game_of(game), settings, seed)
    return primed(list(play.samples(frames)), settings, contrast), play.steps


def primed(samples: list[Sample], settings: AttentionSettings, contrast: float = 1.0) -> np.ndarray:
    labels = label(samples)
    marks = mark_colours(samples, labels, settings.marked_colours, settings.patch_size)
    if len(marks):
        colours = colour_table(marks)
        samples = [_marked(each, colours) for each in samples]
    with threadpool_limits(1):  # a sum split among threads rounds differently
        key = fit(training_set(samples, labels, settings))
    table = np.zeros((2, settings.dimensions, len(key) + 1))
    table[0, 0, -1] = math.sqrt(len(key))
    table[1, 0, :-1] = key * math.log(STANDS_OUT) / _MARGIN * contrast
    return np.concatenate([table.reshape(-1), marks.reshape(-1)])


def _marked(sample: Sample, colours: np.ndarray) -> Sample:
    """A shot in the colour of other moving things cannot be told from them, and is left out."""
    picture, fired = recoloured(sample.picture, colours), recoloured(sample.fired, colours)
    return replace(sample, picture=picture, fired=np.where(fired >> 8 & 255 > 32, picture, fired))


def label(samples: list[Sample]) -> np.ndarray:
    """What each pixel of each sample shows."""
    pictures, moved = (
        np.array([getattr(each, part) for each in samples]) for part in ("picture", "moved")
    )
    usual = np.sort(pictures, axis=0)[len(samples) // 2]
    things = (pictures != usual) & (moved.mean(axis=0) < _ALWAYS_MOVING)
    labels = things * np.where(moved, np.uint8(MOVER), np.uint8(STILL))
    for own, each in zip(labels, samples, strict=True):
        if each.moved.mean() > _SCENE_CHANGE:
            own[:] = np.minimum(own, STILL)
        elif each.steered.mean() < _SCENE_CHANGE:
            own[each.steered & (own != SCENERY)] = PLAYER
    return labels


def mark_colours(samples: list[Sample], labels: np.ndarray, count: int, size: int) -> np.ndarray:
    """A code and two marks for each of the colours that matter most."""
    every_code, tally = np.arange(CODES, dtype=np.uint32), np.zeros((CODES, 4))
    crowding = np.zeros(CODES)
    rows, columns = np.indices(labels.shape[1:]) // size
    for each, own in zip(samples, labels, strict=True):
        if each.moved.mean() <= _SCENE_CHANGE:
            codes = recoloured(each.picture, every_code)
            tally += np.bincount((4 * codes + own).reshape(-1), minlength=tally.size).reshape(-1, 4)
            cells = ((rows * columns.size + columns) * CODES + codes)[own != SCENERY]
            cells, counts = np.unique_counts(cells)
            crowding += np.bincount(cells % CODES, counts**2, CODES)
    seen = tally.sum(axis=1)
    player = tally[:, PLAYER] ** 2 / (tally[:, PLAYER] + tally[:, MOVER] + 1)
    player = player / (player.max() or 1)
    moving = np.minimum(tally[:, MOVER] / (seen + 1) / _MOVING, 1) ** 2 * (1 - player)
    codes = np.argsort(-seen, kind="stable")[:count]
    # A thin thing gets a stronger mark than a bulky one, so that their patches weigh the same.
    bulk = (crowding + 1) / (seen - tally[:, SCENERY] + 1)
    moving *= np.minimum(_THIN / bulk, 1)
    return np.column_stack([codes, player[codes], moving[codes]])


def training_set(
    samples: list[Sample], labels: np.ndarray, settings: AttentionSettings
) -> TrainingSet:
    size, stride = settings.patch_size, settings.stride
    numbers: dict[bytes, int] = {}

    def windows(picture: np.ndarray) -> np.ndarray:
        return sliding_window_view(picture, (size, size))[::stride, ::stride]

    def cover(mask: np.ndarray) -> np.ndarray:
        return windows(mask).sum(axis=(2, 3))

    def number(picture: np.ndarray) -> np.ndarray:
        rows = np.ascontiguousarray(windows(picture)).reshape(-1, size * size)
        keys = rows.view(f"V{4 * size * size}").reshape(-1).tolist()
        return np.array([numbers.setdefault(key, len(numbers)) for key in keys])

    frames, players, wanted, unwanted = [], [], [], []
    for each, own in zip(samples, labels, strict=True):
        frame, whole, player = number(each.picture), cover(own != SCENERY), cover(own == PLAYER)
        wanted.append(frame[((cover(own == MOVER) > 0) & _peaks(whole)).reshape(-1)])
        unwanted.append(frame[whole.reshape(-1) == 0])
        is_shot = (cover(each.fired != each.picture) > 0) & (whole == 0)
        unwanted.append(number(each.fired)[is_shot.reshape(-1)])
        if player.any():
            frames.append(frame)
            players.append((player.reshape(-1) / player.max()) ** 2)

    pixels = np.frombuffer(b"".join(numbers), np.uint8).reshape(len(numbers), -1, 4)
    patches = pixels[..., :3].reshape(len(numbers), -1) / np.float32(255)
    counts = [
        np.bincount(np.concatenate(each), minlength=len(numbers)) for each in (wanted, unwanted)
    ]
    # Roots keep a rare thing, such as a bomb, from being outvoted by a common one.
    weights = [np.sqrt(each) / (np.sqrt(each).sum() or 1) for each in counts]
    shape = -1, len(frame)
    return TrainingSet(
        patches - patches[counts[1].argmax()],
        np.reshape(frames, shape).astype(int),
        np.reshape(players, shape),
        *weights,
    )


def _peaks(values: np.ndarray) -> np.ndarray:
    return values == sliding_window_view(np.pad(values, 1), (3, 3)).max(axis=(2, 3))


def gradient(data: TrainingSet, key: np.ndarray) -> np.ndarray:
    """The gradient of the loss: the player's share of attention, and what stands out, as logits."""
    scores = data.patches @ key.astype(np.float32)
    stands_out = 0.5 + 0.5 * np.tanh((scores - _MARGIN) / 2)
    pull = data.unwanted * stands_out - data.wanted * (1 - stands_out)
    if len(data.frames):
        seen = scores[data.frames]
        shares = np.exp(np.maximum(seen - seen.max(axis=1, keepdims=True), -60))
        own = shares * data.player
        excess = shares / shares.sum(axis=1, keepdims=True) - own / own.sum(axis=1, keepdims=True)
        pull += np.bincount(data.frames.reshape(-1), excess.reshape(-1), len(scores)) / len(seen)
    side = math.isqrt(len(key) // 3)
    framed = np.pad(key.reshape(side, side, 3), [(1, 1), (1, 1), (0, 0)], "edge")
    around = framed[:-2, 1:-1] + framed[2:, 1:-1] + framed[1:-1, :-2] + framed[1:-1, 2:]
    roughness = 4 * key - around.reshape(-1)
    return pull.astype(np.float32) @ data.patches + _DECAY * key + _SMOOTHING * roughness


def fit(data: TrainingSet) -> np.ndarray:
    """The key's weights, by Adam."""
    key, mean, square = np.zeros((3, data.patches.shape[1]))
    for step in range(1, _STEPS + 1):
        slope = gradient(data, key)
        mean += 0.1 * (slope - mean)
        square += 0.01 * (slope**2 - square)
        spread = np.sqrt(square / (1 - 0.99**step)) + 1e-9
        key -= _RATE * (1 - step / _STEPS) * mean / (1 - 0.9**step) / spread
    return key
