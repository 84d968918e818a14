"""How long each lesson takes to run, with its kernel's start: python benchmarks/lessons.py"""

from pathlib import Path

import nbformat
from nbclient import NotebookClient
from timing import fastest


def main():
    print("| Lesson | Seconds |\n|---|---|")
    for path in sorted(Path(__file__).parents[1].glob("notebooks/*.ipynb")):
        (seconds,) = fastest(NotebookClient(nbformat.read(path, 4)).execute, turns=1)
        print(f"| {path.name[:2]} | {seconds:.1f} |")


if __name__ == "__main__":
    main()
