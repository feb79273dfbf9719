import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import NeatbenchError, Settings, resolve, start
from core.runs.presets import MAX_FILE_BYTES, presets, read_values, to_toml
from core.runs.settings import PARAMETERS

CLEAN = '[rhneat]\nthreshold = 2.5\nspeciation = false\n[planner]\nreward = "discounted"\n'


def test_the_defaults_are_the_papers_table_1():
    table = {
        "P": 10, "L": 15, "R": 0.2, "CP": 4, "c1": 1, "c2": 1, "c3": 1, "μl": 0.5, "μn": 0.3,
        "μws": 0.5, "Ws": 0.4, "μwr": 0.6, "Wr": 1, "μtl": 0.05,
    }  # fmt: skip
    paper = resolve({})
    keys = [key for key in PARAMETERS if key.startswith(("rhneat.", "planner."))]
    found = {PARAMETERS[key].symbol: paper[key] for key in keys}
    assert {symbol: found[symbol] for symbol in table} == table
    assert paper["planner.calls"] == 1000


def test_every_parameter_is_described_and_accepts_its_own_values():
    for each in PARAMETERS.values():
        assert each.label and each.meaning.endswith(".")
        for value in {each.default, each.low, each.high, *each.choices} - {None}:
            assert each.read(str(value)) == value


def test_each_layer_overrides_the_one_before(tmp_path):
    (file := tmp_path / "mine.toml").write_text("[rhneat]\nelites = 5\nthreshold = 1.5")
    settings = resolve({"rhneat.threshold": "3"}, "Strong", file)
    assert (settings["rhneat.elites"], settings["rhneat.threshold"]) == (5, 3)
    assert settings["planner.novelty"] == resolve({}, "strong")["planner.novelty"] > 0


@pytest.mark.parametrize("preset", presets())
def test_presets_load_and_say_what_they_are_for(preset):
    assert resolve({}, preset).run.game == ""
    assert presets()[preset].endswith(".")


@pytest.mark.parametrize(
    ("game", "agent"), [("starfall", "rhneat"), ("XOR", "neat"), ("ale/seaquest-v5", "hybrid")]
)
def test_the_agent_follows_from_the_game(game, agent):
    assert resolve({"run.game": game}).run.agent == agent


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n"),
        "\ufeff" + CLEAN,
        CLEAN.replace(" = ", "\t=\t").replace("\n", "  \n\n\t"),
        CLEAN.replace("rhneat", "rhNEAT").replace("thr", "Thr").replace("disc", "Disc"),
        CLEAN.replace("2.5", '"2.5"').replace("false", '"False"'),
        'rhneat.threshold = 2.5 # mine\nrhneat.speciation = false\nplanner.reward = "discounted"',
    ],
)
def test_a_file_reads_the_same_as_people_save_it(tmp_path, saved):
    (file := tmp_path / "mes réglages.toml").write_bytes(saved.encode())
    expected = {"rhneat.threshold": 2.5, "rhneat.speciation": False, "planner.reward": "discounted"}
    assert read_values(file) == expected


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"[rhneat]\ntreshold = 2", "Did you mean 'rhneat.threshold'"),
        (b"[rhneat]\nthreshold = 99", "rhneat.threshold must be a number from 0 to 20, not 99"),
        (b"[rhneat]\nthreshold = nan", "must be a number"),
        (b"[rhneat]\npopulation = 2.5", "must be a whole number"),
        (b"[rhneat]\npopulation = true", "must be a whole number"),
        (b'[planner]\nreward = "best"', "one of last, accumulated, discounted"),
        (b"[rhneat]\nthreshold = 1\nTHRESHOLD = 2", "given twice"),
        (b"threshold = 2", "outside any"),
        (b"[rhneat]\nthreshold = 2,5", "line 2"),
        (b"format_version = 2", "format_version is 2"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (b"#" * (MAX_FILE_BYTES + 1), "larger than"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_bad_file_names_itself_and_the_cause(tmp_path, content, words):
    (file := tmp_path / "bad.toml").write_bytes(content)
    with pytest.raises(NeatbenchError, match=f"bad.toml.*{re.escape(words)}"):
        read_values(file)


@given(st.text(), st.floats(0, 20), st.integers(-(2**31), 2**32 - 1))
def test_saved_settings_load_as_they_were(tmp_path_factory, level, threshold, seed):
    values = {"run.level": level, "rhneat.threshold": threshold, "run.seed": seed}
    settings, file = Settings().changed(values), tmp_path_factory.getbasetemp() / "saved.toml"
    file.write_bytes(to_toml(settings).encode())
    assert resolve({}, config=file) == settings


def test_a_version_1_file_still_loads():
    settings = resolve({}, config=Path(__file__).parent / "data" / "settings-1.toml")
    assert (settings.run.game, settings.run.seed, settings["rhneat.threshold"]) == (
        "starfall",
        3,
        2.5,
    )


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"run.game": "starfal"}, "Did you mean 'starfall'"),
        ({"run.game": "starfall", "run.agent": "mtcs"}, "Did you mean 'mcts'"),
        ({"run.game": "xor", "run.agent": "RHEA"}, "has no forward model"),
    ],
)
def test_a_run_that_cannot_start_says_why(values, words):
    with pytest.raises(NeatbenchError, match=words):
        start(resolve(values))
