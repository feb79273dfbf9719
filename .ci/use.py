"""Uses an installed neatbench through its command, for `.ci/install`."""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import core
from assets import ASSETS
from core.recording import sessions

CHECKOUT = Path(__file__).parents[1]
COMMAND = Path(sys.executable).with_name("neatbench")
EXAMPLES = CHECKOUT / "examples"


def neatbench(*arguments):
    done = subprocess.run([COMMAND, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, (arguments, done.stderr)
    return json.loads(done.stdout) if "--json" in arguments else done.stdout


def assets():
    def names(folder):
        files = (each for each in folder.rglob("*") if each.is_file() and each.suffix != ".pyc")
        return {each.relative_to(folder) for each in files}

    assert ASSETS.is_relative_to(sys.prefix)
    for package in "assets", "core":  # whose methods have their presets beside them
        assert not names(CHECKOUT / package) - names(ASSETS.with_name(package))
    assert sessions.sample("play") and sessions.sample("training")
    assert Path(core.__file__).with_name("py.typed").is_file() and core.start


def window():
    process = subprocess.Popen([COMMAND])
    try:
        deadline = time.monotonic() + 300
        while not any(each.ticks > 2 and not each.sample for each in sessions.listing()):
            assert process.poll() is None and time.monotonic() < deadline
            time.sleep(0.3)
    finally:
        process.terminate()  # which closes the window
    assert process.wait(60) == 0


def games_and_studies():
    assert {"rhneat", "hybrid"} <= {
        each["name"] for each in neatbench("methods", "--json")["methods"]
    }
    variants = ["--variant", "Random", "--level", 0]
    study = neatbench("study", "small", "--repeats", 1, "--workers", 1, *variants, "--json")
    assert len(Path(study["csv"]).read_text().splitlines()) == 1 + 6


def agents():
    found = [json.loads(each.read_text())["game"] for each in sorted(ASSETS.glob("agents/*.json"))]
    atari = [game for game in found if game.startswith("ALE/")]
    for game in atari[:1]:
        assert neatbench("play", game, "--agent", game, "--ticks", 20, "--json")["ticks"] == 20
    brief = ["--episodes", 1, "--workers", 1, "--no-controls", "--json"]
    assert neatbench("evaluate", "CartPole-v1", *brief)["mean"] > 100


def plugin_and_video():
    idea = ["--plugin", EXAMPLES / "my_idea.py", "--agent", "cross_entropy"]
    neatbench("play", EXAMPLES / "orchard.txt", *idea, "--ticks", 3, "--record", "idea.neatbench")
    neatbench("export", "idea.neatbench", "idea.mp4")
    assert Path("idea.mp4").stat().st_size > 1000


with ThreadPoolExecutor(2) as pool:
    uses = assets, window, games_and_studies, agents, plugin_and_video
    list(pool.map(lambda use: use(), uses))
