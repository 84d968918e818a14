"""Lessons 15 and 16 on the built site: a network trains, and one reads what is drawn."""

import pytest
from handwriting import drawn
from playwright.sync_api import expect
from site_browser import PATIENCE, chromium, served, settled, wait_for_python, whole_site

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def visit(tmp_path_factory):
    with served(whole_site(tmp_path_factory)) as root, chromium() as browser:

        def open_lesson(name):
            page = browser.new_page(viewport={"width": 1280, "height": 720}, has_touch=True)
            page.goto(f"{root}{name}.html")
            wait_for_python(page)
            return page

        yield open_lesson


def draw(lab, strokes, finger):
    lab.get_by_role("button", name="clear").click()
    box, page = lab.locator(".gdlib-pad > svg").bounding_box(), lab.page
    touch = page.context.new_cdp_session(page)
    for stroke in strokes:
        points = (stroke * box["width"] + [box["x"], box["y"]]).tolist()
        if finger:
            for k, (x, y) in enumerate(points):
                kind, at = "touchMove" if k else "touchStart", [{"x": x, "y": y}]
                touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": at})
            touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        else:
            page.mouse.move(*points[0])
            page.mouse.down()
            for point in points[1:]:
                page.mouse.move(*point)
            page.mouse.up()


def test_the_lessons_network_reads_what_is_drawn(visit):
    lab = visit("16_digits").locator(".lab.has-pad")
    lab.scroll_into_view_if_needed()
    for size, corner, finger in (0.85, (0.1, 0.05), False), (0.4, (0.55, 0.5), True):
        verdicts = []
        for digit in range(10):
            draw(lab, drawn(digit, size, corner), finger)
            verdicts.append(settled(lab))
        right = [said.startswith(f"It reads {digit}.") for digit, said in enumerate(verdicts)]
        assert sum(right) >= 8, verdicts
    lab.get_by_role("combobox").select_option("seven")
    assert settled(lab).startswith("It reads 7.")
    expect(lab.locator(".gdlib-pad path")).to_have_attribute("d", "M27,15 73,15 44,88h0")
    lab.page.close()


def test_the_spiral_waits_and_then_trains(visit):
    lab = visit("15_deeper_networks").locator(".lab").last
    assert settled(lab).startswith("Not trained yet.")
    lab.get_by_role("button", name="Play").click()
    expect(lab.get_by_role("status")).to_contain_text("In 200 epochs", timeout=PATIENCE)
    assert "accuracy 99.5%" in lab.text_content()
    lab.get_by_role("textbox", name="learning rate").fill("1")
    lab.page.keyboard.press("Enter")
    assert settled(lab).startswith("Dead units.")
    lab.page.close()


# Starts the last lab's training, drags the first lab, and lists whose turn it was in Python.
TURNS = """async labs => {
  const turns = [], post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (text) {
    turns.push(JSON.parse(text).name);
    post.call(this, text);
  };
  const move = (slider, share) => {
    slider.value = share * slider.max;
    slider.dispatchEvent(new Event('input'));
  };
  move(labs.at(-1).querySelector('[aria-label=epoch]'), 1);
  move(labs.at(-1).querySelector('[aria-label="learning rate"]'), 0.3);
  for (let k = 0; k < 40; k++) {
    move(labs[0].querySelector('[type=range]'), k % 2 ? 0.3 : 0.6);
    await new Promise(requestAnimationFrame);
  }
  return [labs[0], labs.at(-1)].map(lab => turns.filter(name => name === lab.dataset.name).length);
}"""


def test_a_long_run_gives_way_to_a_drag_in_another_lab_and_then_ends(visit):
    labs = visit("15_deeper_networks").locator(".lab")
    for lab in labs.last, labs.first:  # so that making them is no part of the count
        lab.get_by_role("button", name="Reset").click()
        settled(lab)
    dragged, training = labs.evaluate_all(TURNS)
    assert training < dragged / 2
    assert "The verdict comes at the end" not in settled(labs.last)
    assert "epoch 200" in labs.last.text_content()
    labs.page.close()
