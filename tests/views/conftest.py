"""Small records whose every figure is known, and a way to see what a panel draws."""

from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtGui import QImage

from core.contracts.game import RUNNING, GridFrame, Look, PixelFrame
from core.contracts.records import Decision, Generation, Rollouts, Scene, Sight
from core.neat.genome import HEAD, LINK, NODE, Genome, Genomes
from core.runs.history import History
from core.runs.records import Edit, Moment, Setup
from tests.neat.reference import feed_forward
from workbench.plots.canvas import Canvas

ACTIONS = ("ACTION_LEFT", "ACTION_RIGHT", "ACTION_NIL")
INPUTS = ("x", "<b>y</b>")


def genome(number=1, species=1, fitness=1.0, hidden=(), links=(), born=5):
    """`hidden` holds (id, depth); `links` holds (source, target, weight, enabled, born)."""
    nodes = np.zeros(5 + len(hidden), NODE)
    nodes["id"] = [*range(5), *(node for node, _ in hidden)]
    nodes["depth"] = [0, 0, 1, 1, 1, *(depth for _, depth in hidden)]
    genes = np.array([(w, k, a, b, at, on) for k, (a, b, w, on, at) in enumerate(links)], LINK)
    head = (fitness, number, 0, -1, born, species, 1, 2, 3, len(nodes), len(genes))
    return Genome(np.array(head, HEAD)[()], nodes, genes)


def population(number=5, fitness=(1.0, 3.0, 2.0)):
    """Three genomes of two species, which walk left, right and up from the middle."""
    links = [(0, 2, 1.0, 1, 1), (1, 3, -2.0, 1, 1), (0, 4, 0.5, 0, 1)]
    members = [genome(10 + k, 1 + k // 2, each, links=links) for k, each in enumerate(fitness)]
    heads = np.array([each.head for each in members], HEAD)
    genes = (
        np.concatenate([getattr(each, part) for each in members]) for part in ("nodes", "links")
    )
    ways = np.array([(-10, 0), (10, 0), (0, -10)])
    paths = (40, 30) + ways[:, None] * np.arange(4)[:, None]
    rollouts = Rollouts(np.full(3, 3), np.tile([[0], [1], [2]], 3), paths.astype(np.int16))
    best = int(np.argmax(fitness))
    genomes = Genomes(heads, *genes)
    return Generation(
        number, "neat", np.array(fitness), heads["species"], best, genomes, rollouts, bred=True
    )


def scene(ticks=0, score=0.0, outcome=RUNNING, frame=None, sight=None):
    frame = frame or GridFrame(np.array([[0, 40, 30, -1]], np.int32))
    return Scene(0, 0, ticks, score, outcome, frame, INPUTS, np.array([1.0, 0.5]), sight)


def pixel_scene():
    importance = np.zeros((41, 31), np.uint8)
    importance[30, 20] = 255
    sight = Sight(np.array([30 * 31 + 20, 5 * 31 + 5], np.int16), importance, 10, 5)
    return scene(frame=PixelFrame(np.full((210, 160, 3), (0, 90, 0), np.uint8)), sight=sight)


def moments(ticks=10, win_at=None, edit_at=None):
    """Two generations and a decision for each tick."""
    for tick in range(ticks):
        now = scene(tick, float(tick))
        for number in (2 * tick, 2 * tick + 1):
            scored = population(number, (tick, 1e6 if number == win_at else tick + 2.0, tick + 1.0))
            edits = (Edit(tick, number, "rhneat.threshold", 2.0),) * (number == edit_at)
            yield Moment(tick, number, now, scored=scored, population=scored, edits=edits)
        chosen = scored.genomes[1]
        values = feed_forward(chosen, now.inputs)
        decision = Decision(1, False, chosen, values, scored.rollouts.path(1))
        yield Moment(tick, number + 1, now, decision, population=scored)


def series(moments):
    history = History()
    for moment in moments:
        history.add(moment)
    return history.series(10_000)


@pytest.fixture
def records():
    tiles = np.full((1, 5, 4, 4, 4), (200, 0, 0, 255), np.uint8)
    look = Look(90, 70, 10, ("avatar",), tiles)
    setup = Setup({"run.agent": "rhneat"}, "Test", False, ACTIONS, look)
    makers = (genome, population, scene, pixel_scene, moments, series)
    return SimpleNamespace(setup=setup, **{maker.__name__: maker for maker in makers})


@pytest.fixture
def panel(qtbot, records):
    def make(kind, setup=records.setup, size=(520, 360)):
        view = kind()
        qtbot.addWidget(view)
        view.resize(*size)
        view.show_setup(setup)
        view.show()
        return view

    return make


@pytest.fixture
def see(monkeypatch):
    """Paints a panel afresh, and gives its words and its pixels."""
    words = []

    def listen(name, place):
        original = getattr(Canvas, name)

        def spy(*arguments, **options):
            words.append(arguments[place])
            return original(*arguments, **options)

        monkeypatch.setattr(Canvas, name, spy)

    listen("text", 3)
    listen("message", 1)

    def look(view):
        words.clear()
        view.redraw()
        image = view.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
        for bar in getattr(view, "legends", ()):
            words.extend(key.label for key, _, _ in bar.entries if not bar.isHidden())
        pixels = np.array(image.constBits()).reshape(image.height(), -1, 4)[..., :3].astype(int)

        def where(colour, tolerance=30):
            """(x, y) of each pixel close to a colour."""
            near = np.abs(pixels - list(bytes.fromhex(colour[1:]))).max(axis=2) <= tolerance
            return np.argwhere(near)[:, ::-1]

        return SimpleNamespace(words=list(words), text="|".join(words), pixels=pixels, where=where)

    return look
