"""The Genome panel: the champion's network, or that of any genome picked from the population."""

from functools import partial
from typing import ClassVar

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QMenu, QWidget

from core.contracts.records import Generation
from core.explanation.attribution import Thought
from core.explanation.decision import fits, ranking
from core.neat.genome import Genome
from core.runs.network import network_of
from core.runs.records import Setup
from workbench.model.selection import CHAMPION, by_species
from workbench.panels.view import (
    HEADER,
    MARGIN,
    PICKING,
    MomentView,
)
from workbench.plots.canvas import RIGHT, SMALL, Canvas, Spot, faded, fitness_figure, text_width
from workbench.plots.graph_layout import Places
from workbench.plots.legend import Key
from workbench.plots.names import action_name, biography, effect_names, node_names, without_network
from workbench.plots.network import Diagram, Subject
from workbench.plots.plans import draw_plans
from workbench.shell.theme import species_colour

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
        self._places = Places()

    @property
    def picked(self) -> int | None:
        """The id of the genome that is shown in the champion's stead."""
        return None if (genome := self.selection.genome) is None else int(genome.head["id"])

    def show_setup(self, setup: Setup) -> None:
        self._places = Places()
        super().show_setup(setup)

    def draw(self, canvas: Canvas) -> None:
        self.diagram, self.strip = None, QRectF()
        if (found := self._subject()) is None:
            self._draw_without_genome(canvas)
            return
        heading, subject = found
        self._draw_header(canvas, heading, subject.genome)
        bottom = self.draw_footer(canvas, self._keys(canvas, subject))
        if canvas.interactive and canvas.height >= 190:
            self.strip = QRectF(MARGIN, bottom - _STRIP, canvas.width - 2 * MARGIN, _STRIP)
            self._draw_population(canvas, subject.genome)
            bottom -= _STRIP + 6
        box = QRectF(MARGIN, HEADER + 1, canvas.width - 2 * MARGIN, max(bottom - HEADER - 1, 10))
        self.diagram = Diagram(box, subject, self.switches, self._places)
        self.diagram.draw(canvas)

    def _draw_without_genome(self, canvas: Canvas) -> None:
        population = self.moment.population if self.moment else None
        if not (self.setup and population and population.rollouts):
            canvas.message(without_network(self.setup, self.moment) or self.hint)
            return
        theme, right = canvas.theme, canvas.width - MARGIN
        x = 2 * MARGIN + canvas.text(MARGIN, HEADER / 2, "Rollouts", theme.text, bold=True)
        end = right - canvas.text(right, HEADER / 2, "fitness", theme.muted, RIGHT, SMALL)
        canvas.text(x, HEADER / 2, "actions, tick by tick", theme.muted, room=end - x - MARGIN)
        canvas.spots.append(
            Spot(QRectF(0, 0, right, HEADER), without_network(self.setup, self.moment))
        )
        box = QRectF(MARGIN, HEADER, right - MARGIN, canvas.height - HEADER - MARGIN)
        draw_plans(canvas, box, population, list(map(action_name, self.setup.actions)))

    def _population(self) -> Generation | None:
        population = self.moment.population if self.moment else None
        return population if population and population.genomes else None

    def _subject(self) -> tuple[str, Subject] | None:
        """What to call the genome on show, and the genome."""
        if (moment := self.moment) is None or self.setup is None:
            return None
        heading, genome = self.selection.subject(moment)
        if genome is None:
            return None
        names, decision, why = node_names(genome, moment, self.setup), moment.decision, self.why
        if why and why.thought.genome.head["id"] == genome.head["id"]:
            action = why.choice if why.is_contest else None
            return heading, Subject(why.thought.genome, names, why.thought.values, action, why)
        if decision and decision.genome is genome:
            is_choice = self.setup.is_contest and decision.amounts is None
            action = decision.action if is_choice and not decision.by_player else None
            return heading, Subject(genome, names, decision.activations, action)
        scene = moment.scene
        # A recurrent network's values need its past.
        if self.setup.training or scene is None or not fits(genome, scene.input_names):
            return heading, Subject(genome, names)
        if (kind := network_of(self.setup)) is None:
            return heading, Subject(genome, names)
        thought = Thought(genome, kind.activation, scene.inputs)
        return heading, Subject(genome, names, thought.values, ranking(thought, self.setup)[0])

    def _draw_header(self, canvas: Canvas, heading: str, genome: Genome) -> None:
        theme, head, y = canvas.theme, genome.head, HEADER / 2
        canvas.rounded(QRectF(MARGIN, y - 5, 10, 10), species_colour(head["species"]), radius=2)
        x = MARGIN + 22 + canvas.text(MARGIN + 15, y, heading, theme.text, bold=True)
        end = canvas.width - MARGIN
        if heading != CHAMPION and canvas.interactive:
            width = canvas.text(end, y, "Show champion", theme.positive, RIGHT, SMALL)
            link = QRectF(end - width, 0, width, HEADER)
            canvas.spots.append(Spot(link, "Follow the champion again.", partial(self.pick, None)))
            end -= width + 8
        facts = [
            f"fitness {fitness_figure(head['fitness'])}",
            f"{head['nodes'] - head['inputs'] - head['outputs']} hidden",
            f"{genome.links['enabled'].sum()} links",
            *[f"species {head['species']}"] * bool(head["species"]),
            f"#{head['id']}",
        ][np.isnan(head["fitness"]).item() :]
        while facts and text_width(" · ".join(facts)) > end - x:
            facts.pop()
        canvas.text(x, y, " · ".join(facts), theme.muted)
        canvas.spots.append(Spot(QRectF(0, 0, end, HEADER), biography(genome)))

    def _keys(self, canvas: Canvas, subject: Subject) -> list[Key]:
        theme, genome, weights = canvas.theme, subject.genome, "Width shows the size of a weight."
        if subject.why:
            tip = "Width shows how much a link contributed. A figure is a node's whole share."
            tip += " Each is for the output to which it gave most." * (len(subject.why.nodes) > 1)
            raises, lowers = effect_names(subject.why)
            return [
                Key(raises, theme.positive, "thick", tip=tip),
                Key(lowers, theme.negative, "thick", tip=tip),
                Key("no part", theme.faint, "thin", tip="Next to no part in what is explained."),
                Key("left out", theme.text, "cross", tip="Masked or disabled, here only."),
            ]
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
        order, strip = by_species(population), self.strip
        _, ranks = np.unique(np.nan_to_num(population.fitness, nan=-1e300), return_inverse=True)
        heights = (_STRIP - 3) * (0.3 + 0.7 * (ranks[order] + 1) / (ranks.max() + 1))
        edges = np.linspace(strip.left(), strip.right(), len(order) + 1)
        edges = np.round(edges * canvas.scale) / canvas.scale
        widths = np.diff(edges) - np.clip(np.diff(edges).min() // 3, 0, 2)
        bars = np.column_stack([edges[:-1], strip.bottom() - heights, widths, heights])
        species = population.species[order]
        for each in np.unique(species).tolist():
            dim = self.selection.species != each and self.selection.species in species
            canvas.boxes(bars[species == each], faded(species_colour(each), 0.25 if dim else 0.7))
        ids = population.genomes.heads["id"][order]
        for genome, ink in ((self.selection.other, canvas.theme.muted), (shown, canvas.theme.text)):
            if genome is None:
                continue
            for x, y, width, height in bars[ids == genome.head["id"]]:
                canvas.boxes((x, y, width, height), species_colour(genome.head["species"]))
                x += width / 2
                canvas.polygon([(x - 4, y - 6), (x + 4, y - 6), (x, y - 1)], ink)

    def _member_at(self, point: QPointF) -> Genome | None:
        population = self._population()
        if population is None or population.genomes is None or not self.strip.contains(point):
            return None
        order = by_species(population)
        place = int((point.x() - self.strip.left()) / self.strip.width() * len(order))
        return population.genomes[order[min(place, len(order) - 1)]]

    def pick_next(self, by: int) -> None:
        """Move along the population's bars."""
        if (population := self._population()) and population.genomes and (found := self._subject()):
            order = by_species(population)
            here = population.genomes.heads["id"][order] == found[1].genome.head["id"]
            self.pick(population.genomes[order[(here.argmax() + by) % len(order)]])

    def tip_at(self, point: QPointF) -> str:
        if member := self._member_at(point):
            return f"{biography(member)}\n{PICKING}"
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
            self.pick(member, event)
        elif self.diagram:
            self._ask(self.diagram, point)

    def _ask(self, diagram: Diagram, point: QPointF) -> None:
        """A node's second click goes back to the action, and a link's cuts it."""
        genome, selection = diagram.subject.genome, self.selection
        if (node := diagram.node_at(point)) is not None:
            asked = int(genome.nodes["id"][node])
            is_again = diagram.subject.why and asked == selection.question.node
            self.select(selection.asking(None if is_again else asked))
        elif (place := diagram.link_at(point)) is not None:
            link = genome.links[place]
            if diagram.subject.why is None:
                self.select(selection.asking(int(genome.nodes["id"][link["target"]])))
            elif link["enabled"]:
                self.select(selection.cutting(int(link["innovation"])))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.strip.contains(event.position()) and (turn := event.angleDelta().y()):
            self.pick_next(1 if turn < 0 else -1)
