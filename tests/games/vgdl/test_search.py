"""The search for a win, and the tries that measure risk.

Crates has these levels. 0: a puzzle. 1: one with no solution. 2: a ball rolls to and fro. 3: a door
leads to one of three places by chance.
"""

from pathlib import Path

import numpy as np
import pytest

from core import NeatbenchError, resolve, start
from core.contracts.game import RUNNING
from core.games.vgdl.catalogue import find_grid_game
from core.games.vgdl.lookahead import measure_risks
from core.games.vgdl.search_tree import FOUND, GOING_ON, SPENT, grow, new_tree
from core.runs.tally import Tally
from core.streams import new_stream
from tests.runs.test_planning import course, until

CRATES = str(Path(__file__).parents[2] / "data" / "crates.txt")


def begin(level, agent="random", game=CRATES, **values):
    values = {key.replace("__", "."): value for key, value in values.items()}
    given = {"run.game": game, "run.level": level, "run.agent": agent, "planner.search": True}
    return start(resolve(given | {"planner.calls": 200} | values))


def played_out(run):
    moments, tally = until(run, 10_000), Tally()
    for moment in moments:
        tally.add(moment)
    return tally, moments, [notice for moment in moments for notice in moment.notices]


def reachable(game):
    """The states that play can reach, by a plain breadth-first search on sprites' places."""
    seen, waiting = {repr(game.sprite_positions())}, [game.snapshot()]
    for state in waiting:
        for action in range(len(game.actions)):
            game.restore(state)
            game.step(action)
            if game.outcome == RUNNING and (key := repr(game.sprite_positions())) not in seen:
                seen.add(key)
                waiting.append(game.snapshot())
    return seen


@pytest.mark.parametrize(("level", "end"), [(0, FOUND), (1, SPENT)])
def test_the_search_meets_each_state_once_however_its_calls_are_split(level, end):
    game = find_grid_game(CRATES, level).open()
    whole, split = new_tree(game.state.copy()), new_tree(game.state.copy())
    assert grow(game.rules, tuple(whole), False, 10**6)[0] == end
    while grow(game.rules, tuple(split), False, 7)[0] == GOING_ON:
        pass
    count = whole.counts["nodes"].item()
    assert (whole.nodes[:count] == split.nodes[:count]).all()
    if end == SPENT:  # the root is met once more, as its own child
        assert count == len(reachable(game)) + 1


@pytest.mark.parametrize("agent", ["random", "rhea", "mcts", "rhneat", "rh_hyperneat"])
def test_every_planner_solves_a_puzzle_with_it_within_the_budget(agent):
    tally, moments, notices = played_out(begin(0, agent))
    assert tally.win and "found a win" in notices[-1]
    assert max(moment.decision.model_calls for moment in moments if moment.decision) <= 200
    assert not played_out(begin(0, "random", planner__search=False))[0].win


def test_in_a_world_that_moves_it_plans_for_the_end_of_its_wait():
    tally, _, notices = played_out(begin(2, planner__calls=1000))
    assert tally.win and sum("found a win" in each for each in notices) == 1


def test_it_starts_anew_when_chance_or_a_player_changes_the_course():
    assert all(played_out(begin(3, run__seed=seed))[0].win for seed in range(6))
    until(run := begin(0), 1)
    run.act(run.setup.actions.index("ACTION_RIGHT"))
    assert played_out(run)[0].win


def test_the_planner_takes_over_where_there_is_no_win_or_there_is_chance(hall):
    _, moments, notices = played_out(begin(1, "rhea"))
    assert "no win" in notices[-1] and any(moment.scored for moment in moments)
    assert begin(1, "rhea", hall).step().scored


@pytest.mark.parametrize(("level", "tick"), [(0, 1), (0, 4), (0, 25), (1, 9), (2, 5), (3, 6)])
def test_a_snapshot_goes_on_exactly(level, tick):
    until(run := begin(level, "rhea"), tick)
    (again := begin(level, "rhea")).restore(run.snapshot())
    assert course(until(again, tick + 30)) == course(until(run, tick + 30))


def test_a_damaged_snapshot_is_refused():
    until(run := begin(0), 3)
    snapshot = run.snapshot()
    snapshot["state"]["search"][1] = 10**12
    with pytest.raises(NeatbenchError, match="a search's calls"):
        begin(0).restore(snapshot)


def test_risk_is_the_share_of_tries_that_lose_at_once(hall):
    game = find_grid_game(hall, 0).open()
    risks, stream = np.zeros(len(game.actions)), new_stream(0, "test")
    calls = measure_risks(game.rules, game.state, game.state.copy(), 50, risks, stream)
    assert calls == len(game.actions)  # without chance, one try tells all
    assert dict(zip(game.actions, risks, strict=True))["ACTION_LEFT"] == risks.sum() == 1e6

    game = type(game)(Path(hall).read_text(), "wwwww\nwAb w\nwwwgw\n")
    measure_risks(game.rules, game.state, game.state.copy(), 2000, risks, stream)
    assert risks[-1] == pytest.approx(1e6 / 4, rel=0.2)  # the bat goes one of four ways
