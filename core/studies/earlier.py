"""Find what an earlier release stored for a study. It can be read, and is never played on."""

from collections import Counter, defaultdict
from copy import copy
from dataclasses import replace

from core.parameters import Value
from core.runs.settings import PARAMETERS
from core.studies.plan import Cell, Plan, bearing, cell_key
from core.studies.store import Store

LABEL = "Results of an earlier release"
NOTICE = (
    f"{LABEL} of neatbench or of its libraries. This one may play differently, so they are never "
    "mixed with new plays."
)


def earlier_plan(plan: Plan, store: Store) -> Plan | None:
    """The plan, with cells that find an earlier release's results. None if there are none.

    Of several releases, cells that share their code take the one with most of their plays.
    """
    found: dict[Cell, dict[str, Cell]] = {}
    plays: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for level, cells in plan.cells.items():
        stored = store.cells(level.game, level.name)
        for cell in cells:
            found[cell] = {}
            olds = _earlier_cells(cell, stored, store)
            for old in olds or _earlier_cells(_as_in_format_1(cell), stored, store):
                if count := store.count(old, plan.study.seeds)[0]:
                    found[cell][old.code] = old
                    plays[cell.variant.agent, cell.code][old.code] += count
    if not plays:
        return None

    def chosen(cell: Cell) -> Cell:
        counts, users = plays[cell.variant.agent, cell.code], cell.user_code.digest
        # The user's hash also changes with a library, so another is better than no results.
        ranks = {code: (code.partition("-")[2] in ("", users), counts[code]) for code in counts}
        code = max(sorted(ranks), key=ranks.__getitem__, default="")
        return found[cell].get(code) or replace(cell, code="")

    earlier = copy(plan)
    earlier.cells = {level: [*map(chosen, cells)] for level, cells in plan.cells.items()}
    earlier.is_earlier = True
    return earlier


def _as_in_format_1(cell: Cell) -> Cell:
    """Its keys had neither the rules that an Atari id asks for, nor those of a start agent."""
    if cell.level.name and "start" not in cell.files:
        return cell
    return replace(cell, values=bearing(cell.variant.settings(cell.level.game)))


def _earlier_cells(cell: Cell, stored: dict[str, dict[str, Value]], store: Store) -> list[Cell]:
    alike = {key: values for key, values in stored.items() if _same_settings(cell, values)}
    # Format 1 had the plugins' hashes in the key, and nothing else of the user's code anywhere.
    plugins = [part.code for part in cell.settings.parts]
    # Nor had it files for a game without levels.
    own = {} if cell.level.name else cell.level.spec.files()
    files = cell.files, {key: text for key, text in cell.files.items() if key not in own}
    mores = [cell.scheduled] if cell.scheduled else [[], plugins]
    same = {
        key: values
        for key, values in alike.items()
        if key in (cell_key(cell.level, each, values, more) for each in files for more in mores)
    }
    # An agent that the settings name counts as this release writes it, which may be otherwise.
    if (
        not (same or cell.scheduled)
        and len(alike) == 1
        and cell.files.keys() & {"start", "attention"}
    ):
        same = alike
    return [
        replace(cell, key=key, code=code, values=values)
        for key, values in same.items()
        for code in store.codes(key)
        if code.partition("-")[0] != cell.our_code
    ]


def _same_settings(cell: Cell, stored: dict[str, Value]) -> bool:
    """A parameter that came later does not count, unless the study gives it another value."""
    for key, value in cell.values.items():
        is_asked = key in cell.variant.values and not (
            key in PARAMETERS and value == PARAMETERS[key].default
        )
        if stored[key] != value if key in stored else is_asked:
            return False
    return True
