"""The still pictures, by the names that the lessons call. They are drawn in the plots folder."""

from ..plots.stills import bowl, clusters, costs, curves, fit, maps, residuals, scatter

__all__ = ["bowl", "clusters", "costs", "curves", "fit", "maps", "residuals", "scatter"]
