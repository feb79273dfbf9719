"""The Game panel: the frame, the score and the action, and what the agent foresaw or looked at."""

import math
from typing import ClassVar

import numpy as np
from PySide6.QtCore import QMarginsF, QRectF

from core.games.contract import RUNNING, WON, GridFrame, PixelFrame
from core.rollouts.records import DECIDED, Scene
from core.runs.records import Moment
from workbench.drawing import frames
from workbench.drawing.canvas import (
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
from workbench.drawing.legend import Key
from workbench.drawing.tasks import draw_task
from workbench.panels.view import HEADER, MARGIN, MomentView, action_name
from workbench.theme import DARK, species_colour


class GamePanel(MomentView):
    title = "Game"
    hint = "The game appears here once a run starts, with the moves that the agent considers."
    defaults: ClassVar = {"rollouts": True, "chosen": True, "patches": True, "importance": True}

    def draw(self, canvas: Canvas) -> None:
        moment = self.moment
        if moment is None or (scene := moment.scene) is None:
            training = self.setup is not None and self.setup.training
            waiting = "The champion's episode appears here as soon as one has been played."
            canvas.message(waiting if training else self.hint)
            return
        self._draw_header(canvas, moment, scene)
        top = HEADER
        if moment.episode is not None:
            room = canvas.width - 2 * MARGIN
            canvas.text(MARGIN, top + 3, _caption(moment, room), canvas.theme.muted, room=room)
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

    def _draw_header(self, canvas: Canvas, moment: Moment, scene: Scene) -> None:
        theme, y = canvas.theme, HEADER / 2
        x = MARGIN + canvas.text(MARGIN, y + 1, "Score ", theme.muted)
        x += max(canvas.text(x, y, figure(scene.score), theme.text, size=LARGE, bold=True), 30) + 8
        end = self._draw_actions(canvas, moment)
        words = f"tick {scene.ticks:,}"
        longer = f"{words} · episode {scene.episode + 1:,}"
        if scene.episode and text_width(longer) < end - x - 6:
            words = longer
        canvas.text(x, y + 1, words, theme.muted, room=end - x - 6)

    def _draw_actions(self, canvas: Canvas, moment: Moment) -> float:
        """The actions as a row of keys, or just the one taken. Returns where they begin."""
        theme, right = canvas.theme, canvas.width - MARGIN
        names = [action_name(name) for name in self.setup.actions] if self.setup else []
        if len(names) < 2:
            return right
        action, tip = None, "The action is chosen when the planner's budget is spent."
        if moment.decision:
            action = moment.decision.action
            tip = "The action you took." if moment.decision.by_player else "The action taken."
        elif moment.scored and (rollouts := moment.scored.rollouts):
            action, tip = rollouts.actions[moment.scored.best, 0], "The best action so far."
        shown = dict(enumerate(names))
        if sum(text_width(name, SMALL) + 13 for name in names) > canvas.width - 170:
            shown = {} if action is None else {action: names[action]}
        for place, name in reversed(shown.items()):
            key = QRectF(0, HEADER / 2 - 8.5, text_width(name, SMALL) + 10, 17)
            key.moveRight(right)
            taken = place == action and moment.decision is not None
            edge = theme.accent if place == action else None
            canvas.rounded(key, theme.accent if taken else theme.raised, edge)
            ink = frames.INK if taken else theme.text if place == action else theme.muted
            canvas.text(right - 5, key.center().y(), name, ink, RIGHT, SMALL)
            canvas.spots.append(Spot(key, tip if place == action else "An action not taken."))
            right = key.left() - 3
        return right

    def _keys(self, canvas: Canvas, moment: Moment, scene: Scene) -> list[Key]:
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
        stage = frames.draw_grid(canvas, room, frame, look)
        if moment.scene.outcome != RUNNING:
            return stage.box  # the last rollouts began in an earlier frame
        path: np.ndarray | None = moment.decision.path if moment.decision else None
        with canvas.clipped(stage.box.marginsAdded(QMarginsF(3, 3, 3, 3))):
            if population and population.rollouts:
                if self.switches["rollouts"]:
                    frames.draw_rollouts(canvas, stage, look.block, population, self.species)
                if moment.decision is None:
                    path = population.rollouts.path(population.best)
            if path is not None and self.switches["chosen"]:
                frames.draw_chosen(canvas, stage, look.block, path)
        if path is not None:
            frames.uncover(canvas, stage, frame, look, path[0])
        return stage.box

    def _draw_pixels(self, canvas: Canvas, room: QRectF, scene: Scene, frame: PixelFrame) -> QRectF:
        """The heat map gets a picture of its own where there is room for two."""
        sight, (height, width, _) = scene.sight, frame.rgb.shape
        heat = sight if self.switches["importance"] else None
        half = min((room.width() - MARGIN) / 2, room.height() * width / height)
        if heat and half > 0.75 * room.height() * width / height:
            room = QRectF(room.center().x() - half - MARGIN / 2, room.top(), half, room.height())
            beside = room.translated(half + MARGIN, 0)
            frames.draw_heat(canvas, frames.draw_pixels(canvas, beside, frame.rgb >> 1), heat, 1.0)
            heat = None
        stage = frames.draw_pixels(canvas, room, frame.rgb)
        if heat:
            frames.draw_heat(canvas, stage, heat, 0.5)
        if sight and self.switches["patches"]:
            frames.draw_patches(canvas, stage, sight)
        return stage.box


def _caption(moment: Moment, room: float) -> str:
    episode = moment.episode
    assert episode is not None
    score, mean = figure(episode.score), figure(episode.mean)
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
