"""Run a learner's code: under a budget, with its printing kept and its errors in plain words."""

from .budget import FAILURES, LINES, Budget, Endless, limited
from .cells import HISTORY, Names, codes_in, execute, in_library, nodes_of, outside_names, quoted
from .errors import UNFINISHED, Fault, explain, fault_of
from .printed import Printed
