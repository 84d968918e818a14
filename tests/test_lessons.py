"""What nbval cannot see: the prose, the exercises and the pictures' descriptions."""

import re
from functools import cache
from zipfile import ZipFile

import numpy as np
import pytest
from course import (
    LESSONS,
    ROOT,
    TAUGHT,
    VERDICT,
    apply_settings,
    begins_with,
    execute,
    is_among,
    numbers_in,
    read,
    solution_after,
    value_of,
    worked,
)

from gdcourse.site.settings import SETTING
from gdlib.checks.exercises import EXERCISES

every_lesson = pytest.mark.parametrize("lesson", TAUGHT)
pytestmark = pytest.mark.slow
TRY = re.compile(rf"\bSet {SETTING.pattern}")
MADE_UP = "<details><summary>Hint", "### Exercise", "## Questions"  # these set their own numbers
BOLD = re.compile(r"\*\*([-+−\d][^*]*)\*\*")


def prose(cells):
    """Each line of the teaching text, with the index of its cell."""
    for k, cell in enumerate(cells):
        if cell.kind == "markdown" and not cell.source.startswith(MADE_UP):
            for line in re.sub(r"```.*?```", "", cell.source, flags=re.S).splitlines():
                yield k, line


@cache
def things_tried(lesson, in_order):
    """What the lab says after each thing to try, by its cell's index and its line."""
    cells, said = worked(lesson, solved=True), {}
    for lab in {cell.lab for cell in cells if cell.lab and in_order}:
        lab.reset()
    for k, line in prose(cells):
        if TRY.search(line):
            if not in_order:
                cells[k].lab.reset()
            assert (k, line) not in said
            said[k, line] = apply_settings(cells[k].lab, line)
    return said


def unsupported_numbers(lesson):
    """A result, in bold, must be printed by a cell close by or shown by the lab as set.

    Any other number past 13 must be somewhere in the lesson's code or output.
    """
    cells = worked(lesson, solved=True)
    code = [k for k, cell in enumerate(cells) if cell.kind == "code"]
    everywhere = "\n".join(cells[k].source.replace("_000", "000") + cells[k].printed for k in code)
    printing = [k for k in code if "gdlib.check(" not in cells[k].source]
    for k, line in prose(cells):
        shown = things_tried(lesson, True)[k, line] if TRY.search(line) else ""
        near = [j for j in printing if j < k][-2:] + [j for j in printing if j > k][:1]
        nearby = "\n".join([shown, *(cells[j].printed for j in near)])
        for result in numbers_in(" ; ".join(BOLD.findall(line))):
            if not is_among(result, nearby):
                yield result, line
        for number in numbers_in(re.sub(r"\]\(.*?\)", "", SETTING.sub("", line))):
            small = abs(value_of(number)) in range(len(LESSONS))  # counts, and lessons' numbers
            if not small and not is_among(number, f"{everywhere} {shown}", signed=False):
                yield number, line


@every_lesson
def test_every_number_in_the_prose_is_printed(lesson):
    assert list(unsupported_numbers(lesson)) == []


def test_a_number_that_drifts_is_caught(monkeypatch):
    cells = worked("02", solved=True)
    things_tried("02", True)  # as written, since it is kept for other tests
    answer = next(cell for cell in cells if "**14.5**" in cell.source)
    monkeypatch.setattr(answer, "source", answer.source.replace("14.5", "14.6"))
    assert "14.6" in [number for number, _ in unsupported_numbers("02")]


@every_lesson
@pytest.mark.parametrize("in_order", [True, False])
def test_things_to_try_give_the_verdict_stated(lesson, in_order):
    """Whether the reader goes straight on from the last one, or presses reset first."""
    for (_, line), shown in things_tried(lesson, in_order).items():
        assert not re.search("Stopped|Not tried", shown), line
        assert all(begins_with(shown, words) for words in VERDICT.findall(line)), line
        claims = [*VERDICT.findall(line), *BOLD.findall(line)]
        assert claims, f"nothing in this line can be compared with the lab: {line}"


def exercises(lesson):
    cells = worked(lesson)
    return [(cell, cells[k + 1]) for k, cell in enumerate(cells) if "gdlib.check(" in cell.source]


@every_lesson
def test_starters_are_not_tried_and_solutions_pass(lesson):
    assert 3 <= len(exercises(lesson)) <= 5
    for starter, folded in exercises(lesson):
        assert not starter.value.ok and starter.value.message.startswith("Not tried yet")
        assert re.findall("<summary>(.*?)</summary>", folded.source) == ["Hint", "Solution"]
        solution = solution_after([starter, folded], 0)
        assert sum(solution.strip() in cell.source for cell in worked(lesson)) == 1
    for cell in worked(lesson, solved=True):
        assert "gdlib.check(" not in cell.source or cell.value.ok, (cell.source, cell.value)


def test_every_exercise_is_set_once_or_was_in_a_release():
    cells = [starter for lesson in LESSONS for starter, _ in exercises(lesson)]
    names = [re.search(r'check\("(.*?)"', cell.source)[1] for cell in cells]
    with ZipFile(ROOT / "tests" / "second_edition.zip") as archive:
        released = "".join(archive.read(name).decode() for name in archive.namelist())
    assert len(names) == len(set(names))
    assert {*names, *re.findall(r'gdlib.check\(\\"([\w-]+)', released)} == EXERCISES.keys()


@every_lesson
def test_each_question_has_one_right_choice_and_a_reason_for_every_choice(lesson):
    (text,) = [cell.source for cell in read(lesson).cells if cell.source.startswith("## Questions")]
    questions = text.split("**Question ")[1:]
    assert 3 <= len(questions) <= 5
    for question in questions:
        openings = re.findall(r"</summary>\n\n(Yes|No)\. \w", question)
        assert sorted(openings) == ["No", "No", "Yes"], question


@every_lesson
def test_what_a_lab_will_do_is_folded_away(lesson):
    for cell in read(lesson).cells:
        assert not TRY.search(cell.source) or cell.source.startswith("<details>"), cell.source


@pytest.mark.parametrize("lesson", LESSONS)
def test_no_private_word_stands_for_one_of_the_fields(lesson):
    private = r"typical miss|average miss|blame|charge|score|(?<!standard )deviation|the limit"
    text = "\n".join(cell.source + cell.printed for cell in worked(lesson))
    assert (
        re.findall(
            private,
            text.replace("z-score", "").replace("z_score", "").replace("score-to", ""),
            re.I,
        )
        == []
    )


@every_lesson
def test_saved_pictures_have_alt_text_and_no_widget_state(lesson):
    notebook = read(lesson)
    outputs = [out for cell in notebook.cells for out in cell.get("outputs", [])]
    stills = [out for out in outputs if "image/png" in out.get("data", {})]
    assert any(out.data["text/plain"].startswith("A lab") for out in stills)
    for out in stills:
        assert len(out.metadata["image/png"]["alt"]) > 40
        assert set(out.data) == {"image/png", "text/plain"}
    assert "widgets" not in notebook.metadata
    assert not any(out.get("name") == "stderr" for out in outputs)
    assert not re.search("nbval[-_]", str(notebook.cells), re.I)


@pytest.mark.parametrize("page", [*LESSONS, "docs/glossary.md"])
def test_formulas_suit_github(page):
    """GitHub reads Markdown first, which eats escaped punctuation, stars and angle brackets."""
    if page in LESSONS:
        text = "\n\n".join(c.source for c in read(page).cells if c.cell_type == "markdown")
    else:
        text = (ROOT / page).read_text(encoding="utf-8")
    for paragraph in text.split("\n\n"):
        assert paragraph.count("$") % 2 == 0
        assert "$$" not in paragraph or re.fullmatch(r"\$\$[^$\n]+\$\$", paragraph.strip())
        for formula in re.findall(r"\$+([^$]+)\$+", paragraph):
            assert formula == formula.strip()
            assert not re.search(r"\\[\\,;!{}]|[*<>]|\\operatorname", formula), formula


def test_the_readers_estimate_is_within_3_percent_of_the_blow_up():
    cells = worked("05")
    lab, estimate = cells[-1].lab, 1 / (cells[-1].names["mean_square"] + 1)
    lab.reset()
    lab.set("learning rate", estimate)
    assert lab.run.costs[-1] < lab.run.costs[0]
    lab.set("learning rate", 1.03 * estimate)
    assert lab.run.costs[-1] > 1000 * lab.run.costs[0]


def test_the_scikit_learn_listing_gives_the_courses_fits():
    listing = next(cell.source for cell in worked("10") if "import MLPRegressor" in cell.source)
    names = {}
    execute(re.search(r"```python\n(.*?)```", listing, re.S)[1], names)
    np.testing.assert_allclose(names["linear"].coef_, worked("04")[-1].names["model"].slopes)
    two = names["two"]
    assert (names["logistic"].predict(two[names["sizes"][:2]]) != two["species"]).sum() == 9
    miss = worked("10")[-1].names["rmse_in_2015"]
    assert miss(lambda days: names["network"].predict(days.to_frame())) < 4.2
