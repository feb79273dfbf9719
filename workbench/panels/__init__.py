"""Private. One file for each panel, and the one list of them.

The window, its layout, the View menu and exports all read `PANELS`. It imports no Qt.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, Flag, auto
from pkgutil import resolve_name
from typing import Any

from core.contracts.method import PlannerMethod
from core.runs.network import network_of
from core.runs.records import Setup


class Records(Flag):
    """What a run may report, beside its game."""

    NOTHING = 0
    NETWORKS = auto()  # one that plays
    GENERATIONS = auto()  # candidates and their fitness
    GENOMES = auto()  # a bred population, with its species and parents
    METRICS = auto()  # its method's own quantities
    SEESAW = auto()  # attention and networks that are scored in turns
    SEED_LISTS = auto()  # these three are as in `Method.shows`
    PULLS = auto()
    CROWD = auto()
    SUBSTRATE = auto()  # whose weights its genomes paint


class Place(Enum):
    LEFT = auto()
    VIEWS = auto()  # the upper row, whose panels are given each moment
    CHARTS = auto()  # the lower row, whose panels are given the run's series
    RIGHT = auto()


@dataclass(frozen=True)
class Panel:
    name: str  # in stored layouts and in exports
    title: str
    needs: Records  # any one of them will do
    place: Place
    source: str  # its class, as "module:Class" within this package
    is_open: bool = False  # in the first layout
    behind: str = ""  # an earlier panel, with which it shares its room as a tab
    height: int = 0  # in pixels; a lower row grows to this when the panel is opened
    leads: bool = False  # its tab comes to the front when a run has its records
    reads_bench: bool = False  # its class is given the `Bench`, so exports cannot draw it

    @property
    def kind(self) -> Any:
        return resolve_name(f"{__name__}.{self.source}")

    @property
    def is_view(self) -> bool:
        """Whether it is a `View` in one of the two rows."""
        return self.place in (Place.VIEWS, Place.CHARTS)


_LEFT, _VIEWS, _CHARTS, _RIGHT = Place
# The first nine have the shortcuts Ctrl+1 to Ctrl+9, so a new panel goes at the end.
PANELS = {each.name: each for each in (
    Panel("parameters", "Parameters", Records.NOTHING, _LEFT, "parameters:ParametersPanel", True),
    Panel("game", "Game", Records.NOTHING, _VIEWS, "game:GamePanel", True),
    Panel("genome", "Genome", Records.NETWORKS | Records.GENERATIONS, _VIEWS, "genome:GenomePanel",
          True),
    Panel("species", "Species", Records.GENOMES, _CHARTS, "species:SpeciesPanel", True),
    Panel("fitness", "Fitness", Records.GENERATIONS, _CHARTS, "fitness:FitnessPanel", True),
    Panel("evolution", "Evolution", Records.GENERATIONS, _CHARTS, "evolution:EvolutionPanel",
          behind="species", height=320),
    Panel("inspector", "Inspector", Records.NOTHING, _RIGHT, "inspector.panel:InspectorPanel"),
    Panel("metrics", "Metrics", Records.METRICS, _CHARTS, "metrics:MetricsPanel", True),
    Panel("family", "Family", Records.GENOMES, _VIEWS, "family:FamilyPanel", behind="game",
          reads_bench=True),
    Panel("species_tree", "Species tree", Records.GENOMES, _VIEWS,
          "species_family:SpeciesTreePanel", behind="game", reads_bench=True),
    Panel("attention", "Attention over time", Records.SEESAW, _VIEWS,
          "attention_history:AttentionHistoryPanel", True, behind="game", reads_bench=True),
    Panel("seesaw", "Seesaw", Records.SEESAW, _VIEWS, "seesaw:SeesawPanel", True, behind="metrics",
          leads=True),
    Panel("substrate", "Substrate", Records.SUBSTRATE, _VIEWS, "substrate:SubstratePanel", True),
    Panel("seeds", "Seeds", Records.SEED_LISTS, _VIEWS, "seeds:SeedsPanel", True, behind="genome",
          leads=True),
    Panel("pairs", "Pairs", Records.PULLS, _VIEWS, "pairs:PairsPanel", True, behind="genome",
          leads=True),
    Panel("crowd", "Crowd", Records.CROWD, _VIEWS, "crowd:CrowdPanel", True, behind="game",
          leads=True),
)}  # fmt: skip


def records_of(setup: Setup, metrics: Sequence[str] | None = None) -> Records:
    """From what a run's method declares. `metrics` are those that a recording has so far."""
    method = setup.method
    is_unknown = method is None and not setup.plays_saved_agent  # a later release's method
    if is_unknown:
        return ~Records.NOTHING
    holds = {
        Records.NETWORKS: network_of(setup),
        Records.GENERATIONS: method.rolls_out if isinstance(method, PlannerMethod) else method,
        Records.GENOMES: method and method.species_rule(setup.first_settings),
        Records.METRICS: method and method.metrics if metrics is None else metrics,
        Records.SEESAW: method and method.sides,
        Records.SEED_LISTS: method and "seed_lists" in method.shows,
        Records.PULLS: method and "pulls" in method.shows,
        Records.CROWD: method and "crowd" in method.shows,
        Records.SUBSTRATE: setup.substrate,
    }
    return Records(sum(records.value for records, is_held in holds.items() if is_held))


def offered(setup: Setup, metrics: Sequence[str] | None = None) -> list[Panel]:
    """The panels that have something to show of a run."""
    records = records_of(setup, metrics)
    return [panel for panel in PANELS.values() if not panel.needs or panel.needs & records]


def exported() -> list[Panel]:
    """The panels that can be drawn away from the window."""
    return [panel for panel in PANELS.values() if panel.is_view and not panel.reads_bench]
