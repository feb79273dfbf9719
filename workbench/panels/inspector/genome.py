"""The Genome page: a genome's fitness, its parents, and the mutations that made it."""

from dataclasses import replace

import numpy as np

from core.explanation.ancestry import Change, changes
from core.neat.genome import Genome
from core.words import count
from workbench.model.selection import DISTANCE, PICKED, Selection
from workbench.panels.inspector.page import Case, Page
from workbench.plots.buttons import Button
from workbench.plots.canvas import fitness_figure, signed
from workbench.plots.crossover import Crossover
from workbench.plots.names import without_population
from workbench.plots.sheet import Line, Sheet

_PARENT = "The child has its structure. Click to open it."
_MATE = "Each gene that both parents have comes from either, by lot. Click to open it."


def _is_cross(genome: Genome) -> bool:
    return bool(0 <= genome.head["mate"] != genome.head["parent"])


class GenomePage(Page):
    hint = "Click a rollout's path, a species' band or a bar under the network to open its genome."
    _genome: Genome | None = None
    _parent: Genome | None = None
    _crossover: Crossover | None = None

    def prepare(self, case: Case) -> None:
        super().prepare(case)
        self._heading, genome = case.selection.subject(case.moment)
        if genome is not None and (genome is not self._genome or self._parent is None):
            ids = [int(genome.head[role]) for role in ("parent", "mate")]
            found = case.archive.genomes([n for n in ids if n >= 0], int(genome.head["born"]))
            self._parent, self._mate = map(found.get, ids)
            self._changes = changes(genome, self._parent, self._mate) if self._parent else []
            mate = self._mate if _is_cross(genome) else None
            self._crossover = None
            if self._parent and (mate or not _is_cross(genome)):
                self._crossover = Crossover(genome, self._parent, mate)
        self._genome = genome

    def draw(self, sheet: Sheet) -> None:
        if (genome := self._genome) is None:
            self.draw_empty(sheet)
            return
        head, selection = genome.head, self.case.selection
        sheet.title(f"Genome #{head['id']}", self.colour(head["species"]))
        self._draw_facts(sheet, genome)
        compared = Selection(DISTANCE, genome=genome)
        buttons = [
            Button("Why its action?", "What this network makes of the tick on show.",
                   self.choosing(selection.asking())),
            Button("Compare…", "Line its genes up with another genome's. Shift+click on a path "
                   "or a bar does the same.", self.choosing(compared)),
        ]  # fmt: skip
        if selection.back:
            about = "Return to what was on show before. Alt+Left does the same."
            buttons.insert(0, Button("‹ Back", about, self.choosing(selection.back.selection)))
        sheet.buttons(buttons)
        self._draw_parents(sheet, genome)
        if crossover := self._crossover:
            sheet.heading(
                "Crossover" if _is_cross(genome) else "Genes", "links by innovation number"
            )
            crossover.draw(sheet.canvas, sheet.room(crossover.height), self.gene_name)
            sheet.legend(crossover.keys(sheet.theme))
        mutated = [each for each in self._changes if not each.inherited]
        if head["parent"] >= 0:
            is_known = bool(self._parent and (self._mate or not _is_cross(genome)))
            sheet.heading("Mutations", count(len(mutated), "gene") * is_known)
            sheet.say(self._origin(genome, bool(mutated)))
            if mutated and not is_known:
                sheet.say("The other parent is not recorded, so some of these may be its genes.")
            self._draw_changes(sheet, genome, mutated)
        if inherited := [each for each in self._changes if each.inherited]:
            sheet.heading("From the other parent", count(len(inherited), "gene"), _MATE)
            self._draw_changes(sheet, genome, inherited)

    def _origin(self, genome: Genome, differs: bool) -> str:
        if genome.mutations:
            return f"{', '.join(genome.mutations).capitalize()}."
        if differs and self.case.setup.training and genome.head["mate"] < 0:
            return "CMA-ES drew its weights and biases."
        return "None of NEAT's operators changed it."

    def _has_history(self) -> bool:
        """A saved agent has none, and neither has the network of a learner without genomes."""
        population = self.case.moment.population
        return population is not None and population.genomes is not None

    def _draw_facts(self, sheet: Sheet, genome: Genome) -> None:
        head, population = genome.head, self.case.moment.population
        standing = kin = ""
        if population and population.genomes and head["id"] in population.genomes.heads["id"]:
            kin = count(int((population.species == head["species"]).sum()), "genome")
            if not np.isnan(head["fitness"]):
                rank = np.count_nonzero(population.fitness > head["fitness"]) + 1
                standing = f"rank {rank} of {len(population.fitness)}"
        hidden, links = head["nodes"] - head["inputs"] - head["outputs"], genome.links["enabled"]
        facts = [
            Line("Fitness", fitness_figure(head["fitness"]), note=standing),
            Line("Species", str(head["species"] or "none"), note=kin * bool(head["species"])),
            Line("Born in generation", f"{head['born']:,}"),
            Line("Hidden nodes", str(hidden)),
            Line("Links", str(len(links)), note=f"{len(links) - links.sum()} disabled"),
        ]
        if self._heading != PICKED:
            sheet.say(f"The {self._heading.lower()}, at the moment on show.")
        for line in facts[0 if self._has_history() else 3 :]:
            sheet.line(line)

    def _draw_parents(self, sheet: Sheet, genome: Genome) -> None:
        head, selection = genome.head, self.case.selection
        sheet.heading("Parents")
        if head["parent"] < 0:
            if self.case.setup.plays_saved_agent:
                sheet.say("Its file does not say.")
            elif not self._has_history():
                reason = without_population(self.case.setup, self.case.moment)
                sheet.say(reason or "None is recorded yet.")
            elif "start" in self.case.setup.files:
                sheet.say("None in this run, which started from a saved agent.")
            else:
                sheet.say("None: it was made from nothing.")
            return
        crossed = _is_cross(genome)
        roles = [("parent", self._parent, "the fitter" if crossed else "the only one", _PARENT)]
        roles += [("mate", self._mate, "the other", _MATE)] * int(crossed)
        for role, parent, note, tip in roles:
            if parent is None:
                sheet.line(Line(f"#{head[role]}", "not recorded", note=note))
            else:
                sheet.line(self.genome_line(parent, note, tip, selection.of_ancestor(parent)))

    def _draw_changes(self, sheet: Sheet, genome: Genome, listed: list[Change]) -> None:
        for change in listed:
            values = [signed(each) for each in (change.before, change.after) if each is not None]
            name, numbers = self.gene_name(genome, change.nodes), " → ".join(values)
            line = Line(name, numbers, tip=f"{change.kind.capitalize()}: {name}  {numbers}")
            if change.kind == "bias":
                line = replace(line, note="bias")
            elif change.kind != "weight":
                colour = sheet.theme.new if change.kind.endswith("added") else sheet.theme.faint
                line = replace(line, figure=change.kind, colour=colour)
            sheet.line(line)
