// Bring a lesson's labs and cells to life.
import { Cell } from "./cell.js";
import { OwnFiles } from "./form.js";
import { Lab } from "./lab.js";
import { listenForPresent } from "./present.js";
import { Python } from "./python.js";
import { load, onChange, save } from "./store.js";
import { earlierWork, offer } from "./work.js";

const all = (selector) => [...document.querySelectorAll(selector)];
const trouble = document.querySelector("#trouble");
const name = document.body.dataset.page;
const labs = new Map();
const lesson = {
  name,
  python: new Python(name),
  cells: new Map(),
  addLab: (box) => labs.set(box.dataset.name, new Lab(box, lesson)),
  follow: () => [...lesson.cells.values(), ...labs.values()].forEach((each) => each.follow()),
};

for (const state of ["failed", "ready"]) {
  lesson.python.addEventListener(state, () => {
    const { failure } = lesson.python;
    if (failure || trouble.textContent.startsWith("Python")) trouble.textContent = failure;
    for (const control of all(".lab :is(input, select, button), .try")) control.disabled = Boolean(failure);
    lesson.follow();
  });
}

function restore() {
  for (const cell of lesson.cells.values()) cell.restore();
  lesson.follow();
}

for (const box of all(".code-cell")) lesson.cells.set(box.dataset.name, new Cell(box, lesson));
restore();
new OwnFiles(lesson, (lab) => labs.get(lab));
all(".lab").forEach(lesson.addLab);
lesson.follow();
onChange(restore);
listenForPresent(() => all(".lab").map((box) => labs.get(box.dataset.name)));

for (const button of all(".try")) {
  button.onclick = () => {
    const lab = labs.get(button.dataset.lab);
    lab.touched = true;
    lab.tryOut(JSON.parse(button.dataset.settings));
    lab.scrollTo();
  };
}

// The notebook's first cell fetches the course from this site, whose address only a browser knows.
async function fetchNotebook() {
  const response = await fetch(`_lessons/${encodeURIComponent(name)}.json`);
  return JSON.parse((await response.text()).replaceAll("https://SITE-ADDRESS/", new URL(".", location).href));
}

// Changes to ordinary cells stay behind: in a notebook they would reach the cells below.
async function downloadWork(learner) {
  const notebook = await fetchNotebook();
  for (const cell of [...lesson.cells.values()].filter((each) => each.handsOn)) {
    const theirs = { source: cell.wholeCell(), outputs: [], execution_count: null };
    Object.assign(notebook.cells.find(({ id }) => id === cell.id), theirs);
  }
  earlierWork().forEach((work, number) => {
    const source = `Earlier work on ${work.name}:\n\n${work.text.replace(/^/gm, "    ")}`;
    notebook.cells.push({ cell_type: "markdown", id: `earlier-work-${number}`, metadata: {}, source });
  });
  notebook.metadata.gdlib_learner = learner;
  offer(`${learner} - ${name}.ipynb`, notebook);
}

const unfetched = () => (trouble.textContent = "The notebook could not be fetched. Check your connection, and try again.");
const handIn = document.querySelector("#hand-in");
if (handIn) {
  handIn.hidden = ![...lesson.cells.values()].some((cell) => cell.handsOn);
  handIn.learner.value = load("", "").learner ?? "";
  handIn.onsubmit = (event) => {
    event.preventDefault();
    const learner = handIn.learner.value.trim();
    save("", "", { learner });
    downloadWork(learner).catch(unfetched);
  };
  document.querySelector("#notebook").onclick = (event) => {
    event.preventDefault();
    fetchNotebook().then((notebook) => offer(`${name}.ipynb`, notebook), unfetched);
  };
}
