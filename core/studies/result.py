"""What comes back from one play."""

from dataclasses import dataclass, field

from core.contracts.game import reported_score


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

    win: bool | None  # None in training and on Atari
    score: float  # in training, the last champion's
    ticks: int  # in training, generations
    steps: int  # calls of the forward model; in training, game steps
    seconds: float  # of processor time
    training: Training | None = None
    # The states of the user's files that it loaded, beyond those that reading their code shows.
    loaded: dict[str, str] = field(default_factory=dict, compare=False)

    @property
    def reported_score(self) -> float:
        return reported_score(bool(self.win), self.score)
