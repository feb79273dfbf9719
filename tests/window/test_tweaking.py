"""Undo and redo, the list of edits, and finding parameters."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from core.runs.presets import resolve
from core.runs.records import Edit
from core.runs.settings import PARAMETERS
from tests.window.user import PLAY, headless
from workbench.model.search import matching


def shown(user):
    return {key for key, editor in user.window.parameters.editors.items() if editor.isVisible()}


def rows(user):
    table = user.window.parameters.edit_list
    items = map(table.topLevelItem, range(table.topLevelItemCount()))
    return [[item.text(column) for column in range(3)] for item in items]


def tick(user):
    user.bench.playback.step("tick", 1)
    user.settle()


def test_edits_are_undone_redone_and_listed_and_the_list_seeks(user):
    user.play_to(2)
    tick(user)
    first = user.moment.tick + 1
    user.set("rhneat.add_link", "0.9")
    tick(user)
    user.press("H", "H", "P", "Ctrl+Z")  # holding is no edit to undo
    user.settle()
    tick(user)
    assert user.bench.settings["rhneat.add_link"] == 0.5
    assert not user.window.commands["undo"].isEnabled()
    user.press("Ctrl+Shift+Z", "Ctrl+H")
    user.wait(lambda: len(rows(user)) == 3)
    assert rows(user)[0] == [str(first), "Add link", "0.5 → 0.9"]
    assert [row[2] for row in rows(user)[1:]] == ["0.9 → 0.5", "0.5 → 0.9"]
    assert rows(user)[2][0] == "waits"
    user.press("Home", "Return")
    user.wait(lambda: user.moment.tick == first and user.state == "In the past")


def test_a_reset_is_one_step_even_if_its_values_depend_on_each_other(user):
    values = {"planner.rollout_length": 4, "planner.calls": 8, "rhneat.max_hidden": 3}
    user.play_to(1, PLAY | values)
    user.bench.preset, before = "paper", user.bench.settings
    user.command("defaults")
    assert user.bench.settings.planner.calls == 1000 and list(user.bench.drafts) == [*values][2:]
    user.press("Ctrl+Z")
    tick(user)
    assert user.bench.wanted == before == user.bench.live._run.settings and user.notices == []


def test_undo_gives_the_present_its_own_value_back_wherever_the_view_is(user):
    user.play_to(3)
    user.set("rhneat.add_link", "0.9")
    tick(user)
    user.scrub(0)
    user.set("rhneat.add_link", "0.1")
    user.press("End")
    user.wait(lambda: not user.bench.drafts)
    for value in (0.9, 0.5):
        user.scrub(0)
        user.press("Ctrl+Z")
        assert not user.bench.playhead.past and user.bench.settings["rhneat.add_link"] == value
    user.opens(user.bench.runs.choose_agent, "rhea")
    assert not user.window.commands["redo"].isEnabled()


def test_the_filter_shows_what_differs_from_the_paper(user):
    user.play_to(1, PLAY | {"rhneat.elites": 2})
    user.press("Ctrl+Shift+F")
    assert shown(user) == {"rhneat.elites", "planner.calls"}
    user.command("defaults")
    assert shown(user) == set() and "as in the paper" in user.window.parameters.nothing.text()


def test_tab_goes_through_the_parameters_and_the_keys_alone_change_one(user):
    user.play_to(1)
    panel, reached = user.window.parameters, []
    user.press("Ctrl+F")
    for _ in range(2 * len(shown(user))):
        QTest.keyClick(user.window.focusWidget(), Qt.Key.Key_Tab)
        focused = user.window.focusWidget()
        reached += [key for key, editor in panel.editors.items() if editor.control is focused]
    assert reached == [key for key in panel.editors if key in shown(user)]
    user.press("Ctrl+F")
    user.type(panel.search, "mu_n")
    QTest.keyClicks(user.window.focusWidget(), "0.75")
    user.press("Return")
    assert user.bench.settings["rhneat.add_node"] == 0.75
    user.press("Ctrl+Z")
    assert user.bench.settings["rhneat.add_node"] == 0.3


def found(typed, game="starfall", agent="rhneat"):
    keys = resolve({"run.game": game, "run.agent": agent}).bearing()
    return {each.key.partition(".")[2] for each in matching(map(PARAMETERS.get, keys), typed)}


def test_search_finds_every_mutation_and_what_bears_on_crossover():
    shared = {"add_link", "add_node", "shift_weight", "shift_strength", "replace_weight"}
    shared |= {"toggle_link"}
    assert found("Mutations") >= shared | {"weight_range", "mutation_rounds"}
    biases = {"shift_bias", "bias_strength", "replace_bias", "delete_link", "delete_node"}
    assert found("mutation", "xor", "neat") >= shared | biases
    assert "mutated_genes" in found("mutation", agent="rhea")
    assert found("crossover") == {"discard", "speciation", "elites"}
    assert found("crossover", "xor", "neat") == {"survival", "elites"}
    assert found("crossover", agent="rhea") == {"tournament", "crossover"}


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("μl", "add_link"), ("µ_l", "add_link"), (r"\mu_{ws}", "shift_weight"), ("P", "population"),
        ("cp", "threshold"), ("c₁", "excess_coefficient"), ("gamma", "discount"),
        ("L", "rollout_length"), ("W_r", "weight_range"),
    ],
)  # fmt: skip
def test_search_finds_a_symbol_however_it_is_typed(typed, name):
    assert found(typed) == {name}


def test_search_finds_the_hybrid_papers_symbols():
    assert found("delta_t", "xor", "neat") == {"threshold"}
    assert found("c2", "xor", "neat") == {"disjoint_coefficient"}
    assert found("lambda", agent="hybrid") == {"candidates", "tuning_candidates"}


def test_a_much_lower_threshold_does_what_its_tooltip_says():
    def species(threshold, seed):
        """How many there are just after the edit, and how many later outlive a cull."""
        values = resolve({"run.game": "starfall", "run.episodes": 0, "run.seed": seed}, "demo")
        moments = headless(values.flat(), 40, [Edit(20, 0, "rhneat.threshold", threshold)])
        sizes = [
            np.unique_counts(m.scored.species).counts for m in moments if m.scored and m.tick >= 20
        ]
        return len(sizes[0]), np.mean([(each > 2).sum() for each in sizes[10:]])

    usual, low = (np.mean([species(each, seed) for seed in range(3)], 0) for each in (8.5, 0.5))
    assert low[0] > 3 * usual[0] and low[1] < 2 and usual[1] > 3
