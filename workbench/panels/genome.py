"""The Genome panel: the champion's network, or that of any genome picked from the population."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import ClassVar

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QMenu, QSlider, QWidget

from core.contracts.records import Generation
from core.explanation.attribution import ForwardPass
from core.explanation.decision import fits, ranking
from core.explanation.sources import input_meaning
from core.neat.genome import Genome
from core.runs.network import network_of
from core.runs.records import Setup
from core.words import count
from workbench.controls.widgets import styled, tip
from workbench.model.selection import CHAMPION, by_species
from workbench.panels.picture_view import Drag, PictureView
from workbench.panels.view import HEADER, MARGIN, PICKING, MomentView
from workbench.plots import population_strip
from workbench.plots.buttons import Button, key_width
from workbench.plots.canvas import RIGHT, SMALL, Canvas, Spot, fitness_figure, text_width
from workbench.plots.graph_layout import Layout
from workbench.plots.legend import Key
from workbench.plots.matrix import Matrix
from workbench.plots.names import (
    MOST_LISTED,
    action_name,
    biography,
    effect_names,
    node_names,
    shortened,
    without_network,
)
from workbench.plots.network import Diagram
from workbench.plots.plans import draw_plans
from workbench.plots.subject import Subject, Visible

_TOOLS = 17.0  # the height of the row with the slider
_NAME_ROW = 10.0  # the least in which an input's name can be read
_CPPN_INPUT = "Of the two ends of the link that is being painted, on sheets that span −1 to 1."
_VIEWS = (
    ("Graph", "Nodes in layers. The wheel zooms, a drag pans, and a node can be dragged."),
    ("Matrix", "Every link as a cell, which suits a dense network. Zoom in for the weights."),
)


class GenomePanel(MomentView, PictureView):
    title = "Genome"
    hint = "The champion's network appears here, above a bar for each genome that you can pick."
    defaults: ClassVar = {
        "activations": True,
        "new": True,
        "disabled": True,
        "recurrent": True,
        "unused": False,
        "weak": False,
        "matrix": False,
    }

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.diagram: Diagram | Matrix | None = None  # as last laid out
        self.strip = QRectF()
        self.slider = styled(QSlider(Qt.Orientation.Horizontal, self), minimum=1, visible=False)
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.setAccessibleName("Links on show")
        self.slider.setToolTip(tip("How many of the strongest links are drawn.", "Links on show"))
        self.slider.valueChanged.connect(self._set_limit)
        self._layout = Layout()
        self._limit: int | None = None
        self._usual: set[int] = set()  # the inputs that any genome of the run has linked
        self._hovered: int | None = None  # a node's id
        self._heading, self._heading_end = "", 0.0
        self._note = ("", "", QRectF())  # on what is left out: its words, its tip and its room

    @property
    def picked(self) -> int | None:
        """The id of the genome that is shown in the champion's stead."""
        return None if (genome := self.selection.genome) is None else int(genome.head["id"])

    def show_setup(self, setup: Setup) -> None:
        self._layout, self._limit, self._usual, self._hovered = Layout(), None, set(), None
        super().show_setup(setup)

    def set_switch(self, name: str, on: bool) -> None:
        if name == "matrix":
            self.target = None
            self.fit()
        super().set_switch(name, on)

    def tidy(self) -> None:
        """Lay the genome out afresh, and forget where nodes were dragged."""
        self._layout = Layout()
        self.fit()
        self.redraw()

    def lay_out(self, width: float, height: float) -> list[Button]:
        lit, self.diagram, self.strip = self._lit(), None, QRectF()
        if (found := self._subject()) is None:
            self.slider.hide()
            self.fill(QRectF(0, 0, width, height))
            population = self.moment.population if self.moment else None
            if not (self.setup and population and population.rollouts):
                self.message = without_network(self.setup, self.moment) or self.hint
            return []
        self._heading, subject = found
        buttons = self.links(width - MARGIN, *self._ways_back())
        self._heading_end = buttons[-1].box.left() - 2 if buttons else width - MARGIN
        bottom = self.footer(self._keys(subject), width, height)
        if self.interactive and height >= 190 and self._population():
            bottom -= population_strip.HEIGHT + 4
            self.strip = QRectF(MARGIN, bottom + 4, width - 2 * MARGIN, population_strip.HEIGHT)
        tools = QRectF(MARGIN, bottom - _TOOLS, width - 2 * MARGIN, _TOOLS)
        box = QRectF(MARGIN, HEADER, tools.width(), max(tools.top() - HEADER - 2, 10))
        if not self.switches["activations"]:
            subject = replace(subject, values=None)
        zoom = self.fill(box)
        if self.switches["matrix"]:
            visible = Visible(subject, self.switches | {"weak": True})
            self.diagram = Matrix(box, zoom.seen, subject, visible)
            self.fill(self.diagram.area)
        else:
            rows = int(box.height() / _NAME_ROW)
            visible = Visible(subject, self.switches, self._limit, rows, self._usual_inputs())
            places = np.flatnonzero(subject.genome.nodes["id"] == lit).tolist()
            self.diagram = Diagram(zoom, subject, visible, self._layout, *places)
        return buttons + self._lay_out_tools(tools, subject, visible)

    def draw_picture(self, canvas: Canvas) -> None:
        if self.diagram:
            self.diagram.draw(canvas)
        elif self.setup and self.moment and (population := self.moment.population):
            theme, right = canvas.theme, canvas.width - MARGIN
            x = 2 * MARGIN + canvas.text(MARGIN, HEADER / 2, "Rollouts", theme.text, bold=True)
            end = right - canvas.text(right, HEADER / 2, "fitness", theme.muted, RIGHT, SMALL)
            canvas.text(x, HEADER / 2, "actions, tick by tick", theme.muted, room=end - x - MARGIN)
            reason = without_network(self.setup, self.moment)
            canvas.spots.append(Spot(QRectF(0, 0, right, HEADER), reason))
            box = QRectF(MARGIN, HEADER, right - MARGIN, canvas.height - HEADER - MARGIN)
            draw_plans(canvas, box, population, list(map(action_name, self.setup.actions)))

    def draw_still(self, canvas: Canvas) -> None:
        if diagram := self.diagram:
            genome, (words, meaning, room) = diagram.subject.genome, self._note
            self._draw_header(canvas, genome)
            if isinstance(diagram, Matrix):
                diagram.draw_names(canvas)
            y = room.center().y()
            canvas.text(room.left(), y, words, canvas.theme.muted, size=SMALL, room=room.width())
            canvas.spots.append(Spot(room, meaning))
            if self.strip and (population := self._population()):
                parts = self.strip, population, self.selection, genome, self.species_colour
                population_strip.draw_strip(canvas, *parts)

    def _ways_back(self) -> list[tuple[str, str, Callable[[], object]]]:
        ways: list[tuple[str, str, Callable[[], object]]] = []
        if self._heading != CHAMPION:
            ways.append(("Show champion", "Follow the champion again.", partial(self.pick, None)))
        return ways + self.way_back()

    def _lay_out_tools(self, row: QRectF, subject: Subject, visible: Visible) -> list[Button]:
        """The choice of view, the slider, and a note on what is left out."""
        is_matrix, keys = self.switches["matrix"], []
        for on, (label, meaning) in enumerate(_VIEWS):
            choose = partial(self.set_switch, "matrix", bool(on))
            keys.append(Button(label, meaning, choose, "key", on == is_matrix))
        if self.is_zoomed:
            keys.append(Button("Fit", "Show the whole network.", self.fit, "key"))
        elif self._layout.pinned and not is_matrix:
            keys.append(Button("Tidy", "Put dragged nodes back.", self.tidy, "key"))
        for place, key in enumerate(keys if self.interactive else ()):
            width = key_width(key.label)
            left = row.left() if place < len(_VIEWS) else row.right() - width
            keys[place] = replace(key, box=QRectF(left, row.top(), width, row.height()))
            row = row.adjusted(
                *((width + 3, 0, 0, 0) if place < len(_VIEWS) else (0, 0, -width - 3, 0))
            )
        total, drawn = int(visible.live.sum()), int((visible.links & visible.live).sum())
        self.slider.setVisible(self.interactive and not is_matrix and total > 1)
        if not self.slider.isHidden():
            track = QRectF(row.left() + 4, row.top(), min(0.3 * row.width(), 130), row.height())
            self.slider.setGeometry(self.graphics.viewportTransform().mapRect(track).toRect())
            row = row.adjusted(track.width() + 8, 0, 0, 0)
            if not self.slider.isSliderDown():
                self.slider.blockSignals(True)
                self.slider.setMaximum(total)
                self.slider.setValue(visible.limit)
                self.slider.blockSignals(False)
        folded = [subject.names[n] for n in range(subject.inputs) if not visible.nodes[n]]
        notes = [f"strongest {drawn:,} of {total:,} links"] * (drawn < total)
        notes += [f"{count(len(folded), 'input')} folded"] * bool(folded)
        lines = ["These inputs have no link on show. Switch on “unused” to see them.", *folded]
        meaning = "\n".join(shortened(lines, MOST_LISTED)) * bool(folded)
        if not notes and (idle := int((~visible.nodes & ~subject.useful)[subject.named :].sum())):
            notes = [f"{count(idle, 'hidden node')} unused"]
            meaning = "No output is reached from there. Switch on “unused” to see all."
        self._note = " · ".join(notes), meaning, row.adjusted(3, 0, 0, 0)
        return keys

    def _set_limit(self, limit: int) -> None:
        self._limit = limit
        self.set_switch("weak", limit == self.slider.maximum())

    def _usual_inputs(self) -> list[int]:
        if (population := self._population()) and (genomes := population.genomes):
            sources = genomes.links["source"][genomes.links["enabled"] == 1]
            self._usual.update(np.flatnonzero(np.bincount(sources)[: genomes.heads[0]["inputs"]]))
        return list(self._usual)

    def _lit(self) -> int | None:
        """The id of the node that the keyboard or the mouse is on."""
        if self.target is None or self.diagram is None:
            return self._hovered
        nodes = self.diagram.node_boxes()
        return self.diagram.subject.genome.nodes["id"][nodes[min(self.target, len(nodes) - 1)][0]]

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
        setup, inputs = self.setup, names[: genome.head["inputs"]]
        if setup.substrate:  # a CPPN is asked about links, and not about this tick
            return heading, Subject(genome, names, meaning=lambda _: _CPPN_INPUT)
        subject = Subject(genome, names, meaning=lambda n: input_meaning(names[n], inputs, setup))
        if why and why.forward.genome.head["id"] == genome.head["id"]:
            action = why.choice if why.is_contest else None
            return heading, replace(
                subject,
                genome=why.forward.genome,
                values=why.forward.values,
                action=action,
                why=why,
            )
        if decision and decision.genome is genome:
            is_choice = self.setup.is_contest and decision.amounts is None
            action = decision.action if is_choice and not decision.by_player else None
            return heading, replace(subject, values=decision.activations, action=action)
        scene = moment.scene
        # A recurrent network's values need its past.
        if self.setup.training or scene is None or not fits(genome, scene.input_names):
            return heading, subject
        if (kind := network_of(setup)) is None or setup.rates_moves:
            return heading, subject
        forward = ForwardPass(genome, kind.activation, scene.inputs)
        return heading, replace(subject, values=forward.values, action=ranking(forward, setup)[0])

    def _draw_header(self, canvas: Canvas, genome: Genome) -> None:
        theme, head, y, end = canvas.theme, genome.head, HEADER / 2, self._heading_end
        canvas.rounded(
            QRectF(MARGIN, y - 5, 10, 10), self.species_colour(head["species"]), radius=2
        )
        x = MARGIN + 22 + canvas.text(MARGIN + 15, y, self._heading, theme.text, bold=True)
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

    def _keys(self, subject: Subject) -> list[Key]:
        theme, genome, is_matrix = self.theme, subject.genome, self.switches["matrix"]
        size, mark = ("Depth of colour", "box") if is_matrix else ("Width", "thick")
        weights = f"{size} shows the size of a weight."
        if subject.why:
            about = f"{size} shows how much a link contributed. A figure is a node's whole share."
            about += " Each is for the output to which it gave most." * (len(subject.why.nodes) > 1)
            raises, lowers = effect_names(subject.why)
            return [
                Key(raises, theme.positive, mark, tip=about),
                Key(lowers, theme.negative, mark, tip=about),
                Key("no part", theme.faint, "thin", tip="Next to no part in what is explained."),
                Key("left out", theme.text, "cross", tip="Masked or disabled, here only."),
            ]
        keys = [
            Key("+", theme.positive, mark, tip=f"A positive weight. {weights}"),
            Key("−", theme.negative, mark, tip=f"A negative weight. {weights}"),
            Key("activations", theme.text, "dot", "activations",
                "A node fills as its value rises, and a link fades while it carries little."),
            Key("new", theme.new, "box", "new", "Genes gained when this genome was born."),
            Key("disabled", theme.faint, "dot" if is_matrix else "dashed", "disabled",
                "Links that are switched off. Where they are many, only their starts are drawn."),
        ]  # fmt: skip
        keys = [key for key in keys if not (is_matrix and key.switch == "activations")]
        if (self.setup and self.setup.training) or genome.recurrent_links().any():
            about = "Links that lead backwards or loop: the network's memory."
            keys.append(Key("recurrent", theme.muted, "arrow", "recurrent", about))
        if subject.gates:
            about = "It keeps its value while its gate, the link with a bar, brings nothing."
            keys.append(Key("memory", theme.text, "frame", tip=about))
        return [
            *keys,
            Key(
                "unused",
                theme.faint,
                "ring",
                "unused",
                "Genes that reach no output, and inputs without links.",
            ),
        ]

    def _member_at(self, point: QPointF) -> Genome | None:
        population = self._population()
        return population_strip.member_at(self.strip, population, point) if population else None

    def pick_next(self, by: int) -> None:
        """Move along the population's bars."""
        if (population := self._population()) and population.genomes and (found := self._subject()):
            order = by_species(population)
            here = population.genomes.heads["id"][order] == found[1].genome.head["id"]
            self.pick(population.genomes[order[(here.argmax() + by) % len(order)]])

    def tip_at(self, point: QPointF) -> str:
        if member := self._member_at(point):
            return f"{biography(member)}\n{PICKING}"
        if diagram := self.diagram:
            if (node := diagram.node_at(point)) is not None:
                return diagram.subject.node_tip(node)
            if (link := diagram.link_at(point)) is not None:
                return diagram.subject.link_tip(link)
        return super().tip_at(point)

    def is_clickable(self, point: QPointF) -> bool:
        return self._node_at(point) is not None or self.strip.contains(point)

    def targets(self) -> list[Spot]:
        if (diagram := self.diagram) is None:
            return []
        ids, about = diagram.subject.genome.nodes["id"].tolist(), diagram.subject.node_tip
        return [Spot(box, about(n), partial(self._ask, ids[n])) for n, box in diagram.node_boxes()]

    def fill_menu(self, menu: QMenu) -> None:
        if self._population():
            menu.addAction("Next genome\t]", partial(self.pick_next, 1))
            menu.addAction("Previous genome\t[", partial(self.pick_next, -1))
            menu.addAction("Show champion", partial(self.pick, None))
            menu.addSeparator()
        menu.addAction("Tidy the layout", self.tidy)
        super().fill_menu(menu)

    def key_handler(self, event: QKeyEvent) -> Callable[[], object] | None:
        if by := {"]": 1, "[": -1}.get(event.text()):
            return partial(self.pick_next, by)
        return super().key_handler(event)

    def hover(self, point: QPointF) -> None:
        super().hover(point)
        if (node := self._node_at(point)) != self._hovered and isinstance(self.diagram, Diagram):
            self._hovered = node
            self.redraw()

    def leaveEvent(self, event: object) -> None:
        self.hover(QPointF(-1, -1))

    def drag_at(self, point: QPointF) -> Drag | None:
        node = self._node_at(point)
        return None if node is None else partial(self._move, node)

    def click(self, point: QPointF, is_second: bool) -> None:
        """A click on a link asks about its target or, under an explanation, cuts it."""
        if (node := self._node_at(point)) is not None:
            self._ask(node)
        elif (diagram := self.diagram) and (place := diagram.link_at(point)) is not None:
            genome = diagram.subject.genome
            link = genome.links[place]
            if diagram.subject.why is None:
                self.select(self.selection.asking(int(genome.nodes["id"][link["target"]])))
            elif link["enabled"]:
                self.select(self.selection.cutting(int(link["innovation"])))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """For what lies outside the zoomed picture: the bars, and the matrix's names."""
        point = self.to_scene(event.position())
        if event.button() != Qt.MouseButton.LeftButton or self.box.geometry().contains(point):
            return
        if member := self._member_at(point):
            self.pick(member, event)
        else:
            self.click(point, False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.strip.contains(self.to_scene(event.position())) and (
            turn := event.angleDelta().y()
        ):
            self.pick_next(1 if turn < 0 else -1)

    def _node_at(self, point: QPointF) -> int | None:
        """Its id."""
        if self.diagram is None or (node := self.diagram.node_at(point)) is None:
            return None
        return int(self.diagram.subject.genome.nodes["id"][node])

    def _move(self, node: int, point: QPointF) -> None:
        if isinstance(self.diagram, Diagram):
            self._layout.pinned[node] = self.diagram.place_at(point)
            self.redraw()

    def _ask(self, node: int) -> None:
        """A node's second click goes back to the action."""
        is_again = self.why is not None and node == self.selection.question.node
        self.select(self.selection.asking(None if is_again else node))
