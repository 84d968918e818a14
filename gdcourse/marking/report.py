"""The results as HTML, for the gaps in the site's mark.html. What fills a {} stays text."""

import re
from html import escape

from gdlib.training import count

from .exports import feedback, file_name
from .gradebook import Gradebook, Row
from .grades import Grade
from .mistakes import commonest

FIRST_MISTAKES = 5  # the rest are folded away
NOTHING = "There are no notebooks in that. Choose .ipynb files, or a folder or zip that holds them."
SIGNS = dict(zip(Grade, "✓!✗–?·", strict=True))


class Html(str):
    """Markup that is safe to put in the page."""


def safe(part: object) -> str:
    if isinstance(part, list):
        return "".join(map(safe, part))
    return part if isinstance(part, Html) else escape(str(part))


def html(markup: str, *parts: object) -> Html:
    """The markup with a part, or a list of them, in each {}."""
    return Html(markup.format(*map(safe, parts)))


def prose(message: str) -> Html:
    """A check's message, with its `code` set as code."""
    return Html(re.sub("`([^`]*)`", r"<code>\1</code>", escape(message)))


def table_row(head: object, *cells: object) -> Html:
    return html('<tr><th scope="row">{}</th>{}</tr>', head, [html("<td>{}</td>", c) for c in cells])


def label(row: Row) -> Html:
    return html("<bdi>{}</bdi><small>{}</small>", row.name, row.id)


def mistakes(book: Gradebook) -> list[Html]:
    card = (
        '<article><h3>{}</h3><p class="place">{}</p><pre>{}</pre><p class="said">{}</p></article>'
    )
    cards = [
        html(card, headline, prose(place), example, prose(advice))
        for _, headline, place, example, advice in commonest(book)
    ]
    if rest := cards[FIRST_MISTAKES:]:
        more = count(len(rest), "more mistake")
        cards[FIRST_MISTAKES:] = [html("<details><summary>{}</summary>{}</details>", more, rest)]
    return cards


def sign(grade: Grade) -> Html:
    markup = '<span class="sign {0}" role="img" aria-label="{1}" title="{1}">{2}</span>'
    return html(markup, grade.name.lower(), grade, SIGNS[grade])


def marks_table(book: Gradebook) -> Html:
    columns = book.columns
    rights = [sum(a.grade is Grade.RIGHT for a in book.column(*column)) for column in columns]
    return html(
        '<thead><tr><th scope="col" rowspan="2">Learner</th>'
        '<th scope="col" rowspan="2">Out of {}</th>{}</tr><tr class="exercises">{}</tr></thead>'
        "<tbody>{}</tbody><tfoot>{}</tfoot>",
        len(columns),
        [
            html('<th scope="colgroup" colspan="{}">{}</th>', len(names), lesson.title)
            for lesson, names in book.exercises.items()
            if names
        ],
        [html('<th scope="col"><span>{}</span></th>', name) for _, name in columns],
        [
            table_row(
                html('<a href="#learner-{}">{}</a>', number, label(row)),
                book.right(row),
                *(sign(row.answer(*column).grade) for column in columns),
            )
            for number, row in enumerate(book.rows)
        ],
        table_row("Right", sum(rights), *rights),
    )


def queries(book: Gradebook) -> list[Html]:
    markup = (
        '<tr><th scope="row">{}</th><td><bdi>{}</bdi></td><td>{}</td>'
        '<td><p class="said">{}</p></td></tr>'
    )
    return [
        html(markup, label(row), path, exercise or "the whole file", prose(reason))
        for row in book.rows
        for path, exercise, reason in book.queries(row)
    ]


def learner_details(book: Gradebook, number: int, row: Row) -> Html:
    markup = (
        '<details><summary>{0}</summary><p id="learner-{1}">'
        '<button class="button" data-save="{1}" value="{2}">Save this feedback</button></p>'
        '<p class="place">{3}</p><pre>{4}</pre></details>'
    )
    return html(markup, label(row), number, file_name(number, row), row.paths, feedback(book, row))


def summary(book: Gradebook) -> str:
    marked = sum(len(row.submissions) for row in book.rows)
    unread = sum(len(row.unread) for row in book.rows)
    text = f"Marked {count(marked, 'notebook')}." if marked or unread else NOTHING
    return f"{text} {count(unread, 'item')} could not be marked." if unread else text


def parts(book: Gradebook) -> dict[str, str]:
    """What goes in each element of the page, by its id."""
    return {
        "status": summary(book),
        "mistakes": safe(mistakes(book)),
        "table": marks_table(book) if book.rows else "",
        "reasons": safe(queries(book)),
        "passed-over": safe([html("<li>{}: {}</li>", u.path, u.problem) for u in book.passed_over]),
        "learners": safe([learner_details(book, *pair) for pair in enumerate(book.rows)]),
    }
