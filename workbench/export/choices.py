"""What an export of pictures can be asked for, and the checks of it. Imports no Qt."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence

from core.errors import NeatbenchError, suggestion
from core.recording.reader import Recording
from workbench.panels import Place, exported

VIDEO_SUFFIXES, PICTURE_SUFFIXES = (".mp4", ".gif"), (".png", ".svg", ".pdf")
MEDIA_SUFFIXES = VIDEO_SUFFIXES + PICTURE_SUFFIXES
CHARTS = tuple(panel.name for panel in exported() if panel.place is Place.CHARTS)
PANELS = (*(panel.name for panel in exported() if panel.name not in CHARTS), *CHARTS)
_OVERLAY_PANELS = {
    **dict.fromkeys(("rollouts", "chosen", "patches", "importance", "sees"), "game"),
    **dict.fromkeys(("activations", "new", "disabled", "recurrent", "unused"), "genome"),
    **dict.fromkeys(("weak", "matrix"), "genome"),
}
_CHART_PARTS = {
    **dict.fromkeys(("sizes", "species-fitness", "age", "stagnation", "turnover"), "species"),
    **dict.fromkeys(("genes", "mutations", "ties", "diversity"), "evolution"),
}
_OF_ANY_CHART = ("log", "steps", "seeds")
OVERLAYS = (*_OVERLAY_PANELS, *_CHART_PARTS, *_OF_ANY_CHART)
THEME_NAMES = ("dark", "light", "print")
SMALLEST_SIDE, LARGEST_VIDEO_SIDE, LARGEST_PICTURE_SIDE = 200, 4096, 8192
SLOWEST_FPS, FASTEST_FPS = 0.5, 50.0  # browsers slow down a GIF that is any faster


def named(kind: str, words: Iterable[str], known: Sequence[str]) -> list[str]:
    """Names as typed, perhaps several to a word, each of which must be known."""
    names = re.findall(r"[^,\s]+", ",".join(words).lower())
    for name in names:
        if name not in known:
            advice = suggestion(name, known) or f" Choose from {', '.join(known)}."
            raise NeatbenchError(f"There is no {kind} called {name!r}.{advice}")
    return names


def checked_panels(words: Iterable[str]) -> tuple[str, ...]:
    names = named("panel", words, (*PANELS, "dashboard"))
    return tuple(panel for panel in PANELS if panel in names or "dashboard" in names)


def drawn_panels(words: Iterable[str], video: bool, genome: int | None) -> tuple[str, ...]:
    usual = "genome" if genome is not None else "game" if video else "fitness"
    return checked_panels(words) or (usual,)


def check_panel_options(
    suffix: str,
    panels: Iterable[str],
    show: Iterable[str],
    hide: Iterable[str],
    genome: int | None,
    compares: bool,
) -> None:
    """Refuse a command's option that asks for something in a panel that is not drawn."""
    drawn = drawn_panels(panels, suffix in VIDEO_SUFFIXES, genome)
    shown = [name for name, is_on in checked_overlays(show, hide).items() if is_on]
    owners, charts = _OVERLAY_PANELS | _CHART_PARTS, ("fitness", *CHARTS)
    needs = {f"--show {name}": (owners[name],) if name in owners else charts for name in shown}
    needs |= {"--genome": ("genome",)} if genome is not None else {}
    needs |= {"--compare": charts} if compares else {}
    for option, able in needs.items():
        if not set(able) & set(drawn):
            raise NeatbenchError(
                f"{option} does not apply to the {' or '.join(drawn)} panel; add --panel {able[0]}."
            )


def checked_overlays(show: Iterable[str], hide: Iterable[str]) -> dict[str, bool]:
    shown, hidden = (named("overlay", words, OVERLAYS) for words in (show, hide))
    if both := [name for name in shown if name in hidden]:
        raise NeatbenchError(f"The overlay {both[0]!r} cannot be both shown and hidden.")
    return dict.fromkeys(shown, True) | dict.fromkeys(hidden, False)


def checked_size(size: tuple[int, int] | str, video: bool) -> tuple[int, int]:
    if isinstance(size, str):
        if not (match := re.fullmatch(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*", size)):
            raise NeatbenchError(f"A size is a width and a height, such as 1280x720, not {size!r}.")
        size = (int(match[1]), int(match[2]))
    largest = LARGEST_VIDEO_SIDE if video else LARGEST_PICTURE_SIDE
    if not SMALLEST_SIDE <= min(size) <= max(size) <= largest:
        raise NeatbenchError(
            f"Width and height must be from {SMALLEST_SIDE} to {largest} pixels, "
            f"not {size[0]}x{size[1]}."
        )
    return size


def clock(recording: Recording) -> tuple[str, int]:
    """What a recording's time is counted in, and its last value."""
    return recording.setup.unit, max(recording.time - 1, 0)


def checked_range(recording: Recording, first: int | None, last: int | None) -> tuple[int, int]:
    """Both ends are included. A range may run past the recording's end, but not begin there."""
    unit, end = clock(recording)
    first = first or 0
    if not len(recording):
        raise NeatbenchError("This recording is empty, so there is nothing to export.")
    if not 0 <= first <= end:
        raise NeatbenchError(f"There is no {unit} {first}: this recording has {unit}s 0 to {end}.")
    if last is not None and last < first:
        raise NeatbenchError(f"The range ends at {unit} {last}, before it begins at {first}.")
    return first, end if last is None else min(last, end)


def find_genome(recording: Recording, wanted: int) -> int:
    """The index of a moment whose population has the genome with this id."""

    def ids(generation: int) -> list[int]:
        population = recording[recording.at_generation(generation)].population
        return population.genomes.heads["id"].tolist() if population and population.genomes else []

    # Ids only rise, so a genome was born in the first generation that has reached its id.
    generations = range(recording.generations)
    born = bisect_left(generations, wanted, key=lambda at: max(ids(at), default=wanted))
    if born not in generations or wanted not in ids(born):
        raise NeatbenchError(f"This recording has no genome #{wanted}.")
    return recording.at_generation(born)
