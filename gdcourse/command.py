"""The gdlib command: read its words, and pass them to the job that they name."""

import io
import os
import shlex
import sys
from argparse import ArgumentParser, Namespace
from importlib.util import find_spec
from pathlib import Path

from .handout.copying import copy
from .handout.folder import Folder
from .handout.updating import behind, update
from .notebook.lessons import LESSONS, Refusal, lessons
from .site.serving import serve

HELP = ("-h", "--help")
DEFAULT = "my-lessons"
SITE_NEEDS = "mdit_py_plugins", "pip", "platformdirs"


def run_copy(args: Namespace) -> None:
    folder = folder_called(args.folder)
    copy(folder, source_called(args.source, folder), not args.without_solutions, args.lessons)


def run_update(args: Namespace) -> None:
    folder = folder_called(args.folder)
    if folder == LESSONS:
        raise Refusal(f"{folder} holds the course's own lessons. Name the folder of your copy.")
    update(folder, source_called(args.source, folder))


def run_start(args: Namespace) -> None:
    from . import jupyter  # here, because it is slow to import

    jupyter.require_options(args.options)
    folder = folder_called(args.folder)
    copy(folder, None, solutions=True, words=[])
    mine = Folder(folder)
    if folder != LESSONS and (names := behind(mine)):
        again = shlex.join(["gdlib", "update", args.folder or os.path.relpath(folder)])
        print(f"There is a newer version of {names[0]}. Lessons to update: {len(names)}.")
        print(f"To get it and keep your work, stop Jupyter with Ctrl-C and run: {again}")
    sys.stdout.flush()
    copies = sorted(mine.copies, key=lambda each: each.stamp.lesson)
    found = [each.path for each in copies] or lessons(folder)
    if not found:  # the course was installed from a teacher's site
        raise Refusal(f"there are no lessons in {folder}. Download one there, or name its folder.")
    jupyter.serve(found[0], args.options)


def run_site(args: Namespace) -> None:
    folder = folder_called(args.folder)
    source = source_called(args.source) or LESSONS
    included = [source / name if (source / name).exists() else Path(name) for name in args.include]
    for path in included:
        if not path.is_file():
            raise Refusal(f"{path} is not a file. After --include, name files in {source}.")
    if missing := [name for name in SITE_NEEDS if not find_spec(name)]:
        raise Refusal(
            f"building the site needs {', '.join(missing)}. "
            'In the folder that you cloned, run: pip install ".[site]"'
        )
    from .site.build import build  # here, because it needs those packages

    build(folder, lessons(source), not args.without_solutions, [*map(Path.absolute, included)])
    print(f"The site is in {folder}. It needs a web server: any will do, or add --serve.")
    if args.serve:
        serve(folder)


def folder_called(name: str | None) -> Path:
    """With no name it is my-lessons, unless we are already among the lessons."""
    here = Path.cwd().resolve()
    if name is None and not Path(DEFAULT).exists() and here != LESSONS and Folder(here).copies:
        return here
    folder = Path(name or DEFAULT).expanduser()
    if folder.is_file():
        raise Refusal(f"{folder} is a file. Name a folder.")
    return folder.resolve()


def source_called(name: str | None, copy: Path | None = None) -> Path | None:
    if name is None:
        return None
    source = Path(name).expanduser().resolve()
    if not lessons(source):
        raise Refusal(f"{source} holds no notebooks. After --from, name a folder of lessons.")
    if source == copy:
        raise Refusal(f"{copy} cannot be its own source. Name another folder after --from.")
    return source


def parser() -> ArgumentParser:
    top = ArgumentParser(prog="gdlib", description="A course on gradient descent.")
    commands = top.add_subparsers(dest="command", required=True)

    usage = "gdlib start [FOLDER] [JupyterLab options, such as --port 9999]"
    starter = commands.add_parser("start", usage=usage, help="copy what is missing, and open it")
    starter.set_defaults(run=run_start)

    copier = commands.add_parser("copy", help="copy the lessons, never overwriting a file")
    copier.add_argument(
        "--lessons", nargs="+", default=[], metavar="N", help="only these, such as 02 03"
    )
    copier.set_defaults(run=run_copy)

    updater = commands.add_parser("update", help="bring a copy up to date, keeping your work")
    updater.set_defaults(run=run_update)

    builder = commands.add_parser("site", help="build the course as a site with live labs")
    words = "files in SOURCE that the lessons read, and that anyone may download"
    builder.add_argument(
        "--include", nargs="+", action="extend", default=[], metavar="FILE", help=words
    )
    builder.add_argument("--serve", action="store_true", help="then open it on this computer")
    builder.set_defaults(run=run_site)

    for each in starter, updater:
        words = f"default: {DEFAULT}, or this folder if it holds lessons"
        each.add_argument("folder", metavar="FOLDER", nargs="?", help=words)
    for each in copier, builder:
        each.add_argument("folder", metavar="FOLDER", help="where to write")
        each.add_argument("--without-solutions", action="store_true", help="keep only the hints")
    for each in copier, updater, builder:
        each.add_argument("--from", dest="source", metavar="SOURCE", help="a teacher's folder")
    return top


def main(argv: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # it may not have the letters of a folder's name
        sys.stdout.reconfigure(errors="backslashreplace")
    # From start's first option on, the words are Jupyter's: argparse would take 9999 for FOLDER.
    words = sys.argv[1:] if argv is None else argv
    options = (i for i, word in enumerate(words) if word.startswith("-") and word not in HELP)
    ours = next(options, len(words)) if words[:1] == ["start"] else len(words)
    args = parser().parse_args(words[:ours], Namespace(options=words[ours:]))
    try:
        args.run(args)
    except Refusal as refusal:
        sys.exit(f"gdlib: {refusal}")
    except OSError as error:
        sys.exit(
            f"gdlib: cannot use {error.filename}: {error.strerror}."
            if error.filename
            else f"gdlib: {error}"
        )
    except KeyboardInterrupt:
        sys.exit("gdlib: stopped. Run the same command again to finish.")
