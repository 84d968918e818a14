"""Run a lesson in this Python, for its outputs, its labs and the script that a browser needs."""

import ast
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display
from IPython.utils.capture import capture_output
from traitlets.config import Config

from gdlib.labs import Lab
from gdlib.plots import Picture
from gdlib.running import execute

from .. import stand_ins
from ..notebook import Cell, Placed, tags
from ..notebook.lessons import Refusal
from ..notebook.statements import statements
from .replay import Replay
from .script import IN_A_BROWSER, CodeCell, Script

ONLY_IN_PANDAS = {*dir(pd.DataFrame), *dir(pd.Series)}.difference(
    *map(dir, [stand_ins.DataFrame, stand_ins.Series, np.ndarray, np, np.add, dict, list, str])
)


class Shell(InteractiveShell):
    """IPython without a window, for magics and for each object's own way to show itself."""

    def enable_gui(self, gui: Any = None) -> None:
        pass


@dataclass
class Ran:
    """What a code cell came to."""

    cell: CodeCell
    outputs: list[dict]  # each has its forms, by MIME type
    value: Any
    uses: list[str]  # the reader's cells that it depends on
    can_run: bool  # in a browser


@contextmanager
def beside(folder: Path, files: dict[str, bytes]) -> Iterator[None]:
    """Work in the lesson's folder, and note in `files` the modules that it imports from there."""
    before = set(sys.modules)
    sys.path.insert(0, str(folder))
    try:
        with chdir(folder):
            yield
    finally:
        sys.path.remove(str(folder))
    for name in sorted(sys.modules.keys() - before):
        path, home = Path(getattr(sys.modules[name], "__file__", "") or ""), name.partition(".")[0]
        if path == folder / f"{home}.py" or path.is_relative_to(folder / home):
            files[path.relative_to(folder).as_posix()] = path.read_bytes()
            del sys.modules[name]  # so that the next lesson imports it afresh


def with_named_arguments(source: str) -> str:
    """Have a last call's arguments worked out first, so that `table["x"]` is saved as its data."""
    texts = [statement.text for statement in statements(source)]

    def named(argument: ast.expr) -> ast.expr:
        if isinstance(argument, ast.Constant | ast.Name | ast.Starred):
            return argument
        texts.insert(-1, f"_argument_{len(texts)} = {ast.unparse(argument)}")
        return ast.Name(f"_argument_{len(texts) - 1}")

    match ast.parse(source).body:
        case [*_, ast.Expr(ast.Call() as call)]:
            call.args = [named(argument) for argument in call.args]
            for keyword in call.keywords:
                keyword.value = named(keyword.value)
            texts[-1] = ast.unparse(call)
    return "\n".join(texts)


def run_exercise(id: str, source: str, replay: Replay) -> Ran:
    """Part the starter from the check on its last line, which names the exercise."""
    *given, last = statements(source)
    match last.node:
        case ast.Expr(ast.Call(ast.Name("check") | ast.Attribute(attr="check"), [exercise, _])):
            starter, _, check = source.rpartition(last.text)
        case _:
            raise ValueError("A cell tagged exercise must end with gdlib.check(exercise, answer).")
    # Its imports are the lesson's, so the check still works if a reader types over them.
    imports = "\n".join(statement.text for statement in given if statement.is_import)
    run_cell(CodeCell(f"{id} imports", f"{id} imports", "", imports), replay)
    ours = CodeCell("", id, starter.rstrip(), starter, (last.text + check).strip(), True)
    with capture_output():
        replay.run(replay.add(ours)[0], replay.names)
        execute(ours.check, replay.names)
    named = eval(ast.unparse(exercise), replay.names)
    ours.name = getattr(named, "name", named)
    if replay.script.cells.setdefault(ours.name, ours) is not ours:
        raise ValueError(f"Two exercises are called {ours.name!r}. Give each its own name.")
    return Ran(ours, [], None, [], True)


def needs_more(placed: Placed) -> bool:
    """Does this statement take more than a browser has?"""
    statement = placed.statement
    if statement.is_import:
        package = statement.text.split()[1].partition(".")[0]
        return package not in IN_A_BROWSER and not Path(f"{package}.py").exists()
    parts = ast.walk(ast.parse(statement.text))
    methods = {part.attr for part in parts if isinstance(part, ast.Attribute)}
    return "get_ipython" in statement.needs or bool(methods & ONLY_IN_PANDAS)


def run_cell(cell: CodeCell, replay: Replay) -> Ran:
    replay.script.cells[cell.name] = cell
    own, value = replay.add(cell), None
    with capture_output() as captured:
        for placed in own:
            value = replay.run(placed, replay.names)
        if not (isinstance(value, Lab | None) or cell.source.rstrip().endswith(";")):
            display(value)
        Shell.instance().events.trigger("post_execute")  # pyplot shows its figures now
    outputs = [{"text/plain": captured.stdout}, *(shown.data for shown in captured.outputs)]
    can_run = cell.hands_on or not any(map(needs_more, [*own, *replay.needs(own)]))
    return Ran(cell, outputs, value, replay.uses(own), can_run)


def run_lesson(cells: list[Cell], path: Path) -> tuple[dict[str, Ran], Script]:
    """Run these code cells. Return what each came to, by its id, and the lesson for a browser."""
    shell = Shell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.reset(new_session=False)
    shell.enable_matplotlib("inline")
    bundles = shell.display_formatter.mimebundle_formatter  # type: ignore[union-attr]
    bundles.for_type(Picture, lambda picture: {"text/html": picture.html()})
    replay, ran = Replay(Script(), shell.user_ns), {}
    with beside(path.parent, replay.script.files):
        for cell in cells:
            id, source = cell["id"], cell["source"]
            ours = CodeCell(id, id, source, source, hands_on="editable" in tags(cell))
            try:
                if "exercise" in tags(cell):
                    ran[id] = run_exercise(id, source, replay)
                    continue
                if not ours.hands_on:
                    ours.code = with_named_arguments(shell.transform_cell(source))
                ran[id] = run_cell(ours, replay)
            except (Exception, SystemExit) as error:
                problem = f"{type(error).__name__}: {error}"
                if "raises-exception" not in tags(cell):
                    raise Refusal(
                        f"{path.name} stops at the cell that begins "
                        f"`{source.strip().splitlines()[0]}`, with {problem}\n"
                        "Mend that cell, or tag it jupyter-only to leave it out."
                    ) from None
                ran[id] = Ran(ours, [{"text/plain": problem}], None, [], False)
    return ran, replay.script
