import csv

import networkx
import numpy as np
import pytest

from core import NeatbenchError
from core.recording import exports
from core.recording.action_log import MAX_FILE_BYTES, Result, read_log
from core.recording.exports import export_data


def rows_of(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def test_the_table_of_ticks(played, play, tmp_path, monkeypatch):
    monkeypatch.setattr(exports, "_STRETCH", 7)
    export_data(play, out := tmp_path / "ticks.CSV")
    decisions = [at for at, moment in enumerate(played[1]) if moment.decision]
    rows = rows_of(out)
    assert len(rows) == 130
    for row, at in zip(rows, decisions[:-1], strict=False):
        moment, after = played[1][at : at + 2]
        assert int(row["tick"]) == moment.tick and float(row["score"]) == after.scene.score
        assert row["action"] == play.setup.actions[moment.decision.action]
        assert int(row["model_calls"]) == moment.decision.model_calls
    export_data(play, out, first=10, stop=25)
    assert rows_of(out) == rows[10:25]


def test_the_table_of_generations(trained, training, tmp_path):
    export_data(training, out := tmp_path / "generations.csv")
    assert [(row["stage"], float(row["best"]), float(row["unseen"])) for row in rows_of(out)] == [
        (scored.stage, scored.fitness.max(), scored.unseen)
        for scored in (moment.scored for moment in trained[1] if moment.scored)
    ]


def test_a_cell_is_no_formula_and_no_nan():
    assert exports._cells(np.array(["=1+1", "UP"])) == ["'=1+1", "UP"]
    assert exports._cells(np.array([np.nan, -0.1], np.float32)) == ["", "-0.1"]


def test_any_genome_as_graphml_and_dot(training, tmp_path):
    genomes = training[index := training.at_generation(6)].population.genomes
    genome = max(genomes, key=lambda each: len(each.nodes))
    for suffix in "graphml", "dot":
        export_data(training, tmp_path / f"a.{suffix}", index=index, genome=genome.head["id"])
    graph = networkx.read_graphml(tmp_path / "a.graphml")
    assert len(graph) == len(genome.nodes) and graph.nodes["-1"]["name"] == "a"
    hidden = [node["name"] for node in graph.nodes.values() if node["type"] == "hidden"]
    assert hidden and all(int(name.removeprefix("hidden ")) < 1000 for name in hidden)
    weights = sorted(weight for *_, weight in graph.edges(data="weight"))
    assert weights == sorted(genome.links["weight"])
    dot = (tmp_path / "a.dot").read_text()
    assert all(f'"{source}" -> "{target}"' in dot for source, target in graph.edges)


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("old.json", {"genome": 10**9}, "No genome has the id"),
        ("old.csv", {"table": "ticks"}, "none of ticks"),
        ("old.csv", {"first": 12}, "none of the 12 generations"),
        ("old.txt", {}, "grid game"),
        ("old.xlsx", {}, "exported as .csv"),
    ],
)
def test_a_failed_export_leaves_the_old_file(training, tmp_path, name, options, cause):
    (out := tmp_path / name).write_text("old")
    with pytest.raises(NeatbenchError, match=cause):
        export_data(training, out, **options)
    assert out.read_text() == "old" and set(tmp_path.iterdir()) == {out, training.path}


def test_an_export_never_replaces_a_recording(training, tmp_path):
    before = training.path.read_bytes()
    (misnamed := tmp_path / "run.csv").write_bytes(before)
    (link := tmp_path / "link.csv").symlink_to(training.path)
    for out in misnamed, link:
        with pytest.raises(NeatbenchError, match="is a recording"):
            export_data(training, out)
        assert out.read_bytes() == before


@pytest.mark.parametrize(
    "text",
    [
        "-7 1 56.0 1\nACTION_UP\nACTION_NIL\n",
        "\ufeff-7 1 56 1\r\nACTION_UP\r\nACTION_NIL",
        "\n -7\t1  56.0 1 \r\raction_up\t\n\nNil\n\n",
    ],
)
def test_a_log_is_read_however_it_was_saved(tmp_path, text):
    (file := tmp_path / "log.txt").write_bytes(text.encode())
    log = read_log(file)
    assert (log.seed, log.result) == (-7, Result(True, 56, 2))
    assert log.actions == ("ACTION_UP", "ACTION_NIL")
    assert log.indices(["ACTION_USE", "ACTION_NIL"]) == [1, 1]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "holds no actions"),
        (b"1 0 0.0 1\nACTION_UP\nACTION_LFET\n", "line 3: .* Did you mean 'ACTION_LEFT'"),
        (b"1 0 5,5 1\nACTION_UP\n", "line 1: expected a 32-bit seed"),
        (b"99999999999 0 5 1\nACTION_UP\n", "line 1: expected a 32-bit seed"),
        ("ACTION_UP".encode("utf-16"), "not UTF-8"),
        pytest.param(b"\n" * (MAX_FILE_BYTES + 1), "larger than 2,000,000", id="large"),
    ],
)
def test_a_bad_log_gets_its_cause(tmp_path, data, cause):
    (file := tmp_path / "log.txt").write_bytes(data)
    with pytest.raises(NeatbenchError, match=cause):
        read_log(file)
