"""Which field of which record goes into which column. docs/recording-format.md describes it.

The tables' and columns' names belong to the file. If a record's field is renamed, say so in
`fields`; a new field gets a new column, which older files lack.
"""

from dataclasses import dataclass
from typing import Any

from core.contracts.game import GridFrame, Look, PixelFrame, VectorFrame
from core.contracts.records import (
    AttentionMaps,
    Crowd,
    Decision,
    Generation,
    Rollouts,
    Scene,
    SeedLists,
    Sight,
)
from core.contracts.substrate import Substrate
from core.execution.episode import Episode
from core.execution.frame_codec import CHUNK_FRAMES, pack_frames, unpack_frame
from core.recording.columns import Arrays, Cell, Reader, Rows, Table, Values, Writer
from core.recording.genes import Genes
from core.recording.migrations import was_bred
from core.recording.plain import pack, unpack
from core.runs.records import Edit, Moment, Progress, Setup, Turn


class _Pictures:
    """RGB pictures, as chunks of differences."""

    def write(self, values: list[Any], tables: Writer) -> Any:
        chunks = [
            pack_frames(values[at : at + CHUNK_FRAMES])
            for at in range(0, len(values), CHUNK_FRAMES)
        ]
        return {"length": CHUNK_FRAMES, "reels": chunks}

    def read(self, stored: Any, tables: Reader) -> Cell:
        length = stored["length"]
        return lambda row: unpack_frame(stored["reels"][row // length], row % length)


class _Differences:
    """Pictures that are mostly black, apart from the frames so that each compresses well."""

    def write(self, values: list[Any], tables: Writer) -> Any:
        if all(values) and any(each.rgb.any() for each in values):
            return _Pictures().write([each.rgb for each in values], tables)
        return None

    def read(self, stored: Any, tables: Reader) -> Cell:
        picture = stored and _Pictures().read(stored, tables)
        return lambda row: picture and PixelFrame(picture(row))


@dataclass(frozen=True)
class _Each:
    """Decodes a list into a tuple of one type."""

    kind: type

    def __call__(self, stored: Any) -> tuple[Any, ...]:
        if not all(isinstance(each, self.kind) for each in stored):
            raise TypeError(f"a list holds more than {self.kind.__name__}")
        return tuple(stored)


def _edits_as_lists(edits: tuple[Edit, ...]) -> list[Any]:
    return [(edit.tick, edit.generation, edit.key, edit.value) for edit in edits]


def _edits(stored: Any) -> tuple[Edit, ...]:
    return tuple(Edit(int(tick), int(at), str(key), value) for tick, at, key, value in stored)


def _turns_as_lists(turns: tuple[Turn, ...]) -> list[Any]:
    return [tuple(vars(turn).values()) for turn in turns]


def _turns(stored: Any) -> tuple[Turn, ...]:
    return tuple(
        Turn(str(stage), int(at), tuple(map(float, fitness)), float(step), str(keeps), bool(done))
        for stage, at, fitness, step, keeps, done in stored
    )


def _metrics(stored: Any) -> dict[str, float] | None:
    return stored and {name: float(value) for name, value in stored.items()}


def _is_whole(scored: Generation) -> bool:
    lengths = scored.rollouts.lengths if scored.rollouts else None
    sizes = {len(part) for part in (scored.species, scored.genomes, lengths) if part is not None}
    sizes |= set() if scored.pulls is None else {2 * len(scored.pulls)}
    places = scored.best, *(scored.seed_lists.places if scored.seed_lists else ())
    return sizes == {len(scored.fitness)} and 0 <= min(places) <= max(places) < len(scored.fitness)


def _is_crowd(crowd: Crowd) -> bool:
    count, width = crowd.values.shape
    is_whole = {len(crowd.ids), len(crowd.species), len(crowd.ages)} == {count}
    fits = width == (2 if crowd.picture else len(crowd.names)) > 0
    return is_whole and fits and 0 <= crowd.pictured < count


_INT, _FLOAT, _TEXT, _FLAG = Values(int), Values(float), Values(str), Values(bool)
_TEXTS = Values(_Each(str))
_MATRIX = (None, None)

MOMENTS = {
    "moments": Table(
        Moment,
        {
            "tick": _INT,
            "generation": _INT,
            "scene": Rows("scenes"),
            "decision": Rows("decisions"),
            "scored": Rows("generations"),
            "population": Rows("generations"),
            "episode": Rows("episodes"),
            "progress": Rows("progress"),
            "edits": Values(_edits, _edits_as_lists),
            "events": _TEXTS,
            "notices": _TEXTS,
            "crowd": Rows("crowds"),
        },
    ),
    "crowds": Table(
        Crowd,
        {
            "ticks": _INT,
            "replaced": _INT,
            "ids": Arrays("<i4"),
            "species": Arrays("<i4"),
            "ages": Arrays("<i4"),
            "minimum_age": _INT,
            "values": Arrays("<f4", _MATRIX),
            "names": _TEXTS,
            "task": _TEXT,
            "picture": Rows("pixel_frames"),
            "pictured": _INT,
        },
        is_sound=_is_crowd,
    ),
    "scenes": Table(
        Scene,
        {
            "episode": _INT,
            "seed": _INT,
            "ticks": _INT,
            "score": _FLOAT,
            "outcome": _INT,
            "grid_frame": Rows("grid_frames"),
            "pixel_frame": Rows("pixel_frames"),
            "vector_frame": Rows("vector_frames"),
            "input_names": _TEXTS,
            "inputs": Arrays("<f8"),
            "sight": Rows("sights"),
            "reconstruction": Rows("reconstructions"),
        },
        dict.fromkeys(("grid_frame", "pixel_frame", "vector_frame"), "frame"),
        is_sound=lambda scene: scene.outcome in (-1, 0, 1),
    ),
    "grid_frames": Table(GridFrame, {"sprites": Arrays("<i4", (None, 4))}),
    "vector_frames": Table(
        VectorFrame,
        {
            "task": _TEXT,
            "values": Arrays("<f8"),
            "picture": Rows("pixel_frames"),
            "fps": _FLOAT,
            "remark": _TEXT,
        },
    ),
    "sights": Table(
        Sight,
        {
            "patches": Arrays("<i2"),
            "importance": Arrays("u1", _MATRIX),
            "size": _INT,
            "stride": _INT,
            "extremes": Arrays("<f8", (2,)),
            "maps": Rows("attention_maps"),
            "difference": _Differences(),
        },
    ),
    "pixel_frames": Table(PixelFrame, {"rgb": _Pictures()}),
    "reconstructions": Table(PixelFrame, {"rgb": _Pictures()}),
    "decisions": Table(
        Decision,
        {
            "action": _INT,
            "by_player": _FLAG,
            "genome": Genes(single=True),
            "activations": Arrays("<f8"),
            "path": Arrays("<i2", (None, 2)),
            "model_calls": _INT,
            "seconds": _FLOAT,
            "amounts": Arrays("<f8"),
        },
    ),
    "generations": Table(
        Generation,
        {
            "number": _INT,
            "stage": _TEXT,
            "fitness": Arrays("<f8"),
            "species": Arrays("<i4"),
            "best": _INT,
            "genomes": Genes(),
            "rollouts": Rows("rollouts"),
            "unseen": _FLOAT,
            "representatives": Arrays("<i4", (None, 2)),
            "bred": _FLAG,
            "metrics": Values(_metrics),
            "seed_lists": Rows("seed_lists"),
            "pulls": Arrays("<f8"),
        },
        derived={"bred": was_bred},
        is_sound=_is_whole,
    ),
    "seed_lists": Table(
        SeedLists,
        {"places": Arrays("<i4"), "first": _INT, "seeds": Arrays("<i4", _MATRIX)},
        is_sound=lambda lists: len(lists.places) == len(lists.seeds) and lists.seeds.size,
    ),
    "rollouts": Table(
        Rollouts,
        {
            "lengths": Arrays("<i2"),
            "actions": Arrays("i1", _MATRIX),
            "paths": Arrays("<i2", (None, None, 2)),
        },
    ),
    "episodes": Table(
        Episode,
        {
            "generation": _INT,
            "score": _FLOAT,
            "mean": _FLOAT,
            "seed": _INT,
            "outcome": _INT,
            "genome": Genes(single=True),
            "input_names": _TEXTS,
            "scores": Arrays("<f8"),
            "inputs": Arrays("<f4", _MATRIX),
            "actions": Arrays("<i2"),
            "activations": Arrays("<f4", _MATRIX),
            "task": _TEXT,
            "values": Arrays("<f8", _MATRIX),
            "pictures": Values(_Each(bytes)),
            "importance": Values(_Each(bytes)),
            "patches": Arrays("<i2", _MATRIX),
            "grid": Values(_Each(int)),
            "amounts": Arrays("<f4", _MATRIX),
            "fps": _FLOAT,
            "remark": _TEXT,
            "extremes": Arrays("<f8", (None, 2)),
            "maps": Rows("attention_maps"),
            "differences": Values(_Each(bytes)),
            "reconstructions": Values(_Each(bytes)),
        },
        is_sound=lambda episode: len(episode) == len(episode.inputs) == len(episode.actions) + 1,
    ),
    "attention_maps": Table(
        AttentionMaps, {"table": Arrays("<f4", (2, None, None)), "marks": Arrays("<f8", (None, 3))}
    ),
    "progress": Table(
        Progress,
        {
            "stage": _TEXT,
            "fraction": _FLOAT,
            "steps": _INT,
            "random_score": _FLOAT,
            "constant_score": _FLOAT,
            "turns": Values(_turns, _turns_as_lists),
        },
    ),
}

SETUP = {
    "setups": Table(
        Setup,
        {
            "settings": Values(dict),
            "title": _TEXT,
            "training": _FLAG,
            "actions": _TEXTS,
            "look": Rows("looks"),
            "files": Values(dict),
            "outputs": _TEXTS,
            "substrate": Values(
                lambda data: data and Substrate.model_validate(data),
                lambda substrate: substrate and substrate.model_dump(mode="json"),
            ),
        },
    ),
    "looks": Table(
        Look,
        {
            "width": _INT,
            "height": _INT,
            "block": _INT,
            "names": _TEXTS,
            "tiles": Arrays("u1", (None, 5, None, None, 4)),
        },
        is_sound=lambda look: min(look.width, look.height, look.block) > 0,
    ),
}


def pack_setup(setup: Setup) -> bytes:
    writer = Writer(SETUP)
    writer.place("setups", [setup])
    return pack(writer.tables())


def unpack_setup(data: bytes) -> Setup:
    return Reader(SETUP, unpack(data)).get("setups", 0)
