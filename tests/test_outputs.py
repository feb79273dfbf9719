import sqlite3
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest

from assets import ASSETS, SAMPLES
from core import NeatbenchError
from core.file_kinds import Kind, kind_of
from core.files import sqlite_uri
from core.outputs import check_export, check_output, writing

EXAMPLES = ASSETS.parent / "examples"
RECORDING = (SAMPLES / "sample-training.neatbench").read_bytes()
TYPED = {
    Kind.AGENT: Path(__file__).parent / "execution/data/agent-v1.json",
    Kind.GAME: EXAMPLES / "orchard.txt",
    Kind.LEVEL: EXAMPLES / "orchard_lvl0.txt",
    Kind.SETTINGS: ASSETS / "presets/strong.toml",
    Kind.STUDY: EXAMPLES / "study.toml",
    Kind.CODE: EXAMPLES / "my_idea.py",
}


@pytest.mark.parametrize("kind", TYPED)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_users_work_is_told_by_its_content(kind, encoding, tmp_path):
    (file := tmp_path / "x.csv").write_text(TYPED[kind].read_text("utf-8"), encoding, None, "\r\n")
    with pytest.raises(NeatbenchError, match=f"is {kind.value};.*--overwrite"):
        check_export(file)
    check_export(file, overwrite=True)


def test_every_bundled_level_is_told_under_another_name(tmp_path):
    levels = [level.read_text() for level in ASSETS.glob("games/*_lvl*")]
    for text in [*levels, "wA..gw", "www\nw   A\nw       g\n"]:
        (file := tmp_path / "x.txt").write_text(text)
        assert kind_of(file) is Kind.LEVEL, text


@pytest.mark.parametrize(
    "text", ["x", "old", "a,b\n1,2\n", "line one\nline two\n", "111 0 0.0 0\nACTION_LEFT\n"]
)
def test_other_files_yield_to_an_export_only(text, tmp_path):
    (file := tmp_path / "x.txt").write_text(text)
    check_export(file)
    with pytest.raises(NeatbenchError, match="exists already"):
        check_output(file)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("x.json", RECORDING),
        ("x.json", RECORDING[:90]),
        ("x.json", b"spoilt" + RECORDING[6:]),
        ("x.NEATBENCH", bytes(200) + RECORDING[200:]),
    ],
    ids=["renamed", "cut off", "damaged", "without a header"],
)
def test_a_recording_is_never_replaced(name, data, tmp_path):
    (file := tmp_path / name).write_bytes(data)
    with pytest.raises(NeatbenchError, match="is a recording"):
        check_output(file, overwrite=True, may_replace=lambda _: True)
    file.unlink()
    with pytest.raises(NeatbenchError, match="is a recording"), writing(file):
        file.write_bytes(data)  # it appears during the work
    assert file.read_bytes() == data and list(tmp_path.iterdir()) == [file]


def test_a_check_finds_an_impossible_place_and_leaves_nothing(tmp_path):
    check_output(tmp_path / "new/folder/x.json")
    assert not list(tmp_path.iterdir())
    (tmp_path / "file").touch()
    for target in tmp_path, tmp_path / "file/x.json", tmp_path / ("x" * 300):
        with pytest.raises(NeatbenchError, match="Cannot write"):
            check_output(target, overwrite=True)


def test_sqlite_takes_network_paths_and_odd_names(tmp_path):
    assert sqlite_uri(PureWindowsPath(r"\\host\share\a b"), "x") == "file:////host/share/a%20b?x"
    assert sqlite_uri(PureWindowsPath(r"C:\a"), "x") == "file:///C:/a?x"
    file = tmp_path / "é #?%41.db"
    with closing(sqlite3.connect(sqlite_uri(file, "mode=rwc"), uri=True)) as database:
        database.execute("CREATE TABLE t (x)")
    assert kind_of(file) is Kind.DATABASE
