"""What agents report of their work. Plain data, never changed: the views draw nothing else.

Those that a planner makes in every tick are not frozen, since that triples the time to make one.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from core.contracts.game import Frame, PixelFrame
from core.neat.genome import Genome, Genomes

WIN_VALUE = 1e6  # what the heuristic gives a win; a loss is its negative
DECIDED = WIN_VALUE / 20  # a fitness this far from 0 holds a win or a loss, even if discounted


@dataclass(frozen=True, eq=False)
class AttentionMaps:
    """Attention's parameters, from which the views work out its votes."""

    # float32 (query or key, dimension, value): weights by row, column and colour, then a bias
    table: np.ndarray
    marks: np.ndarray  # (colours, 3): a code and two marks for each marked colour


@dataclass(frozen=True, eq=False)
class Sight:
    """What attention made of a frame."""

    patches: np.ndarray  # int16 (k,): row-major indices into `importance`, most important first
    importance: np.ndarray  # uint8 (rows, columns), from this frame's least, 0, to its most, 255
    size: int  # a patch's side in pixels
    stride: int
    # The least and the most importance, in votes. With them, the scale between is logarithmic.
    extremes: np.ndarray | None = None
    maps: AttentionMaps | None = None
    difference: PixelFrame | None = None  # the picture that it weighed, xor the scene's frame

    def seen(self, frame: PixelFrame) -> np.ndarray:
        """The picture that it weighed. A frame for people may merge in the one before."""
        return frame.rgb if self.difference is None else frame.rgb ^ self.difference.rgb


@dataclass(eq=False)
class Scene:
    """The game before an action, or at its end, and what the agent senses of it."""

    episode: int  # from 0
    seed: int  # the game's own seed for this episode
    ticks: int  # actions played so far in this episode
    score: float
    outcome: int  # RUNNING, LOST or WON
    frame: Frame
    input_names: tuple[str, ...]
    inputs: np.ndarray
    sight: Sight | None = None
    reconstruction: PixelFrame | None = None  # the frame, as an autoencoder gives it back


@dataclass(eq=False)
class Rollouts:
    """A batch of imagined futures, all from one scene."""

    lengths: np.ndarray  # int16 (n,): actions played; 0 where the budget allowed no rollout
    actions: np.ndarray  # int8 (n, longest), 0 past a rollout's end
    paths: np.ndarray  # int16 (n, longest + 1, 2): the avatar's top left, in GVGAI's pixels

    def path(self, place: int) -> np.ndarray:
        return self.paths[place, : self.lengths.item(place) + 1]


@dataclass(frozen=True, eq=False)
class SeedLists:
    """The best candidates, each of which is a list of seeds: its ancestors', then its own."""

    places: np.ndarray  # int32 (k,): in their generation, from the best down
    first: int  # how many seeds are left out at the start of each
    seeds: np.ndarray  # int32 (k, longest), and −1 past a list's end


@dataclass(eq=False)
class Generation:
    """One batch of candidates, as they were scored, before they bred."""

    number: int  # from 0 over the whole run; a seesaw's two stages share one
    stage: str  # the name of one of its method's stages
    fitness: np.ndarray  # float64 (n,); NaN where a candidate was not scored
    species: np.ndarray  # int32 (n,); ids are never reused in a run; 0 where there are no species
    best: int  # the fittest candidate's place
    genomes: Genomes | None = None
    rollouts: Rollouts | None = None
    unseen: float = math.nan  # in training, the champion's mean score on seeds never trained on
    # int32 (k, 2): the species before it, in the order asked, each with its representative's id
    representatives: np.ndarray | None = None
    bred: bool = False  # whether NEAT bred it, so that its species and mutations mean something
    metrics: Mapping[str, float] | None = None  # whatever else its method measured, by name
    seed_lists: SeedLists | None = None
    # (n / 2,), where candidates are mirrored pairs: how far each pulls towards its first, −1 to 1
    pulls: np.ndarray | None = None


@dataclass(frozen=True, eq=False)
class Crowd:
    """A whole population at one tick of its play, each genome in its own copy of the game."""

    ticks: int  # since the run began
    replaced: int  # genomes, so far
    ids: np.ndarray  # int32 (n,), as are the next two
    species: np.ndarray
    ages: np.ndarray  # in ticks
    minimum_age: int  # a younger one is safe from replacement
    # float32 (n, k): each copy's first observations or, with a picture, where its avatar is in it
    values: np.ndarray
    names: tuple[str, ...] = ()  # of those observations
    task: str = ""  # as in a `VectorFrame`
    picture: PixelFrame | None = None  # of one copy
    pictured: int = 0  # its place


@dataclass(eq=False)
class Decision:
    """The action taken in a scene, and why."""

    action: int  # an index into the game's actions
    by_player: bool = False
    genome: Genome | None = None  # the one that chose
    activations: np.ndarray | None = None  # of its nodes
    path: np.ndarray | None = None  # int16 (steps + 1, 2): the rollout that earned it the choice
    model_calls: int = 0
    seconds: float = 0.0
    amounts: np.ndarray | None = None  # of each action, if continuous; `action` then means nothing
