"""The dots of one herding run."""

from typing import Any

import numpy as np

from ca_mesa import palette
from ca_mesa.charts import herding as charts
from ca_mesa.herding.model import CumulativeAdvantage
from ca_mesa.ui.crowd import Crowd
from ca_mesa.ui.panels import Dots


class Choosers:
    """The choosers of one run, coloured by their favourite objects."""

    def __init__(self, model: CumulativeAdvantage) -> None:
        self._crowd = Crowd(model.parameters, model._network)
        self.on_network = self._crowd.has_structure
        self._names = [f"object {obj}" for obj in range(model.n_objects)]

    def dots(self, model: CumulativeAdvantage, **panel: Any) -> Dots:
        high, low = charts.quality_names(model)
        legend = [(high, palette.HIGH, "dots"), (low, palette.LOW, "dots")]
        panel |= {"palette": charts.colours(model), "legend": legend}
        if self.on_network:
            return self._crowd.on_network(model.favourites, **panel)
        order = np.argsort(-model.qualities, kind="stable")
        return self._crowd.sorted(model.favourites, order, self._names, **panel)
