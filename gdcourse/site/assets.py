"""What every site ships, whatever its lessons: Python, scripts, styles, fonts and licences."""

from gdlib.plots.markup import CSS
from gdlib.tables.bundled import DATA, PACKAGE
from gdlib.tables.form.notebook import CSS as FORM_CSS

from ..files import Files, zipped
from .packages import INTER, KATEX, SERIF, npm_package, python_for_browsers
from .pages import DOCS
from .permission import COURSE
from .wheel import INSTALLED, code_and_data

STATIC = COURSE / "site" / "static"
OTHERS_NOTICES = DATA / "README.md", COURSE / "site" / "licences.txt"


def assets() -> Files:
    katex = npm_package(KATEX) / "dist"
    folders = {
        "_python": python_for_browsers().iterdir(),
        "_marking": COURSE.glob("marking/page/*.*"),
        "_static": [*STATIC.glob("*.*"), DOCS / "lab.webp", PACKAGE / "labs" / "pad.js"],
        "_static/katex": [katex / "katex.min.css"],
        "_static/katex/fonts": katex.glob("fonts/*.woff2"),
        "_static/fonts": [
            npm_package(INTER) / "files/inter-latin-wght-normal.woff2",
            *npm_package(SERIF).glob("files/source-serif-4-latin-wght-*.woff2"),
        ],
    }
    copied = {f"{to}/{path.name}": path.read_bytes() for to in folders for path in folders[to]}
    notices = [INSTALLED.read_text("licenses/LICENSE") or ""]
    notices += [path.read_text("utf-8") for path in OTHERS_NOTICES]
    return copied | {
        "_python/gdlib.zip": zipped(code_and_data()),
        "_static/labs.css": (CSS + FORM_CSS).encode(),
        "licences.txt": "\n".join(notices).encode(),
        ".nojekyll": b"",  # or GitHub Pages hides the folders that begin with _
    }
