"""What the inspector's pages have in common."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from core.contracts.method import SpeciesRule
from core.explanation.decision import Explanation
from core.neat.genome import Genome
from core.runs.records import Moment, Setup
from core.runs.settings import Settings
from workbench.model.archive import Archive
from workbench.model.selection import Selection
from workbench.plots.canvas import fitness_figure
from workbench.plots.names import gene_name, without_population
from workbench.plots.sheet import Line, Sheet
from workbench.plots.species_colours import species_colours


@dataclass(frozen=True, eq=False)
class Case:
    """All that a page is about."""

    setup: Setup
    moment: Moment
    selection: Selection
    settings: Settings  # with the changes that wait
    archive: Archive
    explanation: Explanation | None
    remedy: str  # what would make an edit count: "apply", "fork", "restart", or nothing
    is_fleeting: bool = False  # whether moments pass too quickly for details to be read

    @property
    def species_rule(self) -> SpeciesRule | None:
        method = self.setup.method
        rule = method.species_rule(self.settings) if method else None
        return rule and rule.as_in(self.moment.population)


class Page:
    """`prepare` does all the looking up, so that `draw` cannot fail."""

    hint: ClassVar[str]  # what will appear; shown while the page is empty
    pause: ClassVar[float] = 0.3  # seconds between updates while the run moves
    case: Case

    def __init__(self, select: Callable[[Selection], None], redraw: Callable[[], None]) -> None:
        self.select, self.redraw = select, redraw

    def prepare(self, case: Case) -> None:
        self.case = case

    def draw(self, sheet: Sheet) -> None:
        raise NotImplementedError

    def draw_empty(self, sheet: Sheet) -> None:
        sheet.canvas.message(without_population(self.case.setup, self.case.moment) or self.hint)

    def choosing(self, selection: Selection) -> Callable[[], None]:
        return partial(self.select, selection)

    def gene_name(self, genome: Genome, ids: tuple[int, ...]) -> str:
        return gene_name(self.case.moment, self.case.setup, genome, ids)

    def colour(self, species: int) -> str:
        return species_colours(self.case.setup)(species)

    def genome_line(self, genome: Genome, note: str, tip: str, selection: Selection) -> Line:
        head = genome.head
        return Line(
            f"#{head['id']}", f"fitness {fitness_figure(head['fitness'])}", tip=tip, note=note,
            click=self.choosing(selection), colour=self.colour(head["species"]),
        )  # fmt: skip
