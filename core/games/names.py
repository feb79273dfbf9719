"""Names of the games that are not grid games. Nothing slow is imported until it is needed."""

import re
from difflib import get_close_matches
from functools import cache

from core.errors import NeatbenchError, suggestion

XOR, CARTPOLE, CAR_RACING = "xor", "CartPole-v1", "CarRacing-v3"
PAPER_GAMES = ("ALE/Asteroids-v5", "ALE/Berzerk-v5", "ALE/SpaceInvaders-v5", "ALE/Seaquest-v5")
_ID = re.compile(r"(?:\w+/)?([\w-]+?)(?:NoFrameskip)?-v\d+|ALE/(\w+)", re.IGNORECASE)
_OWN = re.compile(r"((?:[^\W\d]\w*\.)*[^\W\d]\w*):((?:[\w-]+/)?[\w.-]+-v\d+)")
_TWO_PLAYERS = ("combat", "joust", "maze_craze", "warlords")  # loading one ends the process


def is_task(name: str) -> bool:
    """Whether a game's name is XOR or has the form of a Gymnasium id."""
    name = name.strip()
    return name.lower() == XOR or bool(_ID.fullmatch(name) or own_module(name))


def own_module(name: str) -> str:
    """The module in a name of the form `module:Id-v0`, or nothing."""
    parts = _OWN.fullmatch(name.strip())
    return parts[1] if parts else ""


def is_pictured(name: str) -> bool:
    """Whether a task, as `task_id` spells it, is observed as a picture rather than a vector."""
    if is_atari(name) or name in (XOR, CARTPOLE):
        return is_atari(name)
    from core.games.gym import shows_picture

    return shows_picture(name)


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
    if own_module(name):
        return name.strip()
    spelled = name.strip().lower()
    for common in (XOR, CARTPOLE, *PAPER_GAMES):
        if spelled == common.lower():
            return common
    import gymnasium

    roms = atari_roms()
    known = {each.lower(): each for each in [*roms, *gymnasium.registry]}
    if parts := _ID.fullmatch(spelled):
        if (atari := known.get(f"ale/{parts[1] or parts[2]}-v5")) in roms:
            return str(atari)
        if spelled in known:
            return known[spelled]
    hint = suggestion(name, known.values()) or suggestion(f"ALE/{name}-v5", roms)
    raise NeatbenchError(f"There is no Gymnasium game {name!r}.{hint}")


def task_hint(name: str) -> str:
    """A sentence that gives the id for a bare name such as "space invaders", or nothing."""
    ids = {task_title(each).lower(): each for each in (*atari_roms(), CARTPOLE, CAR_RACING)}
    close = get_close_matches(name.strip().lower(), ids, n=1, cutoff=0.8)
    return f" Did you mean {ids[close[0]]!r}?" if close else ""


def task_title(name: str) -> str:
    """The name to show for an id: "Space Invaders" for ALE/SpaceInvaders-v5."""
    if is_atari(name):
        return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[4:].removesuffix("-v5"))
    return "XOR" if name == XOR else name.rpartition(":")[2].rpartition("-v")[0]
