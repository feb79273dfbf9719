"""The score at the end of a play, as GVGAI and so the papers report it."""


def reported_score(win: bool, score: float) -> float:
    return 1.0 if win and score <= 0 else score
