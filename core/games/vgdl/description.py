"""A rule file, read and checked: plain data, with sprite types known by their ids."""

from dataclasses import dataclass

from core.games.vgdl.language import Options

WALL, AVATAR = 0, 1  # these two types always exist
EOS, TIME = -1, -2  # what may stand in place of an interaction's second sprite


@dataclass(frozen=True)
class SpriteType:
    name: str
    kind: str  # its class, such as "Missile"; empty for a group that has none
    options: Options  # every option of its class: given, inherited or default
    lineage: tuple[int, ...]  # its ancestors, then itself
    members: tuple[int, ...]  # the types that its name covers: its lineage, then its descendants
    singleton: bool  # declared so on its own line

    @property
    def is_avatar(self) -> bool:
        return self.kind.endswith("Avatar")


@dataclass(frozen=True)
class Interaction:
    first: int
    second: int  # a type, EOS or TIME
    effect: str
    options: Options

    @property
    def final_effect(self) -> str:
        """The effect or, if that sets a timer, the one that the timer runs."""
        return self.options["ftype"] if self.effect == "addTimer" else self.effect


@dataclass(frozen=True)
class Termination:
    kind: str
    options: Options


@dataclass(frozen=True)
class Description:
    options: Options  # of the game itself
    types: tuple[SpriteType, ...]  # by id
    update_order: tuple[int, ...]
    mapping: dict[str, tuple[int, ...]]  # what each character of a level creates
    unusable: dict[str, str]  # characters whose mapping is wrong, and the message if one is used
    interactions: tuple[Interaction, ...]  # in file order, one pair each
    terminations: tuple[Termination, ...]
    warnings: tuple[str, ...]  # lines that are legal but do not do what they say

    def guards(self, made: int) -> tuple[int, ...]:
        """The types of which one sprite, being a singleton, keeps another from being made."""
        singletons = (self.types[each] for each in self.types[made].lineage)
        return tuple(
            {member: 0 for each in singletons if each.singleton for member in each.members}
        )
