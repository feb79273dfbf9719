"""The Game panel: the frame, the score and the action, and what the agent foresaw or looked at."""

import math
from collections.abc import Sequence
from functools import partial
from typing import ClassVar

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent

from core.contracts.game import RUNNING, WON, GridFrame, PixelFrame
from core.contracts.records import DECIDED, Scene
from core.neat.genome import Genome, Genomes
from core.runs.records import Moment
from workbench.model.selection import CHAMPION, Selection, champion
from workbench.panels.view import HEADER, MARGIN, PICKING, MomentView
from workbench.plots import frames
from workbench.plots.canvas import (
    CENTRE,
    LARGE,
    RIGHT,
    SMALL,
    Canvas,
    Spot,
    faded,
    figure,
    text_width,
)
from workbench.plots.legend import Key
from workbench.plots.names import action_name, biography, effect_names
from workbench.plots.sources import draw_sources
from workbench.plots.tasks import draw_task
from workbench.shell.theme import DARK, species_colour


class GamePanel(MomentView):
    title = "Game"
    hint = "The game appears here once a run starts, with the moves that the agent considers."
    defaults: ClassVar = {"rollouts": True, "chosen": True, "patches": True, "importance": True}
    paths: Sequence[tuple[frames.Trails, Genomes | list[Genome]]] = ()  # as drawn, topmost first

    def draw(self, canvas: Canvas) -> None:
        moment, self.paths = self.moment, ()
        if moment is None or (scene := moment.scene) is None:
            training = self.setup is not None and self.setup.training
            waiting = "The champion's episode appears here as soon as one has been played."
            canvas.message(waiting if training else self.hint)
            return
        self._draw_header(canvas, moment, scene)
        top = HEADER
        if moment.episode is not None:
            room = canvas.width - 2 * MARGIN
            heading, genome = self.selection.subject(moment)
            is_picked = heading != CHAMPION and genome is moment.episode.genome
            caption = _caption(moment, is_picked, room)
            canvas.text(MARGIN, top + 3, caption, canvas.theme.muted, room=room)
            top += 15
        bottom = self.draw_footer(canvas, self._keys(canvas, moment, scene))
        box = QRectF(MARGIN, top, canvas.width - 2 * MARGIN, max(bottom - top, 8))
        if isinstance(scene.frame, GridFrame):
            box = self._draw_grid(canvas, box, moment, scene.frame)
        elif isinstance(scene.frame, PixelFrame):
            box = self._draw_pixels(canvas, box, scene, scene.frame)
        else:
            action = moment.decision.action if moment.decision else None
            draw_task(canvas, box, scene, action, moment.episode)
            return
        if scene.outcome != RUNNING:
            _draw_outcome(canvas, box, scene)

    def tip_at(self, point: QPointF) -> str:
        genome = self._genome_at(point)
        return super().tip_at(point) or (f"{biography(genome)}\n{PICKING}" if genome else "")

    def is_clickable(self, point: QPointF) -> bool:
        return super().is_clickable(point) or self._genome_at(point) is not None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, is_left = event.position(), event.button() == Qt.MouseButton.LeftButton
        if is_left and not self.spot_at(point) and (genome := self._genome_at(point)):
            self.pick(genome, event)
        else:
            super().mousePressEvent(event)

    def _genome_at(self, point: QPointF) -> Genome | None:
        """The one whose path is at a point, as it was drawn: the run may since have moved on."""
        for trails, genomes in self.paths if self.inspects else ():
            if (place := trails.at(point)) is not None:
                return genomes[place]
        return None

    def _asking_why(self) -> Selection:
        """About the genome whose play is on show."""
        moment, selection = self.moment, self.selection
        if moment and moment.episode and selection.subject(moment)[1] is moment.episode.genome:
            return selection.asking()
        return selection.of_action()

    def _ask_why(self, box: QRectF, tip: str, rival: int | None = None) -> Spot:
        if not self.inspects:
            return Spot(box, tip)
        ask = partial(self.select, self.selection.of_action(rival))
        return Spot(box, f"{tip} Click to see why{'' if rival is None else ' not'}.", ask)

    def _draw_header(self, canvas: Canvas, moment: Moment, scene: Scene) -> None:
        theme, y = canvas.theme, HEADER / 2
        x = MARGIN + canvas.text(MARGIN, y + 1, "Score ", theme.muted)
        x += max(canvas.text(x, y, figure(scene.score), theme.text, size=LARGE, bold=True), 30) + 8
        end = self._draw_actions(canvas, moment)
        words = f"episode's tick {scene.ticks:,}"
        longer = f"tick {scene.ticks:,} of episode {scene.episode + 1:,}"
        if scene.episode and text_width(longer) < end - x - 6:
            words = longer
        canvas.text(x, y + 1, words, theme.muted, room=end - x - 6)

    def _draw_actions(self, canvas: Canvas, moment: Moment) -> float:
        """The actions as a row of keys, or just the one taken. Returns where they begin."""
        theme, right = canvas.theme, canvas.width - MARGIN
        names = [action_name(name) for name in self.setup.actions] if self.setup else []
        if self.inspects and canvas.interactive:
            width = canvas.text(right, HEADER / 2, "Why?", theme.positive, RIGHT)
            link = QRectF(right - width, 0, width + MARGIN, HEADER)
            ask = partial(self.select, self._asking_why())
            canvas.spots.append(Spot(link, "Light up what drove this action.", ask))
            right -= width + 6
        if moment.decision and moment.decision.amounts is not None:
            return self._draw_amounts(canvas, right, names, moment.decision.amounts)
        if len(names) < 2:
            return right
        action, tip = None, "The action is chosen when the planner's budget is spent."
        if moment.decision:
            action = moment.decision.action
            tip = "The action you took." if moment.decision.by_player else "The action taken."
        elif moment.scored and (rollouts := moment.scored.rollouts):
            action, tip = rollouts.actions[moment.scored.best, 0], "The best action so far."
        shown, why = dict(enumerate(names)), self.why
        if sum(text_width(name, SMALL) + 13 for name in names) > right - 145:
            shown = {} if action is None else {action: names[action]}
        for place, name in reversed(shown.items()):
            key = QRectF(0, HEADER / 2 - 8.5, text_width(name, SMALL) + 10, 17)
            key.moveRight(right)
            taken = place == action and moment.decision is not None
            is_instead = why and place == why.altered_choice != why.choice
            edge = theme.accent if place == action else theme.text if is_instead else None
            canvas.rounded(key, theme.accent if taken else theme.raised, edge)
            ink = frames.INK if taken else theme.text if place == action else theme.muted
            canvas.text(right - 5, key.center().y(), name, ink, RIGHT, SMALL)
            about = (tip, None) if place == action else ("An action not taken.", place)
            canvas.spots.append(self._ask_why(key, *about))
            right = key.left() - 3
        return right

    def _draw_amounts(
        self, canvas: Canvas, right: float, names: list[str], amounts: np.ndarray
    ) -> float:
        """Continuous actions, as many as fit. Each has a fixed width, so that they keep still."""
        genome = self.moment and champion(self.moment)
        widths = np.cumsum([text_width(f"{name} +0.00", SMALL) + 13 for name in names])
        for place in reversed(range(np.count_nonzero(widths < right - 90))):
            key = QRectF(0, HEADER / 2 - 8.5, text_width(f"{names[place]} +0.00", SMALL) + 10, 17)
            key.moveRight(right)
            canvas.rounded(key, canvas.theme.raised)
            words = f"{names[place]} {amounts[place]:+.2f}".replace("-", "−")
            canvas.text(right - 5, key.center().y(), words, canvas.theme.text, RIGHT, SMALL)
            if genome and self.inspects:
                node = int(genome.head["inputs"]) + place
                ask = partial(self.select, self.selection.of_action().asking(node))
                canvas.spots.append(Spot(key, "The amount played. Click to see why.", ask))
            right = key.left() - 3
        return right

    def _keys(self, canvas: Canvas, moment: Moment, scene: Scene) -> list[Key]:
        if self.why and any(source.box for source in self.why.sources):
            tip = "What the network sensed here, and how much that added. Click one to mask it."
            raises, lowers = effect_names(self.why)
            return [
                Key(raises, DARK.positive, "frame", tip=tip),
                Key(lowers, DARK.negative, "frame", tip=tip),
                Key("masked", canvas.theme.muted, "cross", tip="Its inputs read 0, here only."),
            ]
        if scene.sight:
            return [
                Key("patches by rank", frames.LAST_PATCH, "frame", "patches",
                    "The patches whose places the network is given; 1 is the most important."),
                Key("importance", "", "heat", "importance",
                    "How much attention each patch gets, from this frame's least to its most."),
            ]  # fmt: skip
        if not isinstance(scene.frame, GridFrame):
            return []
        population = moment.population
        bred = population is not None and population.genomes is not None
        mark, label = ("species", "rollouts by species") if bred else ("line", "rollouts")
        keys = [
            Key(label, species_colour(0), mark, "rollouts",
                "Where the avatar went in each imagined future; a dot is its end."),
            Key("chosen", frames.INK, "halo", "chosen",
                "The rollout whose first move is played; until then, the best so far."),
        ]  # fmt: skip
        if self.switches["rollouts"] and canvas.width > 330:
            wins = f"A rollout that wins: its fitness is over {DECIDED:,.0f}."
            keys.append(Key("wins", canvas.theme.muted, "ring", tip=wins))
            keys.append(Key("loses", canvas.theme.muted, "cross", tip="A rollout that loses."))
        return keys

    def _draw_grid(self, canvas: Canvas, room: QRectF, moment: Moment, frame: GridFrame) -> QRectF:
        assert self.setup is not None and self.setup.look is not None and moment.scene is not None
        look, population = self.setup.look, moment.population
        picture = frames.draw_grid(canvas, room, frame, look)
        if moment.scene.outcome != RUNNING:
            return picture.box  # the last rollouts began in an earlier frame
        path: np.ndarray | None = moment.decision.path if moment.decision else None
        trails = None
        paths: list[tuple[frames.Trails, Genomes | list[Genome]]] = []
        with canvas.clipped(picture.box.marginsAdded(QMarginsF(3, 3, 3, 3))):
            if population and population.rollouts:
                if self.switches["rollouts"] and self.why is None:
                    species = self.selection.species
                    trails = frames.draw_rollouts(canvas, picture, look.block, population, species)
                    paths += [(trails, population.genomes)] if population.genomes else []
                if moment.decision is None:
                    path = population.rollouts.path(population.best)
            if path is not None and self.switches["chosen"]:
                chosen = frames.draw_chosen(canvas, picture, look.block, path)
                if genome := champion(moment):
                    paths.insert(0, (chosen, [genome]))
            if trails:
                self._draw_picked(canvas, trails, moment)
        self.paths = paths
        if path is not None:
            frames.uncover(canvas, picture, frame, look, path[0])
        if self.why:
            draw_sources(canvas, picture, self.why, self._outputs(), self._mask)
        return picture.box

    def _draw_picked(self, canvas: Canvas, trails: frames.Trails, moment: Moment) -> None:
        selection, genomes = self.selection, moment.population and moment.population.genomes
        if not genomes or (selection.genome, selection.other, selection.species) == (None,) * 3:
            return
        for genome in filter(None, (selection.other, selection.subject(moment)[1])):
            for place in np.flatnonzero(genomes.heads["id"] == genome.head["id"]).tolist():
                frames.draw_picked(canvas, trails, place, species_colour(genome.head["species"]))

    def _outputs(self) -> list[str]:
        return list(map(action_name, self.setup.output_names)) if self.setup else []

    def _mask(self, source: str) -> None:
        self.select(self.selection.masking(source))

    def _draw_pixels(self, canvas: Canvas, room: QRectF, scene: Scene, frame: PixelFrame) -> QRectF:
        """The heat map gets a picture of its own where there is room for two."""
        sight, (height, width, _) = scene.sight, frame.rgb.shape
        heat = sight if self.switches["importance"] and self.why is None else None
        half = min((room.width() - MARGIN) / 2, room.height() * width / height)
        if heat and half > 0.75 * room.height() * width / height:
            room = QRectF(room.center().x() - half - MARGIN / 2, room.top(), half, room.height())
            beside = room.translated(half + MARGIN, 0)
            frames.draw_heat(canvas, frames.draw_pixels(canvas, beside, frame.rgb >> 1), heat, 1.0)
            heat = None
        picture = frames.draw_pixels(canvas, room, frame.rgb)
        if heat:
            frames.draw_heat(canvas, picture, heat, 0.5)
        if sight and self.why:
            draw_sources(canvas, picture, self.why, self._outputs(), self._mask)
        elif sight and self.switches["patches"]:
            frames.draw_patches(canvas, picture, sight)
        return picture.box


def _caption(moment: Moment, is_picked: bool, room: float) -> str:
    episode = moment.episode
    assert episode is not None
    score, mean = figure(episode.score), figure(episode.mean)
    if is_picked and episode.genome:
        return f"Genome #{episode.genome.head['id']}: this episode scores {score}"
    if math.isnan(episode.mean):
        return f"Before training: this episode scores {score}"
    captions = (
        f"Champion of generation {episode.generation:,}: this episode scores {score}, "
        f"its mean on unseen seeds is {mean}",
        f"Champion of generation {episode.generation:,} · scores {score} · mean {mean}",
        f"Gen. {episode.generation:,} · scores {score} · mean {mean}",
    )
    return next((caption for caption in captions if text_width(caption) <= room), captions[-1])


def _draw_outcome(canvas: Canvas, picture: QRectF, scene: Scene) -> None:
    word, colour = ("Won", DARK.good) if scene.outcome == WON else ("Game over", frames.INK)
    words = f"{word} · {figure(scene.score)}"
    plate = QRectF(0, 0, text_width(words, LARGE, True) + 24, 30)
    plate.moveCenter(picture.center())
    canvas.rounded(plate, faded(frames.HALO, 0.85), colour, 6)
    canvas.text(plate.center().x(), plate.center().y(), words, colour, CENTRE, LARGE, bold=True)
