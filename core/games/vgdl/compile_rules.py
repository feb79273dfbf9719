"""Write the interactions and terminations into the tables."""

import re
from collections import defaultdict

import numpy as np

from core.contracts.game import LOST, WON
from core.games.vgdl import analysis
from core.games.vgdl import layout as at
from core.games.vgdl.description import EOS, TIME, Interaction, Termination
from core.games.vgdl.language import LAST_TICK
from core.games.vgdl.sprites import bit_slot
from core.games.vgdl.tables import UNBOUNDED, Tables, halves, kind_of

_PAIR_BITS = 62  # in PENDING. With more pairs than that, neighbours share one.
_SWITCHES = ("pixelPerfect", "forceOrientation", "subtract", "align", "orient", "stepBack")


def write_interactions(tables: Tables) -> list[tuple[int, int]]:
    """Returns the timed rules' addresses and first ticks, in the order in which they run."""
    writer, interactions = _Writer(tables), tables.description.interactions
    tables.head[at.PAIR_RULES] = tables.add_list(writer.pair_rows())

    # GVGAI runs all of a type's EOS effects once for each line that has one.
    edges = [rule for rule in interactions if rule.second == EOS]
    rows = [(rule.first, writer.row(rule, rule.effect)) for rule in edges]
    passes = (row for rule in edges for first, row in rows if first == rule.first)
    tables.head[at.EDGE_RULES] = tables.add_list(passes)

    timers = []
    for rule in reversed([rule for rule in interactions if rule.second == TIME]):
        row = writer.row(rule, rule.effect)
        row[at.REPEATS] = rule.options["repeating"]
        due = -1 if rule.options["nextExecution"] == -1 else rule.options["timer"]
        timers.append((tables.add(row), due))
    return sorted(timers, key=lambda timer: timer[1])


class _Writer:
    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        interactions = tables.description.interactions
        self.shields: dict[tuple[int, int, str], int] = {}  # the word that holds each one's tick
        named = {(rule.options["stype"][0], rule.options["ftype"]) for rule in interactions
                 if rule.effect == "shieldFrom"}  # fmt: skip
        for rule in interactions:
            if (rule.second, rule.effect) in named:
                self.shields[rule.first, rule.second, rule.effect] = tables.reserve(1)
        self.pulls: dict[int, int] = {}  # a number for each line; a line's pairs share options

    def pair_rows(self) -> list[np.ndarray]:
        tables, rows = self.tables, []
        pairs: dict[tuple[int, int], list[Interaction]] = defaultdict(list)
        for rule in tables.description.interactions:
            if rule.second >= 0 and tables.members(rule.first) and tables.members(rule.second):
                pairs[rule.first, rule.second].append(rule)
        contacts = np.zeros((len(tables.types), 32), np.int64)
        for number, ((first, second), rules) in enumerate(pairs.items()):
            bit = number * _PAIR_BITS // max(len(pairs), _PAIR_BITS)
            for own, other in ((first, second), (second, first)):
                members, bits = tables.members(own), map(tables.bits.get, tables.members(other))
                contacts[np.ix_(members, [bit_slot(each or 0) for each in bits])] |= 1 << bit
                tables.head[[kind_of(each) + at.INTEREST for each in members]] |= tables.bits_of(
                    other
                )
            for rule in rules:
                row = self.row(rule, rule.effect)
                row[at.PAIR_BIT], row[at.SECOND_BITS] = bit, tables.bits_of(second)
                row[at.SECONDS] = tables.add_kinds(tables.members(second))
                row[at.SHIELD] = self.shields.get((first, second, rule.effect), 0)
                if rule.effect == "stepBack" and not (row[at.SWITCH] or row[at.POINTS]):
                    row[at.SOLID_BITS] = tables.bits_of(second) & tables.solid_bits
                rows += [row] * rule.options["repeat"]
        for place in tables.bits:
            tables.head[kind_of(place) + at.CONTACTS] = tables.add(contacts[place].view(np.int32))
        return rows

    def row(self, rule: Interaction, effect: str) -> np.ndarray:
        tables, options = self.tables, rule.options
        row = np.zeros(at.RULE_SIZE, np.int32)
        row[at.EFFECT] = getattr(at, re.sub("([A-Z])", r"_\1", effect).upper())
        row[at.FIRSTS] = tables.add_kinds(tables.members(rule.first))
        row[at.FIRST_BITS] = tables.bits_of(rule.first)
        row[at.POINTS] = options["scoreChange"]
        row[at.OTHER_POINTS] = options.get("scoreChangeIfKilled", 0)
        row[at.PERIOD] = options.get("timer", 0)
        row[at.PROBABILITY : at.PROBABILITY + 2] = halves(options["prob"])
        if effect == "addTimer":
            delayed = self.row(rule, options["ftype"])
            delayed[at.FIRSTS], delayed[at.REPEATS] = 0, options["repeating"]
            row[at.DELAYED] = tables.add(delayed)
            return row

        for key, value in options.items():
            if key == "stype" and value:
                row[at.STYPE] = kind_of(value[0])
            elif key in ("stypeTo", "estype", "stype_other") and value:
                row[at.OTHER_STYPE] = kind_of(value[0])
            elif key in ("resource", "heldResource"):
                row[at.HELD] = tables.stores[value[0]]
            elif key in ("value", "offset") and isinstance(value, float):
                row[at.AMOUNT : at.AMOUNT + 2] = halves(value)
            elif key in ("value", "spend", "takeOrientation"):
                row[at.VALUE] = value
            elif key in _SWITCHES or (key == "killResource" and effect in analysis.COLLECTING):
                row[at.SWITCH] = value
            elif key in ("killSecond", "killResource"):
                row[at.KILL_SECOND] = value
        if effect == "pullWithIt":
            line = self.pulls.setdefault(id(options), len(self.pulls))
            row[at.VALUE] = 1 << line % at.PULL_BITS
        row[at.AT_LEAST], row[at.AT_MOST] = self._bounds(rule, effect)
        row[at.LISTED] = tables.add_list(self._listed(rule, effect))
        return row

    def _bounds(self, rule: Interaction, effect: str) -> tuple[int, int]:
        options = rule.options
        if effect == "transformIfCount":
            return options["geq"], options["leq"]
        if effect == "changeResource":
            return -UNBOUNDED, analysis.store_limit(self.tables.description, options["resource"][0])
        if effect == "collectResourceIfHeld":
            return options["value"], UNBOUNDED
        if effect.endswith("HasMore"):
            return options["limit"], UNBOUNDED
        return -UNBOUNDED, options.get("limit", UNBOUNDED)

    def _listed(self, rule: Interaction, effect: str) -> list[int]:
        tables, options = self.tables, rule.options
        named = options.get("stypeCount") or options.get("stype", ())
        if effect == "shieldFrom":
            return [
                word
                for (first, *key), shield in self.shields.items()
                if key == [named[0], options["ftype"]]
                for word in (kind_of(first), shield)
            ]
        if effect == "undoAll":
            order = tables.description.update_order
            places = [each for each in order if each not in options["notStype"]]
            places = [each for each in places if each in tables.record_types]
        elif effect in ("killAll", "transformToAll", "transformToSingleton"):
            places = list(named)
        elif effect == "transformToRandomChild":
            places = [each for each in tables.types[named[0]].members if each != named[0]]
        else:
            places = [member for each in named for member in tables.members(each)]
        return list(map(kind_of, places))


def write_endings(tables: Tables) -> None:
    rows = [_ending(tables, ending) for ending in tables.description.terminations]
    tables.head[at.ENDINGS] = tables.add_list(rows)
    tables.head[at.FIRST_TIMEOUT] = min(
        [LAST_TICK, *(row[at.FROM_TICK] or LAST_TICK for row in rows)]
    )


def _ending(tables: Tables, ending: Termination) -> np.ndarray:
    options, limit = ending.options, ending.options["limit"]
    named = [each for key, value in options.items() if key.startswith("stype") for each in value]
    row = np.zeros(at.ENDING_SIZE, np.int32)
    row[at.COUNTED] = tables.add_kinds(member for each in named for member in tables.members(each))
    row[[at.LEAST, at.MOST]] = {
        "SpriteCounter": (-UNBOUNDED, limit),
        "SpriteCounterMore": (limit, UNBOUNDED),
        "Timeout": (0, 0),
    }.get(ending.kind, (limit, UNBOUNDED if options.get("min") else limit))
    row[at.FROM_TICK] = limit if ending.kind == "Timeout" else 0
    row[at.VARIETY] = options.get("subTypesNum", at.ANY_VARIETY)
    row[at.VERDICT] = at.BY_SCORE if options["count_score"] else WON if options["win"] else LOST
    return row
