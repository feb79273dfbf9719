"""Read a VGDL rule file. A mistake names the file, the line and the likely intended word."""

from collections import Counter
from dataclasses import dataclass

from core.errors import NeatbenchError
from core.games.vgdl import language
from core.games.vgdl.description import (
    AVATAR,
    EOS,
    TIME,
    WALL,
    Description,
    Interaction,
    SpriteType,
    Termination,
)
from core.games.vgdl.language import CLASSES, EFFECTS, Names, Options
from core.games.vgdl.lines import Given, Line, read_options, read_tree
from core.games.vgdl.unknown import ignored_options, refuse_py_vgdl

_SECTIONS = ("SpriteSet", "LevelMapping", "InteractionSet", "TerminationSet")
_EVENTS = {"EOS": EOS, "TIME": TIME}
_NOT_ON_A_GRID = {  # GVGAI's name for continuous physics, and py-vgdl's three
    f"physicstype={kind}"
    for kind in ("cont", "continuousphysics", "gravityphysics", "nofrictionphysics")
}
_ANY_CLASS = {key: spec for specs in CLASSES.values() for key, spec in specs.items()}


def parse_rules(text: str, file: str = "rules") -> Description:
    """`file` is only used in messages."""
    root = read_tree(text, file)
    try:
        return _Parser(root).parse()
    except NeatbenchError:
        refuse_py_vgdl(root)  # to mend the first mistake would not help with a whole dialect
        raise


@dataclass
class _Declaration:
    line: Line
    kind: str
    given: dict[str, Given]  # inherited ones too
    lineage: tuple[int, ...]
    members: list[int]
    singleton: bool = False


class _Parser:
    def __init__(self, root: Line) -> None:
        self.root = root
        self.ids = {"wall": WALL, "avatar": AVATAR}
        grey = {"color": Given(root, "color", "DARKGRAY")}
        self.declared = {
            WALL: _Declaration(root, "Immovable", grey, (WALL,), [WALL]),
            AVATAR: _Declaration(root, "MovingAvatar", {}, (AVATAR,), [AVATAR]),
        }
        self.leaves = [WALL]
        self.warnings: list[str] = []

    def parse(self) -> Description:
        root = self.root
        self._refuse_other_kinds()
        _, given = root.head_and_options(root.words)
        sections = self._sections()
        for line in sections["SpriteSet"]:
            self._declare(line, "", {}, ())
        types = tuple(self._sprite_type(name, place) for name, place in self.ids.items())
        options = self._options(root, given, language.GAME, "BasicGame")
        if options["square_size"] != -1 and options["square_size"] < 2:
            raise root.error("square_size must be at least 2.")
        mapping, unusable = self._mappings(sections["LevelMapping"])
        return Description(
            options,
            types,
            (AVATAR, *(leaf for leaf in reversed(self.leaves) if leaf != AVATAR)),
            mapping,
            unusable,
            self._interactions(sections["InteractionSet"]),
            tuple(map(self._termination, sections["TerminationSet"])),
            tuple(dict.fromkeys(self.warnings)),
        )

    def _refuse_other_kinds(self) -> None:
        root = self.root
        if root.words[0] == "GameSpace":
            raise root.error("this is a GameSpace, a family of games; only a BasicGame can run.")
        root.keyword(root.words[0], ["BasicGame"], "BasicGame, with which a rule file starts")
        if any(word.startswith("no_players=") and word != "no_players=1" for word in root.words):
            raise root.error("this is a two-player game; only one-player games are supported.")
        for line in root.descendants():
            after = line.words[line.words.index(">") :] if ">" in line.words else []
            for word in after:
                if word.partition("=")[0] in language.CONTINUOUS or word.lower() in _NOT_ON_A_GRID:
                    raise line.error(
                        f"{word} needs continuous physics; only grid games are supported."
                    )

    def _sections(self) -> dict[str, list[Line]]:
        found: dict[str, list[Line]] = {name: [] for name in _SECTIONS}
        for line in self.root.children:
            if ">" in line.words:
                raise line.error("this line must be indented more than its section's heading.")
            name = line.keyword(" ".join(line.words), _SECTIONS, "a section")
            found[name] += line.children
            for inner in line.descendants():
                if " ".join(inner.words) in _SECTIONS:
                    raise inner.error(f"{inner.words[0]} must be indented no more than {name}.")
            for rule in line.children:
                if rule.children and name != "SpriteSet":
                    self.warnings.append(
                        rule.children[0].say("ignored: it is indented under the line before it.")
                    )
        if not found["SpriteSet"]:
            raise self.root.error("the game has no SpriteSet, or an empty one.")
        return found

    def _declare(
        self, line: Line, inherited: str, options: dict[str, Given], ancestors: tuple[int, ...]
    ) -> list[int]:
        """Record a sprite and those nested in it. Returns the types that its name covers."""
        names, words = line.halves("name > Class key=value")
        if len(names) > 1:
            raise line.error(f"a sprite's name is one word, not {' '.join(names)!r}.")
        written, own = line.head_and_options(words)
        written = written and line.keyword(written, CLASSES, "a sprite class")
        kind = inherited or written
        if written not in ("", kind):
            self.warnings.append(line.say(f"{written} is ignored: the parent's {kind} wins."))
        if "physicstype" in own and own["physicstype"].text.lower() == "gridphysics":
            del own["physicstype"]
            self.warnings.append(line.say("py-vgdl's GridPhysics is read as physicstype=GRID."))
        if kind and not line.children:
            self.warnings += ignored_options(own, CLASSES[kind], kind)
        else:
            self.warnings += ignored_options(own, _ANY_CLASS, "any sprite class")
        place = self.ids.setdefault(names[0], len(self.ids))
        if place >= language.MAX_TYPES:
            raise line.error(f"a game may have at most {language.MAX_TYPES} sprite types.")
        lineage, given = (*ancestors, place), options | own
        singleton = "singleton" in own and own["singleton"].read("singleton", False, {})
        singleton |= place in self.declared and self.declared[place].singleton
        members = list(lineage)
        self.declared[place] = _Declaration(line, kind, given, lineage, members, singleton)
        for child in line.children:
            covered = self._declare(child, written or inherited, given, lineage)
            members += [member for member in covered if member not in members]
        if not line.children:
            self.leaves = [*(leaf for leaf in self.leaves if leaf != place), place]
        return members

    def _sprite_type(self, name: str, place: int) -> SpriteType:
        found = self.declared[place]
        specs = CLASSES.get(found.kind, language.SPRITE)
        if found.line.children:  # a group may leave required options to its children
            specs = {
                key: Names(spec.many, required=False) if isinstance(spec, Names) else spec
                for key, spec in specs.items()
            }
        options = read_options(found.line, found.given, specs, found.kind, self.ids)
        self._check_created(found.line, options, specs)
        members = tuple(found.members)
        return SpriteType(name, found.kind, options, found.lineage, members, found.singleton)

    def _options(self, line: Line, given: dict[str, Given], specs: Options, owner: str) -> Options:
        self.warnings += ignored_options(given, specs, owner)
        options = read_options(line, given, specs, owner, self.ids)
        self._check_created(line, options, specs)
        return options

    def _check_created(self, line: Line, options: Options, specs: Options) -> None:
        for key, spec in specs.items():
            if isinstance(spec, Names) and spec.created:
                self._need_classes(line, options[key])

    def _need_classes(self, line: Line, places: tuple[int, ...]) -> None:
        for place in places:
            if not self.declared[place].kind:
                raise line.error(f"{list(self.ids)[place]!r} cannot be made: it has no class.")

    def _mappings(self, lines: list[Line]) -> tuple[dict[str, tuple[int, ...]], dict[str, str]]:
        """Some of GVGAI's games map characters to sprites they lack, but never use them."""
        entries = {"w": (self.declared[WALL].line, ["wall"])}
        entries["A"] = self.declared[AVATAR].line, ["avatar"]
        for line in lines:
            characters, names = line.halves("character > sprite sprite")
            if len(characters) > 1 or len(characters[0]) > 1:
                raise line.error(f"{' '.join(characters)!r} should be a single character.")
            entries[characters[0]] = line, names
        mapping, unusable = {}, {}
        for character, (line, names) in entries.items():
            try:
                made = tuple(line.type_id(name, self.ids) for name in names)
                self._need_classes(line, made)
                mapping[character] = made
            except NeatbenchError as error:
                unusable[character] = str(error)
                if ">" in line.words and line.words[0] == character:
                    self.warnings.append(str(error))
        return mapping, unusable

    def _interactions(self, lines: list[Line]) -> tuple[Interaction, ...]:
        found: list[Interaction] = []
        size, edges = 0, Counter[int]()
        for line in lines:
            pairs = self._pairs(line)
            found += pairs
            for pair in pairs:
                size += max(pair.options["repeat"], 1)
                if pair.second == EOS:  # each of a type's EOS effects runs once for each of them
                    size += 2 * edges[pair.first]
                    edges[pair.first] += 1
            if size > language.MAX_RULES:
                raise line.error(f"a game may have at most {language.MAX_RULES} interactions.")
        return tuple(found)

    def _pairs(self, line: Line) -> list[Interaction]:
        names, words = line.halves("sprite other > effect key=value")
        written, given = line.head_and_options(words)
        if len(names) < 2 or not written:
            raise line.error("expected 'sprite other > effect key=value'.")
        effect = line.keyword(written, EFFECTS, "an effect")
        first, *others = (self._side(line, name) for name in names)
        pairs = [(other, first) if first < 0 else (first, other) for other in others]
        if any(pair[0] < 0 for pair in pairs):
            raise line.error("one side of an interaction must be a sprite.")
        if effect in language.PAIR_EFFECTS and any(pair[1] < 0 for pair in pairs):
            raise line.error(f"{effect} needs two sprites, so it cannot follow EOS or TIME.")
        specs = language.EFFECT | EFFECTS[effect]
        if timed := any(pair[1] == TIME for pair in pairs):
            specs |= language.TIMER
        if effect == "addTimer" and "ftype" in given:
            specs |= EFFECTS[given["ftype"].read("ftype", specs["ftype"], self.ids)]
        options = self._options(line, given, specs, effect)
        if (timed or effect == "addTimer") and options["repeating"] and options["timer"] < 1:
            raise line.error("repeating=True needs a timer of at least 1.")
        return [Interaction(*pair, effect, options) for pair in pairs]

    def _side(self, line: Line, name: str) -> int:
        if name not in self.ids and name.upper() in _EVENTS:
            return _EVENTS[name.upper()]
        return line.type_id(name, self.ids | _EVENTS)

    def _termination(self, line: Line) -> Termination:
        written, given = line.head_and_options(line.words)
        kind = line.keyword(written, language.TERMINATIONS, "a termination")
        specs = language.TERMINATION | language.TERMINATIONS[kind]
        return Termination(kind, self._options(line, given, specs, kind))
