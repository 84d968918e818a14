"""Real Jupyter in headless Chromium, for the tests and the benchmarks."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import nbformat
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
UNWANTED = [
    # Each window would load two pages for its address bar, which takes a second.
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup",
    # Chromium heeds only the last such list, so this one repeats what matters of Playwright's.
    "AimEnabled,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PreconnectToSearch",
    "AvoidCorsURLLoaderRestartOnRedirect,AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose,HttpsFirstBalancedModeAutoEnable,HttpsUpgrades,LensOverlay",
    "PaintHolding,SuppressFullscreenFromUnfocusedView,ThirdPartyStoragePartitioning",
]
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    f"--disable-features={','.join(UNWANTED)}",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
]
KERNEL = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"


def write_notebook(path, *sources):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), path)


@contextmanager
def server(folder, plain=False):
    """Serve `folder` on loopback, by `gdlib start` or plain JupyterLab. Yields its addresses."""
    with socket.socket() as spare:
        spare.bind(("127.0.0.1", 0))
        port = spare.getsockname()[1]
    token = secrets.token_hex()
    private = {f"JUPYTER_{kind}_DIR": str(folder / f".{kind}") for kind in ("CONFIG", "DATA")}
    settings = folder / ".CONFIG/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True, exist_ok=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    program = ["jupyterlab", "--allow-root", "--ip=127.0.0.1"] if plain else ["gdlib", "start", "."]
    command = [
        *(sys.executable, "-m", *program, "--no-browser"),
        *(f"--port={port}", "--ServerApp.port_retries=0"),
        *(f"--{app}.expose_app_in_browser=True" for app in ("LabApp", "JupyterNotebookApp")),
        *("--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    environment = os.environ | private | {"JUPYTER_TOKEN": token}
    process = subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL)

    def address(name, front_end="lab"):
        route = (
            f"lab/workspaces/w{secrets.token_hex(4)}/tree" if front_end == "lab" else "notebooks"
        )
        return f"http://127.0.0.1:{port}/{route}/{name}?token={token}"

    try:
        wait_for_port(port)
        yield address
    finally:
        process.terminate()
        process.wait()


@contextmanager
def chromium():
    """Yields a function that opens a notebook's address, and waits for its kernel."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)

        def visit(address):
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            page.goto(address)
            wait_until_idle(page)
            return page

        yield visit


@contextmanager
def jupyter(folder):
    """Serve `folder`, and yield a function that opens one of its notebooks."""
    with server(folder) as address, chromium() as visit:
        yield lambda name, front_end="lab": visit(address(name, front_end))


def wait_for_port(port):
    for _ in range(600):
        with socket.socket() as client:
            if client.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    raise TimeoutError("Jupyter did not start within a minute.")


def wait_until_idle(page):
    page.wait_for_function(
        f"{KERNEL}?.status == 'idle' && {KERNEL}.connectionStatus == 'connected'", timeout=60_000
    )
    page.wait_for_timeout(300)


def command(page, name, **arguments):
    page.evaluate(
        "async ([n, a]) => { await jupyterapp.commands.execute(n, a) }", [name, arguments]
    )


def run_all(page):
    command(page, "notebook:run-all-cells")


def handle(within, name):
    return within.locator(".widget-slider:visible", has_text=name).locator(".noUi-handle").first


def drag(page, knob, *fractions):
    """Pull a slider's knob through these fractions of its track, then let go."""
    knob.hover()
    track = knob.locator("xpath=ancestor::*[contains(@class, 'noUi-base')]").bounding_box()
    page.mouse.down()
    for fraction in fractions:
        page.mouse.move(track["x"] + fraction * track["width"], track["y"], steps=8)
    page.mouse.up()
