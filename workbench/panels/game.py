"""The Game panel: the frame, the score and the action, and what the agent foresaw or looked at."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar

import numpy as np
from PySide6.QtCore import QEvent, QMarginsF, QPointF, QRectF

from core.contracts.game import CALLS, RUNNING, WON, GridFrame, PixelFrame
from core.contracts.records import DECIDED, Scene
from core.neat.genome import Genome, Genomes
from core.runs.records import Moment
from workbench.model.selection import CHAMPION, Selection, champion
from workbench.panels.picture_view import PictureView
from workbench.panels.view import HEADER, MARGIN, PICKING, MomentView
from workbench.plots import attention, frames
from workbench.plots.buttons import Button, draw_key, key_width
from workbench.plots.canvas import (
    CENTRE,
    LARGE,
    Canvas,
    Spot,
    faded,
    figure,
    text_width,
)
from workbench.plots.legend import Key
from workbench.plots.names import action_name, biography, effect_names
from workbench.plots.rendered import draw_remark, draw_rendered
from workbench.plots.sources import draw_sources
from workbench.plots.tasks import draw_task
from workbench.shell.theme import DARK

_FIGURES = 180.0  # the header's room for the score and the tick


class GamePanel(MomentView, PictureView):
    title = "Game"
    hint = "The game appears here once a run starts, with the moves that the agent considers."
    zooms = False
    defaults: ClassVar = {
        "rollouts": True, "chosen": True, "patches": True, "importance": True, "sees": False,
    }  # fmt: skip
    paths: Sequence[tuple[frames.Trails, Genomes | list[Genome]]] = ()  # as drawn, topmost first
    _actions: Sequence[Button] = ()
    _room = QRectF()
    _header_end = 0.0
    pictures: Sequence[frames.Picture] = ()  # of a frame under attention, as drawn
    _pointer: QPointF | None = None

    def lay_out(self, width: float, height: float) -> list[Button]:
        self.paths, self._actions = (), ()
        self.fill(QRectF(0, 0, width, height))
        if (moment := self.moment) is None or (scene := moment.scene) is None:
            training = self.setup is not None and self.setup.training
            waiting = "The champion's episode appears here as soon as one has been played."
            self.message = waiting if training else self.hint
            return []
        ask = "Why?", "Light up what drove this action.", partial(self.select, self._asking_why())
        links = self.links(width - MARGIN, *[ask] * self.inspects)
        right = links[0].box.left() - 2 if links else width - MARGIN
        self._actions = self._action_keys(moment, right)
        self._header_end = self._actions[0].box.left() if self._actions else right
        top = HEADER + 15 * (moment.episode is not None)
        bottom = self.footer(self._keys(moment, scene, width), width, height)
        self._room = QRectF(MARGIN, top, width - 2 * MARGIN, max(bottom - top, 8))
        return [*links, *self._actions] if self.inspects else []

    def draw_picture(self, canvas: Canvas) -> None:
        if (moment := self.moment) is None or (scene := moment.scene) is None:
            return
        self._draw_header(canvas, scene)
        box, self.pictures = self._room, ()
        if moment.episode is not None:
            heading, genome = self.selection.subject(moment)
            is_picked = heading != CHAMPION and genome is moment.episode.genome
            caption = _caption(moment, is_picked, box.width())
            canvas.text(MARGIN, HEADER + 3, caption, canvas.theme.muted, room=box.width())
        if isinstance(scene.frame, GridFrame):
            box = self._draw_grid(canvas, box, moment, scene.frame)
        elif isinstance(scene.frame, PixelFrame):
            box = self._draw_pixels(canvas, box, scene, scene.frame)
        elif scene.frame.picture:
            box = draw_rendered(canvas, box, scene, moment.episode)
        else:
            box = draw_remark(canvas, box, scene.frame.remark)
            action = moment.decision.action if moment.decision else None
            draw_task(canvas, box, scene, action, moment.episode, self._outputs())
            return
        is_game = getattr(scene.frame, "task", "") != CALLS
        if scene.outcome != RUNNING and is_game:
            _draw_outcome(canvas, box, scene)

    @property
    def pointed(self) -> tuple[frames.Picture, int] | None:
        """The patch under the mouse or the keyboard's ring, and the picture that it lies in."""
        sight = self.moment.scene.sight if self.moment and self.moment.scene else None
        point = spot.box.center() if (spot := self._targeted()) else self._pointer
        for picture in self.pictures:
            if sight and point is not None and not self.why and picture.box.contains(point):
                return picture, attention.patch_at(picture, sight, point)
        return None

    def targets(self) -> list[Spot]:
        scene = self.moment.scene if self.moment else None
        if not (scene and scene.sight and self.pictures) or self.why:
            return super().targets()
        patches = dict.fromkeys(scene.sight.patches.tolist())
        boxes = (attention.patch_box(self.pictures[0], scene.sight, each) for each in patches)
        return [Spot(box, f"Patch {rank}") for rank, box in enumerate(boxes, 1)]

    def hover(self, point: QPointF) -> None:
        super().hover(point)
        self._point_at(point)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def _point_at(self, point: QPointF | None) -> None:
        before, self._pointer = self.pointed, point
        if self.pointed != before:
            self.redraw()

    def tip_at(self, point: QPointF) -> str:
        genome = self._genome_at(point)
        return super().tip_at(point) or (f"{biography(genome)}\n{PICKING}" if genome else "")

    def is_clickable(self, point: QPointF) -> bool:
        return super().is_clickable(point) or self._genome_at(point) is not None

    def click(self, point: QPointF, is_second: bool) -> None:
        if genome := self._genome_at(point):
            self.select(self.selection.of_genome(genome, is_second))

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

    def _draw_header(self, canvas: Canvas, scene: Scene) -> None:
        theme, y = canvas.theme, HEADER / 2
        x = MARGIN + canvas.text(MARGIN, y + 1, "Score ", theme.muted)
        x += max(canvas.text(x, y, figure(scene.score), theme.text, size=LARGE, bold=True), 30) + 8
        room, words = self._header_end - x - 6, f"episode's tick {scene.ticks:,}"
        longer = f"tick {scene.ticks:,} of episode {scene.episode + 1:,}"
        if scene.episode and text_width(longer) < room:
            words = longer
        elif text_width(words) > room:
            words = f"tick {scene.ticks:,}"
        canvas.text(x, y + 1, words, theme.muted, room=room)
        if not (self.inspects and canvas.interactive):  # or they are buttons
            for key in self._actions:
                draw_key(canvas, key)

    def _action_keys(self, moment: Moment, right: float) -> list[Button]:
        """The actions as a row of keys, or just the one taken."""
        names = [action_name(name) for name in self.setup.actions] if self.setup else []
        decision, why, room = moment.decision, self.why, right - _FIGURES
        if decision and decision.amounts is not None:
            return _in_row(self._amount_keys(names, decision.amounts, room), right)
        action, about = None, ""
        if decision:
            action = decision.action
            about = "The action you took." if decision.by_player else "The action taken."
        elif moment.scored and (rollouts := moment.scored.rollouts):
            action, about = rollouts.actions[moment.scored.best, 0], "The best action so far."
        shown = list(range(len(names))) if len(names) > 1 else []
        if sum(key_width(name) + 3 for name in names) > room:
            shown = [place for place in shown if place == action]
        keys = []
        for place in shown:
            rival, is_taken = None if place == action else place, bool(decision and place == action)
            words = "An action not taken. Click to see why not."
            words = f"{about} Click to see why." if rival is None else words
            is_instead = why and place == why.altered_choice != why.choice
            kind = "marked key" if is_instead or (place == action and not decision) else "key"
            ask = partial(self.select, self.selection.of_action(rival))
            box = QRectF(0, 0, key_width(names[place]), 0)
            keys.append(Button(names[place], words, ask, kind, is_taken, box))
        return _in_row(keys, right)

    def _amount_keys(self, names: list[str], amounts: np.ndarray, room: float) -> list[Button]:
        """Continuous actions, as many as fit. Each has a fixed width, so that they keep still."""
        genome, keys = self.moment and champion(self.moment), []
        widths = np.array([key_width(f"{name} +0.00") for name in names])
        for place in range(np.count_nonzero((widths + 3).cumsum() < room)):
            node = int(genome.head["inputs"]) + place if genome else None
            ask = partial(self.select, self.selection.of_action().asking(node))
            words = f"{names[place]} {amounts[place]:+.2f}".replace("-", "−")
            about, box = "The amount played. Click to see why.", QRectF(0, 0, widths[place], 0)
            keys.append(Button(words, about, ask, "key", box=box))
        return keys

    def _keys(self, moment: Moment, scene: Scene, width: float) -> list[Key]:
        if self.why and any(source.box for source in self.why.sources):
            tip = "What the network sensed here, and how much that added. Click one to mask it."
            raises, lowers = effect_names(self.why)
            return [
                Key(raises, DARK.positive, "frame", tip=tip),
                Key(lowers, DARK.negative, "frame", tip=tip),
                Key("masked", self.theme.muted, "cross", tip="Its inputs read 0, here only."),
            ]
        if scene.sight:
            return [
                Key("patches by rank", frames.LAST_PATCH, "frame", "patches",
                    "The patches whose places the network is given; 1 is the most important."),
                Key("importance", "", "heat", "importance",
                    "The votes that each patch gets. Point at one to see who gave them."),
                Key("what the network sees", frames.INK, "box", "sees",
                    "Only the chosen patches, with the zones that they fill around the player."),
            ]  # fmt: skip
        if not isinstance(scene.frame, GridFrame):
            return []
        population = moment.population
        bred = population is not None and population.genomes is not None
        mark, label = ("species", "rollouts by species") if bred else ("line", "rollouts")
        keys = [
            Key(label, self.species_colour(0), mark, "rollouts",
                "Where the avatar went in each imagined future; a dot is its end."),
            Key("chosen", frames.INK, "halo", "chosen",
                "The rollout whose first move is played; until then, the best so far."),
        ]  # fmt: skip
        if self.switches["rollouts"] and width > 330:
            wins = f"A rollout that wins: its fitness is over {DECIDED:,.0f}."
            keys.append(Key("wins", self.theme.muted, "ring", tip=wins))
            keys.append(Key("loses", self.theme.muted, "cross", tip="A rollout that loses."))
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
                    trails = frames.draw_rollouts(
                        canvas, picture, look.block, population, species, self.species_colour
                    )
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
                frames.draw_picked(
                    canvas, trails, place, self.species_colour(genome.head["species"])
                )

    def _outputs(self) -> list[str]:
        return list(map(action_name, self.setup.output_names)) if self.setup else []

    def _mask(self, source: str) -> None:
        self.select(self.selection.masking(source))

    def _draw_pixels(self, canvas: Canvas, room: QRectF, scene: Scene, frame: PixelFrame) -> QRectF:
        """The heat map, or else the second kind of zones, gets its own picture if there is room."""
        sight, (height, width, _) = scene.sight, frame.rgb.shape
        if scene.reconstruction:
            return frames.draw_reconstruction(
                canvas, room, frame.rgb, scene.reconstruction.rgb, len(scene.inputs)
            )
        if sight is None:
            return frames.draw_pixels(canvas, room, frame.rgb).box
        is_plain, rgb, whole = self.why is None, frame.rgb, room
        sees = self.switches["sees"]
        has_heat = is_plain and self.switches["importance"] and not sees
        axes = "yx" * (sees and attention.has_zones(scene))
        rgb = attention.chosen_only(sight.seen(frame), sight) if sees else rgb
        room = room.adjusted(0, 0, -attention.SCALE_WIDTH * has_heat, 0)
        half = min((room.width() - MARGIN) / 2, room.height() * width / height)
        second = None
        if (has_heat or axes) and half > 0.7 * room.height() * width / height:
            room = QRectF(room.center().x() - half - MARGIN / 2, room.top(), half, room.height())
            second = frames.draw_pixels(canvas, room.translated(half + MARGIN, 0), rgb >> has_heat)
        first = frames.draw_pixels(canvas, room, rgb)
        self.pictures = pictures = [first, second] if second else [first]
        if has_heat:
            frames.draw_heat(canvas, pictures[-1], sight, 1.0 if second else 0.5)
            attention.draw_scale(canvas, pictures[-1].box, sight)
        for picture, own in zip(pictures, axes if second else [axes], strict=False):
            for axis in own:
                attention.draw_zones(canvas, picture, scene, axis)
            attention.name_zones(canvas, picture, own)
        if self.why:
            draw_sources(canvas, first, self.why, self._outputs(), self._mask)
        elif self.switches["patches"]:
            frames.draw_patches(canvas, first, sight)
        if canvas.interactive and (pointed := self.pointed):
            attention.draw_pointed(canvas, pointed[0], whole, scene, pointed[1])
        return first.box


def _in_row(keys: list[Button], right: float) -> list[Button]:
    """Keys that have their widths, side by side up to `right`."""
    x, placed = right + 3 - sum(key.box.width() + 3 for key in keys), []
    for key in keys:
        placed.append(
            replace(key, box=QRectF(round(x), HEADER / 2 - 9, round(key.box.width()), 18))
        )
        x += key.box.width() + 3
    return placed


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
