from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from core.errors import NeatbenchError
from core.games.vgdl.art import SIDE, artworks
from core.games.vgdl.catalogue import add_folder, entries, find_grid_game
from core.games.vgdl.look import build_look
from core.games.vgdl.parse import parse_rules
from core.games.vgdl.preview import preview
from core.games.vgdl.standins import _likenesses

RED, BLUE = (255, 0, 0, 255), (0, 0, 255, 255)


def look_of(game):
    source = find_grid_game(game)
    world = SimpleNamespace(description=parse_rules(source.rules), width=1, height=1, block=1)
    return world.description, build_look(world, source)


def tiles_of(folder, *sprites):
    """The tiles, by name, of a game that declares these sprites."""
    lines = "".join(f"    {sprite}\n" for sprite in sprites)
    (folder / "game.txt").write_text(f"BasicGame\n  SpriteSet\n{lines}")
    (folder / "game_lvl0.txt").write_text("A")
    _, look = look_of(folder / "game.txt")
    return dict(zip(look.names, look.tiles, strict=True))


def paint(folder, name, colour, side=24):
    file = folder / "sprites" / name
    file.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGBA", (side, side), colour).save(file)
    return file


def test_every_picture_is_whole_and_every_likeness_has_a_picture():
    for name, art in artworks().items():
        assert art.tiles(art.colour).shape == (5, SIDE, SIDE, 4), name
    assert set(_likenesses()) <= set(artworks())


def test_bundled_games_name_our_art_for_all_that_they_show():
    for entry in entries()[:6]:
        game, look = look_of(entry.name)
        assert not game.warnings
        assert look.tiles.shape[2] == SIDE
        for kind in (game.types[place] for place in game.update_order):
            assert kind.options["invisible"] or kind.options["img"] in artworks(), kind.name


def test_without_images_sprites_differ_unless_they_ask_for_the_same_image(gvgai):
    for name in add_folder(gvgai).names:
        game, look = look_of(find_grid_game(name).rules_file)
        asked = {}
        for kind, tiles in zip(game.types, look.tiles, strict=True):
            wish = kind.options["img"].lower() or kind.name
            assert asked.setdefault(tiles.tobytes(), wish) == wish, name
            assert tiles[..., 3].any()


def test_the_most_types_that_a_game_may_have_all_differ(tmp_path):
    tiles = tiles_of(tmp_path, *(f"thing{number} > Immovable" for number in range(248)))
    assert len({each.tobytes() for each in tiles.values()}) == 250


def test_stand_ins_follow_names_classes_and_colours(tmp_path):
    tiles = tiles_of(
        tmp_path,
        "a > Resource img=oryx/key2",
        "b > Chaser stype=a color=DARKBLUE",
        "c > Missile img=Ship color=green",
    )
    for name, art, colour in (("a", "key", "GOLD"), ("b", "ghost", "BLUE"), ("c", "ship", "GREEN")):
        assert np.array_equal(tiles[name], artworks()[art].tiles(colour))
    assert np.array_equal(tiles["c"][1], np.rot90(tiles["c"][0]))


def test_images_are_used_where_they_are(tmp_path):
    paint(tmp_path, "Set/Plain.png", RED)
    paint(tmp_path, "set2/tiled.png", RED)
    paint(tmp_path, "set2/tiled_0.png", BLUE, 16)
    for facing in ("UP", "LEFT", "DOWN", "RIGHT"):
        paint(tmp_path, f"hero_{facing}.png", RED if facing == "LEFT" else BLUE)
    tiles = tiles_of(
        tmp_path,
        "plain > Immovable img=set/plain.png",
        "tiled > Immovable img=set2/tiled autotiling=True",
        "small > Immovable img=set/plain shrinkfactor=0.5",
        "hero > Missile orientedImg=hero",
        "absent > Resource img=coin",
    )
    assert (tiles["plain"] == RED).all()
    assert (tiles["tiled"] == BLUE).all()
    assert (tiles["small"][0, ..., 3] > 0).mean() == 0.25
    assert [tuple(tile[0, 0]) for tile in tiles["hero"]] == [BLUE, RED, BLUE, BLUE, BLUE]
    assert np.array_equal(tiles["absent"][:, ::3, ::3], artworks()["coin"].tiles("GOLD"))


def test_images_come_only_from_the_sprites_folder(tmp_path):
    paint(tmp_path, "../outside.png", RED)
    assert not (tiles_of(tmp_path, "a > Immovable img=../outside")["a"] == RED).all()


def test_a_bad_image_is_named(tmp_path):
    paint(tmp_path, "huge.png", RED, 1025)
    cut = paint(tmp_path, "cut.png", RED)
    cut.write_bytes(cut.read_bytes()[:50])
    for name, cause in (("huge", "is too large"), ("cut", "is not a readable PNG")):
        with pytest.raises(NeatbenchError, match=f"{name}.png {cause}"):
            tiles_of(tmp_path, f"a > Immovable img={name}")


def test_a_preview_fits_and_shows_the_avatar_above_the_floor():
    picture = preview(find_grid_game("vault"), 250, 999)
    assert picture.shape == (9 * SIDE, 15 * SIDE, 3)
    knight = artworks()["knight"].tiles("BLUE")[4]
    solid = knight[..., 3] == 255
    assert np.array_equal(picture[SIDE : 2 * SIDE, SIDE : 2 * SIDE][solid], knight[solid, :3])


def test_a_preview_passes_over_blank_lines_and_trailing_spaces_as_the_game_does():
    source = find_grid_game("vault")
    untidy = replace(source, level="\n" + source.level.replace("\n", "  \n"))
    assert np.array_equal(preview(untidy, 250, 999), preview(source, 250, 999))
