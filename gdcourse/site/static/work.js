// Save all of the reader's work in one file, bring it back, and show what has no cell to be in.
import { entries, load, onChange, refused, save } from "./store.js";

const FORMAT = "gdlib work 1";
const part = (selector) => document.querySelector(selector);
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const unsaved = () => entries().filter(({ text, saved }) => text && text !== saved);

export const element = (tag, properties, ...children) => {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
};

export function offer(name, content) {
  const file = new Blob([JSON.stringify(content, null, 1)], { type: "application/octet-stream" });
  element("a", { href: URL.createObjectURL(file), download: name }).click();
}

function saveAll() {
  const work = entries();
  if (!work.length) return "You have not typed anything yet.";
  offer(`gradient-descent-work-${new Date().toLocaleDateString("sv")}.json`, { format: FORMAT, work });
  for (const { lesson, name, text } of work) save(lesson, name, { saved: text });
  return `Your work in ${count(work.length, "cell")} is in your downloads.`;
}

// The newer text goes in the cell. Clocks may be wrong, so the other one is not thrown away.
function merge({ lesson, name, text, time, ran, check, basis, state, message, others = [] }) {
  const here = load(lesson, name);
  const takesOver = text && (!here.text || (time ?? 0) > (here.time ?? 0));
  const shown = takesOver ? text : here.text;
  const versions = new Set([...(here.others ?? []), ...others, here.text, text]);
  save(lesson, name, {
    ...(takesOver && { text, time, ran, check, basis, state, message }),
    ...(shown === text && { saved: text }),
    others: [...versions].filter((version) => version && version !== shown),
  });
  return Boolean(text && here.text && text !== here.text);
}

function isEntry(entry) {
  const { lesson, name, text = "", ran = "", message = "", others = [] } = entry ?? {};
  return Array.isArray(others) && [lesson, name, text, ran, message, ...others].every((each) => typeof each === "string");
}

async function bringBack(file) {
  const { format, work } = (await new Response(file).json().catch(() => null)) ?? {};
  if (format !== FORMAT || !Array.isArray(work) || !work.every(isEntry)) {
    return `${file.name} is damaged, or did not come from Save all my work. Nothing has changed.`;
  }
  const clashes = work.filter(merge).length;
  const both = ` For ${count(clashes, "cell")}, this browser had other code. The newer is in the cell, and the other is at the foot of its lesson.`;
  return `Brought back your work in ${count(work.length, "cell")}.${clashes ? both : ""}`;
}

// A lesson shows its own. The home page shows those of lessons that the site no longer has.
export function earlierWork() {
  const { page } = document.body.dataset;
  const isHere = (lesson) => lesson === page || (page === "index" && !part(`[data-lesson="${CSS.escape(lesson)}"]`));
  const hasCell = (lesson, name) => lesson === page && part(`.code-cell[data-can-run][data-name="${CSS.escape(name)}"] .cell_input`);
  return entries()
    .filter(({ lesson }) => isHere(lesson))
    .flatMap(({ lesson, name, text, others = [] }) =>
      [...(text && !hasCell(lesson, name) ? [text] : []), ...others].map((version) => ({ lesson, name, text: version })),
    );
}

function discard({ lesson, name, text }) {
  if (!confirm("Discard this code for good?")) return;
  const { others = [] } = load(lesson, name);
  save(lesson, name, others.includes(text) ? { others: others.filter((other) => other !== text) } : { text: undefined });
}

function show() {
  const isUnsaved = unsaved().length > 0;
  part("#work-state").textContent = isUnsaved ? "Unsaved work" : "My work";
  part("#work-state").classList.toggle("unsaved", isUnsaved);
  if (part("#unsaved")) part("#unsaved").hidden = !isUnsaved;
  const earlier = earlierWork();
  part("#earlier").hidden = !earlier.length;
  part("#earlier div").replaceChildren(
    ...earlier.flatMap((work) => [
      element("p", {}, `${work.name} `, element("button", { className: "button quiet", onclick: () => discard(work) }, "Discard")),
      element("pre", {}, work.text),
    ]),
  );
}

export function manageWork() {
  part("#save-work").onclick = () => (part("#work-status").textContent = saveAll());
  part("#open-work").onclick = () => part("#work-file").click();
  part("#work-file").onchange = async ({ target }) => {
    if (target.files[0]) part("#work-status").textContent = await bringBack(target.files[0]);
    target.value = "";
  };
  show();
  onChange(show);
  addEventListener("stored", function warn() {
    if (!refused.size) return;
    part("#trouble").textContent = "This browser will not store your answers. Save them from the top of the page before you leave it.";
    addEventListener("beforeunload", (event) => unsaved().length && event.preventDefault());
    removeEventListener("stored", warn);
  });
}
