"""With --json, standard output holds one JSON object, whatever a game or a plugin prints."""

import atexit
import json
import math
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Annotated, Any

import typer

_results: list[str] = []  # waiting for the command to end


@contextmanager
def _prints_to_errors() -> Iterator[None]:
    """Those of Python, of compiled code and of child processes."""
    sys.stdout.flush()
    output = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        os.dup2(output, 1)
        os.close(output)
        while _results:
            print(_results.pop(0), flush=True)
        atexit.register(_divert_last_prints)


def _divert_last_prints() -> None:
    """C's buffer is written as the process ends, and so is what a game prints as it is deleted."""
    sys.stdout.flush()
    os.dup2(2, 1)


def _reserve_output(context: typer.Context, as_json: bool) -> bool:
    if as_json:
        context.find_root().with_resource(_prints_to_errors())
    return as_json


# Eager, so that it comes before the options that import the user's code.
Json = Annotated[
    bool,
    typer.Option(
        "--json",
        callback=_reserve_output,
        is_eager=True,
        help="Print the result as one JSON object.",
    ),
]


def print_json(result: dict[str, Any]) -> None:
    """For a command that was given the `Json` option. It appears when the command ends."""
    _results.append(json.dumps(_finite(result)))


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity; they become null."""
    if isinstance(value, dict):
        return {key: _finite(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(each) for each in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
