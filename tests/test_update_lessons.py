"""The lessons of each release run on today's gdlib, and gdlib update brings them up to date."""

import shutil
from pathlib import Path

import pytest
from copies import RELEASES, cell, contents, edit, released, run_all, save_as_colab, solve, sources

from gdcourse.command import main
from gdcourse.handout.folder import Folder
from gdcourse.handout.matching import exercise_in
from gdcourse.handout.updating import behind
from gdcourse.notebook.lessons import LESSONS, lessons, read
from gdcourse.notebook.solutions import without_solutions

pytestmark = pytest.mark.slow
COPIES = [("0.1.0", f"{n:02}") for n in range(11)] + [("0.2.0", f"{n:02}") for n in range(14)]
LONGEST = "05", "08", "10"  # to run, so they are left to the sweep
EVERY_COPY = [
    pytest.param(version, number, marks=pytest.mark.sweep if number in LONGEST else [])
    for version, number in COPIES
]


@pytest.fixture(autouse=True)
def outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def exercises(cells):
    return {name for each in cells if (name := exercise_in(each))}


@pytest.mark.parametrize(("version", "number"), EVERY_COPY)
def test_a_released_lesson_runs_unchanged_and_its_solutions_pass(version, number, monkeypatch):
    def try_each_starter_first(cells):
        starters = [dict(each) for each in cells]
        solve(cells)
        pairs = zip(starters, cells, strict=True)
        cells[:] = [each for a, b in pairs for each in ([a] if a == b else [a, b])]

    path = released(version, ".")[number]
    edit(path, try_each_starter_first)
    assert exercises(read(path)["cells"]) == set(run_all(path, monkeypatch)[1])


@pytest.mark.parametrize("version", RELEASES)
@pytest.mark.parametrize("handout", [False, True])
def test_an_untouched_copy_becomes_todays_course(version, handout):
    for number, path in released(version, "my-lessons", handout).items():
        if int(number) % 3:
            save_as_colab(path, keeps_ids=int(number) % 3 == 1)
    main(["update"])
    for lesson in lessons():
        expected = without_solutions(read(lesson)) if handout else read(lesson)
        found = read(Path("my-lessons", lesson.name))
        assert [c["source"] for c in found["cells"]] == [c["source"] for c in expected["cells"]]


def test_todays_files_with_no_stamp_are_not_behind():
    shutil.copytree(LESSONS, "my-lessons")
    for lesson in lessons():
        edit(Path("my-lessons", lesson.name), lambda cells: cells.insert(3, cell("My note")))
    assert behind(Folder(Path("my-lessons").resolve())) == []


def work_through(cells):
    """Answer every exercise, edit every other cell of code, and add a note."""
    solve(cells)
    for each in [each for each in cells if each["cell_type"] == "code"][1::2]:
        each["source"] += "\n# mine"
    cells.insert(3, cell("My note # mine"))


@pytest.fixture(scope="module")
def worked(tmp_path_factory):
    """Each release, worked through, renamed and updated: its folder, and the cells typed."""
    found = {}
    for version in RELEASES:
        folder, typed = tmp_path_factory.mktemp("worked"), {}
        for number, path in released(version, folder).items():
            edit(path, work_through)
            cells = read(path)["cells"]
            typed[number] = [c for c in cells if exercise_in(c) or "# mine" in c["source"]]
            save_as_colab(path, keeps_ids=int(number) % 3 > 0)
            path.rename(folder / f"Copy of {number}.ipynb")
        main(["update", str(folder)])
        found[version] = folder, typed
    return found


@pytest.mark.parametrize(("version", "number"), EVERY_COPY)
def test_an_updated_copy_has_lost_nothing_runs_and_passes(version, number, worked, monkeypatch):
    folder, typed = worked[version]
    path = folder / f"Copy of {number}.ipynb"
    found, today = sources(path), read(next(LESSONS.glob(f"{number}_*.ipynb")))["cells"]
    assert all(each["source"] in found for each in typed[number])
    assert all(
        any(text.startswith(c["source"]) for text in found) for c in today if not exercise_in(c)
    )
    assert exercises(today) <= exercises(read(path)["cells"])
    assert exercises(typed[number]) <= set(run_all(path, monkeypatch)[1])


def test_the_answer_about_adam_follows_it_from_lesson_08_to_12(worked, monkeypatch):
    assert "adam-move" in run_all(worked["0.1.0"][0] / "12_landscapes.ipynb", monkeypatch)[1]


@pytest.mark.parametrize("version", RELEASES)
def test_renamed_lessons_do_not_come_back_and_a_second_run_changes_nothing(version, worked):
    folder, _ = worked[version]
    assert list(folder.glob("0*")) == []
    before = contents(folder)
    main(["update", str(folder)])
    assert contents(folder) == before
