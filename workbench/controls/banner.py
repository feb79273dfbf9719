"""The strip that shows progress while kernels compile."""

from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QToolBar, QWidget

from workbench.controls.widgets import Caption, label
from workbench.model.bench import Bench


class Banner(QToolBar):
    def __init__(self, bench: Bench) -> None:
        super().__init__(movable=False)
        self.setObjectName("banner")
        self._bench = bench
        self.progress = QProgressBar(maximum=1000, textVisible=False)
        self.progress.setFixedSize(200, 8)
        self.text = Caption("")
        row = QHBoxLayout(content := QWidget())
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(12)
        row.addWidget(label("Getting ready", "heading"))
        row.addWidget(self.progress)
        row.addWidget(self.text, 1)
        self.addWidget(content)
        self.setStyleSheet(
            "Banner { background: palette(light); padding: 7px 10px; "
            "border-bottom: 5px solid palette(window); }"
        )
        self.toggleViewAction().setVisible(False)
        self.hide()

    def refresh(self) -> None:
        bench = self._bench
        warmer = bench.opening and bench.opening.warmer
        self.setVisible(warmer is not None or (bench.shows_sample and bench.opening is not None))
        self.progress.setValue(round(1000 * (warmer.fraction if warmer else 1)))
        meanwhile = " Meanwhile, this is a sample recording." if bench.shows_sample else ""
        doing = warmer.text if warmer else "Starting the run"
        self.text.setText(f"{doing}. This happens once, and takes about a minute.{meanwhile}")
