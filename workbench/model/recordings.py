"""What the list of recordings shows: those of the sessions folder, and those opened elsewhere."""

import math

import numpy as np

from core.errors import NeatbenchError
from core.recording import sessions
from core.recording.reader import Recording
from core.recording.sessions import Session
from core.words import count
from workbench.model import recent


def listing() -> list[Session]:
    """Newest first, then the samples."""
    own = sessions.listing()
    known = {session.path.resolve() for session in own}
    others = {file.resolve(): file for file in recent.RECORDINGS.files()}
    elsewhere = [sessions.describe(file) for real, file in others.items() if real not in known]
    newest_first = sorted([*own, *elsewhere], key=lambda session: session.created, reverse=True)
    return sorted(newest_first, key=lambda session: session.sample)


def length(session: Session) -> str:
    if session.training:
        return count(session.generations, "generation")
    return count(session.ticks, "tick")


def is_elsewhere(session: Session) -> bool:
    return not session.sample and session.path.resolve().parent != sessions.folder().resolve()


def score(session: Session) -> tuple[float, str]:
    """A run's score, or NaN if it has none, and what the score is of."""
    try:
        with Recording(session.path, announced=False) as recording:
            return (
                _of_ticks(recording) if recording.setup.unit == "tick" else _of_champion(recording)
            )
    except NeatbenchError:
        return math.nan, ""


def _of_ticks(recording: Recording) -> tuple[float, str]:
    if not len(rows := recording.tick_rows(max(recording.ticks - 1, 0))):
        return math.nan, ""
    last = rows[-1]
    if last["outcome"] < 0 and last["episode"] > 0:
        end = int(last["tick"] - last["episode_tick"])
        last = next(iter(recording.tick_rows(end - 1, end)), last)
    meaning = "So far." if last["outcome"] < 0 else "Of the last episode that ended."
    return float(last["score"]), meaning


def _of_champion(recording: Recording) -> tuple[float, str]:
    scores = recording.series(recording.generations - 1).rows["score"]
    scores = scores[~np.isnan(scores)]
    return float(scores[-1]) if len(scores) else math.nan, "Of the last champion, on unseen seeds."
