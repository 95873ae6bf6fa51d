"""A population as dots: in their places on the network, or sorted by what they do."""

import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from ca_mesa.networks import layout
from ca_mesa.networks.choice import Shape
from ca_mesa.networks.network import Network
from ca_mesa.ui.panels import Dots

_MOST_LINKS = 2000


class Crowd:
    def __init__(self, shape: Shape, network: Network) -> None:
        self._shape, self._network = shape, network
        self.has_structure = network.n_links > 0 and layout.has_structure(shape, len(network))
        self._grid = layout.grid(len(network))
        self._grid_radii = np.full(
            len(network), 0.42 / max(3, math.ceil(math.sqrt(len(network) / 2)))
        )

    def on_network(self, shades: NDArray[Any], **panel: Any) -> Dots:
        return Dots(shades=shades, **self._places, **panel)

    def sorted(
        self, shades: NDArray[Any], order: NDArray[Any], names: Sequence[str], **panel: Any
    ) -> Dots:
        """The groups stand in ``order``, and those that are wide enough get a label."""
        count, sizes = len(shades), np.bincount(shades, minlength=len(order))[order]
        points = np.empty_like(self._grid)
        points[np.argsort(np.argsort(order)[shades], kind="stable")] = self._grid
        middles = (2 * sizes.cumsum() - sizes) / count
        labels = [
            (float(middles[at]), f"{names[order[at]]}: {sizes[at] / count:.0%}")
            for at in np.flatnonzero(sizes >= 0.17 * count)
        ]
        return Dots(shades=shades, points=points, radii=self._grid_radii, labels=labels, **panel)

    @functools.cached_property
    def _places(self) -> dict[str, Any]:
        points, watched = layout.positions(self._shape, self._network), self._network.watched
        if not self.has_structure:
            return {"points": points, "radii": self._grid_radii}
        gap = np.median(KDTree(points).query(points, 2)[0][:, 1])
        watchers = self._network.audiences
        radii = min(0.45 * gap, 0.045) * np.clip(watchers / watchers.mean(), 0.5, 8) ** 0.35
        links = np.column_stack([watched.owners, watched.nodes])
        if self._network.watchers is watched:
            links = links[links[:, 0] < links[:, 1]]
        if len(links) > _MOST_LINKS:
            links = np.random.default_rng(0).choice(links, _MOST_LINKS, replace=False)
        return {"points": points, "radii": radii, "links": links}
