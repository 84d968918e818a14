"""The notebook view, without a browser. These run on ipywidgets 7 as well as 8."""

import asyncio
from types import SimpleNamespace

import ipywidgets
import pytest
from lab_cases import LABS

from gdlib.labs import cells, notebook
from gdlib.labs.controls import Slider
from gdlib.plots import style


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
    assert rate.box.value == 0.05 and "Converged" in lab.view.overlay.value
    rate.box.value = 0.055
    assert rate.box.value == 0.055 and "0.055 is above" in lab.view.overlay.value
    lab.sliders["learning rate"].value = 0.001
    assert rate.control.notches[rate.slider.value] == rate.box.value == 0.001


def test_a_bad_value_is_explained_and_put_back(lab):
    knob(lab, "learning rate").box.value = -1
    assert "must be a positive number" in lab.view.overlay.value
    assert knob(lab, "learning rate").box.value == 0.01


def test_the_step_follows_the_run_length_and_reset_restores_everything(lab):
    view, step = lab.view, knob(lab, "step")
    first = view.overlay.value, view.backdrop.value, view.limit.value
    knob(lab, "run length").box.value = 5000
    knob(lab, "standardize").widget.value = True
    assert step.slider.value == step.play.value == step.play.max == step.box.value == 5000
    view.reset.click()
    assert (view.overlay.value, view.backdrop.value, view.limit.value) == first
    assert step.slider.max == step.play.max == 500


def test_advice_comes_when_the_drag_rests(lab, monkeypatch):
    monkeypatch.setattr(notebook, "REST", 0)

    async def drag():
        knob(lab, "learning rate").slider.value += 1
        assert "Try a larger rate" not in lab.view.overlay.value
        await asyncio.sleep(0.01)

    asyncio.run(drag())
    assert "Try a larger rate" in lab.view.overlay.value


@pytest.mark.parametrize("name", LABS)
def test_a_preview_is_the_frame_that_the_move_gives_and_changes_nothing(name):
    lab, twin = LABS[name](), LABS[name]()
    for control in lab.controls.values():
        if isinstance(control, Slider) and not control.redraws:
            value = control.notches[control.notch - 1]
            lab.preview(control, value)
            assert lab.frame() == twin.frame()
            preview = lab.preview(control, value)
            lab.set(control.name, value)
            twin.set(control.name, value)
            assert preview == twin.frame(dragging=True)


@pytest.mark.skipif(not hasattr(ipywidgets, "Stack"), reason="ipywidgets 7 has no Stack")
@pytest.mark.parametrize("rest", [0, 60])
def test_the_browser_holds_each_neighbour_until_something_else_moves(rest, monkeypatch):
    for name, seconds in {"PAUSE": 0, "REST": rest, "QUICK": 60}.items():
        monkeypatch.setattr(notebook, name, seconds)
    before, lab = open_widgets(), LABS["line"]()
    assert lab.widget
    slider, stack = knob(lab, "learning rate").slider, lab.view.neighbours.widget

    async def press_keys():
        slider.value += 1
        for key in 1, -1, -1:
            await asyncio.sleep(0.01)
            ready = stack.children[slider.value + key].value
            assert ready != lab.view.overlay.value
            slider.value += key
            assert ready == lab.view.overlay.value
        await asyncio.sleep(0.01)
        lab.set("starting slope", 3)
        await asyncio.sleep(0.01)

    asyncio.run(press_keys())
    assert set(stack.children) == {lab.view.overlay}
    lab.close()
    assert open_widgets() == before


@pytest.mark.parametrize("metadata", [{"cellId": "a"}, {"colab": {"cell_id": "b"}}])
def test_running_a_cell_again_frees_all_its_widgets(metadata, monkeypatch):
    request = {"metadata": metadata, "msg_id": "first"}
    shell = SimpleNamespace(kernel=SimpleNamespace(get_parent=lambda: request))
    monkeypatch.setattr(style, "get_ipython", lambda: shell)
    before, first, second = open_widgets(), LABS["line"](), LABS["race"]()
    assert first.widget
    first.set("standardize", "on")
    request["msg_id"] = "second"
    assert second.widget
    second.close()
    assert open_widgets() == before


@pytest.mark.parametrize("metadata", [{}, {"cellId": "c"}, {"colab": {"cell_id": "d"}}])
def test_outside_jupyterlab_the_widget_and_its_still_are_one_output(lab, metadata, monkeypatch):
    shell = SimpleNamespace(kernel=SimpleNamespace(get_parent=lambda: {"metadata": metadata}))
    outputs = []
    monkeypatch.setattr(style, "get_ipython", lambda: shell)
    monkeypatch.setattr(cells, "display", lambda data, **_: outputs.append(set(data)))
    lab._ipython_display_()
    assert outputs[0] == {"application/vnd.jupyter.widget-view+json", "image/png", "text/plain"}
