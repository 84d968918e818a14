// A lab's controls as native inputs, made from Python's description of them.

export const fromTemplate = (id) => document.getElementById(id).content.cloneNode(true);

const SLOP = 6; // pixels that a finger may wander in a tap

// A finger that lands here may only mean to scroll the page. `act` is called once it is clear that
// it does not: it has moved sideways, or it has lifted. If it scrolls, the browser cancels it.
export function unlessScrolling(down, act, scrolled = () => {}) {
  if (down.pointerType === "mouse") return act(down);
  const watching = new AbortController();
  const on = (type, isClear, then) =>
    addEventListener(type, (event) => event.pointerId === down.pointerId && isClear(event) && (watching.abort(), then(event)), {
      signal: watching.signal,
    });
  const isSideways = ({ clientX, clientY }) => Math.abs(clientX - down.clientX) > Math.max(SLOP, Math.abs(clientY - down.clientY));
  on("pointermove", isSideways, act);
  on("pointerup", () => true, act);
  on("pointercancel", () => true, scrolled);
}

function slider({ name }, change) {
  const row = fromTemplate("slider").firstElementChild;
  const [label, range, box] = row.children;
  label.textContent = name.replaceAll("_", "_\u200b"); // a long name may break there
  range.setAttribute("aria-label", name);
  box.setAttribute("aria-label", `${name}, as a number`);
  const paint = () => range.style.setProperty("--filled", range.value / (+range.max || 1));
  let typing = false;
  let held = null; // while a finger may yet be scrolling: the notch before, and the one it touched
  range.onpointerdown = (down) => {
    held = { before: range.value };
    const release = () => {
      const { touched } = held;
      held = null;
      if (touched) range.oninput((range.value = touched));
    };
    unlessScrolling(down, release, () => (held.scrolled = true));
  };
  for (const type of ["touchend", "touchcancel"]) range.addEventListener(type, () => held?.scrolled && setTimeout(() => (held = null)));
  range.oninput = () => {
    if (held) return void ([held.touched, range.value] = [range.value, held.before]);
    paint();
    change({ name, notch: range.valueAsNumber }, true);
  };
  range.onkeydown = () => void (held = null);
  box.onfocus = () => box.select();
  box.oninput = () => (typing = true);
  box.onblur = () => (typing = false);
  box.onchange = () => {
    typing = false;
    change({ name, text: box.value });
  };
  function nudge(notches) {
    [typing, held] = [false, null];
    range.stepUp(notches);
    range.oninput();
  }
  box.onkeydown = (event) => {
    const notches = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!notches) return;
    event.preventDefault();
    nudge(notches);
  };
  function show({ text, notch, last_notch }, isLatest) {
    range.max = last_notch;
    range.setAttribute("aria-valuetext", text);
    if (isLatest) range.value = notch;
    if (!typing && box.value !== text) box.value = text;
    paint();
  }
  return { row, show, nudge };
}

function toggle({ name }, change) {
  const row = fromTemplate("switch").firstElementChild;
  const [label, box] = row.children;
  label.textContent = name;
  box.onchange = () => change({ name, text: box.checked ? "on" : "off" });
  return { row, show: ({ text }, isLatest) => isLatest && (box.checked = text === "on") };
}

function choice({ name, options }, change) {
  const row = fromTemplate("choice").firstElementChild;
  const [label, list] = row.children;
  label.textContent = name;
  list.setAttribute("aria-label", name);
  list.append(...options.map((option) => new Option(option, option)));
  list.onchange = () => change({ name, text: list.value });
  return { row, show: ({ text }, isLatest) => isLatest && list.value !== text && (list.value = text) };
}

// Notebooks have the same pad, so its script is gdlib's.
function drawingPad({ name }, change) {
  const row = Object.assign(document.createElement("div"), { className: "pad" });
  const made = import("./pad.js").then(({ pad }) => pad(row, (text) => change({ name, text }, true)));
  return { row, show: ({ text }, isLatest) => isLatest && made.then((pad) => pad.show(text)) };
}

const KINDS = { slider, switch: toggle, choice, pad: drawingPad };

export class Controls {
  byName = new Map();

  constructor(shelf, change) {
    Object.assign(this, { shelf, change });
  }

  // Rows that stay are never moved, which would take the focus from them.
  // Unless this frame `isLatest`, the reader's hand is ahead of it and knobs stay where they are.
  show(controls, isLatest) {
    for (const [name, { row }] of this.byName) {
      if (!controls.some((control) => control.name === name)) {
        row.remove();
        this.byName.delete(name);
      }
    }
    controls.forEach((control, index) => {
      const isNew = !this.byName.has(control.name);
      if (isNew) {
        const made = KINDS[control.kind](control, this.change);
        this.byName.set(control.name, made);
        this.shelf.insertBefore(made.row, this.shelf.children[index] ?? null);
      }
      this.byName.get(control.name).show(control, isLatest || isNew);
    });
    this.shelf.classList.toggle("few", controls.length <= 8);
    this.shelf.parentElement.classList.toggle("has-pad", controls.some(({ kind }) => kind === "pad"));
  }
}
