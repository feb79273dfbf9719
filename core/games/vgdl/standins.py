"""Our own pictures for a game's sprite types: the one that `img=` names, or a likely stand-in."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from itertools import product

from assets import ASSETS
from core.games.vgdl.art import artworks, palette
from core.games.vgdl.description import Description, SpriteType

Picture = tuple[str, str]  # an artwork and a colour, by name

_SHADES = {"YELLOW": "GOLD", "GREY": "GRAY", "BIEGE": "GOLD", "DIRTWALL": "BROWN"}  # GVGAI's words
_BY_CLASS = {  # the first whose key is part of the class's name
    "Flak": "ship", "Avatar": "knight", "Bomber": "turret", "Missile": "bolt", "Flicker": "blast",
    "Spreader": "fire", "Chaser": "ghost", "Fleeing": "mouse", "NPC": "slime", "Resource": "coin",
    "Spawn": "swirl", "Portal": "swirl", "Door": "door", "Passive": "crate", "Conveyor": "arrow",
}  # fmt: skip
_SPARE = ("orb", "block", "crystal", "plate", "coin", "barrel", "potion", "heart", "buoy")


def choose_pictures(description: Description) -> list[Picture]:
    """A picture by type id. Types look alike only if they ask for the same image and colour."""
    floors = {made[0] for made in description.mapping.values() if len(made) > 1}
    chosen: dict[object, Picture] = {}
    for sprite in description.types:
        if (name := sprite.options["img"].lower()) in artworks():
            chosen[_wish(sprite)] = (
                name,
                _colour(sprite.options["color"]) or artworks()[name].colour,
            )

    def urgency(place: int) -> tuple[bool, ...]:
        sprite = description.types[place]
        unseen = sprite.options["invisible"] or len(sprite.members) > len(sprite.lineage)
        return unseen, not sprite.is_avatar

    for place in sorted(range(len(description.types)), key=urgency):
        sprite = description.types[place]
        if _wish(sprite) not in chosen:
            taken = set(chosen.values())
            liked = _candidates(sprite, place in floors)
            chosen[_wish(sprite)] = next(picture for picture in liked if picture not in taken)
    return [chosen[_wish(sprite)] for sprite in description.types]


def _wish(sprite: SpriteType) -> object:
    image, colour = sprite.options["img"], sprite.options["color"]
    return (image.lower(), colour.upper()) if image else sprite.name


def _candidates(sprite: SpriteType, is_floor: bool) -> Iterator[Picture]:
    """Every picture there is, the most fitting first."""
    words = _words(sprite.options["img"].rpartition("/")[2])
    name = _likeness(words) or _likeness(_words(sprite.name))
    if name == "floor" and sprite.name == "wall":  # our floors are too dim to read as obstacles
        name = "bricks"
    # Beside an image, `color=` is often a leftover that its author never saw.
    asked = sprite.options["color"] if name is None or not words[0] else ""
    if name is None or (name == "person" and sprite.is_avatar):
        plain = "floor" if is_floor else "block"
        name = next((art for part, art in _BY_CLASS.items() if part in sprite.kind), plain)
    hints = [asked, *words, *_words(sprite.name), artworks()[name].colour]
    colours = [*filter(None, map(_colour, hints)), *palette()]
    if name != "floor":  # anything else in black would be lost on the floor
        colours = [colour for colour in colours if colour != "BLACK"]
    return product((name, *_SPARE, *artworks()), colours)


def _words(name: str) -> list[str]:
    """A name's letters as one word, then its parts: backlbrown, back, l, brown."""
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]", name)]
    return ["".join(words), *words]


def _likeness(words: list[str]) -> str | None:
    return next((art for art, known in _likenesses().items() if set(words) & set(known)), None)


@cache
def _likenesses() -> dict[str, list[str]]:
    return tomllib.loads((ASSETS / "art" / "likeness.toml").read_text("utf-8"))


def _colour(word: str) -> str | None:
    """The palette's nearest colour to one of VGDL's, such as DARKBLUE."""
    given = word.upper()
    plain = given if given in palette() else re.sub(r"^(LIGHT|DARK)", "", given)
    return plain if plain in palette() else _SHADES.get(plain)
