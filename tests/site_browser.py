"""A built site in a headless browser, for the tests and the benchmarks."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager
from threading import Thread

import pytest
from browser import OFFLINE
from filelock import FileLock
from playwright.sync_api import sync_playwright
from websocket import create_connection

from gdcourse.notebook.lessons import lessons
from gdcourse.site.build import build
from gdcourse.site.packages import npm_package
from gdcourse.site.serving import server_for

PATIENCE = 90_000  # milliseconds, for a busy machine


def require(*programs):
    for program in programs:
        if not shutil.which(program):
            stop = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
            stop(f"{program} is not on the PATH")


def whole_site(tmp_path_factory):
    """The whole course, built once however many processes run the tests."""
    require("npm")
    shared = tmp_path_factory.getbasetemp()
    folder = (shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared) / "whole" / "site"
    with FileLock(folder.parent.with_suffix(".lock")):
        if not folder.exists():
            build(folder, lessons())
    return folder


@contextmanager
def served(folder):
    """Yield the site's address. It is below the server's root, as it is on most hosts."""
    with server_for(folder.parent) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{folder.name}/"
        finally:
            server.shutdown()


@contextmanager
def chromium(*flags):
    require("chromium")
    with sync_playwright() as playwright:
        program = shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=program, args=[*OFFLINE, *flags])


@contextmanager
def firefox(address, profile):
    """Open a page, and yield a function that runs JavaScript in it.

    Playwright drives only its own build of Firefox, so this speaks WebDriver BiDi, the standard.
    """
    require("firefox-esr")
    command = ["firefox-esr", "--headless", "--profile", profile, "--remote-debugging-port=0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            listening = next(line for line in process.stderr if "ws://" in line).split()[-1]
            socket = create_connection(
                f"{listening}/session", PATIENCE / 1000, suppress_origin=True
            )

            def call(method, **params):
                socket.send(json.dumps({"id": 1, "method": method, "params": params}))
                reply = json.loads(socket.recv())
                assert reply["type"] == "success", reply
                return reply["result"]

            def evaluate(script):
                done = call("script.evaluate", expression=script, target=tab, awaitPromise=True)
                assert done["type"] == "success", done
                return done["result"].get("value")

            call("session.new", capabilities={})
            tab = {"context": call("browsingContext.create", type="tab")["context"]}
            call("browsingContext.navigate", url=address, wait="complete", **tab)
            yield evaluate
        finally:
            process.terminate()


def without_python(context):
    """For what a page does by itself. Its Python stays "loading", and takes no time."""
    empty = {"body": "", "content_type": "text/javascript"}
    context.route("**/_static/worker.js", lambda route: route.fulfill(**empty))


def wait_for_python(page):
    page.wait_for_selector("body[data-python=ready]", timeout=PATIENCE)


def settled(lab):
    """Wait for a lab to show its latest settings, and return its verdict."""
    lab.page.wait_for_function(
        "lab => lab.ariaBusy !== 'true'", arg=lab.element_handle(), timeout=PATIENCE
    )
    return lab.get_by_role("status", include_hidden=True).text_content()


def submit(editor, code=None):
    """Run what is in an editor, or this code, and return the state that it ends in."""
    if code is not None:
        editor.get_by_role("textbox").fill(code)
    editor.locator("[data-do=run]").dispatch_event("click")
    editor.page.wait_for_function(
        "editor => editor.dataset.state !== 'running'",
        arg=editor.element_handle(),
        timeout=PATIENCE,
    )
    return editor.get_attribute("data-state")


def serious_violations(page):
    """What axe-core finds, as each rule's name with the elements that break it."""
    page.evaluate((npm_package("axe-core@4.14.1") / "axe.min.js").read_text(encoding="utf-8"))
    found = page.evaluate("axe.run({resultTypes: ['violations']}).then(r => r.violations)")
    return {
        rule["id"]: [node["html"][:200] for node in rule["nodes"]]
        for rule in found
        if rule["impact"] in ("serious", "critical")
    }
