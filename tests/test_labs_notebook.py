"""The notebook view, without a browser. These run on ipywidgets 7 as well as 8."""

import asyncio
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import ipywidgets
import pytest
from lab_cases import LABS

from gdlib import kernel
from gdlib.labs import cells, notebook


@pytest.fixture
def lab():
    lab = LABS["line"]()
    assert lab.widget
    yield lab
    lab.close()


def knob(lab, name):
    return lab.view.knobs[lab.controls[name]]


def open_widgets():
    module = ipywidgets.widgets.widget
    return set(module._instances if hasattr(module, "_instances") else module.Widget.widgets)


def test_slider_box_and_python_move_each_other(lab):
    rate = knob(lab, "learning rate")
    rate.slider.value += 14
    assert rate.box.value == "0.05" and "Converged" in lab.view.overlay.value
    rate.box.value = "0,055"
    assert rate.box.value == "0.055" and "0.055 is above" in lab.view.overlay.value
    lab.sliders["learning rate"].value = 0.001
    assert rate.control.notches[rate.slider.value] == float(rate.box.value) == 0.001


def test_a_bad_value_is_explained_and_put_back(lab):
    knob(lab, "learning rate").box.value = "-1"
    assert "must be a positive number" in lab.view.overlay.value
    assert knob(lab, "learning rate").box.value == "0.01"


def test_the_step_follows_the_run_length_and_reset_restores_everything(lab):
    view, step = lab.view, knob(lab, "step")
    first = view.overlay.value, view.backdrop.value, view.limit.value
    knob(lab, "run length").box.value = "5,000"
    knob(lab, "standardize").widget.value = True
    assert step.slider.value == int(step.box.value) == 5000 and step.play.value == step.play.max
    view.reset.click()
    assert (view.overlay.value, view.backdrop.value, view.limit.value) == first
    assert step.slider.max == 500


def test_play_goes_from_any_step_to_the_end(lab):
    step, seen = knob(lab, "step"), []
    step.box.value = "451"
    while step.play.value < step.play.max:
        step.play.value += step.play.step
        seen.append(lab.step.value)
    assert seen == sorted(seen) and seen[0] > 451 and seen[-1] == step.slider.value == 500


def test_timers_finish_the_last_moves_run_and_then_its_advice(lab, monkeypatch):
    for name in "SLICE", "PAUSE", "REST":
        monkeypatch.setattr(notebook, name, 0)

    async def drag():
        for _ in range(3):
            knob(lab, "learning rate").slider.value -= 1
            assert "<span>step 1</span>" in lab.view.overlay.value  # even with no time to spare
        while not lab.is_advised:
            await asyncio.sleep(0.001)

    asyncio.run(asyncio.wait_for(drag(), 60))
    shown = lab.view.overlay.value
    assert lab.run.advice and lab.run.advice in shown and lab.frame().marks[1] in shown


def test_where_no_timer_would_be_seen_a_move_finishes_the_run(lab, monkeypatch):
    monkeypatch.setattr(notebook, "SLICE", 0)

    async def move():
        lab.set("learning rate", 0.05)  # from a cell
        assert "Converged" in lab.view.overlay.value
        monkeypatch.setitem(sys.modules, "google.colab", None)
        knob(lab, "learning rate").box.value = "0.06"
        assert "Diverged" in lab.view.overlay.value

    asyncio.run(move())


def test_a_cell_and_a_slider_may_work_on_one_run_from_two_threads(lab):
    def move(rate):
        lab.set("learning rate", rate)
        return len(lab.run.path)

    with ThreadPoolExecutor(2) as threads:
        assert set(threads.map(move, [0.01, 0.02, 0.03, 0.04] * 2)) == {501}


@pytest.mark.parametrize("metadata", [{"cellId": "a"}, {"colab": {"cell_id": "b"}}])
@pytest.mark.slow
def test_running_a_cell_again_frees_all_its_widgets(metadata, monkeypatch):
    request = {"metadata": metadata, "msg_id": "first"}
    shell = SimpleNamespace(kernel=SimpleNamespace(get_parent=lambda: request))
    monkeypatch.setattr(kernel, "get_ipython", lambda: shell)
    before, first, second = open_widgets(), LABS["line"](), LABS["race"]()
    assert first.widget
    first.set("standardize", "on")
    request["msg_id"] = "second"
    assert second.widget
    second.close()
    assert open_widgets() == before


@pytest.mark.parametrize("metadata", [{}, {"cellId": "c"}, {"colab": {"cell_id": "d"}}])
@pytest.mark.slow
def test_outside_jupyterlab_the_widget_and_its_still_are_one_output(lab, metadata, monkeypatch):
    shell = SimpleNamespace(kernel=SimpleNamespace(get_parent=lambda: {"metadata": metadata}))
    outputs = []
    monkeypatch.setattr(kernel, "get_ipython", lambda: shell)
    monkeypatch.setattr(cells, "display", lambda data, **_: outputs.append(set(data)))
    lab._ipython_display_()
    assert outputs[0] == {"application/vnd.jupyter.widget-view+json", "image/png", "text/plain"}
