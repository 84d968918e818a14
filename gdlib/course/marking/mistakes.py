"""The class's commonest mistakes, each with an example that names nobody."""

import builtins
import json
import keyword
import re
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from ...checks.phrases import phrase
from .gradebook import Gradebook
from .learners import WORD
from .marks import Mark, Outcome
from .syllabus import Lesson

UNEXPLAINED = "unexplained"
MOST_LINES = 16  # of an example
PYTHON = {*keyword.kwlist, *dir(builtins), *dir(list), *dir(np), *dir(np.ndarray)}
TOKEN = re.compile(r"""(?P<text>'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")|\b[^\W\d]\w*|(?P<note>#.*)""")


@dataclass
class Mistake:
    lesson: Lesson
    exercise: str
    count: int
    out_of: int  # those who handed in the lesson
    summary: str
    advice: str
    example: str

    @property
    def headline(self) -> str:
        return f"{self.count} of {self.out_of} {self.summary}"


class Disguise:
    """Keeps the words that the lesson or Python uses and replaces the rest, which may be names."""

    def __init__(self, lesson: Lesson, names: set[str]) -> None:
        self.code = "\n".join(cell.source for cell in lesson.cells)
        self.known = PYTHON | set(re.findall(r"\w+", self.code))
        text = " ".join("".join(cell["source"]) for cell in json.loads(lesson.notebook)["cells"])
        # A word that the lesson only ever capitalizes, such as Adam, may be someone's name.
        self.words = {word for word in WORD.findall(text) if word.islower()} - names
        self.replaced: dict[str, str] = {}

    def token(self, found: re.Match) -> str:
        if found["note"]:
            return ""
        if found["text"]:
            return found[0] if f'"{found[0][1:-1]}"' in self.code else "'…'"
        words = re.findall(r"[^\W\d_]+", found[0].lower())
        is_plain = all(len(word) == 1 or word in self.words for word in words)
        if found[0] in self.known or (is_plain and not re.search(r"\d{3}", found[0])):
            return found[0]
        return self.replaced.setdefault(found[0], f"name_{len(self.replaced) + 1}")

    def of_code(self, code: str) -> str:
        lines = TOKEN.sub(self.token, code).split("\n")
        return "\n".join(lines if len(lines) <= MOST_LINES else ["…", *lines[1 - MOST_LINES :]])

    def of_message(self, message: str) -> str:
        """A check quotes the learner's code in backticks."""
        return re.sub("`([^`]*)`", lambda code: f"`{self.of_code(code[1]).strip()}`", message)


def typical(marks: list[Mark]) -> Mark:
    """The answer that most of them gave and, among equals, the shortest."""
    given = Counter(mark.code for mark in marks)
    return max(marks, key=lambda mark: (given[mark.code], -len(mark.code)))


def commonest(book: Gradebook) -> list[Mistake]:
    """Wrong answers whose cause was found, most frequent first."""
    names = {word for row in book.rows for word in WORD.findall(row.name.lower())}
    mistakes = []
    for lesson in book.lessons:
        papers, alike = book.papers(lesson), defaultdict(list)
        for question in lesson.questions:
            for mark in (paper.marks[question.name] for paper in papers):
                if mark.outcome is Outcome.WRONG and mark.slip != UNEXPLAINED:
                    alike[question.name, phrase(mark.slip) or mark.slip].append(mark)
        for (exercise, _), marks in alike.items():
            mark, disguise = typical(marks), Disguise(lesson, names)
            example, advice = disguise.of_code(mark.code), disguise.of_message(mark.message)
            summary = phrase(mark.slip) or (
                "made the same mistake" if marks[1:] else "made this mistake"
            )
            mistakes.append(
                Mistake(lesson, exercise, len(marks), len(papers), summary, advice, example)
            )
    return sorted(mistakes, key=lambda mistake: -mistake.count)
