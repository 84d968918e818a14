"""What a teacher saves: a CSV for the gradebook, and each learner's feedback."""

import re
from csv import QUOTE_NONNUMERIC
from textwrap import indent

from gdlib.tables.sources import csv_text

from ..files import zipped
from .gradebook import Gradebook, Row
from .grades import Grade

# Where a spreadsheet might begin a cell, and take what follows for a formula.
FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[\s\"]*[-=+@])")


def as_file(text: str) -> bytes:
    return text.encode("utf-8-sig", errors="replace")  # Excel needs the -sig mark to see UTF-8


def csv_record(book: Gradebook, row: Row) -> dict[str, int | str]:
    record: dict = {
        "learner": row.name,
        "id": row.id,
        "right": book.right(row),
        "out of": len(book.columns),
        "could not run": book.counts(row)[Grade.COULD_NOT_RUN],
    }
    for lesson in book.lessons:
        record[f"{lesson.name}: right"] = book.right(row, lesson)
        for name, answer in book.answers(row, lesson).items():
            record[f"{lesson.name}: {name}"] = answer.grade
    notes = [f"{exercise or path}: {reason}" for path, exercise, reason in book.queries(row)]
    return record | {"files": row.paths, "notes": " | ".join(notes).replace("\n", " ")}


def gradebook_csv(book: Gradebook) -> bytes:
    records = [csv_record(book, row) for row in book.rows]
    rows = [
        [FORMULA.sub("'", cell) if isinstance(cell, str) else cell for cell in row]
        for row in [records[0], *map(dict.values, records)]
    ]
    return as_file(csv_text(rows, quoting=QUOTE_NONNUMERIC))


def feedback(book: Gradebook, row: Row) -> str:
    """Plain text, which opens anywhere and can hold nothing but text."""
    parts = [f"Feedback for {row.name}"]
    parts += [f"{upload.path}: {upload.problem}" for upload in row.unread]
    for lesson in row.submissions:
        answers = book.answers(row, lesson)
        parts.append(f"{lesson.title}\n{book.right(row, lesson)} of {len(answers)} right")
        for name, answer in answers.items():
            parts.append(f"{name}: {answer.grade}")
            if answer.grade is not Grade.RIGHT:
                parts += [indent(answer.code, " " * 8), indent(answer.message, " " * 4)]
    return "\n\n".join(filter(None, parts)) + "\n"


def file_name(number: int, row: Row) -> str:
    """For a row's feedback. Every system allows it, and its number tells namesakes apart."""
    return re.sub(r"\W+", "-", f"feedback {row.name[:60]} {number + 1}") + ".txt"


def feedback_zip(book: Gradebook) -> bytes:
    return zipped(
        {file_name(n, row): as_file(feedback(book, row)) for n, row in enumerate(book.rows)}
    )
