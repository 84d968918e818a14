"""A teacher's made-up lessons, and made-up learners' copies of them."""

import json
import sys
from contextlib import contextmanager
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pytest
from jupyter_client.manager import run_kernel

import gdlib
from gdcourse.marking import running
from gdcourse.marking.coordinator import Coordinator
from gdcourse.notebook.lessons import read
from gdcourse.notebook.reading import as_bytes
from gdcourse.site.build import run_all

EXERCISES = """import numpy as np
import gdlib

def right_double(x):
    return 2 * x

double = gdlib.Exercise(
    right_double, [(3,), (5,)], [("squared", "That is x times x.", lambda x: x * x)], name="double"
)
best_slope = gdlib.Exercise(SLOPE, name="best-slope", tolerance=0.01)
"""
CHECKS = {
    "grams": 'gdlib.check("kilograms", kilograms)',
    "gradient": 'gdlib.check("line-gradient", my_gradient)',
    "step": 'gdlib.check("one-step", one_step)',
    "fit": "gdlib.check(best_slope, fitted_slope)",
    "double": "gdlib.check(double, twice)",
}
LINE = {
    "start": """import numpy as np

import gdlib
from exercises import best_slope

days = gdlib.load("bananas").dropna().sort_values("bananas")
x = days["bananas"].to_numpy(float)
y = days["monkeys"].to_numpy()
birds = gdlib.load("penguins")""",
    "grams": "def kilograms(grams):\n    return ...",
    "predict": "def predict(weights, x):\n    return weights[0] * x + weights[1]",
    "gradient": "def my_gradient(weights, x, y):\n    return [..., ...]",
    "lessons-gradient": """def gradient(weights, x, y):
    residuals = y - predict(weights, x)
    return np.array([-2 * np.mean(residuals * x), -2 * np.mean(residuals)])""",
    "step": "def one_step(slope, intercept, x, y, learning_rate):\n    return ..., ...",
    "graph": """from gdlib.autograd import Tensor

slope = Tensor(3.0)
square = slope * slope
square.backward()""",
    "fit": "",
}
TWICE = {
    "import": "import gdlib\nfrom exercises import double",
    "double": "def twice(x):\n    return ...",
}
LESSONS = {"02_a_line": LINE, "03_twice": TWICE}
RIGHT = {
    "grams": "def kilograms(grams):\n    return grams / 1000",
    "gradient": """def my_gradient(weights, x, y):
    residuals = y - predict(weights, x)
    return [-2 * np.mean(residuals * x), -2 * np.mean(residuals)]""",
    "step": """def one_step(slope, intercept, x, y, learning_rate):
    per_m, per_b = gradient([slope, intercept], x, y)
    return slope - learning_rate * per_m, intercept - learning_rate * per_b""",
    "fit": """weights = np.zeros(2)
for _ in range(1000):
    weights = weights - 0.04 * gradient(weights, x, y)
fitted_slope = weights[0]""",
    "double": "def twice(x):\n    return x + x",
}
IN_TURN = """def one_step(slope, intercept, x, y, learning_rate):
    slope = slope - learning_rate * gradient([slope, intercept], x, y)[0]
    intercept = intercept - learning_rate * gradient([slope, intercept], x, y)[1]
    return slope, intercept"""


def with_checks(sources):
    return {
        id: f"{text}\n\n\n{CHECKS[id]}" if id in CHECKS else text for id, text in sources.items()
    }


def answered(lesson=LINE, **answers):
    """Each cell's source by its id, with the right answers but for these."""
    return with_checks({id: answers.get(id, RIGHT.get(id, text)) for id, text in lesson.items()})


def inserted(cells, before, **own):
    items = list(cells.items())
    place = list(cells).index(before) if before else len(items)
    return dict([*items[:place], *own.items(), *items[place:]])


def without(cells, *ids):
    return {id: source for id, source in cells.items() if id not in ids}


def notebook(cells, printed="", **metadata):
    outputs = [{"output_type": "stream", "name": "stdout", "text": printed}] if printed else []
    blank = {"cell_type": "code", "execution_count": None, "outputs": outputs}
    listed = [
        blank | {"id": id, "source": source, "metadata": {"tags": ["exercise"] * (id in CHECKS)}}
        for id, source in cells.items()
    ]
    return as_bytes({"cells": listed, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5})


def zipped(files, method=ZIP_DEFLATED):
    content = BytesIO()
    with ZipFile(content, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def write_lessons(folder):
    """The teacher's folder. Returns its lessons."""
    folder.mkdir(parents=True, exist_ok=True)
    days = gdlib.load("bananas")
    slope = np.polyfit(days["bananas"], days["monkeys"], 1)[0]
    (folder / "exercises.py").write_text(EXERCISES.replace("SLOPE", str(slope)))
    for name, cells in LESSONS.items():
        starters = cells | ({"fit": "fitted_slope = ..."} if "fit" in cells else {})
        (folder / f"{name}.ipynb").write_bytes(notebook(with_checks(starters)))
    return [folder / f"{name}.ipynb" for name in LESSONS]


def write_site(site, lessons):
    """Only those files of a site that marking reads."""
    (site / "_lessons").mkdir(parents=True)
    pages = [page for page, _ in run_all({path: read(path) for path in lessons})]
    for path, page in zip(lessons, pages, strict=True):
        (site / "_lessons" / f"{page.name}.zip").write_bytes(page.script.to_bytes())
        (site / "_lessons" / f"{page.name}.json").write_bytes(path.read_bytes())
    index = [{"name": page.name, "title": page.title} for page in pages]
    (site / "_lessons" / "index.json").write_text(json.dumps(index))
    return site


LACKING = ("pandas", "matplotlib", "sklearn")


@contextmanager
def as_in_a_browser():
    """No pandas or matplotlib. What marking changes in this Python is put back afterwards."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "path", list(sys.path))
        for name in {*LACKING, *sys.modules}:
            if name.partition(".")[0] in LACKING:
                patch.setitem(sys.modules, name, None)
        sys.modules.pop("exercises", None)
        yield
        sys.modules.pop("exercises", None)


@as_in_a_browser()
def marked(site, files, scratch):
    """The coordinator, after doing in this process what the page does in its workers."""
    coordinator = Coordinator(str(site))
    for path, content in files.items():
        (scratch / "dropped").write_bytes(content)
        coordinator.add(path, str(scratch / "dropped"))
    for number, job in enumerate(json.loads(coordinator.jobs())):
        for key in job["keys"]:
            coordinator.record(
                number, key, running.mark(job["cells"], job["lesson"], key, str(site))
            )
    return coordinator


SHOW_STATES = """from gdlib.checks.feedback import Feedback
plain = get_ipython().display_formatter.formatters["text/plain"]
plain.for_type(Feedback, lambda feedback, printer, _: printer.text(feedback.state.value))"""


def said_in_a_kernel(folder, copies):
    """For each copy, what its cells end in when run from the top, by their ids."""
    with run_kernel(cwd=str(folder)) as kernel:

        def run(source):
            heard = []
            kernel.execute_interactive(source, stop_on_error=False, output_hook=heard.append)
            results = [m["content"]["data"] for m in heard if m["msg_type"] == "execute_result"]
            return results[0]["text/plain"] if results else None

        run(SHOW_STATES)
        said = []
        for cells in copies:
            run("import gc; gc.freeze()")  # or each reset looks through all of pandas for garbage
            run("%reset -f")
            said.append({id: run(source) for id, source in cells.items()})
        return said


PLT = "import matplotlib.pyplot as plt\n"
POLYFIT = "fitted_slope = np.polyfit(x, y, 1)[0]"
# Blank-cell answers, each with what a real kernel says of it and the mark that it must get.
AS_LEARNERS_WRITE = [
    *(
        (f"{PLT}{drawing}\n{POLYFIT}", "right", "right")
        for drawing in [
            "line, = plt.plot(x, y)",
            "figure, (a, b, c) = plt.subplots(1, 3)\nb.plot(x, y)",
            "counts, edges, _ = plt.hist(y)",
            "plt.rcParams['font.size'] = 9",
            "with plt.style.context('ggplot'):\n    plt.scatter(x, y)",
            "print(days.describe())\ndays.plot()",
        ]
    ),
    (f"{PLT}{POLYFIT} * plt.hist(y)[0].sum() / len(y)", "right", "could not run"),
    (f"{PLT}plt.plot(x, y)\nfitted_slope = 7", "wrong", "could not run"),
    (f"{POLYFIT} * birds['body_mass_g'].mean() / 4201.754", "right", "right"),
    (f"{POLYFIT} * birds.body_mass_g.std() / 801.955", "right", "right"),
    (f"{POLYFIT} * len(birds.dropna()) / 333", "right", "right"),
    (
        "z = (days - days.mean()) / days.std()\nr = (z.bananas * z.monkeys).sum() / (len(z) - 1)\n"
        "fitted_slope = r * days['monkeys'].std() / days['bananas'].std()",
        "right",
        "right",
    ),
    (
        "table = gdlib.load('bananas')\n"
        "fitted_slope = gdlib.fit(table[['bananas']], table['monkeys']).slopes[0]",
        "right",
        "right",
    ),
    (f"import pandas as pd\n{POLYFIT}\npd.Series(y).plot()", "right", "right"),
    ("import pandas as pd\nfitted_slope = pd.Series(y).mean()", "wrong", "could not run"),
    ("import pandas as pd\nfitted_slope = y.mean()", "wrong", "wrong"),
    ("fitted_slope = days.cov().iloc[0, 1] / x.var(ddof=1)", "right", "could not run"),
    (f"{POLYFIT} * (days.monkeys - days.monkeys[::-1] + 1).max()", "right", "could not run"),
    (f"{POLYFIT} * np.mean(np.array([200000, 300000]) ** 2) / 6.5e10", "right", "right"),
    (f"{POLYFIT} * (days.monkeys * 10**9).max() / (y.max() * 1e9)", "right", "right"),
    (
        "from sklearn.linear_model import LinearRegression\n"
        "fitted_slope = LinearRegression().fit(x[:, None], y).coef_[0]",
        "right",
        "could not run",
    ),
]
