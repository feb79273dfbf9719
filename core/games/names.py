"""Names of the games that are not grid games. Nothing slow is imported until it is needed."""

import re
import sys
from difflib import get_close_matches
from functools import cache

from core.errors import NeatbenchError

XOR, CARTPOLE, CAR_RACING = "xor", "CartPole-v1", "CarRacing-v3"
PAPER_GAMES = ("ALE/Asteroids-v5", "ALE/Berzerk-v5", "ALE/SpaceInvaders-v5", "ALE/Seaquest-v5")
ATARI_ID = re.compile(
    r"(?:ALE/)?(?P<rom>\w+?)(?P<skip>NoFrameskip|Deterministic)?(?:-v(?P<version>[045]))?", re.I
)
_ID = re.compile(r"(?:[\w-]+/)?[\w-][\w.-]*-v\d+|ALE/\w+", re.IGNORECASE)
_OWN = re.compile(
    r"(?:(?P<file>(?:.*[/\\])?(?P<stem>[\w-]+)\.py)|(?P<module>[\w-]+(?:\.\w+)*))"
    r":(?P<id>(?:[\w-]+/)?\w[\w.-]*)"
)
_TWO_PLAYERS = ("combat", "joust", "maze_craze", "warlords")  # loading one ends the process


def is_task(name: str) -> bool:
    """Whether a game's name is XOR or has the form of a Gymnasium id."""
    name = name.strip()
    return name.lower() == XOR or bool(_ID.fullmatch(name) or own_module(name))


def own_module(name: str) -> str:
    """The module in a name of the form `module:Id` or `file.py:Id`, or nothing."""
    parts = _OWN.fullmatch(name.strip())
    return parts["stem"] or parts["module"] if parts else ""


def own_file(name: str) -> str:
    """The file in a name of the form `file.py:Id`, or nothing."""
    parts = _OWN.fullmatch(name.strip())
    return parts["file"] or "" if parts else ""


def is_pictured(name: str, legacy: bool = False) -> bool:
    """Whether a task, as `task_id` spells it, is observed as a picture rather than a vector."""
    if is_atari(name) or name in (XOR, CARTPOLE):
        return is_atari(name)
    from core.games.gymnasium.game import shows_picture

    return shows_picture(name, legacy)


def is_atari(name: str) -> bool:
    """Whether a name, as `task_id` spells it, is an Atari game's."""
    return name.startswith("ALE/")


@cache
def atari_roms() -> dict[str, str]:
    """Each Atari game's ROM, by its Gymnasium id."""
    from ale_py.roms import get_all_rom_ids

    roms = sorted(set(get_all_rom_ids()) - set(_TWO_PLAYERS))
    return {f"ALE/{rom.title().replace('_', '')}-v5": rom for rom in roms}


def task_id(name: str) -> str:
    """A task's name as we spell it. Every Gymnasium id of an Atari game gives its ALE/...-v5."""
    name = name.strip()
    for common in (XOR, CARTPOLE, *PAPER_GAMES):
        if name.lower() == common.lower():
            return common
    if (module := own_module(name)) and module not in sys.modules:
        return f"{module}:{name.rpartition(':')[2]}"
    from core.games.gymnasium.lookup import find_spec, registered

    if module:
        return f"{module}:{find_spec(name).id}"
    if spec := registered(name):
        return spec.id
    # Blackjack-v0 was the card game, not the cartridge.
    namesake = registered(name.rpartition("-")[0]) if "/" not in name else None
    if (parts := ATARI_ID.fullmatch(name)) and not namesake:
        for atari in atari_roms():
            if atari.lower() == f"ale/{parts['rom'].lower()}-v5":
                return atari
    hint = f" Did you mean {namesake.id!r}?" if namesake else _hint(name)
    raise NeatbenchError(f"There is no Gymnasium game {name!r}.{hint}")


def _hint(name: str) -> str:
    import gymnasium

    known = {each.lower(): each for each in [*gymnasium.registry, *atari_roms()]}
    namespace, slash, bare = name.lower().rpartition("/")
    if slash and not any(each.startswith(f"{namespace}/") for each in known):
        return (
            f" Nothing has registered its namespace. Install its package, or name the module that "
            f"registers it, as module:{name}."
        )
    for spelled in (name.lower(), f"ale/{bare.rpartition('-v')[0] or bare}-v5"):
        if close := get_close_matches(spelled, known, n=1, cutoff=0.86):
            return f" Did you mean {known[close[0]]!r}?"
    return f" For a game of your own, name the module that registers it, as module:{name}."


def task_hint(name: str) -> str:
    """A sentence that gives the id for a bare name such as "space invaders", or nothing."""
    ids = {task_title(each).lower(): each for each in (*atari_roms(), CARTPOLE, CAR_RACING)}
    close = get_close_matches(name.strip().lower(), ids, n=1, cutoff=0.8)
    return f" Did you mean {ids[close[0]]!r}?" if close else ""


def task_title(name: str) -> str:
    """The name to show for an id: "Space Invaders" for ALE/SpaceInvaders-v5."""
    if is_atari(name):
        return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[4:].removesuffix("-v5"))
    return "XOR" if name == XOR else re.sub(r"-v\d+$", "", name.rpartition(":")[2])
