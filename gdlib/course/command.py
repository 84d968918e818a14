"""The gdlib command: copy the lessons to a folder of your own, and open them."""

import json
import re
import sys
from argparse import ArgumentParser
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from ..tables.bundled import LESSONS

SOLUTION = re.compile(r"\s*<details>\s*<summary>Solution.*?</details>", re.DOTALL)
HELP = ("-h", "--help")


def lessons() -> list[Path]:
    """The lessons in order, without any duplicates that Jupyter has made of them."""
    return sorted(path for path in LESSONS.glob("[0-9][0-9]_*.ipynb") if "-Copy" not in path.name)


def without_solutions(lesson: bytes) -> bytes:
    notebook = json.loads(lesson)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            cell["source"] = SOLUTION.sub("", "".join(cell["source"])).splitlines(keepends=True)
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()


def copy(folder: Path, handout: bool = False) -> None:
    """Write the lessons that `folder` lacks. A file that is already there is never touched."""
    # Jupyter hides a second copy of each notebook in .ipynb_checkpoints.
    present = [*folder.glob("*.ipynb"), *folder.glob(".ipynb_checkpoints/*.ipynb")]
    for path in sorted(present) if handout else []:
        if b"<summary>Solution" in path.read_bytes():
            sys.exit(f"gdlib: {path} holds solutions. Make the handout in a new folder.")
    folder.mkdir(parents=True, exist_ok=True)
    new = 0
    for lesson in lessons():
        content = without_solutions(lesson.read_bytes()) if handout else lesson.read_bytes()
        with suppress(FileExistsError), open(folder / lesson.name, "xb") as file:  # x: only if new
            file.write(content)
            new += 1
    print(f"Lessons in {folder}: {new} copied, {len(lessons()) - new} already there.", flush=True)


def start(folder: Path, options: list[str]) -> None:
    """Run JupyterLab in this process, so that it has this Python and hears Ctrl-C itself."""
    from jupyterlab.labapp import LabApp  # here, because it is slow to import

    for before, word in pairwise(options):
        takes_value = re.fullmatch("-[^=]+", before) and before.lstrip("-") not in LabApp.flags
        if not word.startswith("-") and not takes_value:
            sys.exit(f"gdlib: put the folder before the options: gdlib start {word} {options[0]}")
    copy(folder)
    settings = [
        f"--LabApp.default_url=/lab/tree/{lessons()[0].name}",  # also the address it prints
        "--allow-root",
        "-y",  # one Ctrl-C is enough
    ]
    # A container's Jupyter settings often open every address. Only an explicit --ip may do that.
    if not any(re.match(r"--(ServerApp\.)?ip\b", word) for word in options):
        settings.append("--ip=127.0.0.1")
    server = LabApp.initialize_server([str(folder.resolve()), *settings, *options])
    # Lesson 07's upload travels as one message, which Jupyter would drop if it passed 10 MB.
    server.web_app.settings.setdefault("websocket_max_message_size", 2**30)
    server.start()


def main(argv: list[str] | None = None) -> None:
    parser = ArgumentParser(prog="gdlib", description="A course on gradient descent.")
    commands = parser.add_subparsers(dest="command", required=True)
    copier = commands.add_parser("copy", help="copy the lessons, never overwriting a file")
    copier.add_argument("folder", metavar="FOLDER")
    copier.add_argument("--without-solutions", action="store_true", help="keep only the hints")
    usage = "gdlib start [FOLDER] [JupyterLab options, such as --port 9999]"
    starter = commands.add_parser("start", usage=usage, help="copy what is missing, and open it")
    starter.add_argument(
        "folder", metavar="FOLDER", nargs="?", default="my-lessons", help="default: %(default)s"
    )
    # From the first option on, the words are Jupyter's: argparse would take 9999 for the folder.
    words = sys.argv[1:] if argv is None else argv
    options = (i for i, word in enumerate(words) if word.startswith("-") and word not in HELP)
    ours = next(options, len(words)) if words[:1] == ["start"] else len(words)
    args = parser.parse_args(words[:ours])
    folder = Path(args.folder).expanduser()
    if folder.is_file():
        sys.exit(f"gdlib: {folder} is a file. Name a folder for the lessons.")
    try:
        if args.command == "copy":
            copy(folder, args.without_solutions)
        else:
            start(folder, words[ours:])
    except OSError as error:
        sys.exit(f"gdlib: cannot use {error.filename or 'that address'}: {error.strerror}.")
