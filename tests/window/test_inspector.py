"""The shared selection and the inspector, through clicks in the real window."""

from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QAbstractButton

from core import Recorder, Recording, load_plugin
from core.plugins.loading import forget_plugins
from tests.recording.golden import DATA
from tests.recording.helpers import HYBRID, begin, drive
from tests.views import mouse
from tests.window.user import PLAY, XOR, headless, story
from workbench.model.champion import save_champion
from workbench.plots.canvas import Canvas, figure, signed

VARIED = PLAY | {"rhneat.first_links": 8, "rhneat.population": 24, "rhneat.threshold": 14.0}
VARIED |= {"planner.budget_unit": "generations", "planner.generations": 2}


class Student:
    def __init__(self, user, words):
        self.user, self._words, self.stage = user, words, user.window.stage
        self.view = self.stage.inquiry.panel.view

    @property
    def selection(self):
        return self.stage.inquiry.selection

    @property
    def why(self):
        self.user.frames(2)
        return self.stage.game.why

    def read(self):
        """The inspector's words."""
        self.user.frames(2)
        self.user.wait(lambda: not self.view.is_loading)
        self._words.clear()
        self.view.redraw()
        self.view.grab()
        return " ".join(self._words)

    def find(self, view, words):
        """A button, or else a spot, whose tip has these words."""
        view.grab()
        spot = next((spot for spot in view.spots if words in spot.tip), None)
        buttons = (each for each in view.findChildren(QAbstractButton) if each.isVisible())
        return next((each for each in buttons if words in each.toolTip()), spot)

    def spot(self, view, words):
        self.user.frames(2)
        self.user.wait(lambda: self.find(view, words))
        return self.find(view, words)

    def click(self, view, words):
        if isinstance(found := self.spot(view, words), QAbstractButton):
            self.user.click(found)
            self.user.frames(3)
        else:
            self.click_at(view, found.box.center())

    def click_at(self, view, point, keys=mouse.NO_KEYS):
        mouse.click(view, point, keys)
        self.user.frames(3)

    def drag_threshold(self, share):
        box = self.spot(self.view, "Drag to try").box
        start = box.topRight() + QPointF(-10, 40)
        mouse.drag(self.view, start, QPointF(box.left() + share * box.width(), box.center().y()))
        return self.view.page.threshold

    def open(self, name):
        self.user.window.docks.bring(name)
        return self.stage.views[name]


@pytest.fixture
def student(user, monkeypatch):
    words, text, message = [], Canvas.text, Canvas.message
    monkeypatch.setattr(Canvas, "text", lambda *a, **k: words.append(a[3]) or text(*a, **k))
    monkeypatch.setattr(Canvas, "message", lambda *a: words.append(a[1]) or message(*a))
    yield Student(user, words)
    assert [each.notice for each in user.window.notices.cards if each.notice.kind == "error"] == []


def test_an_action_is_explained_and_tried_without_its_causes(user, student):
    game, genome, dock = student.stage.game, student.stage.genome, user.window.docks["inspector"]
    user.play_to(6, VARIED)
    user.bench.playback.seek_time(5)  # the pause comes at no fixed tick
    user.frames()
    assert not dock.isVisible() and student.why is None
    student.click(game, "The action taken")
    why, action = student.why, user.moment.decision.action
    assert dock.isVisible() and why.choice == action and genome.diagram.subject.why is why
    assert f"Why {user.bench.playhead.setup.actions[action][7:].lower()}" in student.read()

    student.click(game, "Click to mask")
    student.click(student.view, "Untick")
    link = int((abs(why.links) * ~student.why.cut).argmax())
    ends = [why.forward.genome.links[end][link] for end in ("source", "target")]
    diagram = genome.diagram
    along = (QPointF(*each) for each in np.linspace(*diagram.points[ends], 20).round())
    along = (at for at in along if not genome.spot_at(at))
    free = (at for at in along if diagram.node_at(at) is None and diagram.link_at(at) == link)
    student.click_at(genome, next(free))
    assert student.why.masked and student.why.cut[link] and "The action would" in student.read()

    student.click_at(genome, QPointF(*genome.diagram.points[ends[0]]))
    assert (student.why.nodes, student.why.rival) == ((ends[0],), None)
    user.press("End", "P")
    user.wait(lambda: user.moment.tick > 12)
    assert student.why.altered is None and student.why.scene is user.moment.scene
    student.click(student.view, "Click to ask why")
    user.window.stage.inquiry.select(student.selection.masking("x"))
    assert not user.bench.playhead.moving
    user.press("Esc")
    user.settle()
    assert not dock.isVisible() and student.why is None
    told = story(user.bench.recording)
    assert told == story(headless(VARIED, user.moment.tick + 1))[: len(told)]


def test_paths_and_bands_open_genomes_which_can_be_compared(user, student):
    game, genome, chart = (student.stage.views[name] for name in ("game", "genome", "species"))
    user.play_to(8, VARIED)
    user.press("Left")
    user.frames()
    (chosen, _), (trails, genomes) = game.paths
    ends = [QPointF(*end) for end in trails.ends]
    clear = [n for n, end in enumerate(ends) if trails.at(end) == n and chosen.at(end) is None]
    place = next(n for n in clear if genomes[n].head["parent"] >= 0)
    head = genomes[place].head
    student.click_at(game, ends[place])
    words = student.read()
    assert genome.picked == head["id"] and chart.selection.species == head["species"]
    assert f"Genome #{head['id']}" in words and f"#{head['parent']}" in words
    assert "Mutations" in words and "not recorded" not in words
    student.click(student.view, "The child has its structure")
    assert genome.picked == head["parent"]

    student.click_at(genome, genome.strip.center(), Qt.KeyboardModifier.ShiftModifier)
    assert genome.picked == head["parent"] and student.selection.other is not None
    assert all(each in student.read() for each in ("Distance", "threshold 14", "matching"))

    user.wait(lambda: chart.grab() and chart.plotted and chart.plotted[0].span[1] > 14)
    point = chart.plotted[0].point(5, 0.5)
    generation = chart.plotted[0].layer_at(point)[0]  # a long run's columns are thinned
    student.click_at(chart, point)
    population = user.moment.population
    assert (population.number, student.selection.species) == (generation, population.species.min())
    best = population.fitness[population.species == population.species.min()].max()
    assert genome.diagram.subject.genome.head["fitness"] == best
    assert "best of its species" in student.read()


def test_a_threshold_is_previewed_then_applied_or_forked(user, student):
    user.window.resize(1366, 700)  # a narrower Species panel has no room for the link
    user.play_to(6, VARIED)
    student.click(student.stage.views["species"], "See the distances")
    page, actual = student.view.pages["Threshold"], user.moment.population.species
    assert page.species.tolist() == actual.tolist() and "estimate" not in student.read()
    value = student.drag_threshold(0.03)
    count = len(set(page.species))
    assert count > len(set(actual)) and f"{figure(value)} gives {count} species" in student.read()
    assert user.bench.settings["rhneat.threshold"] == 14
    student.click(student.view, "from its next generation")
    assert "sorted before the change" in student.read()
    user.press("Up", "Up")
    user.settle()
    assert [(each.key, each.value) for each in user.bench.recording.edits()] == [
        ("rhneat.threshold", value)
    ]
    assert page.species.tolist() == user.moment.population.species.tolist()

    user.scrub(2)
    assert "Threshold 14 " in student.read()
    value = student.drag_threshold(0.5)
    user.opens(student.click, student.view, "starts a branch")
    user.wait(lambda: user.bench.settings["rhneat.threshold"] == value)
    assert user.bench.recording.origin[1] == 2


def test_training_is_explained_to_its_end_and_restarted_with_a_threshold(user, student):
    user.start(XOR | {"training.tune": 2})
    user.wait(lambda: user.bench.live.finished and user.moment.population.number == 9)
    user.pause()
    user.bench.playhead.seek_episode(3)
    user.press("Y")
    student.click(student.view, "Untick")
    assert "a xor b would" in student.read()
    student.click_at(student.stage.genome, student.stage.genome.strip.center())
    assert "CMA-ES drew" in student.read() and "not recorded" not in student.read()
    user.press("T")
    assert "Generation 7" in student.read() and "estimate" not in student.read()
    value = student.drag_threshold(0.2)
    user.opens(student.click, student.view, "starts it again")
    assert user.bench.playhead.setup.settings["neat.threshold"] == value


def test_a_recurrent_network_is_explained_in_training_and_as_a_saved_agent(user, student, tmp_path):
    user.bench.workers = 0
    user.start(HYBRID | {"training.generations": 1, "training.tune": 0})
    user.wait(lambda: user.bench.live.finished)
    user.pause()
    user.bench.playhead.seek_episode(9)
    user.press("Y")
    student.click(student.stage.game, "Click to mask patch")
    assert len(student.why.masked) >= 2 and "memory" in student.read()

    save_champion(user.bench, agent := tmp_path / "agent.json")
    user.wait(lambda: any("Saved" in each for each in user.notices))
    user.start({"run.game": "ALE/Seaquest-v5", "run.agent": str(agent)}, 1.0)
    user.wait(lambda: user.moment.tick > 15)
    user.pause()
    for keys in ((), ("Home", "Right", "Right")):  # the tick before is in memory, or on the disk
        user.press(*keys)
        assert student.why.choice == user.moment.decision.action and student.why.traces[0].memory
    user.press("T")
    assert "plays alone" in student.read()


def test_a_joysticks_whole_action_is_explained(user, student):
    user.play_to(12, dict.fromkeys(("run.game", "run.agent"), "ALE/SpaceInvaders-v5"))
    user.bench.playback.seek_time(10)
    user.press("Y")
    why, words = student.why, student.read()
    action = user.bench.playhead.setup.actions[user.moment.decision.action].lower()
    assert f"Why {action}?" in words and "vertical unused" in words and len(why.nodes) == 3
    assert all(signed(share) in words for share in why.shares(why.sources[0]))
    idle = next(each for each in why.sources if not any(why.shares(each)))
    student.stage.inquiry.select(student.selection.masking(idle.name))
    assert f"would still be {action}." in student.read()
    student.click(student.view, "Click to explain it")
    assert f"tanh(2.5 × {why.traces[0].total:.4g}) =".replace("-", "−") in student.read()


def test_continuous_actions_are_all_explained(user, student):
    user.bench.workers = 0
    values = {"run.game": "LunarLanderContinuous-v3", "neat.population": 6, "neat.elites": 1}
    values |= {"training.generations": 1, "training.tune": 0, "training.episode_steps": 10}
    user.start(values | {"training.episodes": 1, "training.unseen_episodes": 1})
    user.wait(lambda: user.bench.live.finished)
    user.pause()
    user.bench.playhead.seek_episode(3)
    user.press("Y")
    words, amounts = student.read(), user.moment.decision.amounts
    assert "Why these amounts?" in words and len(student.why.traces) == len(amounts) == 2
    assert all(f"plays {signed(amount)}" in words for amount in amounts)


def test_a_picked_xor_genome_plays_with_the_activation_of_its_generation(user, student, tmp_path):
    with begin(XOR) as run, Recorder(run, path := tmp_path / "xor.neatbench") as recorder:
        drive(run, recorder, 4)
        run.edit("neat.activation", "gauss")
        drive(run, recorder)
    user.opens(user.bench.runs.open_recording, path)
    genome = student.stage.genome
    for generation in (3, 4, 7):
        user.bench.playback.seek_time(generation)
        user.frames(8)
        champion = user.moment.episode
        student.click_at(genome, genome.strip.center())
        picked, episode = student.selection.genome, user.moment.episode
        assert episode.genome is picked and episode.score == pytest.approx(picked.head["fitness"])
        assert student.spot(student.stage.game, "Light up") and episode is not champion
        student.click(student.stage.game, "Light up")
        assert student.why.forward.genome is picked
        assert (
            f"in generation {generation}"
            in student.stage.views["species"].plotted[0].lane.keys[0].label
        )
        user.press("Esc")
        user.frames(2)
        assert user.moment.episode is champion


@pytest.mark.parametrize("agent", ["rhea", "mcts"])
def test_a_planner_without_a_network_shows_its_rollouts(user, student, agent):
    user.play_to(2, PLAY | {"run.agent": agent})
    user.press("Y")
    assert "has no network" in student.read() and "Rollouts by first move" in student.read()
    for key in ("G", "Shift+G", "T"):
        user.press(key)
        assert "has no genomes" in student.read()


def test_a_recording_of_the_first_release_is_explained(user, student, tmp_path):
    (path := tmp_path / "old.neatbench").write_bytes((DATA / "play-1.neatbench").read_bytes())
    with Recording(path) as recording:
        index = recording.at_tick(2)
    user.opens(user.bench.runs.open_recording, path)
    user.bench.playback.seek(index)
    user.press("Y")
    assert student.why.choice == user.moment.decision.action
    user.press("T")
    assert "is an estimate" in student.read()


def test_the_why_page_is_of_the_tick_that_the_game_shows(user, student):
    user.start(PLAY, 10.0)
    user.wait(lambda: user.moment.decision)
    user.press("Y")
    user.wait(lambda: student.view.page)
    ticks = set()
    while len(ticks) < 12:
        user.frames(1)
        assert student.view.page.case.moment is user.moment
        ticks.add(user.moment.tick)


def test_the_inspectors_rows_and_boxes_work_by_keyboard(user, student):
    user.play_to(4, VARIED)
    user.bench.playback.seek_time(3)
    user.press("Y")
    box = student.spot(student.view, "Untick")
    box.setFocus()
    user.press("Space")
    assert student.why.masked and not student.spot(student.view, "Restore it").isChecked()
    student.view.setFocus()
    user.press(*["Down"] * (len(user.bench.playhead.setup.actions) + 1), "Return")
    assert student.why.nodes[0] < len(student.why.inputs) and user.moment.tick == 3
    student.view.clearFocus()
    user.press("T")
    student.spot(student.view, "Move the line up").setFocus()
    user.press("Space")
    assert student.view.page.threshold > 14


def test_a_click_opens_an_ancestor_and_back_returns(user, student):
    user.play_to(8, VARIED)
    recording = user.bench.recording
    played = [recording[recording.at_tick(tick)].decision.genome.head for tick in range(8)]
    user.bench.playback.seek_time(max(n for n, head in enumerate(played) if head["parent"] >= 0))
    user.frames()
    family = student.open("family")
    opened = []
    for _ in range(2):
        user.wait(lambda: family.grab() and family.crossover)
        tree = family.pedigree.tree
        root = next(iter(tree))
        parent = int(tree.nodes[root]["genome"].head["parent"])
        student.click_at(family, family.pedigree.box(parent).center())
        assert student.stage.genome.picked == parent and f"Genome #{parent}" in student.read()
        opened.append(parent)
        if student.selection.genome.head["parent"] < 0:
            break
    for before in [None, *opened[:-1]][::-1]:
        user.press("Alt+Left")
        assert student.stage.genome.picked == before
    assert not user.window.docks["inspector"].isVisible()


def test_both_trees_follow_the_cursor_through_a_recording(user, student, tmp_path):
    values = XOR | {"training.generations": 14, "neat.threshold": 1.5}
    with begin(values) as run, Recorder(run, path := tmp_path / "xor.neatbench") as recorder:
        scored = [moment.scored for moment in drive(run, recorder) if moment.scored]
    user.opens(user.bench.runs.open_recording, path)
    user.bench.playback.seek_time(9)
    family = student.open("family")
    champion = int(user.bench.playhead.shown().episode.genome.head["id"])
    user.wait(
        lambda: family.grab() and family.pedigree and next(iter(family.pedigree.tree)) == champion
    )

    view = student.open("species_tree")
    user.wait(lambda: view.grab() and view.picture and set(view.picture.tree) <= set(view.parents))
    assert set(scored[9].species) <= set(view.picture.tree) and view.picture.tree.edges
    for parent, child in view.picture.tree.edges:
        born = next(each.number for each in scored if child in each.species)
        assert parent in scored[born - 1].species
    oldest = min(view.picture.tree)
    point = QPointF(view.picture.x(1), view.picture.box(oldest).center().y())
    student.click_at(view, point)
    assert (user.moment.population.number, student.selection.species) == (1, oldest)
    student.click(view, "Return to what")
    assert (user.moment.population.number, student.selection.species) == (9, None)


def test_a_learner_without_genomes_is_explained_and_claims_no_parents(user, student):
    load_plugin(Path(__file__).parents[2] / "examples" / "hill_climber.py")
    try:
        user.start({"run.game": "xor", "run.agent": "hill_climber", "training.generations": 2})
        user.wait(lambda: user.bench.live.finished)
        user.pause()
        user.bench.playhead.seek_episode(1)
        user.press("Y")
        assert "Its sum is" in student.read()
        for key in ("G", "Shift+G", "T"):
            user.press(key)
            assert "keeps no genomes" in student.read() and "Born" not in student.read()
    finally:
        forget_plugins()


@pytest.mark.parametrize(("speed", "is_whole"), [(1.0, True), (10.0, False)])
def test_the_why_page_is_brief_while_a_run_is_too_fast_to_read(student, speed, is_whole):
    user = student.user
    user.start(VARIED, speed)
    user.command("why")
    user.wait(lambda: student.view.page and student.stage.game.why)
    user.wait(lambda: "Outputs" in (words := student.read()) and ("Inputs" in words) == is_whole)
    user.pause()
    assert not student.view.page.case.is_fleeting
