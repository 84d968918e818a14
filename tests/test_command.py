import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from unittest.mock import MagicMock
from zipfile import ZipFile

import nbformat
import pytest
from copies import contents, first_edition, sources, type_in, write_lesson
from jupyterlab.labapp import LabApp

from gdcourse.command import main
from gdcourse.notebook.lessons import lessons
from gdcourse.notebook.solutions import without_solutions

pytestmark = pytest.mark.slow  # nearly every test copies the whole course
ROOT = Path(__file__).parents[1]
NAMES = [lesson.name for lesson in lessons()]


def run(*words, **options):
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.fixture(autouse=True)
def outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_copy_writes_every_lesson_without_its_outputs():
    run(sys.executable, "-m", "gdlib", "copy", "new/my course")
    assert [int(name[:2]) for name in NAMES] == list(range(max(len(NAMES), 11)))
    assert list(contents("new/my course")) == NAMES
    for lesson in lessons():
        copy = nbformat.read(Path("new/my course", lesson.name), 4)
        original = nbformat.read(lesson, 4)
        original.metadata["gdlib"] = copy.metadata["gdlib"]  # the stamp
        for cell in original.cells:
            if cell.cell_type == "code":
                cell.update(outputs=[], execution_count=None)
        assert copy == original


def test_a_folders_name_need_not_fit_the_terminals_encoding():
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "copied" in run(sys.executable, "-m", "gdlib", "copy", "уроки", env=env)
    assert list(contents("уроки")) == NAMES


def test_the_command_starts_without_loading_the_heavy_libraries():
    loaded = run(sys.executable, "-c", "import sys, gdcourse.command; print(*sys.modules)")
    assert not {"pandas", "matplotlib", "jupyterlab", "jinja2"} & set(loaded.split())


def test_copy_restores_a_renamed_lesson_and_keeps_the_readers_work(capsys):
    main(["copy", "."])
    Path(NAMES[0]).write_text("my work")
    Path(NAMES[1]).rename("broken.ipynb")
    main(["copy", "."])
    assert Path(NAMES[0]).read_text() == "my work"
    assert sources(NAMES[1]) == sources(lessons()[1])
    assert capsys.readouterr().out.endswith(f"1 copied, {len(NAMES) - 1} already there.\n")


def test_a_handout_loses_its_solutions_and_nothing_else():
    for _ in range(2):  # a handout is no obstacle to making the same handout
        main(["copy", "--without-solutions", "."])
    for lesson in lessons():
        full, handout = nbformat.read(lesson, 4), nbformat.read(lesson.name, 4)
        solved = [cell for cell in full.cells if "<summary>Solution" in cell.source]
        for cell in solved:
            before, _, solution = cell.source.partition("<details><summary>Solution")
            assert "<summary>Hint" in before
            cell.source = before.rstrip() + solution.partition("</details>")[2]
        assert sources(lesson.name) == [cell.source for cell in full.cells]
        assert not any(cell.get("outputs") for cell in handout.cells)
    assert b"<summary>Hint" in Path(NAMES[1]).read_bytes()


def test_a_solution_in_the_text_for_the_site_goes_too():
    text = "Try it.\n\n<details><summary>Solution</summary>\n\n42\n\n</details>"
    cell = {"cell_type": "markdown", "source": "Try it.", "metadata": {"gdlib": {"site": text}}}
    (stripped,) = without_solutions({"cells": [cell]})["cells"]
    assert stripped["metadata"] == {"gdlib": {"site": "Try it."}}


@pytest.mark.parametrize("place", [NAMES[:1], ["old.ipynb"], [".ipynb_checkpoints", "a.ipynb"]])
def test_a_folder_with_solutions_is_not_passed_off_as_a_handout(place):
    Path(*place).parent.mkdir(exist_ok=True)
    shutil.copy(lessons()[0], Path(*place))
    with pytest.raises(SystemExit, match=f"{place[-1]} holds solutions"):
        main(["copy", "--without-solutions", "."])
    assert os.listdir() == place[:1]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("copy notes.txt", "notes.txt is a file"),
        ("start notes.txt", "notes.txt is a file"),
        ("copy notes.txt/lessons", "notes.txt/lessons: Not a directory"),
        ("start --no-browser course", "folder before the options"),
        ("start --port 9999 course", "folder before the options"),
        ("copy course --lessons 02 99", "no lesson 99. Choose from these, with spaces between: 00"),
        ("copy course --from nowhere", "holds no notebooks"),
        ("update", "there are no lessons in"),
        ("", "required: command"),
        ("copy", "required: FOLDER"),
        ("copy course --port 9999", "unrecognized arguments"),
    ],
)
def test_a_mistake_gets_a_plain_error_and_writes_nothing(words, message, capsys):
    Path("notes.txt").touch()
    with pytest.raises(SystemExit) as stop:
        main(words.split())
    assert message in f"{stop.value} {capsys.readouterr().err}"
    assert os.listdir() == ["notes.txt"]


@pytest.fixture
def launched(monkeypatch):
    """The words that Jupyter is started with."""
    words = []
    monkeypatch.setattr(
        LabApp,
        "initialize_server",
        lambda argv: words.extend(argv) or MagicMock(open_browser=False),
    )
    return words


@pytest.mark.parametrize(
    ("folder", "options"),
    [([], []), ([], ["--port", "9999"]), (["course"], ["--no-browser", "--port=9999"])],
)
def test_start_copies_the_lessons_and_hands_the_options_on(folder, options, launched):
    main(["start", *folder, *options])
    assert os.listdir() == (folder or ["my-lessons"])
    assert list(contents(launched[0])) == NAMES
    assert launched[len(launched) - len(options) :] == options


@pytest.mark.parametrize("options", ["--ip localhost", "--ServerApp.ip=localhost"])
def test_the_readers_address_replaces_ours_because_jupyter_refuses_two(options, launched):
    main(["start", *options.split()])
    assert "127.0.0.1" not in " ".join(launched)


@pytest.mark.parametrize("is_first_edition", [False, True])
def test_a_handout_stays_a_handout(is_first_edition, launched):
    if is_first_edition:
        first_edition("handout", handout=True)
    else:
        main(["copy", "handout", "--without-solutions"])
    Path("handout", NAMES[2]).rename("handout/mine.ipynb")
    main(["start", "handout"])
    assert list(contents("handout")) == [*NAMES, "mine.ipynb"]
    assert not any(b"<summary>Solution" in content for content in contents("handout").values())


def test_chosen_lessons_stay_the_only_ones(launched):
    main(["copy", "week", "--lessons", "2", NAMES[5]])
    Path("week", NAMES[5]).unlink()
    for command in "start", "copy", "update":
        main([command, "week"])
        assert list(contents("week")) == [NAMES[2], NAMES[5]]
    assert f"--LabApp.default_url=/lab/tree/{NAMES[2]}" in launched
    main(["copy", "week", "--lessons", "06"])
    main(["start", "week"])
    assert list(contents("week")) == [NAMES[2], NAMES[5], NAMES[6]]


def test_a_teachers_lessons_go_out_with_the_files_that_they_need_and_no_others(launched):
    code = "from exercises import double\nopen('data/pets.csv'), open('../outside.csv')"
    write_lesson("course/week #1.ipynb", code=code, link="Next: [two](week2.ipynb)")
    write_lesson("course/week2.ipynb", code="import secret_test")
    Path("course/data").mkdir()
    Path("course/exercises.py").write_text("import shapes")
    for name in "shapes.py", "secret_test.py", "grades.csv", "data/pets.csv", "../outside.csv":
        Path("course", name).touch()
    main(["copy", "out/handout", "--from", "course", "--lessons", "week #1"])
    shutil.rmtree("course")
    main(["start", "out/handout"])
    expected = ["data/pets.csv", "exercises.py", "shapes.py", "week #1.ipynb"]
    assert list(contents("out")) == [f"handout/{name}" for name in expected]
    assert os.getcwd().encode() not in contents("out")["handout/week #1.ipynb"]
    assert "--LabApp.default_url=/lab/tree/week%20%231.ipynb" in launched


def test_start_among_the_lessons_opens_them(launched, monkeypatch, capsys):
    main(["copy", "my-lessons"])
    monkeypatch.chdir("my-lessons")
    main(["start"])
    assert launched[0] == os.getcwd() and sorted(os.listdir()) == NAMES
    assert f"Lessons in {os.getcwd()}: 0 copied" in capsys.readouterr().out


def test_start_says_when_a_copy_is_behind_and_does_not_change_it(launched, capsys):
    write_lesson("course/a.ipynb", title="A tpyo")
    main(["copy", "my work", "--from", "course"])
    main(["start", "my work"])
    assert "update" not in capsys.readouterr().out.replace(os.getcwd(), "")
    type_in("course/a.ipynb", title="A typo")
    main(["start", "my work"])
    assert re.search(
        "newer version of a.ipynb.*\n.*gdlib update .my work.", capsys.readouterr().out
    )
    assert sources("my work/a.ipynb") == ["A tpyo"]


def install(source, target):
    """Install with no network. Returns the command, and an environment in which it is found."""
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--no-compile"]
    run(sys.executable, "-m", "pip", "install", *offline, "--target", target, source)
    env = os.environ | {"PYTHONPATH": str(target)}
    assert (target / "gdlib" / "data" / "penguins.csv").is_file()
    return target / "bin" / "gdlib", env


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from a copy of the project in which someone has been working."""
    project = tmp_path_factory.mktemp("project")
    for name in "gdlib", "gdcourse", "notebooks", "data", "docs":
        shutil.copytree(ROOT / name, project / name)
        (project / name / ".ipynb_checkpoints").mkdir(exist_ok=True)
        (project / name / ".ipynb_checkpoints" / "01_a-checkpoint.ipynb").touch()
    for name in "pyproject.toml", "README.md", "LICENSE", ".gitignore":
        shutil.copy(ROOT / name, project)
    for name in "Untitled.ipynb", "01_a-Copy1.ipynb", "predictions.csv", "notes.txt":
        (project / "notebooks" / name).touch()
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", project)
    return next(project.glob("dist/*.whl"))


def test_the_wheel_holds_code_lessons_and_data_and_nothing_else(wheel):
    with ZipFile(wheel) as archive:
        files = {name for name in archive.namelist() if ".dist-info/" not in name}
    package = [path for path in ROOT.glob("gd*/**/*") if path.is_file()]
    code = {path.relative_to(ROOT).as_posix() for path in package if path.suffix != ".pyc"}
    data = {f"gdlib/data/{path.name}" for path in ROOT.glob("data/*.csv")}
    data |= {"gdlib/docs/glossary.md", "gdlib/docs/lab.webp", "gdlib/docs/teaching.md"}
    assert files == code | data | {"gdlib/data/README.md", *(f"gdlib/notebooks/{n}" for n in NAMES)}


@pytest.fixture(params=["wheel", "git"])
def source(request):
    if request.param == "wheel":
        return request.getfixturevalue("wheel")
    if not (ROOT / ".git").exists():
        pytest.skip("this copy of the project is not a git repository")
    return f"git+{ROOT.as_uri()}"  # the last commit, not the working tree


@contextmanager
def started(command, env, port):
    """A real `gdlib start`. Yields the process and the address that it prints."""
    log = Path("log")
    with log.open("w") as out:
        words = [command, "start", "--no-browser", "--port", str(port)]
        server = subprocess.Popen(words, env=env, stdin=subprocess.DEVNULL, stdout=out, stderr=out)
    try:
        for _ in range(600):
            if "Or copy and paste" in log.read_text() or server.poll() is not None:
                break
            time.sleep(0.1)
        address = re.search(r"http://\S+token=\w+", log.read_text())
        assert address, log.read_text()
        yield server, address[0]
    finally:
        server.kill()
        server.wait()


def status(port, path):
    with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        connection.request("GET", path)
        return connection.getresponse().status


@pytest.mark.skipif(sys.platform == "win32", reason="sends Unix signals")
def test_an_installed_course_starts_on_loopback_and_needs_its_token(source, tmp_path):
    command, env = install(source, tmp_path / "installed")
    write_lesson(tmp_path / "installed/gdlib/notebooks" / NAMES[-1], title="From this install")
    # The reader's own Jupyter settings name another address, as they do in many containers.
    Path("jupyter_server_config.json").write_text(json.dumps({"ServerApp": {"ip": "127.0.0.2"}}))
    env |= {f"JUPYTER_{kind}_DIR": str(tmp_path) for kind in ("CONFIG", "DATA", "RUNTIME")}
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with started(command, env, port) as (server, address):
        page, token = address.split("?")
        assert page == f"http://127.0.0.1:{port}/lab/tree/{NAMES[0]}"
        assert status(port, f"/api/contents/{NAMES[0]}") == 403
        assert status(port, f"/api/contents/{NAMES[0]}?{token}") == 200
        # One way of stopping for each way of installing.
        server.send_signal(signal.SIGTERM if isinstance(source, Path) else signal.SIGINT)
        assert server.wait(30) == 0
    assert "Traceback" not in Path("log").read_text()
    assert list(contents("my-lessons")) == NAMES
    assert sources(Path("my-lessons", NAMES[-1])) == ["From this install"]


def test_the_manuals_handout_is_made_as_typed():
    manual = (ROOT / "docs/command.md").read_text(encoding="utf-8")
    for line in re.findall(r"^gdlib (.*)", manual, re.M):
        main(line.split())
    assert list(contents("handout")) == NAMES[2:5]
    assert not any(b"<summary>Solution" in content for content in contents("handout").values())
