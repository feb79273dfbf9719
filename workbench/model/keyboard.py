"""The player's keys, as a grid game's actions."""

from collections import deque
from collections.abc import Sequence

from PySide6.QtCore import Qt

_KEYS = {
    "UP": (Qt.Key.Key_Up, Qt.Key.Key_W),
    "LEFT": (Qt.Key.Key_Left, Qt.Key.Key_A),
    "DOWN": (Qt.Key.Key_Down, Qt.Key.Key_S),
    "RIGHT": (Qt.Key.Key_Right, Qt.Key.Key_D),
    "USE": (Qt.Key.Key_Space,),
}
MEANINGS = {int(key): word for word, keys in _KEYS.items() for key in keys}


class Keyboard:
    """The window's thread presses the keys, and the background thread takes the actions."""

    def __init__(self, actions: Sequence[str]) -> None:
        self._actions = {name.removeprefix("ACTION_"): at for at, name in enumerate(actions)}
        self._held: tuple[int, ...] = ()
        self._tapped: deque[int] = deque(maxlen=2)  # a press between two ticks still counts

    def press(self, key: int) -> bool:
        """Returns whether the game has an action for the key."""
        if (action := self._actions.get(MEANINGS.get(key, ""))) is not None:
            self._held += (action,)
            self._tapped.append(action)
        return action is not None

    def release(self, key: int) -> None:
        action = self._actions.get(MEANINGS.get(key, ""))
        self._held = tuple(held for held in self._held if held != action)

    def let_go(self) -> None:
        self._held = ()

    def action(self) -> int:
        if self._tapped:
            return self._tapped.popleft()
        held = self._held
        return held[-1] if held else self._actions["NIL"]
