"""The rules that an Atari game's id asks for, and any rules in words."""

from core.games.atari.names import ATARI_ID, atari_id
from core.games.atari.settings import MAX_FRAMES, AtariSettings
from core.parameters import Value


def asked_rules(name: str) -> dict[str, Value]:
    """As ale-py defines the id, by key. Nothing for -v5 and -v0, or for any other game."""
    parts = ATARI_ID.fullmatch(name.strip())
    if not (parts and (parts["skip"] or parts["version"] == "4") and (game := atari_id(name))):
        return {}
    fixed = 3 if game == "ALE/SpaceInvaders-v5" else 4
    skips = {"": (2, 4), "noframeskip": (1, 1), "deterministic": (fixed, fixed)}
    fewest, most = skips[(parts["skip"] or "").lower()]
    return {
        "atari.min_skip": fewest,
        "atari.max_skip": most,
        "atari.stickiness": 0.0 if parts["version"] == "4" else 0.25,
        "atari.max_steps": 2 * MAX_FRAMES // (fewest + most),
    }


def describe_rules(rules: AtariSettings) -> str:
    skips = " to ".join(map(str, dict.fromkeys([rules.min_skip, rules.max_skip])))
    parts = (
        f"{skips} frame{'s' * (rules.max_skip > 1)} a step",
        f"stickiness {rules.stickiness:g}",
        "all 18 actions" if rules.all_actions else "the game's own actions",
        f"at most {rules.max_steps:,} steps",
        *[f"mode {rules.mode}"] * bool(rules.mode),
        *[f"difficulty {rules.difficulty}"] * bool(rules.difficulty),
    )
    return ", ".join(parts) + " (the paper's)" * (rules == AtariSettings())
