"""What a substrate sees of a picture: a sheet of cells for each of eight colours."""

from pydantic import Field

from core.parameters import Value
from core.sensors.whole_picture import COLOURS, View, WholePicture


class _View(View):
    rows: int = Field(ge=1, le=32)
    columns: int = Field(ge=1, le=32)


class ColourSheets(WholePicture[_View]):
    kind, View = "colour_sheets", _View

    @property
    def cells(self) -> tuple[int, int, int]:
        return self.view.rows, self.view.columns, len(COLOURS)

    def values(self) -> dict[str, Value]:
        return {f"hyperneat.{name}": value for name, value in self.view}
