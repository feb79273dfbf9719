"""A study's two tables: its variants, and each of its plays."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QStandardItem, QStandardItemModel

from core.studies.earlier import LABEL
from core.studies.plan import Plan, Play
from core.studies.report import interval, number
from core.studies.result import Result
from core.studies.statistics import Estimate
from core.studies.summary import Paired, Summary
from workbench.shell.theme import current_theme

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_PLACE = ("Game", "Level", "Seed")


class VariantsModel(QStandardItemModel):
    _is_earlier = False

    def show(self, summary: Summary) -> None:
        wins, rivals = summary.plan.counts_wins, dict(reversed(summary.rivals))
        self._is_earlier = summary.plan.is_earlier
        against = "Against the first" if len(set(rivals.values())) < 2 else "Against its base"
        heads = ["Variant", "Plays", *["Win rate (%)"] * wins, "Mean score"]
        self.setHorizontalHeaderLabels(heads + [against] * bool(rivals))
        for row, name in enumerate(summary.names):
            figures = summary.figures[name, None]
            texts = [name, f"{figures.plays:,}"]
            texts += [_spread(figures.win_percent)] * wins
            texts += [_spread(figures.score)]
            if name in rivals and (paired := summary.paired[name, rivals[name], None]).pairs:
                # Where every pair has one outcome, only the score can tell them apart.
                by_wins = wins and (paired.gained + paired.lost > 0 or len(summary.titles) > 1)
                texts.append(_verdict(paired, by_wins))
            for column, text in enumerate(texts):
                self.setItem(row, column, QStandardItem(text))

    def text(self) -> str:
        """With tabs between the cells, as word processors and spreadsheets paste a table."""
        columns = range(self.columnCount())
        rows = [[self.horizontalHeaderItem(column).text() for column in columns]]
        rows += [
            [self.index(row, at).data() or "" for at in columns] for row in range(self.rowCount())
        ]
        rows += [[LABEL]] * self._is_earlier
        return "".join("\t".join(map(_pasted, row)) + "\n" for row in rows)


def _verdict(paired: Paired, by_wins: bool) -> str:
    if by_wins:
        gap, chance = f"{_spread(paired.win_points, '+')} points", paired.corrected_p
        words = ("no detectable difference", "wins more", "wins less")[paired.win_sign]
    else:
        gap, chance = f"score {_spread(paired.score, '+')}", paired.score_corrected_p
        words = ("no detectable difference", "scores higher", "scores lower")[paired.score_sign]
    return f"{gap}, corrected p = {chance:.2g}: {words}"


def _pasted(cell: str) -> str:
    """A spreadsheet would take a cell that begins with a sign for a formula."""
    return "'" * cell.startswith(tuple("=+-@")) + " ".join(cell.split())


def _spread(estimate: Estimate | None, sign: str = "-") -> str:
    within = interval(estimate, 1, sign)
    return number(estimate.value if estimate else None, 1, sign) + (within and f"  ({within})")


class PlaysModel(QAbstractTableModel):
    """A row for each level and seed, in the order of play, and a column for each variant."""

    def __init__(self, plan: Plan, parent: QObject) -> None:
        super().__init__(parent)
        self.plan, self._study, self._cells = plan, plan.study, list(plan.cells.values())
        self._results: dict[tuple[str, int], Result] = {}

    def add(self, results: list[tuple[Play, Result]]) -> None:
        self._results |= {(play.cell.key, play.repeat): result for play, result in results}
        last = self.index(self.rowCount() - 1, self.columnCount() - 1)
        self.dataChanged.emit(self.index(0, len(_PLACE)), last)

    def play(self, index: Index) -> Play:
        """A cell's play. The first columns stand for the first variant's."""
        repeat, level = divmod(index.row(), len(self._cells))
        cell = self._cells[level][max(index.column() - len(_PLACE), 0)]
        return Play(cell, self._study.seeds[repeat])

    def result(self, play: Play) -> Result | None:
        return self._results.get((play.cell.key, play.repeat))

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._cells) * self._study.repeats

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(_PLACE) + len(self._study.variants)

    def headerData(self, at: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal:
            return [*_PLACE, *(variant.name for variant in self._study.variants)][at]
        return None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.DisplayRole, Role.ForegroundRole):
            return None
        play, theme = self.play(index), current_theme()
        if index.column() < len(_PLACE):
            level = play.cell.level
            text, ink = (level.title, level.name, str(play.seed))[index.column()], theme.muted
        elif (result := self.result(play)) is None:
            text, ink = "·", theme.faint
        elif result.win is None:
            text, ink = f"Score {result.score:,.6g}", theme.text
        else:
            text = (
                f"{'Won' if result.win else 'Lost'}, score {result.score:g}, {result.ticks} ticks"
            )
            ink = theme.good if result.win else theme.text
        return text if role == Role.DisplayRole else QColor(ink)
