"""`neatbench evaluate`: a trained agent's score on seeds never trained on, beside the controls."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import TaskID

from core.errors import NeatbenchError
from core.execution.agent_file import GameNeeded
from core.execution.workers import core_count
from core.file_kinds import is_recording
from core.runs.games import require_game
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

_CONTROLS = "random_score", "constant_score", "constant_action", "frozen_score"


def evaluate(
    agent: Annotated[
        str,
        typer.Argument(
            help="An agent's file, a training recording, a bundled agent's game, or a network in "
            "neat-python's JSON."
        ),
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
            help="The game of a neat-python network, or an agent's game of your own.",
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
    from core import evaluation
    from core.agents import load_agent
    from core.execution.trials import game_of
    from core.recording.reader import Recording

    if Path(agent).is_file() and is_recording(Path(agent)):
        with Recording(agent) as recording:
            import_if_trusted(str(recording.setup.settings["run.game"]), trust)
    try:
        player = load_agent(agent)
    except GameNeeded:
        if not (named := settings_from(game, seed, None, config, set_, level=level)).run.game:
            raise NeatbenchError(f"{agent} is a network alone; give its game as --game.") from None
        player = load_agent(agent, named)
    own = player.game
    require_game(own, game, agent)
    import_if_trusted(own.name, trust)
    is_bundled = not Path(agent).is_file()  # then it is named by an id, which may ask for rules
    game = game or (agent if is_bundled else own.name)
    settings = settings_from(game, seed, preset, config, set_, level=level)
    played = own.under(settings)
    who = {"run.game": game if own.level else own.name, "run.agent": agent}
    warn_of_unused(settings.changed(who), set_, level, preset)
    for notice in (*played.notices(), *game_of(played).notices):
        print(f"neatbench: {notice}", file=sys.stderr)
    if episodes is None:  # a settings file's number is that of a play
        asked = "run.episodes" in assigned(set_) and settings.run.episodes
        episodes = asked or evaluation.EPISODES

    with progress_bar() as bar:
        lines: dict[str, TaskID] = {}

        def follow(name: str, share: float) -> None:
            if name not in lines:
                lines[name] = bar.add_task(name, total=1)
            bar.update(lines[name], completed=share)

        scored = evaluation.evaluate(
            player, episodes=episodes, random_starts=random_starts, controls=controls,
            settings=settings, workers=workers or core_count(), progress=follow,
        )  # fmt: skip
    left_out = () if controls else _CONTROLS
    result = {key: value for key, value in asdict(scored).items() if key not in left_out}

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
