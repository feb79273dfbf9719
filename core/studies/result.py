"""What comes back from one play."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Training:
    """How a training run went. All its scores are means over seeds never trained on."""

    curve: list[tuple[int, float]]  # game steps spent, and the champion's score by then
    random_score: float | None
    constant_score: float | None  # of the best constant action
    agent: str  # the last champion, as an agent file's text


@dataclass(frozen=True)
class Result:
    """One episode of a planner, or one whole training run."""

    win: bool | None  # None in training
    score: float  # in training, the last champion's
    ticks: int  # in training, generations
    steps: int  # calls of the forward model; in training, game steps
    seconds: float  # of processor time
    training: Training | None = None

    @property
    def reported_score(self) -> float:
        """As GVGAI reports it, and so the papers: a win with no positive score counts as 1."""
        return 1.0 if self.win and self.score <= 0 else self.score
