"""Find the text of the learner's own code."""

import sys
from typing import Any


def in_library(names: dict[str, Any]) -> bool:
    """Are these the globals of part of gdlib, of Python itself or of an installed package?"""
    package = str(names.get("__name__")).partition(".")[0]
    file = str(names.get("__file__"))
    installed = "site-packages" in file or "dist-packages" in file
    return installed or package == "gdlib" or package in sys.stdlib_module_names - {"builtins"}
