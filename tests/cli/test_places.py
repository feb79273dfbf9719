"""Where the commands read and write, and what they load."""

import subprocess
import sys
from pathlib import Path

from typer.testing import CliRunner

from workbench.cli import app

EXAMPLES = Path(__file__).parents[2] / "examples"


def neatbench(*words):
    result = CliRunner().invoke(app, list(map(str, words)))
    assert result.exit_code == 0, (words, result.output, result.exception)


def test_odd_paths_work_and_nothing_else_is_written(tmp_path, monkeypatch):
    (here := tmp_path / "Zoë's 実験 #1 100%").mkdir()
    monkeypatch.chdir(here)
    for name in ("orchard.txt", "orchard_lvl0.txt"):
        (here / name.replace("orchard", "sad ź")).write_bytes((EXAMPLES / name).read_bytes())
    before = {file.name for file in here.iterdir()}
    play, training, agent = here / "é &.neatbench", "ü ü.neatbench", "ñ ñ.json"

    neatbench("play", here / "sad ź.txt", "--ticks", 3, "--record", play)
    neatbench("export", play, "ø ø.csv")
    neatbench("export", play, "ø ø.mp4")
    brief = ["--generations", 2, "--tune", 1, "--workers", 1]
    neatbench("train", "xor", *brief, "--record", training, "--out", agent)
    neatbench("evaluate", agent, "--episodes", 1, "--workers", 1)
    written = {file.name for file in here.iterdir()} - before
    assert written == {play.name, "ø ø.csv", "ø ø.mp4", training, agent}


def test_a_play_from_the_command_line_needs_no_qt():
    code = (
        "import sys; sys.modules['PySide6'] = None\n"
        "from workbench.cli import app; app(['play', 'starfall', '--ticks', '1', '--json'])"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0 and '"ticks": 1' in done.stdout, done.stderr
