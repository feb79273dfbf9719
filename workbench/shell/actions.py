"""The one list of commands, from which come menus, shortcuts, buttons and the palette."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from workbench.controls.icons import icon
from workbench.controls.widgets import tip


@dataclass(frozen=True)
class Command:
    name: str
    text: str
    meaning: str
    keys: tuple[str, ...] = ()
    icon: str = ""
    label: str = ""  # on a button, where that is shorter than in the menu
    switch: bool = False  # its handler is given whether it is now on
    repeats: bool = False  # while its key is held


# Each menu's groups of commands.
MENUS: dict[str, list[list[Command]]] = {
    "&File": [
        [
            Command("gallery", "Choose a game…", "Grid games, Atari, XOR and CartPole.",
                    ("Ctrl+G",), "games"),
            Command("open", "Open…", "A recording, a VGDL game or level, settings or an agent. "
                    "You can also drop any of these on the window.", ("Ctrl+O",), "open"),
            Command("recordings", "Recordings…", "Open, compare, rename and delete recorded runs.",
                    ("Ctrl+L",), "list", "Recordings"),
            Command("add_folder", "Add a folder of games…",
                    "A GVGAI checkout, or any folder of VGDL games."),
            Command("load_plugin", "Load a plugin…", "Run a Python file that declares learners, "
                    "tasks, methods, sensors or mutations. Load only what you trust."),
        ],
        [
            Command("keep", "Save the recording…",
                    "Name this run, and keep it for good.", ("Ctrl+S",), "save"),
            Command("save_copy", "Save a copy as…", "One file that opens on any machine.",
                    ("Ctrl+Shift+S",)),
            Command("save_agent", "Save the trained agent…", "This training's latest champion."),
            Command("export", "Export…", "Video, pictures, tables, a genome or the action log.",
                    ("Ctrl+E",), "export", "Export"),
        ],
        [
            Command("load_settings", "Load settings…", "Start a run from a TOML file.",
                    label="Load…"),
            Command("save_settings", "Save settings…", "Every value, as a TOML file.",
                    label="Save…"),
        ],
        [Command("quit", "Quit", "Close the window. The run stays recorded.", ("Ctrl+Q",))],
    ],
    "&Edit": [
        [
            Command("undo", "Undo the last edit", "Give a parameter its earlier value again.",
                    ("Ctrl+Z",), "undo"),
            Command("redo", "Redo the edit", "Make an undone edit again.",
                    ("Ctrl+Shift+Z", "Ctrl+Y"), "redo"),
            Command("edits", "List the run's edits", "What was changed and when, in Parameters.",
                    ("Ctrl+H",)),
        ],
        [
            Command("find", "Find a parameter", "By its name, its meaning or the paper's symbol.",
                    ("Ctrl+F",)),
            Command("differing", "Show what differs from the paper",
                    "Only those parameters that are not at the paper's value.", ("Ctrl+Shift+F",)),
            Command("defaults", "Reset all parameters", "Back to the preset's values.",
                    label="Reset"),
        ],
        [
            Command("copy_game", "Copy and edit this game…", "Play your own copy of a grid game, "
                    "and change its rules and level while you watch.", ("Ctrl+Shift+G",)),
            Command("edit_game", "Edit this game…",
                    "The rules and level of a grid game of your own, in their files."),
        ],
    ],
    "&Run": [
        [
            Command("play", "Play or pause", "Pausing never changes a result.",
                    ("Space", "P"), "play"),
            Command("hold", "Hold the game still", "Keep evolving on this tick until released.",
                    ("H",), "hold", "Hold", switch=True),
            Command("keyboard", "Play it yourself", "Take over from the agent with the arrows or "
                    "WASD, and Space. Esc hands back.", ("K",), "keyboard", "Take over",
                    switch=True),
            Command("faster", "Faster", "Speed changes what you see, not what happens.",
                    ("+", "=")),
            Command("slower", "Slower", "At the slowest, each generation in a tick is shown.",
                    ("-",)),
        ],
        [
            Command("restart", "Restart", "Start again, with the parameters as they are now.",
                    ("Ctrl+R",), "restart"),
            Command("new_seed", "Restart with a new seed", "Start again with a random seed.",
                    ("Ctrl+Shift+R",), "dice"),
            Command("train", "Train this agent further",
                    "Start a training from the trained agent on show, with its own settings."),
            Command("demo", "Start the demo", "The first example of the welcome page."),
        ],
        [
            Command("fork", "Fork from here", "Go on from the moment on show as a new branch, with "
                    "any changed parameters. The original stays whole.", ("F",), "fork", "Fork"),
            Command("resume", "Resume this recording", "Go on from its end, in the same file."),
            Command("compare", "Compare…", "This run and another, side by side.", ("Ctrl+D",),
                    "compare", "Compare"),
        ],
    ],
    "&Time": [
        [
            Command("back", "Back one tick", "In training, within the champion's episode.",
                    ("Left",), "back", repeats=True),
            Command("forward", "Forward one tick", "In training, within the champion's episode.",
                    ("Right",), "forward", repeats=True),
            Command("earlier", "Back one generation", "A planner has several in each tick.",
                    ("Down", ","), "earlier", repeats=True),
            Command("later", "Forward one generation", "A planner has several in each tick.",
                    ("Up", "."), "later", repeats=True),
            Command("far_back", "Back ten ticks", "A longer step.", ("Shift+Left",), repeats=True),
            Command("far_forward", "Forward ten ticks", "A longer step.", ("Shift+Right",),
                    repeats=True),
        ],
        [
            Command("first", "Go to the start", "The run's first moment.", ("Home",), "first"),
            Command("last", "Go to the present", "The newest moment, live.", ("End",), "last",
                    "Back to live"),
        ],
        [
            Command("bookmark", "Bookmark this moment…", "Name a moment, to return to it from the "
                    "timeline or the Time menu.", ("B",), "bookmark", "Bookmark"),
            Command("unmark", "Remove this bookmark", "The one at the moment on show."),
        ],
    ],
    "&Inspect": [
        [
            Command("why", "Why this action?", "Light up the inputs and links that drove it, and "
                    "try it without them.", ("Y",)),
            Command("inspect_genome", "Parents and mutations", "Of the genome on show.", ("G",)),
            Command("inspect_distance", "Distance between two genomes",
                    "Their genes, lined up by innovation number.", ("Shift+G",)),
            Command("inspect_threshold", "Try a species threshold", "Drag it across the "
                    "population's distances, and see the species that would result.", ("T",)),
            Command("return", "Back from an ancestor", "Return to what was on show before you "
                    "opened it.", ("Alt+Left",)),
        ],
        [Command("deselect", "Clear the selection", "This closes the inspector.", ("Esc",))],
    ],
    "&Study": [
        [
            Command("study", "Study these settings…", "Many plays on all cores, with intervals."),
            Command("repeat", "Repeat the comparison over 20 seeds…", "One play says little. This "
                    "plays both sides' settings on the same seeds.", icon="dice",
                    label="Repeat over 20 seeds"),
            Command("studies", "Show the study window", "Its results so far, and the bundled "
                    "studies. Double-click a play there to watch it here."),
        ],
    ],
    "&View": [
        [
            Command("whole", "Chart the whole run", "Not only the latest generations of a play.",
                    switch=True),
            Command("fit", "Fit the charts", "Undo any zoom: show the whole run, and follow it.",
                    ("0",)),
            Command("light", "Light theme", "Switch between dark and light.", ("Ctrl+T",), "theme",
                    switch=True),
            Command("reset_layout", "Reset the layout", "Put the panels back where they began."),
            Command("next_panel", "Go to the next panel", "Give it the keyboard.", ("F6",)),
            Command("dismiss", "Dismiss the notices", "Those above the timeline.", ("Shift+Esc",)),
        ],
        [
            Command("present", "Presentation mode", "Larger text, on the full screen.", ("F5",),
                    switch=True),
            Command("large_text", "Larger text", "In every panel and window.", ("Ctrl+Shift+T",),
                    switch=True),
            Command("full_screen", "Full screen", "Without the window's frame.", ("F11",),
                    switch=True),
            Command("maximise", "Maximise this panel", "Give all the room to the panel that has "
                    "the keyboard or the pointer. A panel's own key then goes to that one.",
                    ("Ctrl+M",), switch=True),
        ],
    ],
    "&Help": [
        [
            Command("welcome", "Welcome page", "Examples, trained agents and recent files.",
                    ("Ctrl+0",)),
            Command("tour", "Tour", "Ten minutes through the window, step by step.", ("F2",)),
            Command("glossary", "Glossary", "The words of neuroevolution and of this window.",
                    ("F3",)),
            Command("palette", "Find a command…", "All commands and their shortcuts, by name.",
                    ("Ctrl+K", "Ctrl+P", "F1")),
            Command("about", "About neatbench", "What it is, and whose methods."),
        ],
    ],
}  # fmt: skip
COMMANDS = {each.name: each for groups in MENUS.values() for group in groups for each in group}


class Actions(dict[str, QAction]):
    """A window's action for each command that it has a handler for, by the command's name."""

    def __init__(
        self,
        window: QWidget,
        handlers: Mapping[str, Callable[..., object]],
        attempt: Callable[..., None],
    ) -> None:
        """`attempt(handler, *arguments)` calls a handler, and reports its failure."""
        for name in sorted(handlers, key=list(COMMANDS).index):
            command, handler = COMMANDS[name], handlers[name]
            action = self[name] = QAction(command.text, window)
            action.setShortcuts([QKeySequence(keys) for keys in command.keys])
            action.setIconText(command.label or command.text)
            action.setIconVisibleInMenu(False)
            action.setCheckable(command.switch)
            action.setAutoRepeat(command.repeats)
            keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            heading = command.text.removesuffix("…") + (f"  ({keys})" if keys else "")
            action.setToolTip(tip(command.meaning, heading))
            action.triggered.connect(partial(_call, attempt, handler, action))
            window.addAction(action)
        self.recolour()

    def recolour(self) -> None:
        for name, action in self.items():
            if COMMANDS[name].icon:
                action.setIcon(icon(COMMANDS[name].icon))

    def fill(self, bar: QMenuBar) -> dict[str, QMenu]:
        menus = {}
        for title, groups in MENUS.items():
            menu = menus[title.replace("&", "")] = bar.addMenu(title)
            menu.setToolTipsVisible(True)
            for group in groups:
                menu.addActions([self[command.name] for command in group])
                menu.addSeparator()
        return menus


def _call(
    attempt: Callable[..., None], handler: Callable[..., object], action: QAction, *_: object
) -> None:
    attempt(handler, *([action.isChecked()] if action.isCheckable() else []))
