"""The rules under which Atari games are played. The defaults are those of Gym's old -v0 ids."""

from pydantic import model_validator

from core.parameters import Section, parameter

MAX_FRAMES = 108_000  # half an hour, at which ale-py ends an episode
UNTRAINED, BUNDLED = "untrained", "bundled"


class AtariSettings(Section):
    """Atari rules"""

    table = "atari"

    min_skip: int = parameter(
        2, "Fewest frames a step", "Each step repeats its action for a random number of frames.",
        within=(1, 60), restart=True,
    )  # fmt: skip
    max_skip: int = parameter(
        4, "Most frames a step", "Set it equal to the fewest for a fixed frame skip.",
        within=(1, 60), restart=True,
    )  # fmt: skip
    stickiness: float = parameter(
        0.25, "Stickiness", "Chance in each frame that the joystick stays where it was.",
        within=(0, 1), restart=True,
    )  # fmt: skip
    all_actions: bool = parameter(
        False, "All 18 actions", "Offer every joystick action, not only those that the game uses.",
        restart=True,
    )  # fmt: skip
    max_steps: int = parameter(
        10_000, "Step limit", "An episode ends after this many steps.",
        within=(1, MAX_FRAMES), restart=True,
    )  # fmt: skip
    mode: int = parameter(
        0, "Mode", "The variant of the game, as its cartridge numbers them. 0 is the usual one.",
        within=(0, 255), restart=True,
    )  # fmt: skip
    difficulty: int = parameter(
        0, "Difficulty", "The console's difficulty switches. Most games heed 0 and 1 at most.",
        within=(0, 3), restart=True,
    )  # fmt: skip

    @model_validator(mode="after")
    def _skips_in_order(self) -> "AtariSettings":
        if self.min_skip > self.max_skip:
            raise ValueError(
                f"atari.min_skip ({self.min_skip}) must not exceed atari.max_skip "
                f"({self.max_skip})."
            )
        return self


class LookaheadSettings(Section):
    """Planning on Atari"""

    table = "lookahead"

    repeat: int = parameter(
        5, "Ticks a decision",
        "How long each action is played, in rollouts and in the game. That is one model call, so "
        "more looks further ahead at the same speed, with coarser control.",
        within=(1, 30), paper=None, basic=True,
    )  # fmt: skip
    life_cost: float = parameter(
        1e6, "Cost of a life",
        "Points that a rollout gives up for each life that it loses. The default is as much as a "
        "lost grid game costs.",
        within=(0, 1_000_000), paper=None,
    )  # fmt: skip
    attention: str = parameter(
        UNTRAINED, "Attention from",
        f"Whose attention gives rhNEAT its inputs: '{UNTRAINED}', '{BUNDLED}' for this game's "
        "trained agent, another bundled agent's game id, or an agent's file.",
        paper=None, restart=True, basic=True,
    )  # fmt: skip

    @property
    def is_untrained(self) -> bool:
        return self.attention.strip().lower() in ("", UNTRAINED)
