"""The still pictures, by the names that the lessons call. They are drawn in the plots folder."""

from ..plots.stills.data import clusters, fit, plane, residuals, scatter
from ..plots.stills.diagrams import graph, network
from ..plots.stills.graphs import costs, curves, nudge
from ..plots.stills.maps import bowl, maps, paths, valley

__all__ = [
    "bowl",
    "clusters",
    "costs",
    "curves",
    "fit",
    "graph",
    "maps",
    "network",
    "nudge",
    "paths",
    "plane",
    "residuals",
    "scatter",
    "valley",
]
