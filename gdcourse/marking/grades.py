"""An answer's mark, and how it crosses from a learner's worker, which is not trusted."""

import json
from dataclasses import dataclass
from enum import StrEnum

from ..notebook import parse_json

LONGEST_TEXT = 4000


class Grade(StrEnum):
    """Of several versions of an answer, the one that comes first here counts."""

    RIGHT = "right"
    COULD_NOT_RUN = "could not run"  # it may be right
    WRONG = "wrong"
    NOT_TRIED = "not tried"
    NOT_FOUND = "not found"  # the notebook is there, but this exercise is not
    NOT_HANDED_IN = "not handed in"


@dataclass(frozen=True)
class GradedAnswer:
    grade: Grade
    message: str = ""  # to the learner
    slip: str = ""  # the kind of mistake, the same for all who make it
    code: str = ""  # the learner's answer, without its comments
    note: str = ""  # to the teacher: what was odd about finding the answer

    def to_json(self) -> str:
        return json.dumps([text[:LONGEST_TEXT] for text in vars(self).values()])

    @staticmethod
    def from_json(reply: str) -> "GradedAnswer":
        """Whatever a worker sends, the result is one grade and some short texts."""
        try:
            grade, *texts = (str(text)[:LONGEST_TEXT] for text in parse_json(reply))
            return GradedAnswer(Grade(grade), *texts)
        except (ValueError, TypeError):
            return GradedAnswer(Grade.COULD_NOT_RUN, "Its code interfered with its marking.")


NOT_FOUND = GradedAnswer(Grade.NOT_FOUND, "Its cell was deleted, or is not in this edition.")
