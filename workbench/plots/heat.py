"""The heat map's colours."""

import numpy as np

# Lightness rises throughout, so the scale also reads in grey. Low values are nearly clear.
_STOPS = np.array(
    [(20, 12, 60, 60), (105, 30, 130, 170), (200, 60, 90, 210), (248, 150, 40, 230),
     (252, 248, 175, 240)]
)  # fmt: skip
HEAT = np.column_stack(
    [np.interp(np.arange(256), np.linspace(0, 255, len(_STOPS)), channel) for channel in _STOPS.T]
).astype(np.uint8)  # RGBA by importance
