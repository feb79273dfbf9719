"""Holds the one selection, and works out what the panels show of it."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction

from core.contracts.agent import NetworkKind
from core.contracts.game import RUNNING
from core.explanation.attribution import ForwardPass
from core.explanation.decision import Explanation, as_rated, explain, fits, replay_decision
from core.neat.genome import Genome
from core.runs.games import find_game
from core.runs.network import network_of
from core.runs.records import DONE, Moment, Setup
from workbench.model import choices, species_kernels
from workbench.model.archive import Archive
from workbench.model.bench import Bench
from workbench.model.playhead import Playhead
from workbench.model.selection import CHAMPION, DISTANCE, GENOME, THRESHOLD, WHY, Selection
from workbench.panels.inspector.page import Case
from workbench.panels.inspector.panel import InspectorPanel
from workbench.panels.view import View

_MOST_BUSY = 0.1  # the share of a moving run's time that the inspector's look-ups may take
_FASTEST_READ = 2.0  # the speed up to which a whole page can be followed
_RETRY_SECONDS = 0.1  # for what a live run has not yet recorded


class Inquiry(QObject):
    """The inspector is open exactly while something is selected. Otherwise this does nothing."""

    def __init__(self, bench: Bench, views: Sequence[View]) -> None:
        super().__init__()
        self._bench, self._archive = bench, Archive(bench)
        self.panel, self.selection = InspectorPanel(), Selection()
        self._views = views
        self._switch: QAction | None = None  # opens and closes the inspector
        self._explained: tuple[Moment, Selection, Explanation | None] | None = None
        self._played: tuple[Moment, Selection, Moment] | None = None
        self._shown: object = None
        self._due = self._retry = 0.0
        for view in (*views, self.panel.view):
            view.inspects = True
            view.selected.connect(self.select)

    def attach(self, switch: QAction, attempt: Callable[..., None]) -> None:
        self._switch = switch
        switch.toggled.connect(self._follow_dock)
        self.panel.view.edit_asked.connect(partial(attempt, self._edit))

    def handlers(self) -> dict[str, Callable[..., object]]:
        pages = {"genome": GENOME, "distance": DISTANCE, "threshold": THRESHOLD}
        return {
            "why": lambda: self.select(self.selection.of_action()),
            **{f"inspect_{name}": partial(self._turn_to, page) for name, page in pages.items()},
            "return": self._return,
            "deselect": lambda: self.select(Selection()),
        }

    def begin(self, setup: Setup) -> None:
        """Another run: the page stays, and what was picked goes."""
        self.panel.view.show_setup(setup)
        self._archive = Archive(self._bench)
        self._explained = self._played = self._shown = None
        self._share(Selection(self.selection.page))

    def select(self, selection: Selection) -> None:
        if selection.supposes and (playhead := self._bench.playhead) and playhead.moving:
            self._bench.playback.play(False)
        back = self.selection.back
        if back and back.sought and selection is back.selection:
            if back.index is None:
                self._bench.playback.follow()
            else:
                self._bench.playback.seek(back.index)
        self._share(selection)
        if self._switch is not None and self._switch.isChecked() != bool(selection.page):
            self._switch.trigger()

    def played(self, setup: Setup, moment: Moment) -> Moment:
        """The moment to show. An instant game is played by the selected genome."""
        if self._played is None or self._played[:2] != (moment, self.selection):
            self._played = moment, self.selection, self._play(setup, moment)
        return self._played[2]

    def explanation(self, playhead: Playhead, moment: Moment) -> Explanation | None:
        if self._archive.is_behind and time.monotonic() > self._retry:
            self._archive.is_behind, self._retry = False, time.monotonic() + _RETRY_SECONDS
            self._explained = self._played = self._shown = None
        if self.selection.page != WHY:
            return None
        if self.selection.supposes and playhead.moving:
            self._share(self.selection.restored())
        if self._explained is None or self._explained[:2] != (moment, self.selection):
            self._explained = moment, self.selection, self._explain(playhead.setup, moment)
        return self._explained[2]

    def refresh(self, playhead: Playhead, moment: Moment, why: Explanation | None) -> None:
        if not self.selection.page:
            return
        bench, view, now = self._bench, self.panel.view, time.monotonic()
        if self.selection.page in (DISTANCE, THRESHOLD) and not species_kernels.are_loaded():
            self._shown = None
            view.show_loading()
            return
        remedy = self._remedy(playhead)
        is_fleeting = playhead.moving and bench.speed > _FASTEST_READ
        state = moment, self.selection, bench.settings, dict(bench.drafts), remedy, is_fleeting
        if state == self._shown or (playhead.moving and now < self._due):
            return
        self._shown = state
        setup, settings = playhead.setup, bench.wanted
        if bench.opening or bench.shows_sample:  # the bench's settings are then another run's
            settings = choices.recorded(setup.settings)
        view.show_case(
            Case(setup, moment, self.selection, settings, self._archive, why, remedy, is_fleeting)
        )
        view.catch_up()  # so that it is painted together with the game
        if pause := view.pages[self.selection.page].pause:
            self._due = now + max(pause, (time.monotonic() - now) / _MOST_BUSY)

    def _play(self, setup: Setup, moment: Moment) -> Moment:
        heading, genome = self.selection.subject(moment)
        if moment.scene is None or moment.episode is None or heading == CHAMPION or genome is None:
            return moment
        settings = setup.first_settings
        is_instant = settings.family.is_instant(settings.run.game)
        if not is_instant or (kind := self._network(setup, moment, genome)) is None:
            return moment
        from core.explanation.replay import episode_of  # loads numba, which recordings do without

        episode = episode_of(genome, find_game(settings, setup.files), kind)
        scene, decision = episode[min(moment.scene.ticks, len(episode) - 1)]
        return replace(moment, scene=scene, decision=decision, episode=episode)

    def _network(self, setup: Setup, moment: Moment, genome: Genome) -> NetworkKind | None:
        """As a genome was last scored, whatever has been edited since. A CPPN does not play."""
        if setup.substrate:
            return None
        population, episode = moment.population, moment.episode
        if not setup.training or population is None:
            return network_of(setup)
        number, ids = population.number, population.genomes and population.genomes.heads["id"]
        if episode is not None and episode.genome is genome and not math.isnan(episode.mean):
            number = episode.generation
        elif ids is None or genome.head["id"] not in ids:
            number = int(genome.head["born"])
        edits = self._archive.edited(number)
        return network_of(setup, edits and setup.settings | edits)

    def _explain(self, setup: Setup, moment: Moment) -> Explanation | None:
        scene, decision = moment.scene, moment.decision
        heading, genome = self.selection.subject(moment)
        if scene is None or scene.outcome != RUNNING or genome is None:
            return None
        player = decision.genome if decision else None
        has_played = player is not None and player.head["id"] == genome.head["id"]
        if heading == CHAMPION and decision and not (player or decision.by_player):
            return None  # a search chose the action
        if setup.rates_moves:
            if not (decision and has_played):
                return None
            scene = as_rated(scene, decision)
        if (kind := self._network(setup, moment, genome)) is None:
            return None
        activation, recurrent, forward = kind.activation, kind.recurrent, None
        if decision and has_played:
            memory = self._archive.memory(moment) if recurrent else None
            if memory is not None or not recurrent:
                forward = replay_decision(scene, decision, activation, memory)
        elif not recurrent and fits(genome, scene.input_names):
            forward = ForwardPass(genome, activation, scene.inputs)
        if forward is None:
            return None
        return explain(scene, setup, forward, self.selection.question, decision)

    def _share(self, selection: Selection) -> None:
        self.selection, self._due = selection, 0.0
        for view in self._views:
            view.show_selection(selection)
        self.panel.show_selection(selection)

    def _return(self) -> None:
        if back := self.selection.back:
            self.select(back.selection)

    def _turn_to(self, page: str) -> None:
        self.select(self.selection.on_page(page))

    def _follow_dock(self, is_open: bool) -> None:
        if is_open:
            self.panel.turn_to_tab()
        else:
            self._share(Selection())

    def _remedy(self, playhead: Playhead) -> str:
        """What would make a new threshold count."""
        bench, place = self._bench, playhead.place()
        if bench.opening or bench.shows_sample or place is None:
            return ""
        if (progress := place[1].progress) and _breeds_no_more(playhead.setup, progress.stage):
            return "restart"
        if playhead.past:
            return "fork"
        return "apply" if bench.is_editable else "restart"

    def _edit(self, key: str, value: float) -> None:
        remedy = self._remedy(playhead) if (playhead := self._bench.playhead) else ""
        if remedy == "restart":
            self._bench.runs.restart({key: value})
        elif remedy:
            self._bench.edits.edit(key, value)
        if remedy == "fork":
            self._bench.runs.fork()


def _breeds_no_more(setup: Setup, stage: str) -> bool:
    """A stage with generations of its own, but for the first, comes after the first has ended."""
    later = setup.method.stages[1:] if setup.method else ()
    return stage == DONE or any(each.name == stage and each.ends_generation for each in later)
