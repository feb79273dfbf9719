"""The `--trust` option, for a file that names a game of somebody's own."""

import sys
from typing import Annotated

import typer

from core.errors import NeatbenchError
from core.runs.games import trust_game, trust_warning

Trust = Annotated[
    bool, typer.Option("--trust", help="Run the module of the game that the file names, unasked.")
]


def import_if_trusted(game: str, trusted: bool) -> None:
    """Without `--trust`, a person at a terminal is asked, and a script is refused."""
    if not (warning := trust_warning(game)):
        return
    can_ask = sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()
    if not (trusted or (can_ask and typer.confirm(f"{warning} Do you trust it?", err=True))):
        raise NeatbenchError(f"{warning} If you trust it, add --trust.")
    trust_game(game)
