"""The Genome panel: the champion's network, or that of any genome picked from the population."""

from functools import partial
from typing import ClassVar

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QMenu, QWidget

from core.neat.genome import Genome
from core.rollouts.records import DECIDED, Generation
from core.runs.records import Moment, Setup
from workbench.drawing.canvas import RIGHT, SMALL, Canvas, Spot, faded, figure, text_width
from workbench.drawing.legend import Key
from workbench.drawing.network import Diagram, Subject
from workbench.drawing.places import Places
from workbench.drawing.plans import draw_plans
from workbench.panels.view import HEADER, MARGIN, NO_GENOMES, MomentView, action_name
from workbench.theme import species_colour

_STRIP = 20.0  # the height of the population's bars


class GenomePanel(MomentView):
    title = "Genome"
    hint = "The champion's network appears here, above a bar for each genome that you can pick."
    defaults: ClassVar = {
        "activations": True,
        "new": True,
        "disabled": True,
        "recurrent": True,
        "unused": False,
    }

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.diagram: Diagram | None = None  # as last drawn
        self.strip = QRectF()
        self._held: Genome | None = None
        self._focus: int | None = None
        self._places = Places()

    @property
    def picked(self) -> int | None:
        """The id of the genome that is shown in the champion's stead."""
        return None if self._held is None else int(self._held.head["id"])

    def pick(self, genome: Genome | None) -> None:
        """Stay with a genome, even after its generation has passed; None follows the champion."""
        self._held = genome
        self.pick_species(None if genome is None else int(genome.head["species"]))

    def show_setup(self, setup: Setup) -> None:
        self._held, self._focus, self._places = None, None, Places()
        super().show_setup(setup)

    def show_species(self, species: int) -> None:
        if species != (-1 if self.species is None else self.species):
            self._held = None  # picked elsewhere: show that species' best
        super().show_species(species)

    def draw(self, canvas: Canvas) -> None:
        self.diagram, self.strip = None, QRectF()
        if (found := self._subject()) is None:
            self._draw_without_genome(canvas)
            return
        heading, subject = found
        self._draw_header(canvas, heading, subject.genome)
        bottom = self.draw_footer(canvas, self._keys(canvas, subject.genome))
        if canvas.interactive and canvas.height >= 190:
            self.strip = QRectF(MARGIN, bottom - _STRIP, canvas.width - 2 * MARGIN, _STRIP)
            self._draw_population(canvas, subject.genome)
            bottom -= _STRIP + 6
        box = QRectF(MARGIN, HEADER + 1, canvas.width - 2 * MARGIN, max(bottom - HEADER - 1, 10))
        self.diagram = Diagram(box, subject, self.switches, self._places, self._focus)
        self.diagram.draw(canvas)

    def _draw_without_genome(self, canvas: Canvas) -> None:
        population = self.moment.population if self.moment else None
        if not (self.setup and population and population.rollouts):
            canvas.message(NO_GENOMES if self.is_baseline else self.hint)
            return
        theme, right = canvas.theme, canvas.width - MARGIN
        x = 2 * MARGIN + canvas.text(MARGIN, HEADER / 2, "Rollouts", theme.text, bold=True)
        end = right - canvas.text(right, HEADER / 2, "fitness", theme.muted, RIGHT, SMALL)
        canvas.text(x, HEADER / 2, "actions, tick by tick", theme.muted, room=end - x - MARGIN)
        canvas.spots.append(Spot(QRectF(0, 0, right, HEADER), NO_GENOMES))
        box = QRectF(MARGIN, HEADER, right - MARGIN, canvas.height - HEADER - MARGIN)
        draw_plans(canvas, box, population, list(map(action_name, self.setup.actions)))

    def _population(self) -> Generation | None:
        population = self.moment.population if self.moment else None
        return population if population and population.genomes else None

    def _subject(self) -> tuple[str, Subject] | None:
        """What to call the genome on show, and the genome."""
        moment, population = self.moment, self._population()
        if moment is None or self.setup is None:
            return None
        heading, genome, decision = "Picked", self._held, moment.decision
        if (
            genome is None
            and population
            and population.genomes
            and self.species in population.species
        ):
            order = _order(population)
            heading = "Best of its species"
            genome = population.genomes[order[population.species[order] == self.species][0]]
        if genome is None:
            heading, genome = "Champion", champion(moment)
        if genome is None:
            return None
        source = moment.scene or moment.episode
        inputs, names = int(genome.head["inputs"]), source.input_names if source else ()
        sensed = moment.scene.inputs if moment.scene and len(names) == inputs else None
        if len(names) != inputs:
            names = tuple(f"input {place + 1}" for place in range(inputs))
        names += tuple(map(action_name, self.setup.actions))
        if decision and decision.genome is genome:
            action = decision.action if len(self.setup.actions) > 1 else None
            return heading, Subject(genome, names, decision.activations, action)
        if self.setup.training or sensed is None:  # a recurrent network's values need its past
            return heading, Subject(genome, names)
        values = genome.feed_forward(sensed)
        return heading, Subject(genome, names, values, int(values[inputs : len(names)].argmax()))

    def _draw_header(self, canvas: Canvas, heading: str, genome: Genome) -> None:
        theme, head, y = canvas.theme, genome.head, HEADER / 2
        canvas.rounded(QRectF(MARGIN, y - 5, 10, 10), species_colour(head["species"]), radius=2)
        x = MARGIN + 22 + canvas.text(MARGIN + 15, y, heading, theme.text, bold=True)
        end = canvas.width - MARGIN
        if heading != "Champion" and canvas.interactive:
            width = canvas.text(end, y, "Show champion", theme.positive, RIGHT, SMALL)
            link = QRectF(end - width, 0, width, HEADER)
            canvas.spots.append(Spot(link, "Follow the champion again.", partial(self.pick, None)))
            end -= width + 8
        facts = [
            f"fitness {_fitness(head['fitness'])}",
            f"{head['nodes'] - head['inputs'] - head['outputs']} hidden",
            f"{genome.links['enabled'].sum()} links",
            f"species {head['species']}",
            f"#{head['id']}",
        ][np.isnan(head["fitness"]).item() :]
        while facts and text_width(" · ".join(facts)) > end - x:
            facts.pop()
        canvas.text(x, y, " · ".join(facts), theme.muted)
        canvas.spots.append(Spot(QRectF(0, 0, end, HEADER), _biography(genome)))

    def _keys(self, canvas: Canvas, genome: Genome) -> list[Key]:
        theme, weights = canvas.theme, "Width shows the size of a weight."
        keys = [
            Key("+", theme.positive, "thick", tip=f"A positive weight. {weights}"),
            Key("−", theme.negative, "thick", tip=f"A negative weight. {weights}"),
            Key("activations", theme.text, "dot", "activations",
                "A node fills as its value rises, and a link fades while it carries little."),
            Key("new", theme.new, "box", "new", "Genes gained when this genome was born."),
            Key("disabled", theme.faint, "dashed", "disabled", "Links that are switched off."),
        ]  # fmt: skip
        if (self.setup and self.setup.training) or genome.recurrent_links().any():
            tip = "Links that lead backwards or loop: the network's memory."
            keys.append(Key("recurrent", theme.muted, "arrow", "recurrent", tip))
        return [*keys, Key("unused", theme.faint, "ring", "unused", "Genes that reach no output.")]

    def _draw_population(self, canvas: Canvas, shown: Genome) -> None:
        """A bar for each genome, by species. Height is its rank, which a win cannot flatten."""
        if (population := self._population()) is None or population.genomes is None:
            return
        order, strip = _order(population), self.strip
        _, ranks = np.unique(np.nan_to_num(population.fitness, nan=-1e300), return_inverse=True)
        heights = (_STRIP - 3) * (0.3 + 0.7 * (ranks[order] + 1) / (ranks.max() + 1))
        edges = np.linspace(strip.left(), strip.right(), len(order) + 1)
        edges = np.round(edges * canvas.scale) / canvas.scale
        widths = np.diff(edges) - np.clip(np.diff(edges).min() // 3, 0, 2)
        bars = np.column_stack([edges[:-1], strip.bottom() - heights, widths, heights])
        species = population.species[order]
        for each in np.unique(species).tolist():
            dim = self.species != each and self.species in species
            canvas.boxes(bars[species == each], faded(species_colour(each), 0.25 if dim else 0.7))
        for x, y, width, _ in bars[population.genomes.heads["id"][order] == shown.head["id"]]:
            canvas.boxes((x, y, width, strip.bottom() - y), species_colour(shown.head["species"]))
            x += width / 2
            canvas.polygon([(x - 4, y - 6), (x + 4, y - 6), (x, y - 1)], canvas.theme.text)

    def _member_at(self, point: QPointF) -> Genome | None:
        population = self._population()
        if population is None or population.genomes is None or not self.strip.contains(point):
            return None
        order = _order(population)
        place = int((point.x() - self.strip.left()) / self.strip.width() * len(order))
        return population.genomes[order[min(place, len(order) - 1)]]

    def pick_next(self, by: int) -> None:
        """Move along the population's bars."""
        if (population := self._population()) and population.genomes and (found := self._subject()):
            order = _order(population)
            here = population.genomes.heads["id"][order] == found[1].genome.head["id"]
            self.pick(population.genomes[order[(here.argmax() + by) % len(order)]])

    def tip_at(self, point: QPointF) -> str:
        if member := self._member_at(point):
            return f"{_biography(member)}\nClick to show it."
        return super().tip_at(point) or (self.diagram.tip_at(point) if self.diagram else "")

    def is_clickable(self, point: QPointF) -> bool:
        on_node = self.diagram is not None and self.diagram.node_at(point) is not None
        return on_node or self.strip.contains(point) or super().is_clickable(point)

    def fill_menu(self, menu: QMenu) -> None:
        if self._population():
            menu.addAction("Next genome", partial(self.pick_next, 1))
            menu.addAction("Previous genome", partial(self.pick_next, -1))
            menu.addAction("Show champion", partial(self.pick, None))
            menu.addSeparator()
        super().fill_menu(menu)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if event.button() != Qt.MouseButton.LeftButton or self.spot_at(point):
            super().mousePressEvent(event)
        elif member := self._member_at(point):
            self.pick(member)
        elif self.diagram:
            node, ids = self.diagram.node_at(point), self.diagram.subject.genome.nodes["id"]
            self._focus = None if node is None or ids[node] == self._focus else int(ids[node])
            self.redraw()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.strip.contains(event.position()) and (turn := event.angleDelta().y()):
            self.pick_next(1 if turn < 0 else -1)


def champion(moment: Moment) -> Genome | None:
    """The genome that is playing, or else the population's best."""
    if moment.decision and moment.decision.genome:
        return moment.decision.genome
    if moment.episode is not None:
        return moment.episode.genome
    population = moment.population
    return population.genomes[population.best] if population and population.genomes else None


def _order(population: Generation) -> np.ndarray:
    """By species, the fittest first."""
    return np.lexsort((-population.fitness, population.species))


def _fitness(value: float) -> str:
    return (
        f"{value:.3g}".replace("e+0", "e").replace("-", "−")
        if abs(value) >= DECIDED
        else figure(value)
    )


def _biography(genome: Genome) -> str:
    head = genome.head
    parents = " and ".join(f"#{head[role]}" for role in ("parent", "mate") if head[role] >= 0)
    lines = [
        f"Genome #{head['id']}, of species {head['species']}",
        f"fitness {figure(head['fitness'])}",
        f"born in generation {head['born']:,}" + (parents and f" of {parents}"),
    ]
    return "\n".join(lines + ["mutations: " + ", ".join(genome.mutations)] * bool(genome.mutations))
