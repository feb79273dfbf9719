"""A copy of a grid game that its user can edit."""

from pathlib import Path

from core.games.vgdl.catalogue import GridSource, level_files
from core.games.vgdl.look import image_files
from core.games.vgdl.parse import parse_rules
from core.outputs import writing


def copy_game(source: GridSource, folder: Path) -> tuple[str, str]:
    """Its rules, levels and images, named after the folder. Returns its name and its level's."""
    rules = folder / f"{folder.name}.txt"
    levels = level_files(str(source.rules_file))
    numbers = (number for number, file in levels.items() if file == source.level_file)
    level = next(numbers, max(levels, default=-1) + 1)  # one from elsewhere becomes the last
    levels = levels | {level: source.level_file}
    copies = {rules: source.rules_file}
    copies |= {folder / f"{folder.name}_lvl{number}.txt": file for number, file in levels.items()}
    if images := source.sprites:
        for sprite in parse_rules(source.rules, str(source.rules_file)).types:
            for file in image_files(sprite, images):
                copies[folder / "sprites" / file.relative_to(images)] = file
    for copy, file in copies.items():
        with writing(copy) as draft:
            draft.write_bytes(file.read_bytes())
    return str(rules), str(level)
