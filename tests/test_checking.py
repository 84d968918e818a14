"""What a check says, and what it leaves alone."""

import itertools
import random
import re
import sys
from textwrap import indent
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from IPython.core.interactiveshell import InteractiveShell
from learner import ROOT, TASKS, answer_from, answers_in, check_cell, lesson_so_far, run_cell

from gdlib import Exercise, check
from gdlib.checks.exercises import EXERCISES
from gdlib.checks.feedback import State
from gdlib.checks.phrases import phrase
from gdlib.checks.repair.kinds import Kind
from gdlib.running.budget import Budget, Endless
from gdlib.running.errors import explain
from gdlib.running.wordings import WORDINGS


@pytest.mark.parametrize(("name", "text"), list(answers_in("right.txt")))
def test_other_right_ways_pass(name, text):
    result = check_cell(name, text)
    assert result.state is State.RIGHT and result.slip is None, result


@pytest.mark.parametrize("name", EXERCISES)
@pytest.mark.slow
def test_no_declared_slip_is_right_or_hides_another(name):
    for slip in EXERCISES[name].slips:
        result = check(name, slip.answer)
        assert result.slip == slip.name and result.message.endswith(slip.message)


LOOP = "x = start\nfor _ in range(steps):\n    {}\nreturn x"


@pytest.mark.parametrize(
    ("name", "text", "slip", "words"),
    [
        ("walk-downhill", LOOP.format("x =- learning_rate * derivative(x)"), "equals-minus", "=-"),
        ("walk-downhill", LOOP.format("x - learning_rate * derivative(x)"), "not-stored", "keeps"),
        ("walk-downhill", LOOP.format("x -= derivative(x)"), "no-factor", "uses `learning_rate`"),
        ("z-score", "return value - column.mean() / column.std()", "no-brackets", "brackets"),
        ("z-score", "return (value - hours.mean()) / hours.std()", "lessons-data", "`hours`"),
        ("z-score", "return abs(value - column.mean()) / column.std(ddof=1)", "extra-part", "abs"),
        ("typical-miss", "return cost(x, y, weights)", "inputs", "It takes (weights, x, y)"),
        ("kilograms", "print(grams / 1000)", "print-for-return", "`return`"),
        ("kilograms", "return gram / 1000", "name-never-set", "Did you mean `grams`?"),
        ("kilograms", "return grams / 10^3", "caret", "**"),
        ("kilograms", "return grams.mean", "not-called", "brackets"),
        ("kilograms", "return 'heavy'", "text", "quotes"),
        ("kilograms", "def kilograms(): return 1", "signature", "1 input"),
        ("measure-slope", "return (curve(x + 1e-4) - curve(x)) / 1e-4", "fixed-nudge", "fixed"),
        ("one-epoch", "return np.split(np.arange(n), range(size, n, size))", "no-shuffle", "cut"),
        ("cube-node", "return Node(a**3, [(a, 3 * a**2)])", "holder", "is a Node"),
    ],
)
def test_a_slip_is_named(name, text, slip, words):
    result = check_cell(name, text)
    assert not result.ok and result.slip == slip and words in result.message, result


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("halved-gradient", "return -X @ (y - X @ weights) / len(y)", "`.T`"),
        ("typical-miss", "print(type(x))\nplt.plot(x)\nreturn cost(weights, x, y) / 2", "sqrt"),
        ("estimate-limit", "return 2 / np.mean(x) ** 2", "mean square = 17.67"),
        ("unit-gradient", "a, c, m, b = weights\nreturn np.sum(a + x * c - m)", "x = [1, 4, 6]"),
        ("walk-downhill", LOOP.format("new = x - learning_rate * derivative(x)"), "`new"),
        ("adam-move", "return gdlib.adam()(0, gradients[-1], learning_rate, {})", "does the work"),
    ],
)
@pytest.mark.slow
def test_what_is_said_of_a_harder_case(name, text, words):
    names = dict(lesson_so_far(name), plt=SimpleNamespace(plot=len))
    run_cell(f"{TASKS[name].starter.split(':')[0]}:\n{indent(text, '    ')}", names)
    assert words in check(name, names[TASKS[name].answer]).message


def test_code_that_behaves_otherwise_in_isolation_is_not_searched():
    names = {"unit": SimpleNamespace(grams=100), "big": [[0.0] * 20] * 900}
    for text in "unit.grams", "(100 + big[0][0])":
        run_cell(f"def f(grams):\n    kg = grams / {text}\n    return kg", names)
        result = check("kilograms", names["f"])
        assert result.line is None and "but yours is [32.5, 5, 61]" in result.message


ON_TENSORS = """
import numpy as np
from gdlib.autograd import Tensor
def times(X, W):
    return Tensor(X.value @ W.value, [(X, lambda g: g @ W.value.T), (W, lambda g: X.value.T @ g)])
def mine(X, W):
    def for_X(g):
        return g @ W.value
    return Tensor(X.value @ W.value, [(X, for_X), (W, lambda g: X.value.T @ g)])
def observe(function, X, W):
    X, W = Tensor(X), Tensor(W)
    (function(X, W) ** 2).sum().backward()
    return {"gradient for X": X.grad, "gradient for W": W.grad}
"""


def test_a_slip_is_found_in_a_backward_function():
    run_cell(ON_TENSORS, names := {})
    case = np.array([[1.0, 2], [3, -4], [5, 0]]), np.array([[2.0, 7], [-1, 3]])
    exercise = Exercise(names["times"], [case], observe=names["observe"])
    assert check(exercise, names["times"]).ok
    assert check(exercise, names["mine"]).line == "return g @ W.value"
    assert check(exercise, lambda X, W: X.value @ W.value).slip == "form"


def test_an_exercise_has_its_own_words_for_success_and_other_right_answers():
    exercise = Exercise(2, also={"That is the other root.": -2}, success="You solved it.")
    assert check(exercise, 2).message == "Right. You solved it."
    assert check(exercise, -2).message.endswith("other root.") and not check(exercise, 3)


def test_the_lessons_own_answer_does_not_pass():
    names = dict(lesson_so_far("one-step"))
    run_cell("def mine(w, x, y):\n    return list(gradient(w, x, y))", names)
    for answer in names["mine"], names["gradient"]:
        assert check("line-gradient", answer).slip == "borrowed-answer"


def test_a_sign_that_could_be_anywhere_blames_no_one_term():
    solution = TASKS["adam-move"].solution.replace("-learning_rate", "learning_rate")
    message = check_cell("adam-move", solution).message
    assert "wrong sign" in message and "two sides" not in message


def test_a_lessons_function_is_never_the_line_to_blame():
    result = check_cell("typical-miss", "return np.sqrt(cost(weights, x, y[1:]))")
    assert result.line.startswith("return np.sqrt") and "residuals" not in result.message


def test_two_numbers_in_a_message_never_look_equal():
    exercise = Exercise(lambda x: np.sinh(x), [(1.0,)])
    message = check(exercise, eval("lambda x: 1.17521")).message
    assert "the answer is 1.1752, but yours is 1.17521" in message


@pytest.mark.parametrize(
    ("answer", "slip"),
    [
        (-4700, "sign"),
        (9400, "twice"),
        (4.7, "power-of-ten"),
        (1 / 4700, "upside-down"),
        (4710, "close"),
        ("4700 g", "text"),
        ((4, 700), "form"),
        (None, "form"),
        (np.nan, "unexplained"),
        (np.array([[4700]]), None),
    ],
)
def test_the_ways_to_miss_a_number(answer, slip):
    assert check("first-prediction", answer).slip == slip


@pytest.mark.parametrize(
    ("text", "state"),
    [
        ("return ...", State.NOT_TRIED),
        ("return grams / ...", State.NOT_TRIED),
        ("return grams[9]", State.WRONG),
        ("path = []\npath.append(path)\npath.append(path)\nreturn path", State.WRONG),
        ("raise SystemExit", State.WRONG),
        ("import no_such_package", State.COULD_NOT_RUN),
        ("return unheard_of", State.COULD_NOT_RUN),
        ("while True:\n    print(1)", State.COULD_NOT_RUN),
        ("while True:\n    try:\n        x = 1\n    except:\n        pass", State.COULD_NOT_RUN),
    ],
)
@pytest.mark.slow
def test_states(text, state, capsys):
    assert check_cell("kilograms", text).state is state
    assert len(capsys.readouterr().out.splitlines()) <= 21


def test_trying_edits_changes_nothing_and_prints_nothing(tmp_path, capsys):
    file = tmp_path / "log.txt"
    names = {"np": np, "random": random, "calls": [], "file": file}
    run_cell("def note():\n    calls.append(1)", names)
    run_cell(
        "def answer(grams):\n    note()\n    print('hello')\n    random.random()\n"
        "    np.random.random()\n    return grams / 100",
        names,
    )
    run_cell(
        "def writer(grams):\n    with open(file, 'a') as log:\n        log.write('x')\n"
        "    return grams / 100",
        names,
    )
    cases = len(EXERCISES["kilograms"].cases)
    random.seed(0)
    assert check("kilograms", names["answer"]).slip == "number"
    assert not check("kilograms", names["writer"]).ok
    assert random.random() == [r.random() for r in [random.Random(0)] * (cases + 1)][-1]
    assert names["calls"] == [1] * cases and file.read_text() == "x" * cases
    assert capsys.readouterr() == ("hello\n" * cases, "")


@pytest.mark.slow
def test_no_edit_hangs_on_huge_whole_numbers():
    exercise = Exercise(lambda n, k: np.sin(n), [(7, 40)])
    names = {}
    run_cell("def f(n, k):\n    for _ in range(k):\n        n = n * 9 + k\n    return n * k", names)
    assert check(exercise, names["f"]).slip == "unexplained"


@pytest.mark.slow
def test_an_honest_long_loop_runs_and_is_searched():
    text = "def f(x, steps):\n    for _ in range(steps):\n        x = x {} 1e-4 * x\n    return x"
    right, wrong = {}, {}
    run_cell(text.format("-"), right)
    run_cell(text.format("+"), wrong)
    exercise = Exercise(right["f"], [(3.0, 4), (2.0, 20_000)])
    assert check(exercise, lambda x, steps: right["f"](x, steps)).ok
    assert check(exercise, wrong["f"]).line == "x = x + 1e-4 * x"


def test_a_budget_stops_a_cell_and_restores_the_tracer():
    before = sys.gettrace()
    with pytest.raises(Endless) as stopped, Budget(100):
        run_cell("n = 1\nwhile n > 0:\n    n += 1", {})
    assert sys.gettrace() is before and "`while n > 0:`" in explain(stopped.value)


def test_an_answer_with_no_text_is_still_marked():
    assert check("kilograms", eval("lambda grams: grams / 1000")).ok
    assert "but yours is" in check("kilograms", eval("lambda grams: grams / 100")).message


def test_text_of_every_form_can_be_searched():
    text = '''def kilograms(grams: "array", scale=100) -> "array":
    """Grams (g) to kg.

    Two lines."""
    größe = grams  # a comment
    try:
        if len(größe) > 99: return 0
        elif scale < 0: pass
        else: label = f"{scale:>3} (g"
    finally:
        pass
    return (größe
            // 1000)
'''
    assert check_cell("kilograms", text).line == "return größe // 1000"


def test_a_series_is_a_list_of_numbers():
    right = answer_from("line-gradient", TASKS["line-gradient"].solution)
    assert check("line-gradient", lambda w, x, y: pd.Series(right(w, x, y))).ok


def test_changing_the_input_matters_only_where_the_exercise_says_so():
    text = TASKS["numeric-gradient"].solution.replace("    return", "    weights += 1\n    return")
    assert check_cell("numeric-gradient", text).slip == "changes-input"


@pytest.mark.slow
def test_in_ipython_the_latest_definition_is_the_one_quoted(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # IPython replaces it
    shell = InteractiveShell(ipython_dir=str(tmp_path), user_ns={"check": check})
    for line in "return grams // 1000", "return 1000 / grams":
        shell.run_cell(f"%time 1\ndef f(grams):\n    {line}", store_history=True)
        shell.run_cell("%time result = check('kilograms', f)")
        assert shell.user_ns["result"].line == line
    shell.run_cell("%%time\ndef f(grams):\n    return grams / 100")
    assert check("kilograms", shell.user_ns["f"]).state is State.WRONG


def test_the_manuals_example_of_a_teachers_file(tmp_path, monkeypatch):
    manual = (ROOT / "docs" / "checks.md").read_text(encoding="utf-8")
    file, lesson, said = re.findall(r"```(?:python|text)\n(.*?)```", manual, re.S)
    (tmp_path / "exercises.py").write_text(file)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "exercises", raising=False)
    names = {}
    run_cell(lesson.replace("gdlib.check", "result = gdlib.check"), names)
    del sys.modules["exercises"]
    assert names["result"].message == said.strip() and names["power"].name == "power"
    assert check(names["power"], lambda v: v @ v / len(v)).ok
    assert check(names["power"], lambda v: v.mean() ** 2).slip == "square-too-late"


@pytest.mark.parametrize(
    ("arguments", "options", "words"),
    [
        ((abs,), {}, "needs cases"),
        ((abs, [3, 5]), {}, "tuples"),
        ((lambda a, b: a, [(3,)]), {}, "cannot take"),
        (("seven",), {}, "must be a number"),
        ((7, [(3,)]), {}, "need a right function"),
        ((7,), {"tolerance": -1}, "tolerance"),
        ((7,), {"slips": ["Too high."]}, "name, message, answer"),
        ((abs, [(3,)], {"Too high.": 4}), {}, "same kind"),
        ((abs, [(3,)]), {"without": "fit"}, "list of names"),
        ((lambda x: 1 / x, [(0,)]), {}, "fails on one of its cases"),
        ((lambda x: "seven", [(0,)]), {}, "must return numbers"),
        ((abs, [(3,)], {"Oops.": lambda: 1}), {}, "slip 'oops' fails"),
    ],
)
def test_a_bad_declaration_is_refused(arguments, options, words):
    with pytest.raises(ValueError, match=words):
        check(Exercise(*arguments, **options), lambda x: x + 1)


def test_a_misspelt_name():
    with pytest.raises(ValueError, match="Did you mean 'kilograms'"):
        check("kilogram", 1)


def test_every_general_slip_has_a_phrase():
    slips = [kind.slip for kind in Kind] + [slip for _, slip, _ in WORDINGS]
    assert [slip for slip in slips if not phrase(slip)] == []


@pytest.mark.parametrize(
    "odd",
    [
        "range(10**12)",
        "[range(10**12), range(10**30)]",
        "itertools.count()",
        "itertools.count(), itertools.count()",
        "np.broadcast_to(1.0, (10**6, 10**6))",
        "[[0] * 10**5] * 10**5",
    ],
)
@pytest.mark.slow
def test_a_vast_result_is_refused_by_every_exercise(odd):
    value = eval(f"lambda *_: ({odd})", {"itertools": itertools, "np": np})
    for name, exercise in EXERCISES.items():
        assert not check(name, value if exercise.cases else value()).ok
