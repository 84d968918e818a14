"""Pictures of a run that follow sliders. docs/labs.md says how they are put together."""

from .frame import Lab
