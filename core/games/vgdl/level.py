"""Read a level: its size, and the sprites that it starts with."""

from collections import Counter
from dataclasses import dataclass

from core.errors import NeatbenchError
from core.games.vgdl.description import Description
from core.games.vgdl.language import MAX_SIDE, MAX_SPRITES, MAX_WORLD
from core.games.vgdl.lines import split_lines

_WINDOW = 800  # GVGAI fits a level into this many pixels, and speeds are rounded to them


@dataclass(frozen=True)
class Level:
    columns: int
    rows: int
    block: int  # a cell's side, in pixels
    sprites: tuple[tuple[int, int, int], ...]  # type id, column and row, oldest first
    warnings: tuple[str, ...]


def parse_level(text: str, description: Description, file: str = "level") -> Level:
    """`file` is only used in messages."""
    lines = level_rows(text, file)
    columns, rows = len(lines[0][1]), len(lines)
    if max(columns, rows) > MAX_SIDE:
        raise NeatbenchError(
            f"{file} is {columns} by {rows} cells; the limit is {MAX_SIDE} on each side."
        )
    block = description.options["square_size"]
    if block == -1:
        block = _WINDOW // max(columns, rows)
    if block * max(columns, rows) > MAX_WORLD:
        raise NeatbenchError(
            f"{file} is wider or taller than the limit of {MAX_WORLD:,} pixels; lower square_size."
        )
    sprites, warnings = [], []
    unmapped: dict[str, str] = {}  # one warning for each character, at its first place
    for row, (number, line) in enumerate(lines):
        if line[columns:].strip():
            warnings.append(f"{file}, line {number}: cut to the first line's {columns} characters.")
        for column, character in enumerate(line[:columns]):
            if character in description.mapping:
                sprites += [(made, column, row) for made in description.mapping[character]]
            elif character in description.unusable:
                raise NeatbenchError(description.unusable[character])
            elif character != " " and character not in unmapped:
                where = f"{file}, line {number}, column {column + 1}"
                unmapped[character] = _unmapped(character, description, where)
            if len(sprites) > MAX_SPRITES:
                raise NeatbenchError(f"{file} has more than the limit of {MAX_SPRITES:,} sprites.")
    if not any(description.types[made].is_avatar for made, _, _ in sprites):
        missing = f"{file} has no avatar: put one in, usually with the character 'A'."
        raise NeatbenchError(" ".join([missing, *list(unmapped.values())[:1]]))
    warnings += unmapped.values()
    return Level(columns, rows, block, _admitted(sprites, description), tuple(warnings))


def level_rows(text: str, file: str) -> list[tuple[int, str]]:
    """The numbered rows. Trailing spaces are cells if other spaces are, unless behind a wall."""
    lines = split_lines(text, file)
    bare = [line.rstrip() for line in lines if line.strip()]
    width = len(bare[0]) if bare else 0
    has_gap = " " * width in lines  # an empty row is a gap in the wall
    walled = not has_gap and all(line.endswith("w") and len(line) == width for line in bare)
    spaced = not walled and any(" " in line for line in bare)
    lines = [line.rstrip("\t" if spaced else None) for line in lines]
    least = min(map(len, bare), default=1)  # a shorter run of spaces is a blank line
    filled = [place for place, line in enumerate(lines) if len(line) >= least]
    if not filled:
        raise NeatbenchError(f"{file} is empty: a level is a grid of characters.")
    rows = list(enumerate(lines, 1))[filled[0] : filled[-1] + 1]
    for number, line in rows:
        if not line and not spaced:
            raise NeatbenchError(f"{file}, line {number}: an empty line splits the level in two.")
    return rows


def _unmapped(character: str, description: Description, where: str) -> str:
    hint = f" It has: {' '.join(description.mapping)}"
    if character.swapcase() in description.mapping:
        hint = f" Did you mean {character.swapcase()!r}?"
    return f"{where}: {character!r} is not in the LevelMapping, so its cells are empty.{hint}"


def _admitted(
    sprites: list[tuple[int, int, int]], description: Description
) -> tuple[tuple[int, int, int], ...]:
    """Without second singletons and second avatars."""
    types = description.types
    guards = [description.guards(place) for place in range(len(types))]
    counts: Counter[int] = Counter()
    kept, has_avatar = [], False
    for sprite in sprites:
        made = sprite[0]
        if any(counts[guard] for guard in guards[made]):
            continue
        counts[made] += 1
        if not (has_avatar and types[made].is_avatar):
            kept.append(sprite)
            has_avatar |= types[made].is_avatar
    return tuple(kept)
