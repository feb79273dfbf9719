"""Runs to record, and a way to tell whether two records are the same."""

from dataclasses import fields, is_dataclass

import numpy as np

from core import Recorder, resolve, start

PLAY = {"run.game": "starfall", "run.seed": 3, "run.episodes": 0, "planner.calls": 450}
TRAINING = {"run.game": "xor", "run.seed": 3, "neat.population": 20}
TRAINING |= {"training.generations": 8, "training.tune": 4, "training.tuning_candidates": 8}
HYBRID = {"run.game": "ALE/Seaquest-v5", "neat.population": 6, "neat.elites": 1}
HYBRID |= {"attention.candidates": 4, "training.generations": 3, "training.tune": 1}
HYBRID |= {"training.tuning_candidates": 4, "training.episodes": 1}
HYBRID |= {"training.unseen_episodes": 1, "atari.max_steps": 36}
TEN_EDITS = {  # by step, so that some fall inside a tick
    5: ("rhneat.add_node", 0.9),
    18: ("rhneat.threshold", 1.0),
    43: ("rhneat.population", 14),
    77: ("planner.rollout_length", 9),
    122: ("rhneat.speciation", False),
    160: ("rhneat.speciation", True),
    201: ("planner.reward", "discounted"),
    333: ("rhneat.carrying", False),
    350: ("rhneat.carrying", True),
    530: ("rhneat.population", 8),
}


def begin(values, **more):
    return start(resolve(values | more), workers=0)


def drive(run, recorder=None, until=None, edits=None):
    """Step to a tick (in training, a generation) or to the end. `edits` go by step."""
    moments = []
    while not run.finished and (run.generation if run.setup.training else run.tick) != until:
        if edits and len(moments) in edits:
            run.edit(*edits[len(moments)])
        moments.append(run.step())
        if recorder:
            recorder.add(moments[-1])
    return moments


def record(path, values, until=None, edits=None):
    with begin(values) as run, Recorder(run, path) as recorder:
        return drive(run, recorder, until, edits)


def plain(value, without=()):
    """A record as nested lists, which `==` compares. NaN equals NaN."""
    if is_dataclass(value):
        names = [field.name for field in fields(value) if field.name not in without]
        return {name: plain(getattr(value, name), without) for name in names}
    if isinstance(value, np.ndarray | np.void):
        array = np.asarray(value)
        return array.shape, (array if array.dtype.names else array.astype(float)).tobytes()
    if isinstance(value, dict):
        return {key: plain(each, without) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each, without) for each in value]
    return "nan" if isinstance(value, float) and np.isnan(value) else value


def course(moments):
    """All that a repeated run must repeat: not its timing, nor steps that only show progress."""
    return [
        plain([m.tick, m.generation, m.scene, m.decision, m.scored, m.edits], ("seconds",))
        for m in moments
        if m.scene or m.scored
    ]
