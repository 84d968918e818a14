"""Turn a notebook's bytes into the plain JSON that it is, and back. They may be a stranger's."""

import json
import re
from itertools import accumulate
from typing import Any

Notebook = dict[str, Any]
Cell = dict[str, Any]

DEEPEST = 100  # in a browser, deeper JSON can overflow the stack, and that ends Python
ALL_BUT_BRACKETS = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[^][{}"]+', re.DOTALL)
# How a check line names its exercise: by a string, or by a teacher's variable. It is a pattern,
# because the line may be in a cell that Python cannot read.
CHECKED = re.compile(r"""^(?!def )[^#\n]*?\bcheck\((?:.*\bname *=)?\s*["']?([\w.-]+)""", re.M)


def parse_json(text: str) -> Any:
    """As json.loads, but deep nesting is a ValueError."""
    brackets = ALL_BUT_BRACKETS.sub("", text)
    depths = accumulate(1 if bracket in "[{" else -1 for bracket in brackets)
    if any(not 0 <= depth <= DEEPEST for depth in depths):
        raise ValueError("The brackets are nested too deeply, or do not match.")
    return json.loads(text)


def parse_notebook(content: bytes) -> Notebook:
    """Every cell has a type, metadata and one string of source. Otherwise it is a ValueError."""
    try:
        notebook = parse_json(content.decode(json.detect_encoding(content)))
        for part in notebook, *notebook["cells"]:
            part["metadata"] = dict(part.get("metadata", {}))
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"])
            cell["cell_type"] = str(cell["cell_type"])
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError("It is not a notebook.") from error
    return notebook


def id_of(cell: Cell) -> str:
    """Empty if it has none. Before format 4.5, Colab kept one of its own in the metadata."""
    return str(cell.get("id") or cell["metadata"].get("id") or "")


def tags(cell: Cell) -> list[str]:
    return cell["metadata"].get("tags", [])


def as_bytes(notebook: Notebook) -> bytes:
    """The file that Jupyter would save."""
    cells = [
        cell | {"source": cell["source"].splitlines(keepends=True)} for cell in notebook["cells"]
    ]
    text = json.dumps(notebook | {"cells": cells}, indent=1, ensure_ascii=False, sort_keys=True)
    return f"{text}\n".encode(errors="backslashreplace")  # half an emoji stays a JSON escape
