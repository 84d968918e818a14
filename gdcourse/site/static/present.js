// A lesson's labs on the whole screen, in turn. Each slide asks first, and then shows the outcome.
import { asChanges } from "./lab.js";

const FORWARD = ["ArrowRight", "ArrowDown", "PageDown"]; // a clicker sends the page keys
const BACK = ["ArrowLeft", "ArrowUp", "PageUp"];
const SMALLEST_PLOT = 160; // pixels
const MOST_ABREAST = 3; // panels

const dialog = document.querySelector("#present");
const part = (selector) => dialog.querySelector(selector);
let slides; // of all the labs
let place; // in half-slides: an even one asks, and an odd one reveals
let staged; // the lab on the stage, the gap that it left, and its settings before

const unsolved = (lab) => [...lab.lesson.cells.values()].filter((cell) => cell.check && cell.editor.dataset.state !== "right");
const lacking = (lab) => unsolved(lab).filter((cell) => lab.uses.includes(cell.name));

// If a lab lacks an answer, the page's solutions stand in: all of them, since one may call another.
function solutionsFor(lab) {
  const solutions = lacking(lab).length ? unsolved(lab).map((cell) => [cell.name, solutionBelow(cell.box)]) : [];
  return Object.fromEntries(solutions.filter(([, text]) => text));
}

function solutionBelow(box) {
  for (let next = box.nextElementSibling; next && !next.matches(".code-cell"); next = next.nextElementSibling) {
    const summary = [...next.querySelectorAll("summary")].find(({ textContent }) => textContent.startsWith("Solution"));
    if (summary) return [...summary.parentElement.querySelectorAll("pre")].at(-1)?.textContent;
  }
}

function unstage() {
  if (!staged) return;
  const { lab, gap, settings } = staged;
  fitter.unobserve(lab.box);
  gap.replaceWith(lab.box);
  [lab.borrowed, staged] = [{}, null];
  lab.pause();
  lab.send(asChanges(settings));
}

function stage(lab) {
  unstage();
  const gap = document.createElement("div");
  gap.style.height = `${lab.box.offsetHeight}px`;
  staged = { lab, gap, settings: lab.settings };
  lab.borrowed = solutionsFor(lab);
  lab.box.replaceWith(gap);
  part("#present-stage").append(lab.box);
  fitter.observe(lab.box);
}

async function show() {
  const [shown, asking] = [place, place % 2 === 0];
  const { lab, question, settings } = slides[Math.floor(place / 2)];
  if (lab !== staged?.lab) stage(lab);
  const said = settings.map((setting) => setting.join(" = ")).join(",  ");
  dialog.classList.toggle("asking", asking);
  dialog.classList.toggle("own-question", Boolean(question)); // whose answer may be the settings
  part("#present-question").innerHTML = question || "What will happen?";
  part("#present-settings").textContent = said;
  const borrows = Object.keys(lab.borrowed).length ? "With the lesson's solution.  " : "";
  part("#present-count").textContent = `${borrows}${Math.floor(place / 2) + 1} of ${slides.length}`;
  part("[data-do=next]").textContent = asking ? "Reveal" : "Next";
  part("[data-do=previous]").disabled = place === 0;
  part("[data-do=next]").disabled = place === 2 * slides.length - 1;
  if (!dialog.contains(document.activeElement) || document.activeElement.disabled) part(".present-top").focus();

  dialog.classList.add("waiting"); // until the lab shows this slide, it shows nothing
  lab.pause();
  if (!asking) await lab.tryOut(settings, true);
  else await lab.send(lab.step ? [...asChanges(settings), { name: lab.step.name, notch: 0 }] : asChanges([]));
  if (!asking && lab.playing) await lab.send([], true);
  if (shown === place) dialog.classList.remove("waiting");
}

function move(by) {
  if (place + by < 0 || place + by >= 2 * slides.length) return;
  place += by;
  show();
}

// Give the pictures whatever height the question, the verdict and the controls leave.
const fitter = new ResizeObserver(() =>
  requestAnimationFrame(() => {
    if (!dialog.open || !staged) return;
    const plots = dialog.querySelectorAll(".gdlib-plot");
    const spare = part("#present-stage").clientHeight - staged.lab.box.offsetHeight;
    const height = Math.min(plots[0].offsetHeight + spare, innerWidth / (Math.min(plots.length, MOST_ABREAST) + 0.6));
    dialog.style.setProperty("--plot-height", `${Math.max(height, SMALLEST_PLOT)}px`);
  }),
);

function present(labs, first) {
  const canRun = (lab) => lab === first || lacking(lab).every((cell) => solutionBelow(cell.box));
  slides = labs.filter(canRun).flatMap((lab) => lab.slides.map(([question, settings]) => ({ lab, question, settings })));
  place = 2 * slides.findIndex(({ lab }) => lab === first);
  fitter.observe(part("#present-stage"));
  // The dialog must be opened after the page has filled the screen, or the page would cover it.
  const filled = document.documentElement.requestFullscreen?.().catch(() => {});
  Promise.resolve(filled).then(() => dialog.showModal());
  document.documentElement.classList.add("presenting");
  show();
}

function leave() {
  const { lab } = staged;
  if (document.fullscreenElement) document.exitFullscreen();
  document.documentElement.classList.remove("presenting");
  unstage();
  lab.scrollTo();
  lab.part("[data-do=present]").focus();
}

function nearest(labs) {
  const distance = ({ box }) => {
    const { top, bottom } = box.getBoundingClientRect();
    return Math.abs(top + bottom - innerHeight);
  };
  return labs.reduce((best, other) => (distance(other) < distance(best) ? other : best));
}

// `labs` gives the page's labs, in order.
export function listenForPresent(labs) {
  document.addEventListener("click", ({ target }) => {
    const box = target.closest("[data-do=present]")?.closest(".lab");
    if (box) present(labs(), labs().find((lab) => lab.box === box));
  });
  part("[data-do=next]").onclick = () => move(1);
  part("[data-do=previous]").onclick = () => move(-1);
  part("[data-do=close]").onclick = () => dialog.close();
  part("[data-do=sliders]").onclick = ({ target }) => target.setAttribute("aria-pressed", dialog.classList.toggle("with-sliders"));
  dialog.onclose = leave;
  document.addEventListener("fullscreenchange", () => document.fullscreenElement || dialog.close());
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.matches("textarea, select, input:not([type=range], [type=checkbox])") && !key.startsWith("Page")) return;
    if (!staged) {
      if (key.toLowerCase() === "p" && labs().length && !target.closest("dialog")) present(labs(), nearest(labs()));
    } else if (target.matches("[type=range]") && key.startsWith("Arrow")) {
      // These belong to the slider.
    } else if (FORWARD.includes(key) || BACK.includes(key)) {
      event.preventDefault();
      move(FORWARD.includes(key) ? 1 : -1);
    }
  });
}
