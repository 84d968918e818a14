"""The teacher's side: who handed in what, and their marks. No learner's code runs here."""

import json
from pathlib import Path

from gdlib.checks.exercises import EXERCISES

from . import exports, report
from .grades import Grade, GradedAnswer
from .rows import gather
from .site_lessons import checked_in, read_lessons
from .uploads import Unpacker, Upload

SECONDS = 100  # for one exercise, whose cells may be run twice
STOPPED = GradedAnswer(
    Grade.COULD_NOT_RUN, f"It was stopped after {SECONDS} seconds, or it crashed Python."
)


class Coordinator:
    """What the page asks of its own worker. It takes and gives text, and bytes to save."""

    def __init__(self, site: str) -> None:
        self.lessons, self.unpacker = read_lessons(Path(site)), Unpacker()
        self.uploads: list[Upload] = []
        self.waiting: list[tuple[Upload, dict[str, str]]] = []

    def add(self, path: str, file: str) -> None:
        """Read a dropped file, which was at `path` among the teacher's own."""
        with open(file, "rb") as opened:
            self.uploads += self.unpacker.read(path, Path(file).stat().st_size, lambda: opened)

    def jobs(self) -> str:
        """What to give each learner's worker."""
        self.book, jobs = gather(self.uploads, self.lessons), []
        for row in self.book.rows:
            for lesson, upload in row.submissions.items():
                names = {key: cell.name for key, cell in lesson.exercises.items()}
                for key in dict.fromkeys(checked_in(upload.cells)):
                    if key in EXERCISES:  # an older edition has some that were moved or dropped
                        names.setdefault(key, key)
                    elif key not in names:
                        upload.unknown.append(key)
                self.waiting.append((upload, names))
                cells = json.dumps(upload.cells)
                jobs.append(
                    {"cells": cells, "lesson": lesson.name, "keys": list(names), "seconds": SECONDS}
                )
        return json.dumps(jobs)

    def record(self, job: int, key: str, reply: str) -> None:
        """The page, not the worker, says whose mark this is. The reply is "" if none came."""
        upload, names = self.waiting[job]
        upload.answers[names[key]] = GradedAnswer.from_json(reply) if reply else STOPPED

    def report(self) -> str:
        return json.dumps(report.parts(self.book))

    def download(self, what: str) -> bytes:
        """The gradebook ("csv"), everyone's feedback ("zip"), or one row's, by its number."""
        if what == "csv":
            return exports.gradebook_csv(self.book)
        if what == "zip":
            return exports.feedback_zip(self.book)
        return exports.as_file(exports.feedback(self.book, self.book.rows[int(what)]))
