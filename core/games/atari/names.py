"""The ids of Atari games. The emulator is imported only to list its cartridges."""

import re
from functools import cache

PAPER_GAMES = ("ALE/Asteroids-v5", "ALE/Berzerk-v5", "ALE/SpaceInvaders-v5", "ALE/Seaquest-v5")
ATARI_ID = re.compile(
    r"(?P<space>ALE/)?(?P<rom>\w+?)(?P<skip>NoFrameskip|Deterministic)?(?:-v(?P<version>[045]))?",
    re.IGNORECASE,
)
# ROMs whose play, after a state is restored, can depend on what the emulator played before.
INEXACT = ("ALE/Qbert-v5", "ALE/Tetris-v5")
_TWO_PLAYERS = ("combat", "joust", "maze_craze", "warlords")  # loading one ends the process


@cache
def atari_roms() -> dict[str, str]:
    """Each Atari game's ROM, by its Gymnasium id."""
    from ale_py.roms import get_all_rom_ids

    roms = sorted(set(get_all_rom_ids()) - set(_TWO_PLAYERS))
    return {f"ALE/{rom.title().replace('_', '')}-v5": rom for rom in roms}


def atari_id(name: str) -> str:
    """The ALE/...-v5 for any id of a cartridge, or nothing."""
    if (parts := ATARI_ID.fullmatch(name.strip())) is None:
        return ""
    wanted = f"ale/{parts['rom'].lower()}-v5"
    quick = next((each for each in PAPER_GAMES if each.lower() == wanted), "")
    return quick or next((each for each in atari_roms() if each.lower() == wanted), "")


def title_of(name: str) -> str:
    """The name to show for an id: "Space Invaders" for ALE/SpaceInvaders-v5."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.removeprefix("ALE/").removesuffix("-v5"))
