"""A champion's episode, packed small enough to pass between processes and to store."""

from dataclasses import dataclass

from core.rollouts.records import Decision, Scene


@dataclass(frozen=True, eq=False)
class Episode:
    """A sequence of scenes, each with the decision taken in it; the last has none."""

    generation: int  # whose champion played it
    score: float
    mean: float  # that champion's mean over unseen seeds

    def __len__(self) -> int:
        raise NotImplementedError

    def __getitem__(self, tick: int) -> tuple[Scene, Decision | None]:
        raise NotImplementedError
