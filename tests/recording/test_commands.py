import gzip
import json
import subprocess
import sys
from types import SimpleNamespace

import pytest

from core import Recording


@pytest.fixture
def command(neatbench):
    def run(*arguments, code=0):
        ended, out, err = neatbench(*arguments)
        assert ended == code, err
        return SimpleNamespace(out=out, err=err)

    return run


def result(output):
    return [json.loads(output.out)[name] for name in ("win", "score", "ticks")]


def test_info(command, play):
    play.add_bookmark(0, "the start")
    facts = json.loads(command("info", play.path, "--json").out)
    assert (facts["format_version"], facts["ticks"], facts["edits"]) == (2, 130, 10)
    assert facts["generations"] == play.generations
    text = command("info", play.path).out
    assert "130 ticks" in text and "rhneat.add_node = 0.9" in text and "the start" in text


@pytest.mark.parametrize("limit", [[], ["--ticks", 9]])
def test_a_recorded_play_is_replayed_from_its_log(command, tmp_path, limit):
    session, log = tmp_path / "a.neatbench", tmp_path / "a.txt"
    options = "--agent", "random", "--seed", -5, "--record", session, *limit
    played = command("play", "starfall", "--json", *options)
    command("export", session, log)
    replayed = command("play", "starfall", "--json", "--actions", log, "--record", tmp_path / "b")
    assert result(replayed) == result(played) and "its replay" not in replayed.err
    with Recording(session) as one, Recording(tmp_path / "b") as other:
        assert (one[-1].scene.frame.sprites == other[-1].scene.frame.sprites).all()
        assert len(one) == len(other)
    assert (
        "leave out --seed" in command("play", "starfall", "--actions", log, "--seed", 1, code=2).err
    )
    assert "exists already" in command("play", "starfall", "--record", session, code=2).err


def test_gvgais_own_play_is_replayed_and_its_log_written_back(command, gvgai, tmp_path):
    with gzip.open(gvgai / "traces" / "aliens.jsonl.gz", "rt") as file:
        trace = next(each for each in map(json.loads, file) if each["ended"] and each["seed"])
    win, score, actions = trace["ticks"][-1]["winner"], trace["final_score"], trace["actions"]
    lines = [f"{trace['seed']} {win} {float(score)} {len(actions) - 1}", *actions]
    (log := tmp_path / "log.txt").write_text("\n".join(lines) + "\n")
    game = "play", gvgai / "games" / "aliens.txt", "--json", "--actions", log
    output = command(*game, "--level", trace["level"], "--record", tmp_path / "a")
    assert result(output) == [bool(win), score, len(actions)] and "its replay" not in output.err
    command("export", tmp_path / "a", tmp_path / "back.txt")
    assert (tmp_path / "back.txt").read_text() == log.read_text()
    assert "another game or level" in command(*game, "--level", (trace["level"] + 1) % 5).err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["a.xlsx"], "must end in one of .mp4"),
        (["a.neatbench"], "must end in one of .mp4"),
        (["a.csv", "--fps", 5], "--fps does not apply to a .csv file"),
        (["a.json", "--to", 130], "ends before tick 130"),
        (["a.txt", "--episode", 50], "no action in episode 50"),
    ],
)
def test_export_names_a_mistake(command, play, tmp_path, arguments, cause):
    assert (
        cause in command("export", play.path, tmp_path / arguments[0], *arguments[1:], code=2).err
    )
    assert list(tmp_path.iterdir()) == [play.path]


def test_export_takes_an_inclusive_range(command, play, tmp_path):
    command("export", play.path, out := tmp_path / "a.csv", "--from", 3, "--to", 4)
    assert [line.split(",")[0] for line in out.read_text().splitlines()] == ["tick", "3", "4"]
    command("export", play.path, out := tmp_path / "a.json", "--to", 4)
    chosen = play[play.at_tick(4)].decision.genome
    assert json.loads(out.read_text())["metadata"]["genome_id"] == chosen.head["id"]


def test_a_play_that_fills_the_disk_ends_with_a_message_and_a_sound_file(played, tmp_path):
    resource = pytest.importorskip("resource")
    options = "--ticks", "100000", "--set", "run.episodes=0", "--record", tmp_path / "a"
    ended = subprocess.run(
        [sys.executable, "-m", "workbench.cli", "play", "starfall", *options],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1_500_000,) * 2),
        capture_output=True,
        text=True,
    )
    assert ended.returncode == 2 and "the disk is full" in ended.stderr
    with Recording(tmp_path / "a") as recording:
        assert sum(moment.decision is not None for moment in recording) == recording.ticks
