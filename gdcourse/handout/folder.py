"""A learner's folder: which notebooks are copies of which lessons, and what the folder lacks.

The notebooks' stamps are the only record. A copy with no stamp is recognised by its cells.
"""

import json
import os
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from ..files import keep, write
from ..notebook import Cell, Notebook, as_bytes, id_of, parse_notebook
from ..notebook.companions import contents
from ..notebook.lessons import LESSONS, lessons, read
from ..notebook.solutions import has_solutions
from .edition import Edition, edition_of
from .matching import is_exercise
from .stamp import Stamp, digest, fingerprint, stamp_of

# The cells of version 0.1.0, whose copies have no stamp: lesson -> id -> fingerprint, and then
# the fingerprint in a handout if that differs.
UNSTAMPED = json.loads(Path(__file__).with_name("unstamped.json").read_bytes())


@dataclass(eq=False)
class Copy:
    path: Path
    content: bytes
    notebook: Notebook
    stamp: Stamp
    source: Path | None  # the folder of its lesson; None if that is not on this machine


class Folder:
    """`source` is a teacher's folder, to look in before the one that each copy remembers."""

    def __init__(self, path: Path, source: Path | None = None) -> None:
        self.path, self.source = path, source
        self.copies: list[Copy] = []
        self.news: dict[str, str] = {}  # a file's name -> what was done to it
        self.left_alone: dict[str, str] = {}  # -> why
        for file in sorted(path.glob("[!.]*.ipynb")):
            self.take_in(file)
        self.sources = [source] if source else sorted({c.source for c in self.copies if c.source})

    def take_in(self, file: Path) -> None:
        try:
            notebook = parse_notebook(content := file.read_bytes())
        except (ValueError, OSError):
            self.left_alone[file.name] = "It is damaged, or is not a notebook."
            return
        if stamp := stamp_of(notebook) or self.recognised(notebook, file.name):
            self.copies.append(Copy(file, content, notebook, *self.traced(stamp)))

    def traced(self, stamp: Stamp) -> tuple[Stamp, Path | None]:
        if self.source and (self.source / stamp.lesson).is_file():
            theirs = stamp_of(read(self.source / stamp.lesson))
            if theirs and theirs.source == stamp.source:
                stamp = replace(stamp, only=None)  # a later handout: the teacher chose its lessons
            return stamp, self.source
        source = (self.path / (stamp.source or LESSONS)).resolve()
        is_there = source != self.path and source / stamp.lesson in lessons(source)
        return stamp, source if is_there else None

    @cached_property
    def known(self) -> dict[Path, Notebook]:
        """The lessons that a notebook with no stamp may be a copy of."""
        return {path: read(path) for path in lessons(self.source or LESSONS) + lessons()}

    def recognised(self, notebook: Notebook, name: str) -> Stamp | None:
        """The stamp that a notebook would have, if it holds a third of some lesson's cells."""
        held = signs(notebook["cells"])
        likeness = {}
        for lesson, known in self.known.items():
            first = UNSTAMPED.get(lesson.name, {})
            shared = held & signs(known["cells"]).union(first, *first.values())
            count = sum(bool(shared & signs([cell])) for cell in notebook["cells"])
            if 3 * count >= len(first or known["cells"]) > 0:
                likeness[lesson] = lesson.name == name, len(shared)  # several may share their ids
        if not likeness:
            return None
        lesson, solutions = max(likeness, key=likeness.__getitem__), has_solutions(notebook)
        today = self.edition(lesson, solutions)
        base = {
            slot: marks[0 if solutions else -1]
            for slot, marks in UNSTAMPED.get(lesson.name, {}).items()
            if slot in today.stamp.cells or held & {slot, *marks}
        }
        for cell in today.notebook["cells"]:
            slot, mark = cell["id"], fingerprint(cell)
            if mark in held or (slot in held and slot not in base and is_exercise(cell)):
                base[slot] = mark
            elif slot in held:
                base.setdefault(slot, "")  # an edit, or an earlier wording: there is no telling
        return replace(today.stamp, cells=base, files={})

    def edition(self, lesson: Path, solutions: bool, only: list[str] | None = None) -> Edition:
        """Its stamp has a relative path, so that the teacher's home folder does not go with it."""
        source = lesson.parent
        if source == LESSONS:
            return edition_of(lesson, solutions, None, only)
        if source.anchor == self.path.anchor:  # else it is on another of Windows' drives
            source = Path(os.path.relpath(source, self.path))
        return edition_of(lesson, solutions, source.as_posix(), only)

    def newest(self) -> dict[Copy, Edition]:
        """What each copy's source has now."""
        return {
            c: self.edition(c.source / c.stamp.lesson, c.stamp.solutions, c.stamp.only)
            for c in self.copies
            if c.source
        }

    def stamps_from(self, source: Path | None) -> list[Stamp]:
        return [copy.stamp for copy in self.copies if copy.source == source]

    def lacking(self, source: Path, solutions: bool, named: list[str]) -> list[Edition]:
        """The source's lessons that belong here, or else those named, whose file names are free."""
        stamps = self.stamps_from(source)
        only = sorted({*named, *(name for stamp in stamps for name in stamp.only or [])})
        if not all(stamp.only for stamp in stamps):
            only = []  # the folder is meant to hold them all
        solutions = solutions and all(copy.stamp.solutions for copy in self.copies)
        return [
            self.edition(lesson, solutions, only or None)
            for lesson in lessons(source)
            if lesson.name in (named or only or [lesson.name])
            and not os.path.lexists(self.path / lesson.name)
        ]

    def add(self, edition: Edition, source: Path, may_replace: bool) -> None:
        name = edition.stamp.lesson
        if self.bring_files(name, edition, self.stamps_from(source), may_replace):
            write(self.path / name, as_bytes(edition.notebook))
            self.take_in(self.path / name)
            self.news[name] = "new."

    def bring_files(
        self, lesson: str, new: Edition, stamps: list[Stamp], may_replace: bool
    ) -> bool:
        """Write a lesson's files. If one cannot be, the lesson must wait, or it would run on that.

        A file of the learner's is never replaced. Their edit of the newest version will do.
        """
        delivered = {file for stamp in stamps for file in stamp.files.items()}
        here = {name: digest(content) for name, content in contents(new.files, self.path).items()}
        behind = [name for name, wanted in new.stamp.files.items() if here.get(name) != wanted]
        for name in here.keys() & behind:
            is_ours = (name, here[name]) in delivered
            if not is_ours and (name, new.stamp.files[name]) in delivered:
                behind.remove(name)
            elif not (is_ours and may_replace):
                cure = "Run gdlib update first." if is_ours else "Rename yours, and try again."
                self.left_alone[lesson] = f"It needs another {name} than the one here. {cure}"
                return False
        for name in behind:
            if name in here and new.stamp.solutions:
                keep(self.path / name, self.path)
            write(self.path / name, new.files[name])
            self.news[name] = "replaced." if name in here else "new."
        return True


def signs(cells: list[Cell]) -> set[str]:
    return {sign(cell) for cell in cells for sign in (id_of, fingerprint)} - {""}
