"""The one runner of learners' code: its budget, its printing and its words for errors."""

import subprocess
import sys
import time
import tracemalloc

import numpy as np
import pytest

from gdlib.running.budget import FAILURES, Budget, Endless, limited
from gdlib.running.cells import execute
from gdlib.running.errors import explain
from gdlib.running.printed import Printed


def said_of(source, **limits):
    with pytest.raises(FAILURES) as caught, Budget(**limits):
        execute(source, {"np": np, "__name__": "__main__"})
    return explain(caught.value)


@pytest.mark.parametrize("limits", [{"lines": 2000}, {"seconds": 0.2}])
def test_an_endless_loop_is_stopped_at_its_head_whatever_it_catches(limits):
    tracer = sys.gettrace()
    source = "i = 0\nwhile i < 5:\n  try:\n    for k in range(3):\n      pass\n  except:\n    pass"
    assert said_of(source, **limits).startswith("Look at `while i < 5:`. It was still running")
    assert sys.gettrace() is tracer and not tracemalloc.is_tracing()


def test_time_spent_waiting_is_not_charged():
    with Budget(seconds=0.25):
        execute("for _ in range(3):\n    sleep(0.1)", {"sleep": time.sleep})


GROWING = """
import resource, numpy as np
from gdlib.running.budget import Budget, Endless
from gdlib.running.cells import execute
resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
for loop in [
    "while True: a = np.concatenate([a, a])",
    "for _ in range(99): a = np.vstack([a, a - 1])",
    "while True: rows.append(np.ones(10_000))",
    "while True: rows += rows",
    "while True: a = np.vstack([a, a[-1]])",
    "while True: n *= n",
]:
    try:
        with Budget(seconds=0.5):
            execute(loop, {"np": np, "a": np.ones((1, 2)), "rows": [1], "n": 3})
    except Endless:
        print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's count of memory")
def test_loops_that_grow_are_stopped_under_500_megabytes():
    done = subprocess.run([sys.executable, "-c", GROWING], capture_output=True, text=True)
    peaks = [int(kilobytes) for kilobytes in done.stdout.split()]
    assert len(peaks) == 6 and max(peaks) < 500_000, done.stderr


def test_only_a_function_that_may_loop_is_watched():
    names = {"np": np}
    execute("def spin():\n  while True:\n    pass\nflat = lambda w: np.sum(w)", names)
    assert limited(names["flat"]) is names["flat"]
    with pytest.raises(Endless):
        limited(execute("lambda: spin()", names), lines=100)()


def test_long_printing_keeps_both_ends():
    with Printed(lines=2) as printed:
        for step in range(1000):
            print("step", step)
        print("x" * 10_000, end="")
    *lines, last = printed.text.split("\n")
    assert lines == ["step 0", "step 1", "(996 more lines)", "step 998", "step 999"]
    assert len(last) < 1000


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("math.sqrt(2)", "`import math`"),
        ("cost = 50 × 210", "Look at `cost = 50 × 210`. Python cannot read it: write * to"),
        ("y = 2x", "2 * x"),
        ("4700\nprint(guess)", "`guess =`"),
        ("x = input()", "Nobody is here"),
        ("def f(w):\n    return w[2]  # last\nf(np.ones(2))", "`return w[2]`. It stops with an"),
        ("from gdlib.autograd import Tensor\nnp.exp(Tensor(1))", "x.exp()"),
        ("1 + ...", "Not tried yet"),
    ],
)
def test_an_error_is_put_in_plain_words(source, words):
    assert words in said_of(source)
