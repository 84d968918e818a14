"""Learners by exercises."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from .marks import Mark, Outcome
from .syllabus import Lesson
from .uploads import Upload

TWINS = "Another file of this lesson has the same learner's name. Each has its own row."


@dataclass
class Paper:
    """One learner's copy of one lesson."""

    upload: Upload
    lesson: Lesson
    marks: dict[str, Mark] = field(default_factory=dict)  # by exercise
    has_twin: bool = False


class Query(NamedTuple):
    """Something that the teacher should look at."""

    path: str
    exercise: str  # "" if it is about the whole file
    reason: str


@dataclass
class Row:
    name: str
    papers: dict[Lesson, Paper] = field(default_factory=dict)
    unread: list[Upload] = field(default_factory=list)

    def marks(self, lesson: Lesson) -> dict[str, Mark]:
        names = [question.name for question in lesson.questions]
        if lesson in self.papers:
            return {name: self.papers[lesson].marks[name] for name in names}
        if self.unread:  # the lesson may be in that file
            return dict.fromkeys(names, Mark(Outcome.COULD_NOT_RUN, self.unread[0].problem))
        return dict.fromkeys(names, Mark(Outcome.NOT_HANDED_IN))

    def counts(self, lessons: list[Lesson]) -> Counter[Outcome]:
        return Counter(mark.outcome for lesson in lessons for mark in self.marks(lesson).values())

    def queries(self) -> Iterator[Query]:
        for upload in self.unread:
            yield Query(upload.path, "", upload.problem)
        for paper in self.papers.values():
            if paper.has_twin:
                yield Query(paper.upload.path, "", TWINS)
            for name, mark in self.marks(paper.lesson).items():
                unmarked = mark.outcome in (Outcome.COULD_NOT_RUN, Outcome.NOT_FOUND)
                if unmarked or mark.note:
                    reason = [
                        f"{mark.outcome.value.capitalize()}.",
                        mark.message if unmarked else "",
                        mark.note,
                    ]
                    yield Query(paper.upload.path, name, " ".join(filter(None, reason)))


@dataclass
class Gradebook:
    lessons: list[Lesson]  # those that anyone handed in
    rows: list[Row]

    def papers(self, lesson: Lesson) -> list[Paper]:
        return [row.papers[lesson] for row in self.rows if lesson in row.papers]

    @property
    def out_of(self) -> int:
        return sum(len(lesson.questions) for lesson in self.lessons)
