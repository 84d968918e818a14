"""Run descent on real inputs, and say how it went. NumPy only."""

from .advice import Reach
from .bowl import Bowl, exact_bowl
from .differentiation import on_arrays
from .epochs import Training
from .formatting import count, in_words, listing, number, rounded, told_apart
from .guard import (
    NothingReturned,
    as_flat,
    guarded,
    guarded_update,
    probing,
    quietly,
    require_function,
    takes,
    written,
)
from .inputs import (
    MOST_NUMBERS,
    Columns,
    features_and_classes,
    features_and_label,
    numbers,
    paired,
    require_rate,
    starting_weights,
    step_count,
    whole_number,
)
from .minimum import minimum_of
from .mse import MSE, Summary
from .packing import Packing, map_arrays
from .run import Run, advising, costs_along, examine
from .setup import Setup
