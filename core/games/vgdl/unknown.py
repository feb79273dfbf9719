"""Words that the language lacks: those that are ignored, misspelt, or from py-vgdl's dialect."""

from difflib import get_close_matches

from core.errors import suggestion
from core.games.vgdl import language
from core.games.vgdl.language import Options
from core.games.vgdl.lines import Given, Line

_OPTIONS = {
    key.lower()
    for table in (language.CLASSES, language.EFFECTS, language.TERMINATIONS)
    for specs in (*table.values(), language.GAME, language.EFFECT, language.TERMINATION)
    for key in specs
}
# GVGAI acts on these, so to ignore one would be to play another game.
_UNSUPPORTED = frozenset(
    "age applyscore compare count countelse counter counterelse enabled inbatch is_avatar "  # noqa: SIM905
    "is_from_avatar is_kill_effect is_resource lastmove limits only_active resource_name "
    "rotation sequential use_counter".split()
)
# The classes, effects, terminations and sections of py-vgdl and its forks that GVGAI lacks.
_PY_VGDL = frozenset(
    "AStarChaser AimedFlakAvatar ClimbingAvatar Floe FrostBiteAvatar FrostbiteIgloo "
    "InertialAvatar MarioAvatar NoisyRotatingFlippingAvatar OrientedSprite RotatingAvatar "
    "RotatingFlippingAvatar ShootEverywhereAvatar Switch VGDLSprite WalkJumper "
    "AvatarCollectResource KillIfAvatarWithoutResource KillOthers NullEffect SpendAvatarResource "
    "SpendResource TransformOthersTo changeScore collideFromAbove conveySprite detrigger "
    "killIfOtherHasLess killSpriteOnLanding nothing reverseFloeIfActivated slipForward "
    "transformToOnLanding trigger triggerOnLanding turn windGust "
    "NoveltyTermination ResourceCounter ConditionalSet".lower().split()
)
_PY_VGDL_OPTIONS = ("spawncooldown", "stype0", "stype4")


def ignored_options(given: dict[str, Given], specs: Options, owner: str) -> list[str]:
    """A warning for each option that `owner` lacks. One that is likely misspelt is refused."""
    known = [key.lower() for key in specs]
    warnings = []
    for key, option in given.items():
        if key in known:
            continue
        if key in _UNSUPPORTED:
            raise option.line.error(f"{option.key!r} is an option of GVGAI that neatbench lacks.")
        # One slip changes much of a short word, and a real option is rarely a slip for another.
        likeness = 0.85 if key in _OPTIONS else 0.66 if len(key) <= 3 else 0.75
        hint = "" if key in _OPTIONS else suggestion(key, specs)
        if get_close_matches(key, known, cutoff=likeness):
            raise option.line.error(
                f"{option.key!r} is not an option of {owner}.{suggestion(key, specs)}"
            )
        text = f"{option.key!r} is not an option of {owner}, and is ignored, as in GVGAI.{hint}"
        warnings.append(option.line.say(text))
    return warnings


def refuse_py_vgdl(root: Line) -> None:
    """Name the dialect if a file uses a word that only py-vgdl has."""
    lines = list(root.descendants())
    sprites = {line.words[0] for line in lines if ">" in line.words}
    for line in lines:
        words = line.words[line.words.index(">") + 1 :] if ">" in line.words else line.words
        found = [word for word in words[:1] if word.lower() in _PY_VGDL and word not in sprites]
        keys = (word.partition("=")[0] for word in words if "=" in word)
        found += [key for key in keys if key.lower() in _PY_VGDL_OPTIONS]
        if found:
            raise line.error(
                f"{found[0]!r} belongs to py-vgdl's dialect of VGDL, not to GVGAI's, "
                "which is the one that neatbench plays."
            )
