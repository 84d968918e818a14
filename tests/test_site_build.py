"""What a site takes of a teacher's files, and that it starts on whatever server it is put."""

import re
import shutil
import socket
import sqlite3
import subprocess
import sysconfig
import venv
from contextlib import closing, contextmanager, redirect_stdout
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO, StringIO
from pathlib import Path
from threading import Thread
from zipfile import ZipFile

import nbformat
import pytest
from browser import wait_for_port
from copies import contents, edit, sources, write_lesson
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as text
from nbformat.v4 import new_notebook, new_output
from site_browser import chromium, require, served, wait_for_python

from gdcourse.command import main
from gdcourse.handout.edition import download
from gdcourse.handout.stamp import stamp_of
from gdcourse.notebook.lessons import Refusal, lessons, read
from gdcourse.site import packages
from gdcourse.site.build import run_all
from gdcourse.site.permission import permitted, require_checks_can_run
from gdcourse.site.wheel import wheel

# How a lesson may get at a file of the teacher's.
READINGS = {
    "marks.csv": "import pandas as pd\npd.read_csv('marks' + '.csv', usecols=[0])",
    "by module.csv": "import reader",
    "found/it.csv": "from pathlib import Path\n[p.read_text() for p in Path('found').iterdir()]",
    "../outside.csv": "import numpy as np\nnp.loadtxt('../outside' + '.csv', dtype=str)",
    ".hidden": "open('.' + 'hidden').read()",
    "class.db": "import sqlite3\nsqlite3.connect('class' + '.db').close()",
    "shell.csv": "!cat shell.csv",
    "key.py": "print(open('key' + '.py').read())",
}
INNOCENT = [
    "import helpers, importlib\nimportlib.import_module('by' + '_name')",
    "import gdlib, matplotlib.pyplot as plt\nplt.plot(gdlib.load('bananas')['monkeys']);",
    "open('made.csv', 'w').close()\nopen('made.csv').read()",
]


@pytest.mark.slow
def test_every_file_that_a_lesson_reads_is_seen_and_no_other(tmp_path):
    course = tmp_path / "course"
    (course / "found").mkdir(parents=True)
    for name in [*READINGS, "helpers.py", "by_name.py", "unread.csv"]:
        (course / name).write_text("" if name.endswith(".db") else "a = 1\n")
    (course / "reader.py").write_text("open('by module' + '.csv').read()")
    with closing(sqlite3.connect(course / "class.db")) as database:
        database.execute("create table marks (name)")
    cells = [*map(code, [*READINGS.values(), *INNOCENT])]
    cells.append(code("open('unread.csv')", metadata={"tags": ["jupyter-only"]}))
    nbformat.write(new_notebook(cells=cells), course / "01.ipynb")
    notebook = download(course / "01.ipynb")
    [(_, seen)] = run_all({course / "01.ipynb": notebook})
    assert seen == {(course / name).resolve() for name in READINGS}
    with pytest.raises(Refusal, match="--include ../outside.csv .hidden 'by module.csv' class.db"):
        permitted([notebook], seen, course, [course / "marks.csv"])
    files = permitted([notebook], seen, course, list(seen))
    assert files.keys() == {*READINGS, "helpers.py", "reader.py"} - {"../outside.csv", ".hidden"}


def test_exercises_that_need_pandas_are_refused(tmp_path):
    write_lesson(tmp_path / "01.ipynb", setup="import exercises, plots")
    (tmp_path / "plots.py").write_text("import matplotlib")
    exercises = "import numpy.linalg, gdlib, plots\nfrom math import e\none = gdlib.Exercise(f)"
    (tmp_path / "exercises.py").write_text(exercises)
    require_checks_can_run(download(tmp_path / "01.ipynb"), tmp_path)
    (tmp_path / "exercises.py").write_text(f"import pandas as pd\n{exercises}")
    with pytest.raises(Refusal, match="exercises.py imports pandas"):
        require_checks_can_run(download(tmp_path / "01.ipynb"), tmp_path)


def test_an_old_node_is_named(monkeypatch, tmp_path):
    monkeypatch.setattr(packages, "run_tool", lambda *_: "v12.22.9\n")
    with pytest.raises(SystemExit, match="Node.js v12.22.9 is too old"):
        main(["site", str(tmp_path)])


@pytest.mark.slow
def test_pyodide_runs_from_a_cache_with_a_bracket_in_its_path(tmp_path):
    require("npm")
    home = shutil.copytree(packages.npm_package(packages.PYODIDE), tmp_path / "Ana (work)")
    (tmp_path / "script.py").write_text("print(6 * 7)")
    words = [packages.SCRIPTS / "pyodide.mjs", home, tmp_path, tmp_path / "script.py"]
    assert packages.run_tool("try it", "node", *words).strip() == "42"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A teacher's site, and all that the command said."""
    require("npm")
    home = tmp_path_factory.mktemp("teacher")
    course, site = home / "course", home / "site"
    course.mkdir()
    for name in "exam.pdf", "marks.csv":
        (course / name).write_text("SECRET")
    for name in "helpers.py", "notes.txt", "hours.csv":
        (course / name).write_text("1")
    cells = [
        text("# One\n\n[Notes](notes.txt). The test (exam.pdf) is on paper."),
        text("<details><summary><b>Solution</b></summary>\n\nSECRET [it](exam.pdf)\n\n</details>"),
        code("import gdlib, helpers\nopen('hours.csv').read()"),
        code("open('marks.csv')", metadata={"tags": ["jupyter-only"]}),
        code("gdlib.curve_lab(lambda x: x * x, lambda x: 2 * x, between=(-5, 9), start=7)"),
    ]
    cells[2].outputs = [new_output("stream", text="SECRET")]
    metadata = {"widgets": "SECRET", "gdlib": {"part": "The first term"}}
    nbformat.write(new_notebook(cells=cells, metadata=metadata), course / "01.ipynb")
    words = ["site", site, "--from", course, "--without-solutions", "--include", "hours.csv"]
    with redirect_stdout(StringIO()) as said:
        main(list(map(str, words)))
    return site, said.getvalue()


@pytest.mark.slow
def test_a_site_publishes_what_it_lists_and_nothing_private(built):
    site, said = built
    assert "Published: 01.ipynb, helpers.py, hours.csv, notes.txt.\n" in said
    assert list(contents(site / "notebooks")) == [
        "01.ipynb",
        "helpers.py",
        "hours.csv",
        "notes.txt",
    ]
    assert [name for name, content in contents(site).items() if b"SECRET" in content] == []


@pytest.mark.slow
def test_a_lessons_part_reaches_the_home_page(built):
    assert "The first term" in (built[0] / "index.html").read_text("utf-8")


@pytest.mark.slow
def test_a_site_carries_the_licences_of_what_it_ships(built):
    notices = (built[0] / "licences.txt").read_text("utf-8")
    owners = ["Mozilla Public License", "PYTHON SOFTWARE FOUNDATION", "NumPy Developers"]
    owners += ["Khan Academy", "Design Science", "Inter Project", "Palmer Station"]
    owners.append((Path(__file__).parents[1] / "LICENSE").read_text("utf-8"))
    assert [owner for owner in owners if owner not in notices] == []


@pytest.mark.slow
@pytest.mark.parametrize("solutions", [False, True])
def test_the_wheel_has_only_the_lessons_and_solutions_that_the_site_has(solutions):
    with ZipFile(BytesIO(wheel({lessons()[2]: download(lessons()[2], solutions)}))) as packed:
        texts = [name for name in packed.namelist() if name.endswith((".ipynb", "teaching.md"))]
        assert texts == [f"gdlib/notebooks/{lessons()[2].name}"]
        assert (b"<summary>Solution" in packed.read(texts[0])) == solutions


RUN_THE_DOWNLOAD = """
import json, sys
from IPython import InteractiveShell
for cell in json.load(open("01.ipynb"))["cells"]:
    if cell["cell_type"] == "code" and not cell["metadata"].get("tags"):
        InteractiveShell.instance().run_cell("".join(cell["source"])).raise_error()
print(sys.modules["gdlib"].__file__, len(sys.modules["gdlib"].load("penguins")))
"""


@pytest.mark.slow
def test_a_download_gets_the_course_and_its_files_from_the_site(built, tmp_path, monkeypatch):
    # A Python that has what the course needs, as Colab does, but not the course.
    monkeypatch.chdir(tmp_path)
    venv.create("python")
    ours = Path(sysconfig.get_path("purelib"))
    theirs = next(Path("python").glob("lib/*/site-packages"))
    for path in ours.iterdir():
        if not re.search("gdlib|gdcourse|__pycache__", path.name):
            (theirs / path.name).symlink_to(path)
    with served(built[0]) as address:
        notebook = (built[0] / "_lessons" / "01.json").read_text("utf-8")
        Path("01.ipynb").write_text(notebook.replace("https://SITE-ADDRESS/", address), "utf-8")
        env = {
            "HOME": str(tmp_path),
            "PIP_NO_DEPS": "1",
            "PIP_NO_INDEX": "1",
            "PIP_NO_COMPILE": "0",
        }
        words = ["python/bin/python", "-c", RUN_THE_DOWNLOAD]
        said = subprocess.run(words, env=env, stdout=subprocess.PIPE, text=True, check=True).stdout
    assert said.endswith(f"{theirs.absolute()}/gdlib/__init__.py 344\n")
    assert "marks.csv" not in stamp_of(read(Path("01.ipynb"))).files

    before = sources("01.ipynb")
    course = shutil.copytree(built[0].parent / "course", tmp_path / "course")
    edit(course / "01.ipynb", lambda cells: cells[0].update(source="Corrected"))
    main(["update", ".", "--from", "course"])
    assert sources("01.ipynb") == [before[0], "Corrected", *before[2:]]


@contextmanager
def nginx(site, scratch):
    """Debian's, with its own list of file types."""
    require("nginx")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    places = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    (scratch / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; error_log stderr; events {} http {"
        "include /etc/nginx/mime.types; default_type application/octet-stream; access_log off;"
        + "".join(f"{place}_temp_path {place};" for place in places)
        + f'server {{ listen 127.0.0.1:{port}; root "{site.parent}"; }} }}'
    )
    server = subprocess.Popen(["nginx", "-p", scratch, "-c", "nginx.conf"])
    try:
        wait_for_port(port)
        yield port
    finally:
        server.terminate()
        server.wait()


class CommonTypesOnly(SimpleHTTPRequestHandler):
    """As IIS does, it says that a file of any other type is not there."""

    def do_GET(self):
        if Path(self.path.partition("?")[0]).suffix in (".html", ".css", ".js", ".json", ".zip"):
            super().do_GET()
        else:
            self.send_error(404)


@contextmanager
def common_types_only(site, _):
    handler = partial(CommonTypesOnly, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


@pytest.mark.slow
@pytest.mark.parametrize("server", [nginx, common_types_only])
def test_python_starts_wherever_the_site_is_put(server, built, tmp_path):
    with server(built[0], tmp_path) as port, chromium() as browser:
        page = browser.new_page()
        page.goto(f"http://127.0.0.1:{port}/site/01.html")
        wait_for_python(page)
        assert page.locator("body").get_attribute("data-python") == "ready"
