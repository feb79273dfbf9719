"""The papers' results, game by game."""

import csv
from dataclasses import dataclass
from functools import cache
from statistics import fmean

from assets import ASSETS
from core.studies.study import Published


@dataclass(frozen=True)
class Reference:
    """A published result on one game, or on all of a study's."""

    win_percent: float | None = None
    score: float | None = None


@cache
def per_game() -> dict[str, dict[str, Reference]]:
    """By agent, then by the game's name in lower case."""
    agents: dict[str, dict[str, Reference]] = {}
    lines = (ASSETS / "studies" / "published.csv").read_text("utf-8").splitlines()
    for row in csv.DictReader(line for line in lines if not line.startswith("#")):
        figures = (float(row[key]) if row[key] else None for key in ("win_percent", "mean_score"))
        agents.setdefault(row["agent"], {})[row["game"].lower()] = Reference(*figures)
    return agents


def references(published: Published, games: list[str]) -> dict[str | None, Reference]:
    """By game, and under None for all of them together."""
    known = per_game().get(published.per_game, {})
    found: dict[str | None, Reference] = {
        game: known.get(game.lower(), Reference()) for game in games
    }
    wins = _mean([each.win_percent for each in found.values()])
    score = _mean([each.score for each in found.values()])
    given = published.win_percent
    return found | {None: Reference(wins if given is None else given, score)}


def _mean(figures: list[float | None]) -> float | None:
    known = [figure for figure in figures if figure is not None]
    return fmean(known) if len(known) == len(figures) else None
