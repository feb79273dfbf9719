"""Runs that one click starts: an example of each method, and every bundled agent."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from assets import ASSETS
from core.execution.agent_file import load_agent
from core.games.names import XOR, task_title
from core.games.vgdl.catalogue import DEMO_GAME
from core.runs.presets import resolve
from core.runs.settings import Settings


@dataclass(frozen=True)
class Example:
    title: str
    caption: str
    meaning: str
    game: str
    preset: str = "paper"
    values: Mapping[str, object] = field(default_factory=dict)

    def settings(self) -> Settings:
        return resolve({"run.game": self.game, "run.episodes": 0, **self.values}, self.preset)


METHODS = (
    Example(
        "rhNEAT plays Starfall", "Evolves as it plays",
        "The demo. Each line is the path that one network would take, in its species' colour.",
        DEMO_GAME, "demo",
    ),
    Example(
        "rhNEAT solves Vault", "Our strongest settings",
        "A maze with keys, on the paper's budget. Switch the preset to paper to see what changes.",
        "vault", "strong",
    ),
    Example(
        "Hybrid learns Seaquest", "Attention and NEAT, on pixels",
        "A short training on every core. It shows the method; good play takes hours.",
        "ALE/Seaquest-v5", "quick",
    ),
    Example(
        "NEAT solves XOR", "Species shelter a new node",
        "The smallest problem that needs a hidden node. It takes a few seconds.", XOR,
    ),
)  # fmt: skip


def bundled_agents() -> list[Example]:
    """Those that see pixels come first."""
    agents = {file: load_agent(file) for file in sorted((ASSETS / "agents").glob("*.json"))}
    examples = []
    for file, agent in sorted(agents.items(), key=lambda each: each[1].attention is None):
        game = agent.task.game
        method, seen = ("Hybrid", "patches and ") if agent.attention else ("NEAT", "")
        is_usual = file.stem == game.rpartition("/")[2].lower()  # then the game's id names it
        examples.append(
            Example(
                task_title(game),
                f"{method}, {agent.parameter_count:,} parameters",
                f"Watch this trained agent play, with its {seen}activations.",
                game,
                values={"run.agent": game if is_usual else str(file)},
            )
        )
    return examples
