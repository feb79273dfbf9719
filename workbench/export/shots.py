"""Which moments of a recording a video or a picture shows."""

from collections.abc import Iterator

from core.contracts.game import RUNNING
from core.recording.reader import Recording
from core.runs.records import Moment
from workbench.model.playhead import watched

Shots = Iterator[tuple[float, Moment]]  # each with the share of the video that it completes


def still(recording: Recording, index: int, episode_tick: int | None = None) -> Moment:
    """In training, the champion's episode is caught at its middle unless a tick is given."""
    moment = recording[index]
    if (episode := moment.episode) is None or moment.scene is not None:
        return moment
    return watched(moment, episode, len(episode) // 2 if episode_tick is None else episode_tick)


def shots(recording: Recording, first: int, last: int, each_generation: bool) -> Shots:
    if not recording.setup.training:
        return _ticks(recording, first, last, each_generation)
    return (_generations if each_generation else _episodes)(recording, first, last)


def _ticks(recording: Recording, first: int, last: int, each_generation: bool) -> Shots:
    for tick in range(first, last + 1):
        done, decided = (tick + 1 - first) / (last + 1 - first), recording.at_tick(tick)
        if each_generation:
            begun = recording.at_tick(tick - 1) + 1 if tick else 0
            thoughts = (recording[index] for index in range(begun, decided))
            yield from ((done, moment) for moment in thoughts if moment.scored)
        yield done, recording[decided]
        if decided + 1 < len(recording):
            after = recording[decided + 1]
            if after.scene and after.scene.outcome != RUNNING:
                yield done, after


def _generations(recording: Recording, first: int, last: int) -> Shots:
    for step, generation in enumerate(range(first, last + 1), 1):
        yield step / (last + 1 - first), still(recording, recording.at_generation(generation))


def _episodes(recording: Recording, first: int, last: int) -> Shots:
    """Each champion's episode, once."""
    played = None
    for step, generation in enumerate(range(first, last + 1)):
        moment = recording[recording.at_generation(generation)]
        if (episode := moment.episode) is None or (episode.generation, episode.score) == played:
            continue
        played = (episode.generation, episode.score)
        for tick in range(len(episode)):
            done = (step + (tick + 1) / len(episode)) / (last + 1 - first)
            yield done, watched(moment, episode, tick)
