"""What a study asks for: which variants play which games, and how often."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from core.contracts import registry
from core.contracts.method import LearnerMethod
from core.errors import NeatbenchError, suggestion
from core.parameters import Value
from core.runs.presets import resolve
from core.runs.records import Edit
from core.runs.settings import Settings

MAX_VARIANTS = 200
MAX_PLAYS = 1_000_000
MAX_SEED = 2**32 - 1


@dataclass(frozen=True)
class Change:
    """Edits at a tick or, in training, a generation."""

    at: int
    values: Mapping[str, Value]


@dataclass(frozen=True)
class Search:
    trials: int
    ranges: Mapping[str, Sequence[Value]]  # two numbers are the ends; anything else, the choices
    goal: Literal["wins", "score"] = "wins"  # the score, where nothing can be won
    fresh_repeats: int = 0  # for the winner; 0 for as many as a trial has
    at_once: int = 4  # trials that are proposed together


@dataclass(frozen=True)
class Variant:
    """An agent with its settings, under a name."""

    name: str
    agent: str
    preset: str = "paper"
    values: Mapping[str, Value] = field(default_factory=dict)  # laid over the preset
    schedule: tuple[Change, ...] = ()  # in order of time
    # If a grid or a sweep made it: the variant as it was listed, and its place on the grid.
    listed: "Variant | None" = None
    point: Mapping[str, Value] = field(default_factory=dict)
    swept: str = ""  # the key in which it departs from that place

    def settings(self, game: str) -> Settings:
        run = {"run.game": game, "run.agent": self.agent, "run.episodes": 1}
        return resolve({**self.values, **run}, self.preset)

    def edits(self, training: bool) -> list[Edit]:
        """Its schedule, for `Run.replay`."""
        return [
            Edit(0, change.at, key, value) if training else Edit(change.at, 0, key, value)
            for change in self.schedule
            for key, value in change.values.items()
        ]

    @property
    def origin(self) -> "Variant":
        return self.listed or self


@dataclass(frozen=True)
class Published:
    """Someone else's result, shown beside the variant of the same name or in a row of its own."""

    name: str
    win_percent: float | None = None  # over all the study's games
    best_scores: int | None = None  # the paper's "Scores"
    per_game: str = ""  # an agent in assets/studies/published.csv


@dataclass(frozen=True)
class Study:
    """Which variants play which games, and how often. Get one from `load_study`."""

    name: str  # names its report
    title: str
    games: tuple[str, ...]
    variants: tuple[Variant, ...]
    levels: tuple[str, ...] = ()  # numbers or files; none means all of each game's
    repeats: int = 20
    first_seed: int = 0
    description: str = ""
    published: tuple[Published, ...] = ()
    source: str = ""  # whose the published figures are
    # Lists of values by key. `variants` already holds what they make: see `variations.varied`.
    grid: Mapping[str, Sequence[Value]] = field(default_factory=dict)
    sweep: Mapping[str, Sequence[Value]] = field(default_factory=dict)
    search: Search | None = None

    def __post_init__(self) -> None:
        if not self.games:
            raise NeatbenchError("A study needs at least one game.")
        if not 1 <= self.repeats <= MAX_PLAYS:
            raise NeatbenchError(f"repeats must be from 1 to {MAX_PLAYS:,}, not {self.repeats}.")
        if not 0 <= self.first_seed <= MAX_SEED:
            raise NeatbenchError(
                f"The first seed must be from 0 to {MAX_SEED}, not {self.first_seed}."
            )
        if not 1 <= len(self.variants) <= MAX_VARIANTS:
            raise NeatbenchError(f"A study has from 1 to {MAX_VARIANTS} variants.")
        if self.search and (len(self.variants) > 1 or self.grid or self.sweep):
            raise NeatbenchError("A search starts from one variant, with no grid and no sweep.")
        names = [variant.name.lower() for variant in self.variants]
        for variant in self.variants:
            if names.count(variant.name.lower()) > 1:
                raise NeatbenchError(f"Two variants are named {variant.name!r}.")
            if variant.agent not in (agents := registry.methods()):
                hint = suggestion(variant.agent, agents) or f" There are: {', '.join(agents)}."
                raise NeatbenchError(f"A study cannot run the agent {variant.agent!r}.{hint}")
            if agents[variant.agent].kind != agents[self.variants[0].agent].kind:
                raise NeatbenchError("A study compares planners or training methods, not both.")

    @property
    def training(self) -> bool:
        return isinstance(registry.method(self.variants[0].agent), LearnerMethod)

    @property
    def seeds(self) -> range:
        """One for each repeat. A play's own seed is derived from this, its game and its level."""
        return range(self.first_seed, self.first_seed + self.repeats)

    def narrowed(
        self, games: Sequence[str] = (), levels: Sequence[str] = (), variants: Sequence[str] = ()
    ) -> "Study":
        """The study on other games or levels, or with only some of its variants."""
        known = {variant.name.lower(): variant for variant in self.variants}
        for name in variants:
            if name.strip().lower() not in known:
                names = ", ".join(repr(variant.name) for variant in self.variants)
                raise NeatbenchError(f"There is no variant {name!r}. There are: {names}.")
        asked = {name.strip().lower() for name in variants} or set(known)
        published = [each for each in self.published if each.name.lower() not in set(known) - asked]
        # A published total means nothing on other games, nor a count of firsts among other rivals.
        if games:
            published = [replace(each, win_percent=None) for each in published]
        if games or asked != set(known):
            published = [replace(each, best_scores=None) for each in published]
        return replace(
            self,
            games=tuple(games) or self.games,
            levels=tuple(levels) or self.levels,
            variants=tuple(variant for name, variant in known.items() if name in asked),
            published=tuple(published),
        )
