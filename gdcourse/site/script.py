"""A lesson's code, as its page holds it: the cells, and the plain data that they worked out."""

import pickle
import sys
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from tempfile import mkdtemp
from types import FunctionType
from typing import Any
from zipfile import ZipFile

from .. import stand_ins
from ..files import Files, zipped
from ..notebook.statements import Statement, statements

IN_A_BROWSER = {"numpy", "gdlib", "gdcourse", *sys.stdlib_module_names}
UNCHANGED = b""  # in place of a pickle

Edits = frozenset[tuple[str, str]]  # the cells that the reader has changed: each name, and its text
Place = tuple[str, range, str, Edits]  # a statement's cell, lines and text, and what it depends on


class PlainPickler(pickle.Pickler):
    """Refuses whatever a browser could not load."""

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, type | FunctionType):
            if thing.__module__.partition(".")[0] not in IN_A_BROWSER:
                raise pickle.PicklingError
        elif type(thing).__module__.startswith("pandas"):
            return stand_ins.plain(thing.iloc[:])  # of its objects, only tables and columns will do
        return NotImplemented


def as_plain_data(value: Any) -> bytes | None:
    file = BytesIO()
    try:
        PlainPickler(file, protocol=5).dump(value)
    except Exception:  # each kind of object has its own way to refuse
        return None
    return file.getvalue()


@dataclass(eq=False)
class CodeCell:
    name: str  # an exercise's own, or else the id
    id: str
    source: str  # as the page first shows it, less any check
    code: str  # the same, as the build ran it
    check: str = ""
    hands_on: bool = False  # do the cells below see the reader's version?

    def statements(self, text: str | None) -> list[Statement]:
        """Those of the reader's text, or of the lesson's. An answer is one, with one result."""
        given = statements(self.code)
        sets = {name for each in given if not each.is_import for name in each.sets}
        if not self.check:
            # The first marks as changed any name that the reader no longer sets.
            return given if text is None else [Statement(changes=sets), *statements(text)]
        answer = Statement(self.source if text is None else text, sets=sets)
        for each in statements(f"{answer.text}\n{self.check}"):
            answer.needs |= each.needs | each.needs_later
        answer.changes = {name for each in given for name in each.changes}
        return [answer]


@dataclass
class Script:
    cells: dict[str, CodeCell] = field(default_factory=dict)  # in order
    results: dict[Place, dict[str, bytes]] = field(default_factory=dict)  # each name, pickled
    files: Files = field(default_factory=dict)  # the teacher's, from beside the lesson

    def to_bytes(self) -> bytes:
        return zipped({"script": pickle.dumps(self, protocol=5)})

    @staticmethod
    def from_bytes(saved: bytes) -> "Script":
        """Read a file that the build wrote, and make the lesson's own modules importable."""
        script = pickle.loads(ZipFile(BytesIO(saved)).read("script"))
        folder = Path.cwd() if sys.platform == "emscripten" else Path(mkdtemp())
        for name, content in script.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        sys.path.insert(0, str(folder))
        return script

    def forget(self, name: str) -> None:
        """Drop all that was worked out from the reader's text in this cell."""
        self.results = {at: data for at, data in self.results.items() if name not in dict(at[-1])}
