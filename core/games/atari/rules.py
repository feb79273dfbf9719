"""The rules that an Atari game's id asks for, and any rules in words."""

from contextlib import suppress

from core.errors import NeatbenchError
from core.games.atari.settings import MAX_FRAMES, AtariSettings
from core.games.names import ATARI_ID, is_atari, task_id
from core.parameters import Value


def asked_rules(name: str) -> dict[str, Value]:
    """As ale-py defines the id, by key. Nothing for -v5 and -v0, or for any other game."""
    parts = ATARI_ID.fullmatch(name.strip())
    if parts and (parts["skip"] or parts["version"] == "4"):
        with suppress(NeatbenchError):  # an unknown game is refused when it is opened
            if is_atari(game := task_id(name)):
                fixed = 3 if game == "ALE/SpaceInvaders-v5" else 4
                skips = {"": (2, 4), "noframeskip": (1, 1), "deterministic": (fixed, fixed)}
                fewest, most = skips[(parts["skip"] or "").lower()]
                return {
                    "atari.min_skip": fewest,
                    "atari.max_skip": most,
                    "atari.stickiness": 0.0 if parts["version"] == "4" else 0.25,
                    "atari.max_steps": 2 * MAX_FRAMES // (fewest + most),
                }
    return {}


def describe_rules(rules: AtariSettings) -> str:
    skips = " to ".join(map(str, dict.fromkeys([rules.min_skip, rules.max_skip])))
    parts = (
        f"{skips} frame{'s' * (rules.max_skip > 1)} a step",
        f"stickiness {rules.stickiness:g}",
        "all 18 actions" if rules.all_actions else "the game's own actions",
        f"at most {rules.max_steps:,} steps",
    )
    return ", ".join(parts) + " (the paper's)" * (rules == AtariSettings())


def rules_notice(rules: AtariSettings) -> str:
    return f"Atari rules: {describe_rules(rules)}."
