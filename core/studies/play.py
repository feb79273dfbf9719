"""One play, in a worker. A job holds all that it needs, so workers share no disk."""

import math
from collections.abc import Sequence
from dataclasses import replace
from time import thread_time

from core.errors import NeatbenchError
from core.execution.agent_file import write_agent
from core.runs.games import find_game, trust_game
from core.runs.records import Edit, Setup
from core.runs.settings import Settings
from core.runs.start import start
from core.runs.tally import Tally
from core.studies.fingerprint import require
from core.studies.result import Result, Training
from core.studies.user_code import UserCode, watching


def play(
    settings: Settings,
    files: dict[str, str],
    libraries: tuple[str, ...],
    code: str,
    user_code: UserCode,
    edits: Sequence[Edit] = (),
) -> Result:
    require(libraries, code)
    is_training = not settings.plans
    setup = Setup(settings.stored(), settings.run.game, is_training, (), None, files)
    with watching(user_code) as loaded:
        result = (_train if is_training else _plan)(settings, setup, edits)
    return replace(result, loaded=loaded)


def _plan(settings: Settings, setup: Setup, edits: Sequence[Edit]) -> Result:
    tally = Tally()
    with start(settings, workers=0, setup=setup, genomes=False) as run:
        run.replay(edits)
        started = thread_time()
        while not run.finished:
            tally.add(run.step())
    seconds = thread_time() - started
    win = tally.win if find_game(settings, setup.files).can_be_won else None
    return Result(win, float(tally.score), tally.ticks, int(tally.model_calls), seconds)


def _train(settings: Settings, setup: Setup, edits: Sequence[Edit]) -> Result:
    trust_game(settings.run.game)  # the plan has checked that the user named it
    curve: list[tuple[int, float]] = []
    with start(settings, workers=0, setup=setup, episodes=False) as run:
        run.replay(edits)
        started = thread_time()
        while not run.finished:
            moment = run.step()
            progress = moment.progress
            assert progress is not None
            if moment.scored is not None and math.isfinite(moment.scored.unseen):
                curve.append((int(progress.steps), float(moment.scored.unseen)))
        assert progress is not None and run.agent is not None
        if not curve:
            raise NeatbenchError("No champion had a finite score on the unseen seeds.")
        controls = progress.random_score, progress.constant_score
        random, constant = (float(each) if math.isfinite(each) else None for each in controls)
        training = Training(curve, random, constant, write_agent(run.agent))
    seconds = thread_time() - started
    return Result(None, curve[-1][1], run.generation, int(progress.steps), seconds, training)
