"""Run this once for each new format version: it adds files of it to data/, with their digests.

The digests are taken from the live records, so they do not depend on the reader under test.
"""

import json
import zlib
from collections import defaultdict
from dataclasses import fields, is_dataclass, replace
from pathlib import Path

import numpy as np

from core import Recorder
from core.contracts.game import PixelFrame
from core.contracts.records import Sight
from core.execution.episode import pack_episode
from core.recording.database import FORMAT_VERSION
from core.runs import history
from tests.recording.helpers import PLAY, TRAINING, begin

DATA = Path(__file__).with_name("data")
OPERATORS = 8  # that version 1 counted
STAGES = ["neat", "attention", "tuning", "plans"]  # as version 1 numbered them


def digests(setup, moments, series, edits):
    """A checksum for each field, so that fields added in later releases disturb nothing."""
    sums = defaultdict(int)

    def visit(name, value):
        if name == "figures.rows.mutations":  # an operator that is added gets a further column
            value = value[:, :OPERATORS]
        if is_dataclass(value):
            for field in fields(value):
                visit(f"{name}.{field.name}", getattr(value, field.name))
        elif isinstance(value, np.ndarray | np.void) and value.dtype.names:
            for field in value.dtype.names:
                visit(f"{name}.{field}", value[field])
        elif isinstance(value, list | tuple):
            for each in value:
                visit(name, each)
        elif isinstance(value, np.ndarray) and value.dtype.kind == "U":
            visit(name, np.array([STAGES.index(stage) for stage in value.tolist()]))
        elif isinstance(value, dict) and name.endswith("metrics"):
            visit(name, list(value.items()))
        elif isinstance(value, np.ndarray | np.generic | int | float):
            sums[name] = zlib.crc32(repr(np.asarray(value, float).tolist()).encode(), sums[name])
        else:
            sums[name] = zlib.crc32(repr(value).encode(), sums[name])

    visit("setup", setup)
    visit("moments", moments)
    visit("figures", replace(series, marks=sorted(series.marks, key=repr)))
    visit("edits", edits)
    shown = [moment.episode for moment in moments if moment.episode is not None]
    visit("watched", [episode[tick] for episode in shown for tick in range(len(episode))])
    return dict(sums)


def _with_picture(scene):
    """Stripes that move stand in for Atari's frames, which are not ours to ship."""
    rgb = (np.indices((6, 8, 3)).sum(0) + np.arange(8)[:, None] // 4 * scene.ticks) % 5 * 60
    sight = Sight(np.array([3, 0], np.int16), rgb[:2, :3, 0].astype(np.uint8), 4, 2)
    return replace(scene, frame=PixelFrame(rgb.astype(np.uint8)), sight=sight)


def _with_pictures_at_the_end(moment):
    if moment.tick == 4:
        return replace(moment, scene=_with_picture(moment.scene))
    if (episode := moment.episode) is not None and moment.generation == 2:
        ticks = ((_with_picture(scene), decision) for scene, decision in episode)
        return replace(moment, episode=pack_episode(ticks, episode.genome))
    return moment


def _record(path, values, edit):
    moments, live = [], history.History()
    with begin(values) as run, Recorder(run, path) as recorder:
        while not run.finished and run.tick < 5:
            if len(moments) == 2:
                run.edit(*edit)
            moments.append(_with_pictures_at_the_end(run.step()))
            recorder.add(moments[-1])
            live.add(moments[-1])
            if len(moments) % 5 == 0:
                recorder.flush()  # so that chunks refer to earlier ones
    sums = digests(run.setup, moments, live.series(10_000), run.edits)
    path.with_suffix(".json").write_text(json.dumps(sums, indent=1) + "\n")


if __name__ == "__main__":
    hall = {"run.game": "tests/data/hall.txt", "run.level": "1", "rhneat.first_links": 3}
    short = {"neat.population": 10, "training.generations": 2, "training.tune": 1}
    _record(DATA / f"play-{FORMAT_VERSION}.neatbench", PLAY | hall, ("rhneat.add_node", 0.9))
    _record(DATA / f"training-{FORMAT_VERSION}.neatbench", TRAINING | short, ("neat.add_node", 0.9))
