"""What the site takes from npm and pip: fetched once, into the user's cache."""

import json
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from ..files import zipped
from ..notebook.lessons import Refusal

# The wheel's ABI must match the Pyodide release, so these three change together.
PYODIDE = "pyodide@314.0.8"
NUMPY = "numpy==2.6.0"
ABI = ["--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14"]

# Their notices are in licences.txt.
KATEX = "katex@0.19.9"
INTER, SERIF = "@fontsource-variable/inter@6.0.3", "@fontsource-variable/source-serif-4@5.3.2"

SCRIPTS = Path(__file__).parent / "node"
NEEDS_NODE = (
    "Install Node.js 18 or newer, which brings npm. On Debian or Ubuntu: sudo apt install npm"
)


def run_tool(purpose: str, program: str, *arguments: str | Path, given: str = "") -> str:
    """What a program prints, or a Refusal with its complaint."""
    path = shutil.which(program)
    if path is None:
        raise Refusal(f"{program} is needed to {purpose}, and was not found. {NEEDS_NODE}")
    done = subprocess.run(
        [path, *arguments], input=given, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        complaint = "\n".join(done.stderr.strip().splitlines()[-8:])
        raise Refusal(f"could not {purpose}. {Path(path).name} said:\n{complaint}")
    return done.stdout


def require_node() -> None:
    version = run_tool("build the site", "node", "--version").strip()
    if int(version.lstrip("v").split(".")[0]) < 18:  # the oldest that Pyodide runs on
        raise Refusal(f"Node.js {version} is too old. Get 18 or newer from https://nodejs.org.")


def cached(name: str, make: Callable[[Path], None]) -> Path:
    """A folder of the cache. It appears whole or not at all, even if the build is interrupted."""
    folder = user_cache_path("gdlib", ensure_exists=True) / name
    if not folder.is_dir():
        with TemporaryDirectory(dir=folder.parent) as scratch:
            make(Path(scratch))
            try:
                Path(scratch, "package").rename(folder)
            except OSError:
                if not folder.is_dir():  # if it is, another build got there first
                    raise
    return folder


def npm_package(name: str) -> Path:
    """The files of an npm package. None of its install scripts is run."""

    def fetch(scratch: Path) -> None:
        print(f"Fetching {name}, once.", flush=True)
        run_tool(f"fetch {name}", "npm", "pack", name, "--pack-destination", scratch)
        with tarfile.open(next(scratch.glob("*.tgz"))) as archive:
            archive.extraction_filter = getattr(tarfile, "data_filter", None)  # from Python 3.11.4
            archive.extractall(scratch)

    return cached(name.replace("/", "+"), fetch)


def set_formulas(pages: dict[str, str]) -> dict[str, str]:
    """The same pages, with formulas that need no script and no other server."""
    script = SCRIPTS / "katex.mjs", npm_package(KATEX)
    return json.loads(run_tool("set the formulas", "node", *script, given=json.dumps(pages)))


def python_for_browsers() -> Path:
    """Pyodide and NumPy, with what they import at the start already compiled."""
    script = SCRIPTS / "precompile.py"

    def make(scratch: Path) -> None:
        pyodide, made = npm_package(PYODIDE), scratch / "package"
        print(f"Fetching {NUMPY} for the browser, once.", flush=True)
        download = ["-m", "pip", "download", NUMPY, "--only-binary=:all:", *ABI]
        run_tool(f"fetch {NUMPY} for the browser", sys.executable, *download, "--dest", scratch)
        next(scratch.glob("*.whl")).rename(scratch / "numpy.whl")
        made.mkdir()
        # Many servers do not know .mjs or .wasm, and few would compress it.
        for name in "pyodide.mjs", "pyodide.asm.mjs", "pyodide-lock.json":
            shutil.copy(pyodide / name, made / name.replace(".mjs", ".js"))
        wasm = "pyodide.asm.wasm"
        (made / "pyodide.wasm.zip").write_bytes(zipped({wasm: (pyodide / wasm).read_bytes()}))
        run_tool("compile NumPy", "node", SCRIPTS / "pyodide.mjs", pyodide, scratch, script)

    recipe = sha256(Path(__file__).read_bytes() + script.read_bytes()).hexdigest()[:8]
    return cached(f"{PYODIDE}-{recipe}", make)
