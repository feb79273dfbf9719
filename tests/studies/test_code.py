"""Which edits to neatbench itself outdate stored results."""

import shutil
from pathlib import Path

import pytest

from core.studies import fingerprint as code

SAMPLE = '''
NOTICE = "Some scores are not numbers."
NAMES = "first second third".split()

class Options(Section):
    rate: float = parameter(0.5, "Rate", "How fast.", within=(0, 1))

def step(seed, name):
    """Takes a step."""
    if name == "no such thing":
        raise NeatbenchError(f"{name}: unknown")
    warn(f"Left out {name}", "a picture")
    return derive(seed, "the next random play") * 2, ("facing x", "rhea")
'''


@pytest.mark.parametrize(
    ("old", "new", "counts"),
    [
        ("Some scores are not numbers.", "A score is NaN", False),
        ("How fast.", "The speed.", False),
        ("Takes a step.", "Steps.", False),
        ('f"{name}: unknown"', '"Unknown"', False),
        ("Left out {name}", "{name!r} was ignored at {seed}", False),
        ("a picture", "an image", False),
        ("* 2", "* 3", True),
        ("next random play", "last random play", True),
        ("no such thing", "some other thing", True),
        ("second third", "third second", True),
        ("facing x", "facing y", True),
        ("rhea", "mcts", True),
    ],
)
def test_wording_does_not_count_and_all_else_does(old, new, counts):
    before, after = (code._module(text.encode(), "") for text in (SAMPLE, SAMPLE.replace(old, new)))
    assert old in SAMPLE and (before != after) == counts


def test_all_that_a_play_can_import_counts_whatever_its_name(tmp_path):
    def copy_with(name, edits):
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(code._ROOT / "core", tmp_path / name / "core", ignore=ignore)
        for file, line in edits.items():
            with (tmp_path / name / file).open("a") as stream:
                stream.write(line)
        return code.computation(tmp_path / name)

    entry = Path(*code._ENTRY.split(".")).with_suffix(".py")
    assert copy_with("unused", {"core/new.py": "x = 1"}) == code.computation(code._ROOT)
    for number, line in enumerate(("def f(): from .. import new", "load('core.new')")):
        one, other = (
            copy_with(f"{number} {x}", {entry: line, "core/new.py": f"x = {x}"}) for x in (1, 2)
        )
        assert one != other


@pytest.mark.parametrize("file", ["methods/mcts/planner.py", "games/classic/xor.py"])
def test_methods_and_families_count_though_only_the_registry_finds_them(tmp_path, file):
    shutil.copytree(code._ROOT / "core", tmp_path / "core", ignore=shutil.ignore_patterns("*.pyc"))
    with (tmp_path / "core" / file).open("a") as stream:
        stream.write("x = 1")
    assert code.computation(tmp_path) != code.computation(code._ROOT)
