"""A champion's episode, packed small enough to pass between processes and to store."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from core.contracts.game import RUNNING, Frame, PixelFrame, VectorFrame
from core.contracts.records import AttentionMaps, Decision, Scene, Sight
from core.execution.frame_codec import (
    CHUNK_FRAMES,
    compress,
    decompress,
    pack_frames,
    pack_within,
    unpack_frame,
)
from core.neat.genome import Genome

# The room for pictures that no agent sees, in a chunk and in a whole episode.
_CHUNK_BYTES, _EPISODE_BYTES = 2**19, 2**25
_TOO_LONG = f"No picture: only the first {_EPISODE_BYTES >> 20} MB of an episode's are kept."


@dataclass(frozen=True, eq=False)
class Episode:
    """A sequence of scenes, each with the decision taken in it; the last has none."""

    generation: int  # whose champion played it
    score: float
    mean: float  # that champion's mean over unseen seeds; NaN in the preview that opens a run
    seed: int
    outcome: int
    input_names: tuple[str, ...]
    scores: np.ndarray  # (scenes,)
    inputs: np.ndarray  # float32 (scenes, inputs)
    actions: np.ndarray  # int16 (scenes - 1,)
    activations: np.ndarray  # float32 (scenes - 1, nodes)
    genome: Genome | None = None  # none if the policy has no graph
    # The parts of vector frames:
    task: str = ""
    values: np.ndarray | None = None
    # Pictures and what attention made of them, CHUNK_FRAMES scenes to each `bytes`. With vector
    # frames there may be none, and a chunk that has none is empty.
    pictures: tuple[bytes, ...] = ()
    importance: tuple[bytes, ...] = ()
    patches: np.ndarray | None = None
    grid: tuple[int, ...] = ()  # rows and columns of patches, their size and their stride
    amounts: np.ndarray | None = None  # float32 (scenes - 1, actions), if they are continuous
    fps: float = 0.0
    extremes: np.ndarray | None = None  # (scenes, 2); this and the next two are as in a `Sight`
    maps: AttentionMaps | None = None
    differences: tuple[bytes, ...] = ()
    remark: str = ""  # for the vector frames that have no picture
    reconstructions: tuple[bytes, ...] = ()  # packed as the pictures are

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, tick: int) -> tuple[Scene, Decision | None]:
        tick = range(len(self))[tick]
        is_last = tick == len(self) - 1
        scene = Scene(
            0,
            self.seed,
            tick,
            float(self.scores[tick]),
            self.outcome if is_last else RUNNING,
            self._frame(tick),
            self.input_names,
            self.inputs[tick],
            self._sight(tick),
            self._reconstruction(tick),
        )
        if is_last:
            return scene, None
        action = int(self.actions[tick])
        amounts = None if self.amounts is None else self.amounts[tick]
        return scene, Decision(
            action, genome=self.genome, activations=self.activations[tick], amounts=amounts
        )

    def _frame(self, tick: int) -> Frame:
        chunk = self.pictures[tick // CHUNK_FRAMES] if self.pictures else b""
        if self.values is None:
            return PixelFrame(unpack_frame(chunk, tick % CHUNK_FRAMES))
        if not chunk:
            return VectorFrame(self.task, self.values[tick], None, self.fps, self.remark)
        picture = PixelFrame(unpack_frame(chunk, tick % CHUNK_FRAMES))
        return VectorFrame(self.task, self.values[tick], picture, self.fps)

    def _reconstruction(self, tick: int) -> PixelFrame | None:
        if not self.reconstructions:
            return None
        chunk, place = divmod(tick, CHUNK_FRAMES)
        return PixelFrame(unpack_frame(self.reconstructions[chunk], place))

    def _sight(self, tick: int) -> Sight | None:
        if self.patches is None:
            return None
        rows, columns, size, stride = self.grid
        chunk, place = divmod(tick, CHUNK_FRAMES)
        heat = np.frombuffer(decompress(self.importance[chunk]), np.uint8)
        extremes = None if self.extremes is None else self.extremes[tick]
        difference = None
        if self.differences and self.differences[chunk]:
            difference = PixelFrame(unpack_frame(self.differences[chunk], place))
        return Sight(
            self.patches[tick], heat.reshape(-1, rows, columns)[place], size, stride,
            extremes, self.maps, difference,
        )  # fmt: skip


def pack_episode(ticks: Iterable[tuple[Scene, Decision | None]], genome: Genome | None) -> Episode:
    """Pack an episode as it is played, holding only one chunk of pictures at a time."""
    scores, inputs, decisions, values, patches, importance = [], [], [], [], [], []
    pictures: list[bytes] = []
    extremes, differences, reconstructions, remark = [], [], [], ""
    remaining = iter(ticks)
    while chunk := list(islice(remaining, CHUNK_FRAMES)):
        scenes = [scene for scene, _ in chunk]
        scores += [scene.score for scene in scenes]
        inputs += [scene.inputs for scene in scenes]
        decisions += [decision for _, decision in chunk if decision]
        if vectors := [each.frame for each in scenes if isinstance(each.frame, VectorFrame)]:
            values += [frame.values for frame in vectors]
            has_room = sum(map(len, pictures)) < _EPISODE_BYTES
            pictures.append(_pack_pictures(vectors) if has_room else b"")
            remark = vectors[-1].remark if has_room else _TOO_LONG
        if frames := [each.frame.rgb for each in scenes if isinstance(each.frame, PixelFrame)]:
            pictures.append(pack_frames(frames))
        if frames := [each.reconstruction.rgb for each in scenes if each.reconstruction]:
            reconstructions.append(pack_frames(frames))
        if sights := [scene.sight for scene in scenes if scene.sight]:
            patches += [sight.patches for sight in sights]
            extremes += [sight.extremes for sight in sights if sight.extremes is not None]
            changes = [sight.difference.rgb for sight in sights if sight.difference]
            differences.append(pack_frames(changes) if any(map(np.any, changes)) else b"")
            importance.append(compress(b"".join(sight.importance.tobytes() for sight in sights)))
    last, sight = scenes[-1], scenes[-1].sight
    amounts = [decision.amounts for decision in decisions if decision.amounts is not None]
    return Episode(
        generation=0,
        score=last.score,
        mean=math.nan,
        seed=last.seed,
        outcome=last.outcome,
        genome=genome,
        input_names=last.input_names,
        scores=np.array(scores),
        inputs=np.array(inputs, np.float32),
        actions=np.array([decision.action for decision in decisions], np.int16),
        activations=np.array([decision.activations for decision in decisions], np.float32),
        task=last.frame.task if isinstance(last.frame, VectorFrame) else "",
        values=np.array(values) if values else None,
        pictures=tuple(pictures) if any(pictures) else (),
        importance=tuple(importance),
        patches=np.array(patches) if sight else None,
        grid=(*sight.importance.shape, sight.size, sight.stride) if sight else (),
        amounts=np.array(amounts, np.float32) if amounts else None,
        fps=last.frame.fps if isinstance(last.frame, VectorFrame) else 0.0,
        remark=remark,
        extremes=np.array(extremes) if extremes else None,
        maps=sight.maps if sight else None,
        differences=tuple(differences) if any(differences) else (),
        reconstructions=tuple(reconstructions),
    )


def _pack_pictures(frames: list[VectorFrame]) -> bytes:
    """A frame that lacks a picture among others that have one gets its neighbour's."""
    if not (picture := next((frame.picture for frame in frames if frame.picture), None)):
        return b""
    return pack_within(
        [(picture := frame.picture or picture).rgb for frame in frames], _CHUNK_BYTES
    )
