"""What a command does about an option that it cannot honour: it never drops one silently."""

import sys
from collections.abc import Iterator, Mapping
from copy import copy
from typing import Any

from typer.core import TyperCommand, TyperGroup, TyperOption

from core.errors import NeatbenchError
from core.runs.settings import Settings
from workbench.cli.options import assigned

_BUDGETS = ("planner.calls", "planner.generations", "planner.milliseconds")


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _refuse_repeats(self, ctx, args)
        return super().parse_args(ctx, args)


class Group(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _refuse_repeats(self, ctx, args)
        return super().parse_args(ctx, args)


def _refuse_repeats(command: Command | Group, context: Any, arguments: list[str]) -> None:
    """Typer would take the last of an option's values, and drop the others."""
    collector = copy(command)
    collector.params = list(map(copy, command.params))
    options = [each for each in collector.params if isinstance(each, TyperOption)]
    singles = [each for each in options if not (each.multiple or each.is_flag)]
    for option in singles:
        option.multiple = True
    given, _, _ = collector.make_parser(context).parse_args(list(arguments))
    for option in singles:
        if len(values := list(dict.fromkeys(given.get(str(option.name), ())))) > 1:
            raise NeatbenchError(
                f"{option.opts[0]} takes one value, and was given {' and '.join(values)}."
            )


def warn_of_unused(
    settings: Settings,
    assignments: list[str] | None,
    level: str | None,
    preset: str | None,
    options: Mapping[str, str] = {},
) -> None:
    """Name what the options ask for and a run with these settings does not do.

    This is no error, so that one set of options can serve a loop over games and agents.
    `options` holds the keys of the command's own options that were given, by option.
    """
    for text in _unused(settings, assignments, level, preset, options):
        print(f"neatbench: {text}", file=sys.stderr)


def _unused(
    settings: Settings,
    assignments: list[str] | None,
    level: str | None,
    preset: str | None,
    options: Mapping[str, str],
) -> Iterator[str]:
    game, agent, family = settings.run.game, settings.run.agent, settings.family
    if level and not family.has_levels:
        yield f"--level has no effect: {game} is not a grid game."
    if preset and settings.method is None:
        yield f"--preset has no effect on the trained agent {agent}."
    used = {*settings.run.values(), *settings.bearing()}
    used |= {each.key for section in family.rules for each in section.parameters()}
    used |= {each.key for part in settings.parts for each in part.parameters}
    used -= set() if family.has_levels else {"run.level"}
    used -= {"run.episodes"} if settings.learns else set()
    for option, key in options.items():
        if key not in used:
            yield f"{option} has no effect on {agent}."
    for typed, text in assigned(assignments).items():
        key, value = Settings.checked(typed, text, settings.parts)
        if key not in used:
            yield f"--set {key} has no effect on {agent} in {game}."
        elif key in _BUDGETS and key != f"planner.{settings.planner.budget_unit}":
            yield f"--set {key} has no effect without planner.budget_unit={key.partition('.')[2]}."
        elif value != settings[key] and key != "run.game":  # whose spelling a run corrects
            yield f"--set {key}={value} has no effect: this run has {settings[key]}."
