"""Why a candidate's fitness is not the champion's score on unseen seeds."""

from core.runs.settings import Settings


def training_limit(settings: Settings) -> str:
    """What cuts short an episode that gives fitness; nothing if it is played out."""
    lives, steps = settings.training.lives, settings.training.episode_steps
    limits = [f"{lives} {'life' if lives == 1 else 'lives'}"] * bool(lives)
    return " or ".join(limits + [f"{steps:,} steps"] * bool(steps))


def why_scores_differ(settings: Settings) -> tuple[str, str]:
    """In a line, and in full."""
    luck = (
        "A generation's best is also the luckiest of many, on the episodes that chose it. The "
        "score on unseen seeds is the champion's mean over episodes that had no part in that."
    )
    if limit := training_limit(settings):
        short = f"Fitness is of {limit}; unseen scores are of whole games."
        return short, f"{short} {luck}"
    return "The best fitness is lucky; the unseen score is not.", luck
