"""What to tell whoever plays a level about the parts of its files that are ignored."""

from core.games.vgdl.level import parse_level
from core.games.vgdl.parse import parse_rules

_MOST_LINES = 5


def level_notices(rules: str, level: str, rules_file: str, level_file: str) -> tuple[str, ...]:
    """One text of a few lines, or none. The files' names are only used in it."""
    description = parse_rules(rules, rules_file)
    lines = [*parse_level(level, description, level_file).warnings, *description.warnings]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 1 :] = [f"There are {len(lines) - _MOST_LINES + 1} more warnings."]
    return ("\n".join(lines),) if lines else ()
