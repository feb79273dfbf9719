"""A family of games resolves a name, once, to a description that the rest of the code asks."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from core.contracts.game import Look
from core.contracts.listing import Added, Entry, Group
from core.contracts.settings import SettingsView
from core.contracts.work import Work
from core.neat.genome import Genomes
from core.parameters import Section, Value

if TYPE_CHECKING:
    from core.contracts.agent import NetworkKind
    from core.contracts.extensions import Extensions
    from core.contracts.forward_model import ForwardModel
    from core.contracts.observed_game import ObservedGame
    from core.contracts.records import Scene

Files = Mapping[str, str]  # all that a run read from disk, as its `Setup` keeps it
Box = tuple[float, float, float]  # left, top and side, in a frame's own pixels


@dataclass(frozen=True)
class Sensed:
    """One thing in a scene, and the inputs that tell of it."""

    name: str  # such as "NPC" or "patch 3", or else the one input's name
    inputs: tuple[int, ...]
    box: Box | None = None  # where it is in the picture
    sprite: str = ""  # its type, or why there is none


class GameSpec(ABC):
    """One game, with its level and rules. A frozen dataclass, which any worker can be sent."""

    name: str  # as its family spells it
    level = ""  # its number or its file, if the family has levels
    legacy = False  # it is seen and ruled as for agents of format version 1
    can_be_won = False  # so that a study counts wins, and not only scores
    is_compiled = False  # it has `score_genomes`, and every seed gives one episode
    has_ticks = True  # it can be played a tick at a time, and not only scored whole
    has_sprites = False  # its game has `observe_sprites`, and its forward model `run_substrates`
    shown_steps = 0  # if not 0, an episode to watch is cut to this, and gives no score

    @property
    @abstractmethod
    def title(self) -> str: ...

    @property
    @abstractmethod
    def is_pictured(self) -> bool:
        """Whether an agent observes a picture, rather than numbers."""

    @property
    def copy_refusal(self) -> str:
        """Why it has no forward model, to go on from its name; nothing if it has one."""
        return "cannot be copied and has no forward model"

    @property
    def sprite_types(self) -> tuple[str, ...]:
        """Those that an agent may sense, if it `has_sprites`. It compiles no kernel."""
        return ()

    @property
    def rules_in_words(self) -> str:
        """Those of its family's `rules`, if it has any."""
        return ""

    @property
    def actions(self) -> tuple[str, ...]:
        """Slow, since it opens the game."""
        return self.open().actions

    @property
    def digest(self) -> str:
        """A hash of all that defines it, but for code."""
        facts = self.name.lower(), dict(self.files()), self.values()
        return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()

    @abstractmethod
    def open(self) -> "ObservedGame":
        """The game, for an agent to play.

        Raises:
            NeatbenchError: If it cannot start, or would run code that the user has not trusted.
        """

    def open_model(
        self,
        settings: SettingsView,
        files: Files,
        stream: np.ndarray,
        extensions: "Extensions",
        executor: Executor | None,
        reads_inputs: bool,
    ) -> "ForwardModel":
        """The game with its forward model, for a planner. Only without a `copy_refusal`.

        Args:
            files: Those of `files` and `model_files`.
            stream: What copies of the game draw their random numbers from.
            executor: Workers for rollouts that are too slow to play here.
            reads_inputs: Whether the planner has networks, which need a sensor.
        """
        raise NotImplementedError

    def score_genomes(self, genomes: Genomes, kind: "NetworkKind") -> Work[tuple[np.ndarray, int]]:
        """Each genome's fitness, and the steps that all took. Only if it `is_compiled`."""
        raise NotImplementedError

    def values(self) -> dict[str, Value]:
        """The settings that say which level or rules it has, by key."""
        return {}

    def files(self) -> dict[str, str]:
        """What `GameFamily.restore` needs, beside the settings, to give it again without a disk."""
        return {}

    def paths(self) -> tuple[Path, ...]:
        """The files that it was just read from. The window reloads it when one is saved."""
        return ()

    def copy_into(self, folder: Path) -> tuple[str, str]:
        """Write a copy to edit into a new folder. Returns its name, and that of this level in it.

        Only for a game that has `paths`.
        """
        raise NotImplementedError

    def model_files(self, settings: SettingsView, reads_inputs: bool) -> dict[str, str]:
        """What else `open_model` would read from disk."""
        return {}

    def look(self, model: "ForwardModel") -> Look | None:
        """What the views need to draw the model's frames, if those are not pictures."""
        return None

    def notices(self) -> tuple[str, ...]:
        """What a run says at its start, such as its rules."""
        return ()

    def for_agents(self) -> Self:
        """With all that `open` needs on a machine that lacks the game's files."""
        return self

    def seen_as(self, other: "GameSpec") -> Self:
        """Observed in the way that an agent of the same game, `other`, was trained on."""
        return self

    def under(self, settings: SettingsView) -> "GameSpec":
        """With the level and the rules that the user has given, and otherwise its own."""
        return self

    def to_data(self) -> dict[str, Any]:
        """What an agent's file says of it, beside its name. See `GameFamily.from_data`."""
        return {}

    def require_trusted(self) -> None:  # noqa: B027  (most games run no code of the user's)
        """Refuse it if it would run code that the user has not named in this process."""

    def load(self) -> None:  # noqa: B027
        """In a worker, import that code. Whoever sent the job has called `require_trusted`."""

    def modules(self) -> set[str]:
        """The modules that make it, other than ours. A study's results depend on them."""
        return set()


class GameFamily(ABC):
    """Games that are named, resolved and opened in one way. Register one with `registry.register`.

    Its module must be quick to import. All but `resolve` and `restore` take any text for a name,
    and run no code of the user's.
    """

    name: str  # also the tag of the presets for its games
    order = 100  # in which families are asked for a name
    example: str  # a small game, on which kernels are compiled
    has_levels = False
    is_for_planning = False  # its games get a planner unless the user names a method
    is_fallback = False  # it takes the names that no family claims, to say what is wrong
    libraries: tuple[str, ...] = ()  # whose versions bear on a result
    sections: tuple[type[Section], ...] = ()  # all that it declares
    rules: tuple[type[Section], ...] = ()  # those of them that bear on any agent
    data_key = ""  # of `GameSpec.to_data`
    brief: Mapping[str, Value] = {}  # settings under which a planner's decision is quick
    has_action_logs = False  # GVGAI's action logs can be replayed in its games
    groups: tuple[Group, ...] = ()  # those of its entries
    has_slow_thumbnails = False  # so that a window leaves them to a worker

    @abstractmethod
    def claims(self, name: str) -> bool:
        """Whether a name is meant as one of its games, even one that does not exist."""

    def knows(self, name: str) -> bool:
        """Whether it has a game of this name, which another family might take for its own."""
        return False

    @abstractmethod
    def resolve(self, settings: SettingsView) -> GameSpec:
        """The game that `run.game` names.

        Raises:
            NeatbenchError: If there is none, with a hint at what was meant.
        """

    def restore(self, settings: SettingsView, files: Files) -> GameSpec | None:
        """The game of an earlier run, if `files` hold one of this family's."""
        return None

    @abstractmethod
    def from_data(self, name: str, data: Any, legacy: bool) -> GameSpec | None:
        """The game of an agent's file, if it is of this family. `data` is that of `data_key`."""

    def stand_in(self, name: str) -> str:
        """A small game that calls the same kernels as the one of this name."""
        return self.example

    def title(self, name: str) -> str:
        """The name to show, without looking for the game."""
        return name

    def titles(self) -> dict[str, str]:
        """Its best-known games' titles, by name, from which hints are made."""
        return {}

    def spelled(self, name: str) -> str:
        """One spelling for all names of one game."""
        return name.strip()

    def implied_values(self, name: str) -> dict[str, Value]:
        """The settings that a name asks for, whichever family it is of."""
        return {}

    def planning_sections(
        self, settings: SettingsView, reads_inputs: bool
    ) -> tuple[type[Section], ...]:
        """The sections that bear on its forward model."""
        return ()

    def levels(self, name: str) -> tuple[int, ...]:
        """A game's numbered levels."""
        return ()

    def collection(self, name: str) -> list[str]:
        """The games that a study may name by this one word, if any."""
        return []

    def suites(self) -> dict[str, tuple[str, ...]]:
        """Sets of its games on this machine that are worth studying together, by their titles."""
        return {}

    def beside(self, name: str, folder: Path) -> str:
        """A name that a file in this folder gives, with any path in it starting from there."""
        return name

    def games_in_code(self, file: Path) -> list[str]:
        """Run a Python file that the user has agreed to, and name the games that it has."""
        return []

    def game_in(self, file: Path) -> tuple[str, str | None] | None:
        """The game and level that a file of its own stands for; None for any other file.

        The game is "" for a level that has none beside it, and the level is None for rules.
        """
        return None

    def is_instant(self, name: str) -> bool:
        """Whether playing a generation takes less time than handing it to a worker."""
        return False

    def sensed(self, scene: "Scene", look: Look | None, files: Files) -> list[Sensed]:
        """The things in a recorded scene of which the game's own inputs tell."""
        return []

    def input_meaning(self, name: str, input_name: str, look: Look | None) -> str:
        """A sentence on one of a game's own inputs; nothing if it has none of that name."""
        return ""

    def entries(self) -> list[Entry]:
        """Its games for the gallery, as far as they are quick to list."""
        return []

    def further_entries(self) -> list[Entry]:
        """Those that are slow to list."""
        return []

    def thumbnail(self, name: str) -> np.ndarray:
        """An entry's picture, as RGB of about `THUMBNAIL_SIZE`. It compiles no kernel."""
        raise NotImplementedError

    def added_folders(self) -> list[Path]:
        """Latest first. This and the next two are for a family with a group that `is_added`."""
        raise NotImplementedError

    def add_folder(self, path: str | Path) -> Added:
        """Remember a folder, so that its games have names. They stay where they are."""
        raise NotImplementedError

    def remove_folder(self, path: str | Path) -> list[Path]:
        """Forget the added folders at or inside `path`, and return them."""
        raise NotImplementedError

    def trust(self, name: str) -> None:  # noqa: B027
        """Run the code that a name needs. Only for a name that the user gave, or agreed to."""

    def trust_warning(self, name: str) -> str:
        """What to tell the user before `trust`; nothing if that would run no new code."""
        return ""

    def runs_user_code(self, name: str) -> bool:
        return False
