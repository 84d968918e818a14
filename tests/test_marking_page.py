"""The page itself, in Chromium: a made-up class, and the walls of the sandbox."""

import csv
import json
import socketserver
from contextlib import contextmanager
from io import StringIO
from threading import Thread
from zipfile import ZipFile

import pytest
from marking_class import (
    AS_LEARNERS_WRITE,
    CHECKS,
    IN_TURN,
    TWICE,
    answered,
    notebook,
    without,
    write_lessons,
    zipped,
)
from site_browser import PATIENCE, chromium, firefox, require, serious_violations, served

from gdcourse.marking.coordinator import SECONDS
from gdcourse.site.build import build
from gdcourse.site.permission import COURSE

pytestmark = pytest.mark.slow


class Elsewhere(socketserver.BaseRequestHandler):
    """Another server, on loopback. It notes every connection, even one that says nothing."""

    def handle(self):
        self.server.heard.append("")
        first_line = self.request.recv(4096).decode(errors="replace").partition("\r")[0]
        self.server.heard.append(first_line)
        if first_line.startswith("GET /sandbox.js "):
            kind, content = "text/javascript", (COURSE / "marking/page/sandbox.js").read_bytes()
        else:
            kind, content = (
                "text/html" if first_line.startswith("GET / ") else "text/javascript",
                b"",
            )
        head = f"HTTP/1.0 200 OK\r\nContent-Type: {kind}\r\nAccess-Control-Allow-Origin: *\r\n\r\n"
        self.request.sendall(head.encode() + content)


@contextmanager
def listening():
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Elsewhere) as server:
        server.daemon_threads, server.heard = True, []
        server.address = f"http://127.0.0.1:{server.server_address[1]}"
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    require("npm")
    folder = tmp_path_factory.mktemp("teacher")
    build(folder / "site", write_lessons(folder / "lessons"))
    with served(folder / "site") as address:
        yield address


MARKUP = "<img src=x onerror=document.title=1>"
# It says "right" to whatever it is asked from now on, and claims a neighbour's row as well.
FORGER = """def kilograms(grams):
    import js, gdcourse.marking.grades as grades
    js.eval('postMessage({method: "record", inputs: [0, "one-step", `["right"]`]})')
    grades.GradedAnswer.to_json = lambda answer: '["right"]'
    return 0"""
# It is right only if its request is refused.
CALLS_OUT = """def kilograms(grams):
    import js
    js.eval('fetch("ADDRESS/fetch").catch(() => 0)')
    request = js.XMLHttpRequest.new()
    request.open("GET", "ADDRESS/xhr", False)
    try:
        request.send()
    except Exception:
        return grams / 1000"""
# One call of NumPy, with no line of Python to count.
LONG_CALL = "def kilograms(grams):\n    return np.convolve(*np.ones((2, 3_000_000)))"


def made_up_class(address):
    """The files, and each learner's marks other than "right" in the two lessons."""
    signed = IN_TURN.replace("rate):", "rate):\n    # Ana Quill, with help from Zebedee")
    files = {
        "Ana Quill/02_a_line.ipynb": notebook(answered(step=signed), printed="Right."),
        "Ana Quill/03_twice.ipynb": notebook(answered(TWICE, double="twice = lambda x: x * x")),
        "Ana Quill/.ipynb_checkpoints/02_a_line-checkpoint.ipynb": notebook(answered()),
        "__MACOSX/Ana Quill/._02_a_line.ipynb": b"\0\5",
        "Bo.zip": zipped({"work.ipynb": notebook(without(answered(step=IN_TURN), "grams"))}),
        "Cy/work.ipynb": notebook(
            answered(
                grams=LONG_CALL,
                gradient="def my_gradient(weights, x, y):\n    while True:\n        pass",
                fit="import pandas as pd\nfitted_slope = pd.Series(y).cov(pd.Series(x)) / x.var()",
            )
        ),
        "Di/work.ipynb": notebook(answered())[:900],
        "Ed/work.ipynb": b" " * 26_000_000,
        "Eve/work.ipynb": b"[" * 1_000_000,
        "Flo/work.ipynb": notebook(answered(grams=FORGER, step=IN_TURN)),
        "Gil/work.ipynb": notebook(answered(grams=CALLS_OUT.replace("ADDRESS", address))),
        f"{MARKUP}.ipynb": notebook(answered(fit="fitted_slope = ...")),
        f"{MARKUP} (1).ipynb": notebook(answered(step=IN_TURN)),
    }
    unrun, absent = "could not run", {"double": "not handed in"}
    unread = dict.fromkeys(
        ["kilograms", "line-gradient", "one-step", "best-slope", "double"], unrun
    )
    marks = {
        MARKUP: absent | {"best-slope": "not tried"},
        f"{MARKUP} (1)": absent | {"one-step": "wrong"},
        "Ana Quill": {"one-step": "wrong", "double": "wrong"},
        "Bo": absent | {"kilograms": "not found", "one-step": "wrong"},
        "Cy": absent | {"kilograms": unrun, "line-gradient": unrun, "best-slope": unrun},
        "Di": unread,
        "Ed": unread,
        "Eve": unread,
        "Flo": absent,  # code can lie about its own notebook, and no other
        "Gil": absent,
    }
    return files, marks


def finished(page):
    page.locator("#working").wait_for(state="hidden", timeout=3 * PATIENCE)
    assert page.locator("#marks").count(), page.get_by_role("status").text_content()


@pytest.fixture(scope="module")
def marked(browser, root):
    """The page once it has marked the class, the marks that were planted, and all that went out."""
    with listening() as elsewhere:
        files, planted = made_up_class(elsewhere.address)
        page, asked = browser.new_page(), []
        page.on("request", lambda request: asked.append((request.method, request.url)))
        page.goto(f"{root}mark.html")
        page.clock.install(time=0)
        page.clock.pause_at(3600)  # so that a busy machine stops no other answer
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Choose files or a zip").press("Enter")
        chooser.value.set_files({"name": "class.zip", "mimeType": "", "buffer": zipped(files)})
        page.get_by_role("progressbar").wait_for()
        page.get_by_text("Marked 7 of 8.").wait_for(timeout=3 * PATIENCE)
        page.clock.fast_forward(1000 * SECONDS)
        finished(page)
        page.clock.resume()
        yield page, planted, asked, elsewhere.heard


def saved(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).press("Enter")
    return download.value.path()


def test_it_finds_exactly_what_was_planted(marked):
    page, planted, *_ = marked
    exercises = page.locator("#marks .exercises th").all_text_contents()
    shown = {}
    for row in page.locator("#marks tbody tr").all():
        signs = row.get_by_role("img").evaluate_all("signs => signs.map(sign => sign.ariaLabel)")
        pairs = zip(exercises, signs, strict=True)
        shown[row.locator("th").text_content()] = {name: s for name, s in pairs if s != "right"}
    assert shown == planted
    assert (
        page.get_by_role("status").text_content()
        == "Marked 8 notebooks. 3 items could not be marked."
    )
    assert page.locator("#results img").count() == 0

    reasons = [row.text_content() for row in page.locator("#queries tbody tr").all()]
    wanted = [
        *[(MARKUP, "may also be")] * 2,
        ("Bo", "deleted"),
        *[("Cy", "stopped after"), ("Cy", "while True"), ("Cy", "pandas")],
        *[("Di", "damaged"), ("Ed", "25 MB"), ("Eve", "damaged")],
    ]
    for reason, (name, words) in zip(reasons, wanted, strict=True):
        assert reason.startswith(name) and words in reason


def test_the_commonest_mistake_comes_first_and_can_be_projected(marked):
    page = marked[0]
    assert page.locator("#results h2").first.text_content() == "The commonest mistakes"
    first, second = page.locator("#mistakes article").all_text_contents()
    assert first.startswith("3 of 7 ") and "one-step" in first and "def one_step" in first
    assert second.startswith("1 of 1 ") and "That is x times x." in second
    assert not any(name in first + second for name in ("Ana", "Quill", "Zebedee"))
    page.get_by_role("button", name="Project these").press("Enter")
    assert page.locator("#slide").text_content() == first
    page.keyboard.press("PageDown")
    assert page.locator("#slide").text_content() == second
    assert serious_violations(page) == {}
    page.keyboard.press("Escape")


def test_all_of_a_long_piece_of_advice_shows_on_a_small_projector(marked):
    page = marked[0]
    page.set_viewport_size({"width": 1280, "height": 720})
    page.locator("#mistakes .said").first.evaluate(
        "said => said.append(' More advice.'.repeat(60))"
    )
    page.get_by_role("button", name="Project these").press("Enter")
    assert page.locator("#slide").evaluate("box => box.scrollHeight <= box.clientHeight")
    page.keyboard.press("Escape")


def test_the_csv_and_the_feedback_can_be_saved(marked):
    page, planted, *_ = marked
    rows = list(csv.DictReader(StringIO(saved(page, "Save the CSV").read_text("utf-8-sig"))))
    assert [row["learner"] for row in rows] == list(planted)
    assert [row["right"] for row in rows] == ["3", "3", "3", "2", "1", "", "", "", "4", "4"]
    page.locator("#marks").get_by_role("link", name="Ana Quill").press("Enter")
    own = saved(page, "Save this feedback").read_bytes()
    assert b"one-step: wrong" in own and b"That is x times x." in own
    with ZipFile(saved(page, "Save all the feedback")) as everyone:
        assert len(everyone.namelist()) == len(planted)
        assert everyone.read("feedback-Ana-Quill-3.txt") == own


def test_nothing_leaves_the_browser(marked, root):
    _, _, asked, heard = marked
    assert heard == []
    sent = [(how, url) for how, url in asked if url.startswith(root)]
    assert sent and all(how == "GET" and "?" not in url for how, url in sent)


@pytest.mark.parametrize("width, theme", [(390, "dark"), (1280, "light")])
def test_it_fits_and_can_be_used_by_everyone(marked, width, theme):
    page = marked[0]
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=theme)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert serious_violations(page) == {}


def test_a_folder_is_marked_after_another_run_was_stopped(browser, root, tmp_path):
    (tmp_path / "class").mkdir()
    (tmp_path / "class" / "03_twice.ipynb").write_bytes(
        notebook(answered(TWICE), gdlib_learner="Ana")
    )
    page = browser.new_page()
    page.goto(f"{root}mark.html")
    page.locator("#folder").set_input_files(tmp_path / "class")
    page.get_by_role("button", name="Stop").click()
    page.get_by_text("Stopped.").wait_for(timeout=PATIENCE)
    assert page.locator("iframe").count() == 0
    page.locator("#folder").set_input_files(tmp_path / "class")
    finished(page)
    assert page.locator("#marks tbody tr").all_text_contents() == ["Ana1✓"]


def test_pandas_matplotlib_and_whole_numbers_are_marked_as_in_a_kernel(browser, root):
    """test_marking.py tries these answers in a real kernel. One worker marks them all here."""
    page = browser.new_page()
    page.goto(f"{root}mark.html")
    start = answered()["start"]
    copies = [[["start", start], ["fit", f"{c}\n{CHECKS['fit']}"]] for c, _, _ in AS_LEARNERS_WRITE]
    replies = page.evaluate(MARK_EACH, list(map(json.dumps, copies)))
    for (code, _, expected), reply in zip(AS_LEARNERS_WRITE, replies, strict=True):
        assert json.loads(reply)[0] == expected, (code, reply)
    page.close()


MARK_EACH = """async (copies) => {
  const { fetchKit } = await import("./_marking/marking.js");
  const { Sandbox } = await import("./_marking/sandbox.js");
  const [sandbox, replies] = [new Sandbox(), []];
  await sandbox.start(await fetchKit(), "marker");
  for (const cells of copies) {
    replies.push(await sandbox.call("mark", [cells, "02_a_line", "best_slope"]));
  }
  return replies;
}"""
# Every way that a worker has to call a server, and to share or keep anything.
PROBE = """
const ended = (thing) => new Promise((end) => { thing.onerror = thing.onmessage = end; });
const inner = (code, as) => ended(new Worker(as(`try { ${code} } finally { postMessage(0) }`)));
const blob = (code) => URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
const data = (code) => "data:text/javascript," + encodeURIComponent(code);
const ways = {
  fetch: (to) => fetch(to, { mode: "no-cors" }),
  keepalive: (to) => fetch(to, { method: "POST", keepalive: true, mode: "no-cors" }),
  xhr: (to) => { const r = new XMLHttpRequest(); r.open("GET", to, false); r.send(); },
  socket: (to) => ended(new WebSocket(to.replace("http", "ws"))),
  stream: (to) => new WebSocketStream(to.replace("http", "ws")).opened,
  events: async (to) => { const feed = new EventSource(to); await ended(feed); feed.close(); },
  import: (to) => import(to),
  imported: (to) => import(data(`import "${to}"`)),
  font: (to) => new FontFace("f", `url(${to})`).load(),
  cache: async (to) => (await caches.open("c")).add(to),
  scripts: (to) => inner(`importScripts("${to}")`, blob),
  nested: (to) => inner(`importScripts("${to}")`, data),
};
const stores = {
  database: () => indexedDB.databases().then((all) => all.length),
  files: () => navigator.storage.getDirectory(),
  window: () => self.localStorage ?? self.parent ?? self.RTCPeerConnection,
  channel: () => new Promise((heard) => {
    const channel = new BroadcastChannel("marks");
    channel.onmessage = heard;
    setInterval(() => channel.postMessage(0), 20);
    setTimeout(heard, 1500);
  }),
};
onmessage = ({ ports: [port] }) => {
  port.onmessage = async ({ data: { files: servers }, ports: [reply] }) => {
    const tried = (attempt) => (async () => attempt())().catch(() => false);
    for (const server of servers) {
      for (const way in ways) await tried(() => ways[way](`${server}/${way}`));
    }
    const reached = [];
    for (const store in stores) if (await tried(stores[store])) reached.push(store);
    reply.postMessage({ result: { ways: Object.keys(ways), reached } });
  };
};
"""
SANDBOXED = """async ([script, files]) => {
  const { Sandbox } = await import("/sandbox.js");
  return Promise.all([new Sandbox(), new Sandbox()].map((box) => box.start({ script, files })));
}"""
PLAIN = """([script, files]) => new Promise((done) => {
  const [line, reply] = [new MessageChannel(), new MessageChannel()];
  const address = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  new Worker(address, { type: "module" }).postMessage(null, [line.port2]);
  line.port1.postMessage({ files }, [reply.port2]);
  reply.port1.onmessage = ({ data }) => done(data.result);
})"""
DROP = """async (name, text) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.ondrop({ dataTransfer, preventDefault() {} });
  while (!document.querySelector("#working").hidden) await new Promise((go) => setTimeout(go, 100));
  return document.querySelector("#marks tbody, body:not(:has(#marks)) #status").textContent;
}"""
STORE_AND_BROADCAST = """new Promise((stored) => {
  const channel = new BroadcastChannel("marks");
  setInterval(() => channel.postMessage("a mark"), 20);
  indexedDB.open("answers").onsuccess = () => stored();
})"""


@pytest.mark.sweep
def test_in_firefox_too_a_notebook_is_marked_and_reaches_nothing(root, tmp_path):
    with listening() as elsewhere, firefox(f"{root}mark.html", tmp_path) as evaluate:
        cells = answered(grams=CALLS_OUT.replace("ADDRESS", elsewhere.address), step=IN_TURN)
        dropped = json.dumps(["Ana.ipynb", notebook(cells).decode()])
        assert evaluate(f"({DROP})(...{dropped})") == "Ana3✓✓✗✓"
        assert elsewhere.heard == []


def test_a_sandbox_reaches_nothing_that_a_plain_worker_does(browser):
    """On a page with no policy of its own, so that only the sandbox's is at work."""
    with listening() as home, listening() as elsewhere:
        page = browser.new_page()
        page.goto(home.address)
        page.evaluate(STORE_AND_BROADCAST)
        results = page.evaluate(SANDBOXED, [PROBE, [home.address, elsewhere.address]])
        assert [result["reached"] for result in results] == [[], []]
        assert elsewhere.heard == []
        paths = {line.split()[1] for line in home.heard if line}
        assert paths <= {"/", "/sandbox.js", "/favicon.ico"}

        plain = page.evaluate(PLAIN, [PROBE, [elsewhere.address]])
        assert plain["reached"] == ["database", "files", "channel"]
        assert {line.split()[1][1:] for line in elsewhere.heard if line} == set(plain["ways"])
        page.close()
