"""A chunk: some moments in a row, packed together, with an outline that is quick to read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from core.contracts.game import PixelFrame, VectorFrame
from core.contracts.records import Scene
from core.recording.columns import Reader, Writer
from core.recording.layout import MOMENTS
from core.recording.plain import conformed, pack, unpack
from core.runs.records import Moment

# These outlast many chunks, so a later chunk only names the moment that first showed them.
LASTING = ("population", "episode", "genome")  # the last is the decision's
_PICTURE_BYTES = 100_000
CLOCK = np.dtype(
    [
        ("ticks", "<i8"),  # finished after this moment
        ("generations", "<i8"),
        ("ends", "?"),  # a tick or an episode
    ]
)
TICK = np.dtype(
    [
        ("tick", "<i8"),
        ("generation", "<i8"),
        ("episode", "<i8"),
        ("seed", "<i8"),
        ("episode_tick", "<i8"),
        ("score", "<f8"),  # after the action, as is the outcome
        ("outcome", "i1"),
        ("action", "<i2"),
        ("by_player", "?"),
        ("model_calls", "<i8"),
        ("seconds", "<f8"),
    ]
)


@dataclass(frozen=True, eq=False)
class Outline:
    first: int
    clock: np.ndarray  # a row for each moment
    ticks: np.ndarray  # a row for each decision


def clock(moment: Moment) -> tuple[int, int]:
    """How many ticks and generations are finished after a moment."""
    return moment.tick + (moment.decision is not None), moment.generation + moment.ends_generation


def lasting(moment: Moment, name: str) -> Any:
    if name == "genome":
        return moment.decision and moment.decision.genome
    return getattr(moment, name)


def with_lasting(moment: Moment, name: str, part: Any) -> Moment:
    if name == "genome":
        return replace(moment, decision=moment.decision and replace(moment.decision, genome=part))
    return replace(moment, **{name: part})


def weight(moment: Moment, before: Moment | None) -> int:
    """Roughly the bytes that a moment adds to an unpacked chunk."""
    size = 1000
    if (scored := moment.scored) is not None:
        size += scored.rollouts.paths.nbytes if scored.rollouts else 0
        if scored.genomes is not None:
            size += scored.genomes.nodes.nbytes + scored.genomes.links.nbytes
    if (scene := moment.scene) and moment.decision and isinstance(scene.frame, PixelFrame):
        size += scene.frame.rgb.nbytes
    elif scene and isinstance(scene.frame, VectorFrame) and scene.frame.picture:
        # A chunk's first picture is stored in full, so a chunk must hold many.
        size += min(scene.frame.picture.rgb.nbytes, _PICTURE_BYTES)
    if crowd := moment.crowd:
        size += 4 * crowd.values.nbytes + (crowd.picture.rgb.nbytes if crowd.picture else 0)
    if (episode := moment.episode) is not None and not (before and before.episode is episode):
        size += episode.inputs.nbytes + episode.activations.nbytes
        size += sum(map(len, episode.pictures + episode.importance + episode.differences))
        size += sum(map(len, episode.reconstructions))
    return size


def tick_row(moment: Moment, after: Scene) -> tuple[object, ...]:
    """The TICK of a moment with a decision, which led to the scene `after`."""
    scene, decision = moment.scene, moment.decision
    assert scene and decision
    when = moment.tick, moment.generation, scene.episode, scene.seed, scene.ticks
    what = decision.action, decision.by_player, decision.model_calls, decision.seconds
    return (*when, after.score, after.outcome, *what)


def pack_outline(moments: Sequence[Moment], ticks: list[tuple[object, ...]]) -> bytes:
    clocks = [(*clock(each), bool(each.scene and not each.scored)) for each in moments]
    return pack({"clock": np.array(clocks, CLOCK), "ticks": np.array(ticks, TICK)})


def unpack_outline(first: int, stop: int, data: bytes) -> Outline:
    stored = unpack(data)
    clocks, ticks = conformed(stored["clock"], CLOCK), conformed(stored["ticks"], TICK)
    if not 0 < stop - first <= len(clocks):
        raise ValueError("some of its moments are missing")
    clocks = clocks[: stop - first]  # a fork or a resume may have cut the chunk short
    return Outline(first, clocks, ticks[ticks["tick"] < clocks["ticks"][-1]])


def pack_chunk(first: int, moments: Sequence[Moment], origins: Sequence[Sequence[int]]) -> bytes:
    """`origins` says, for each moment, which moment first showed each of its LASTING parts."""
    moments, earlier = list(moments), {}
    for part, name in enumerate(LASTING):
        count = sum(origin[part] < first for origin in origins)
        if count and lasting(moments[0], name) is not None:
            earlier[name] = {"from": origins[0][part], "count": count}
            moments[:count] = [with_lasting(moment, name, None) for moment in moments[:count]]
    writer = Writer(MOMENTS)
    rows = writer.place("moments", moments)
    return pack({"rows": rows, "earlier": earlier, "tables": writer.tables()})


class Chunk:
    def __init__(self, first: int, stop: int, data: bytes) -> None:
        self.first, self.stop = first, stop
        stored = unpack(data)
        self._rows, self._earlier = stored["rows"], stored["earlier"]
        self._tables = Reader(MOMENTS, stored["tables"])

    def moment(self, index: int) -> Moment:
        """A moment without the parts that `origins` names."""
        return self._tables.get("moments", self._rows[index - self.first])

    def origins(self, index: int) -> dict[str, int]:
        """The parts of a moment that lie in earlier chunks, and the moments that hold them."""
        return {
            name: int(where["from"])
            for name in LASTING
            if (where := self._earlier.get(name)) and index - self.first < where["count"]
        }
