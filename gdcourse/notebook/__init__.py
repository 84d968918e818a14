"""Read a notebook, find the names and files that its cells need, and take its solutions out."""

from .reading import CHECKED, Cell, Notebook, as_bytes, id_of, parse_json, parse_notebook, tags
from .scope import Placed, Scope, walk_back
