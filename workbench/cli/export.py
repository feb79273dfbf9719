"""`neatbench export`: a recording as a video, a picture, a table, a network or an action log."""

import signal
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from core.contracts.registry import is_game_id
from core.errors import NeatbenchError
from core.file_kinds import is_recording
from core.outputs import check_export
from workbench.cli.options import Overwrite, progress_bar
from workbench.cli.trust import Trust, import_if_trusted

if TYPE_CHECKING:
    from core.recording.reader import Recording

_VIDEO = {"panel", "from", "to", "size", "fps", "show", "hide", "theme", "genome", "compare"}
_PICTURE = _VIDEO - {"fps"}
_OPTIONS = {
    **dict.fromkeys((".mp4", ".gif"), _VIDEO | {"each-generation"}),
    **dict.fromkeys((".png", ".svg", ".pdf"), _PICTURE),
    ".csv": {"table", "from", "to"},
    **dict.fromkeys((".json", ".graphml", ".dot", ".py"), frozenset({"to", "genome"})),
    **dict.fromkeys((".txt", ".log"), frozenset({"episode"})),
}


def _number(*names: str, help: str) -> Any:
    return typer.Option(*names, metavar="N", min=0, help=help)


def _word(help: str, metavar: str = "NAME") -> Any:
    return typer.Option(metavar=metavar, help=help)


def export(
    session: Annotated[Path, typer.Argument(help="A recording; for a network, also an agent.")],
    out: Annotated[Path, typer.Argument(help=f"Ends in one of {' '.join(_OPTIONS)}.")],
    first: Annotated[
        int | None, _number("--from", help="The first tick; in training, generation.")
    ] = None,
    last: Annotated[
        int | None, _number("--to", help="The last one, and the one a picture or genome is of.")
    ] = None,
    table: Annotated[str | None, _word("A CSV's rows: ticks or generations.")] = None,
    genome: Annotated[int | None, _number(help="A genome's id. [default: the champion]")] = None,
    episode: Annotated[
        int | None, _number(help="Of an action log, from 0. [default: last]")
    ] = None,
    panel: Annotated[
        list[str] | None,
        _word("Such as game, genome, species or fitness, or dashboard for all; may be repeated."),
    ] = None,
    size: Annotated[str | None, _word("In pixels.", "WIDTHxHEIGHT")] = None,
    fps: Annotated[float | None, _word("A video's frames a second.", "N")] = None,
    show: Annotated[list[str] | None, _word("An overlay to draw; may be repeated.")] = None,
    hide: Annotated[list[str] | None, _word("An overlay to leave out; may be repeated.")] = None,
    theme: Annotated[str | None, _word("dark, light or print.")] = None,
    each_generation: Annotated[
        bool, typer.Option("--each-generation", help="A frame for each generation inside a tick.")
    ] = False,
    compare: Annotated[
        list[Path] | None, _word("Overlay another recording's curves; may be repeated.", "SESSION")
    ] = None,
    overwrite: Overwrite = False,
    trust: Trust = False,
) -> None:
    """Export a recording. The format follows OUT's suffix."""
    from core.recording.exports import DATA_SUFFIXES, export_data
    from core.recording.reader import Recording

    options = {
        "from": first, "to": last, "table": table, "genome": genome, "episode": episode,
        "panel": panel or None, "size": size, "fps": fps, "show": show or None,
        "hide": hide or None, "theme": theme, "compare": compare or None,
        "each-generation": each_generation or None,
    }  # fmt: skip
    given = [name for name, value in options.items() if value is not None]
    if _is_agent(session):
        _export_agent(session, out, given, overwrite, trust)
        return
    with ExitStack() as opened:
        before = signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it tidies up
        opened.callback(signal.signal, signal.SIGTERM, before)
        recording = opened.enter_context(Recording(session))
        suffix = _checked_suffix(out, set(given))
        check_export(out, overwrite=overwrite)
        if suffix == ".py":  # which asks the game how outputs become its actions
            import_if_trusted(str(recording.setup.settings["run.game"]), trust)
        if suffix in DATA_SUFFIXES:
            stop = None if last is None else last + 1
            index = -1 if last is None or suffix == ".csv" else _index(recording, last)
            if genome is not None and last is None:
                from workbench.export.choices import find_genome

                index = find_genome(recording, genome)
            export_data(
                recording, out, table=table, first=first or 0, stop=stop, index=index,
                genome=genome, episode=episode,
            )  # fmt: skip
        else:
            from workbench.export.choices import check_panel_options
            from workbench.export.media import export_media

            check_panel_options(suffix, panel or (), show or (), hide or (), genome, bool(compare))
            other = [opened.enter_context(Recording(each)) for each in compare or ()]
            bar = opened.enter_context(progress_bar())
            task = bar.add_task(f"Drawing {out.name}", total=1)
            export_media(
                recording, out, panels=panel or (), first=first, last=last, size=size, fps=fps,
                show=show or (), hide=hide or (), theme=theme, genome=genome, other=other,
                each_generation=each_generation,
                progress=lambda fraction: bar.update(task, completed=fraction),
            )  # fmt: skip
    print(f"Wrote {out}.")


def _is_agent(source: Path) -> bool:
    if not source.exists():
        return is_game_id(source.as_posix())
    return source.suffix.lower() == ".json" and not is_recording(source)


def _export_agent(
    source: Path, out: Path, options: list[str], overwrite: bool, trust: bool
) -> None:
    from core.execution.agent_file import find_agent, load_agent
    from core.recording.exports import export_agent

    if options:
        raise NeatbenchError(f"--{options[0]} does not apply to an agent.")
    if (file := find_agent(source.as_posix())).resolve() == out.resolve():
        raise NeatbenchError(f"{out} is the agent itself; give the export another name.")
    check_export(out, overwrite=overwrite)
    import_if_trusted((agent := load_agent(file)).game.name, trust)
    export_agent(agent, out)
    print(f"Wrote {out}.")


def _checked_suffix(out: Path, given: set[str]) -> str:
    if (suffix := out.suffix.lower()) not in _OPTIONS:
        raise NeatbenchError(f"{out}: the name must end in one of {' '.join(_OPTIONS)}.")
    if idle := sorted(given - _OPTIONS[suffix]):
        raise NeatbenchError(f"--{idle[0]} does not apply to a {suffix} file.")
    return suffix


def _index(recording: "Recording", when: int) -> int:
    if when >= (end := recording.time):
        unit = recording.setup.unit
        raise NeatbenchError(f"{recording.path} ends before {unit} {when}: it has {end:,}.")
    return recording.at(when)
