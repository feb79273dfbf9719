"""What came before the moment on show: earlier genomes, and a recurrent network's memory."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import islice
from typing import Any

import numpy as np

from core.contracts.records import Generation
from core.neat.genome import Genome
from core.parameters import Value
from core.runs.records import Moment
from workbench.model.bench import Bench

_LOOK_BACK = 4  # generations; one that the budget cut short leaves its representatives in place
_KEPT_GENERATIONS, _KEPT_ANSWERS = 8, 400


class Archive:
    """Looks among a live run's latest moments first, since the recording lags behind them.

    It serves one run, and never waits for the disk: what is not yet written sets `is_behind`.
    """

    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self.is_behind = False  # whoever asks clears it, and asks again later if it is set
        self._generations: dict[int, Generation] = {}
        self._answers: dict[tuple[int, ...], dict[int, Genome]] = {}

    def memory(self, moment: Moment) -> np.ndarray | None:
        """The playing network's values a tick ago."""
        scene, decision = moment.scene, moment.decision
        if scene is None or decision is None or decision.activations is None:
            return None
        if scene.ticks == 0:
            return np.zeros(len(decision.activations))
        if moment.episode is not None:
            return moment.episode.activations[scene.ticks - 1]
        tick = moment.tick - 1
        before = next((each for each in self._recent() if each.tick == tick), None)
        if before is None and (playhead := self._bench.playhead) and playhead.recording:
            if tick >= playhead.recording.ticks:
                self.is_behind = True
                return None
            before = playhead.recording[playhead.recording.at_tick(tick)]
        return before.decision.activations if before and before.decision else None

    def edited(self, number: int) -> dict[str, Value]:
        """The edits under which a generation's networks were bred. One waits until they breed."""
        playhead = self._bench.playhead
        edits = playhead.recording.edits() if playhead and playhead.recording else []
        edits += [edit for moment in self._recent() for edit in moment.edits]
        if not (edits := [edit for edit in edits if edit.is_parameter]):
            return {}
        bred = next(self.bred_before(number + 1), None)
        made = [edit for edit in edits if edit.generation <= (bred.number if bred else 0)]
        return {edit.key: edit.value for edit in sorted(made, key=lambda edit: edit.generation)}

    def genomes(self, ids: Sequence[int], before: int, may_read: bool = True) -> dict[int, Genome]:
        """Those of these genomes that were bred just before a generation, by id."""
        if (question := (before, *ids)) in self._answers:
            return self._answers[question]
        if not may_read:
            self.is_behind = True
            return {}
        was_behind, self.is_behind = self.is_behind, False
        found: dict[int, Genome] = {}
        for population in islice(self.bred_before(before), _LOOK_BACK if len(ids) else 0):
            genomes = population.genomes
            assert genomes is not None
            for place in np.flatnonzero(np.isin(genomes.heads["id"], ids)).tolist():
                # A copy, or it would keep its whole generation in memory.
                found.setdefault(int(genomes.heads["id"][place]), deepcopy(genomes[place]))
            if len(found) == len(set(ids)):
                break
        if not self.is_behind:
            _keep(self._answers, question, found, _KEPT_ANSWERS)
        self.is_behind |= was_behind
        return found

    def bred_before(self, number: int) -> Iterator[Generation]:
        """The generations that were bred, going back. Others, such as tuning's, are passed over."""
        while number > 0 and (scored := self._generation(number := number - 1)):
            if scored.bred and scored.genomes is not None:
                yield scored
            elif (playhead := self._bench.playhead) and playhead.recording:
                rows = playhead.recording.series(0, number).rows
                bred = rows["generation"][rows["bred"]]
                number = min(int(bred.max(initial=-1)) + 1, number)

    def _generation(self, number: int) -> Generation | None:
        for moment in self._recent():
            if (scored := moment.scored) and scored.number == number and scored.genomes:
                return scored
        if (playhead := self._bench.playhead) is None or (recording := playhead.recording) is None:
            return None
        if number >= recording.generations:
            self.is_behind = True
            return None
        if number not in self._generations:
            scored = recording[recording.at_generation(number)].scored
            if scored is None or scored.number != number:
                return None
            _keep(self._generations, number, scored, _KEPT_GENERATIONS)
        return self._generations[number]

    def _recent(self) -> tuple[Moment, ...]:
        return tuple(live.recent) if (live := self._bench.live) else ()


def _keep(kept: dict[Any, Any], key: object, value: object, most: int) -> None:
    """The oldest makes room."""
    kept[key] = value
    if len(kept) > most:
        del kept[next(iter(kept))]
