"""`neatbench evaluate`: a trained agent's score on seeds never trained on, beside the controls."""

import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from core.contracts.work import Work
from core.execution.batch import during, finish
from core.games.names import is_atari
from core.words import count
from workbench.cli.arguments import warn_of_unused
from workbench.cli.options import (
    Config,
    Json,
    Level,
    Plugin,
    Preset,
    Seed,
    Set,
    Workers,
    assigned,
    named_game,
    print_json,
    progress_bar,
    settings_from,
)
from workbench.cli.trust import Trust, import_if_trusted

T = TypeVar("T")
_EPISODES = 100


def evaluate(
    agent: Annotated[
        str,
        typer.Argument(help="An agent's file, a training recording, or a bundled agent's game."),
    ],
    episodes: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=100_000, help="Episodes to play. [default: 100]"),
    ] = None,
    random_starts: Annotated[
        int,
        typer.Option(
            metavar="N",
            min=0,
            max=10_000,
            help="Begin each episode, the controls' too, with 1 to N random actions.",
        ),
    ] = 0,
    controls: Annotated[
        bool,
        typer.Option(help="Also score random play, the best constant action and frozen inputs."),
    ] = True,
    game: Annotated[
        str | None,
        typer.Option(
            "--game",
            metavar="GAME",
            callback=named_game,
            help="The agent's game, if it is one of your own: module:Id-v0, or a VGDL file.",
        ),
    ] = None,
    level: Level = None,
    workers: Workers = None,
    seed: Seed = None,
    preset: Preset = None,
    config: Config = None,
    set_: Set = None,
    plugin: Plugin = None,
    trust: Trust = False,
    as_json: Json = False,
) -> None:
    """Score a trained agent on seeds that no training uses."""
    from core.execution import workers as pool
    from core.execution.agent_file import load_agent
    from core.execution.trials import game_of
    from core.file_kinds import is_recording
    from core.recording.branches import champion
    from core.recording.reader import Recording
    from core.runs.evaluation import evaluation_seed, score_agent, score_controls, score_frozen
    from core.runs.games import require_game, task_notices, under_rules
    from core.studies.statistics import Mean

    if Path(agent).is_file() and is_recording(Path(agent)):
        with Recording(agent) as recording:
            import_if_trusted(str(recording.setup.settings["run.game"]), trust)
            player = champion(recording)
    else:
        player = load_agent(agent)
    task = player.task
    require_game(task, game, agent)
    import_if_trusted(task.game, trust)
    is_bundled = not Path(agent).is_file()  # then it is named by an id, which may ask for rules
    game = game or (agent if is_bundled else task.game)
    settings = settings_from(game, seed, preset, config, set_, level=level)
    player = under_rules(player, settings)
    named = {"run.game": game if task.grid else task.game, "run.agent": agent}
    warn_of_unused(settings.changed(named), set_, level, preset)
    for notice in task_notices(player.task, game_of(player.task)):
        print(f"neatbench: {notice}", file=sys.stderr)
    if episodes is None:  # a settings file's number is that of a play
        episodes = ("run.episodes" in assigned(set_) and settings.run.episodes) or _EPISODES
    seeds = [evaluation_seed(settings.run.seed, episode) for episode in range(episodes)]
    actions = game_of(player.task).constants

    with closing(pool.Workers(workers or pool.core_count())) as executor, progress_bar() as bar:

        def follow(name: str, work: Work[T]) -> T:
            line = bar.add_task(name, total=1)
            outcome = finish(during(work, lambda share: bar.update(line, completed=share)))
            bar.update(line, completed=1)
            return outcome

        scores = follow(task.game, score_agent(executor, player, seeds, random_starts))
        mean = Mean()
        for score in scores.tolist():
            mean.add(score)
        estimate = mean.estimate()
        assert estimate is not None
        result: dict[str, Any] = {
            "mean": float(scores.mean()),
            "std": float(scores.std()),
            "low": estimate.low,
            "high": estimate.high,
            "scores": scores.tolist(),
            "game": task.game,
            "rules": player.task.rules.model_dump() if is_atari(task.game) else None,
            "parameters": player.parameter_count,
            "random_starts": random_starts,
        }
        if controls:
            work = score_controls(executor, player.task, len(actions), seeds, 0, random_starts)
            scored = follow("Controls", work)
            result["random_score"] = scored.random_score
            result["constant_score"] = scored.constant_score
            result["constant_action"] = actions[scored.constant_action]
            frozen = score_frozen(executor, player, seeds, random_starts)
            result["frozen_score"] = follow("Frozen inputs", frozen)

    if as_json:
        print_json(result)
        return
    print(
        "{game}: a mean of {mean:.5g} in {played}, with a standard deviation of "
        "{std:.3g} ({parameters:,} parameters).".format(played=count(episodes, "episode"), **result)
    )
    if random_starts:
        print(f"Each episode began with 1 to {random_starts:,} random actions.")
    if episodes > 1:
        print("The mean's 95% interval is {low:.5g} to {high:.5g}.".format(**result))
    if controls:
        print(
            "Random play scores {random_score:.5g}, the best constant action ({constant_action}) "
            "{constant_score:.5g}, and the same network with its inputs frozen "
            "{frozen_score:.5g}.".format(**result)
        )
