"""What a convolutional network sees: the last few frames, small and grey."""

from pydantic import Field

from core.parameters import Value
from core.sensors.whole_picture import View, WholePicture


class _View(View):
    side: int = Field(ge=1, le=256)
    frames: int = Field(ge=1, le=16)


class GreyFrames(WholePicture[_View]):
    """Its inputs run by row, then column, then frame, with the newest last."""

    kind, View = "grey_frames", _View

    @property
    def cells(self) -> tuple[int, int, int]:
        return self.view.side, self.view.side, 1

    @property
    def frames(self) -> int:
        return self.view.frames

    def values(self) -> dict[str, Value]:
        return {"network.changes_only": self.view.changes_only}
