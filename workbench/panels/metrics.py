"""The Metrics panel: whatever else a method records, each by its name."""

import numpy as np

from core.contracts.method import Metric
from workbench.panels.chart import Chart
from workbench.plots.plot import Lane
from workbench.plots.time_axis import Stretch


class MetricsPanel(Chart):
    title = "Metrics"
    hint = "A method's own quantities appear here once it records them, such as a plugin's."

    def parts(self) -> dict[str, str]:
        return {part: metric.title for part, metric in self._metrics().items()}

    def lanes(self, part: str, run: Stretch, alone: bool) -> list[Lane]:
        metric = self._metrics()[part]
        values = run.series.metrics.get(metric.name)
        if values is None or not (known := np.isfinite(values)).any():
            return []
        key = self.key(metric.title, self.theme.positive, tip=metric.meaning)
        return [Lane(metric.title, [key], [run.curve(key, values, known)])]

    def _metrics(self) -> dict[str, Metric]:
        """By their switches. A method gives the titles of those that it declares."""
        metrics = {}
        for run in self.runs:
            method = run.setup and run.setup.method
            for name in run.metric_names():
                metric = method.metric(name) if method else Metric(name, name.replace("_", " "))
                metrics[self.own(f"metric {name}")] = metric
        return metrics
