"""The one selection that all panels share. Each click makes a new one."""

from dataclasses import dataclass, field, replace

import numpy as np

from core.contracts.records import Generation
from core.explanation.decision import Question
from core.neat.genome import Genome
from core.runs.records import Moment

WHY, GENOME, DISTANCE, THRESHOLD = PAGES = ("Why", "Genome", "Distance", "Threshold")
CHAMPION, PICKED = "Champion", "Picked"  # headings of the genome on show


@dataclass(frozen=True)
class Back:
    """What was on show before an ancestor was opened."""

    selection: "Selection"
    sought: bool = False  # whether opening it moved the time cursor
    index: int | None = None  # and from which moment; None is the present


@dataclass(frozen=True)
class Selection:
    page: str = ""  # the inspector's; with none, nothing is selected
    species: int | None = None  # the one that stands out
    genome: Genome | None = None  # shown in the champion's stead, even after its generation
    other: Genome | None = None  # to compare with
    question: Question = field(default_factory=Question)
    back: Back | None = None

    def of_ancestor(self, genome: Genome) -> "Selection":
        return Selection(GENOME, int(genome.head["species"]), genome, back=Back(self))

    def on_page(self, page: str) -> "Selection":
        """The last two pages are about all species, so none stands out there."""
        is_about_all = page == THRESHOLD or (page == DISTANCE and self.genome is not None)
        species = None if is_about_all else self.species
        return replace(self, page=page, species=species).restored()

    def of_action(self, rival: int | None = None) -> "Selection":
        """The action that was played, and so the champion."""
        kept = self.question if self.genome is None and self.species is None else Question()
        return Selection(WHY, question=replace(kept, node=None, rival=rival))

    def asking(self, node: int | None = None, rival: int | None = None) -> "Selection":
        return replace(self, page=WHY, question=replace(self.question, node=node, rival=rival))

    def of_genome(self, genome: Genome | None, second: bool = False) -> "Selection":
        """While two are being compared, a click changes the second."""
        if genome is not None and (second or (self.page == DISTANCE and self.genome)):
            return replace(self, page=DISTANCE, species=None, other=genome)
        if genome is None or self.page == DISTANCE:
            return Selection(self.page, genome=genome, other=self.other)
        return Selection(GENOME, int(genome.head["species"]), genome)

    def of_species(self, species: int | None) -> "Selection":
        """Its best genome is shown, in whichever generation is."""
        return Selection(self.page if species is None else GENOME, species)

    def masking(self, source: str) -> "Selection":
        masked = self.question.masked ^ {source}
        return replace(self, question=replace(self.question, masked=masked))

    def cutting(self, innovation: int) -> "Selection":
        return replace(self, question=replace(self.question, cut=self.question.cut ^ {innovation}))

    def restored(self) -> "Selection":
        return replace(self, question=Question(self.question.node, self.question.rival))

    @property
    def supposes(self) -> bool:
        """Whether anything is masked or cut."""
        return bool(self.question.masked or self.question.cut)

    def subject(self, moment: Moment) -> tuple[str, Genome | None]:
        """What to call the genome on show, and the genome."""
        if self.genome is not None:
            return PICKED, self.genome
        population = moment.population
        if population and population.genomes and self.species in population.species:
            order = by_species(population)
            best = order[population.species[order] == self.species][0]
            return "Best of its species", population.genomes[best]
        return CHAMPION, champion(moment)


def champion(moment: Moment) -> Genome | None:
    """The genome that is playing, or else the population's best."""
    if moment.decision and moment.decision.genome:
        return moment.decision.genome
    if moment.episode is not None:
        return moment.episode.genome
    population = moment.population
    return population.genomes[population.best] if population and population.genomes else None


def by_species(population: Generation) -> np.ndarray:
    """Places by species, the fittest first."""
    return np.lexsort((-population.fitness, population.species))
