// The reader's own files, and lesson 07's form. Python decides all that the form shows.
import { element } from "./work.js";

const MOST_MEGABYTES = 25; // reading a table takes ten times its size, and a phone has little to spare
const LAB = "form";

// Python has escaped the reader's text in an html field. Everything else is set as text.
const KINDS = {
  html: () => {
    const box = element("div", { className: "form-text" });
    return [box, (html) => html !== box.shown && (box.innerHTML = box.shown = html)];
  },
  button: ({ label }, send) => [element("button", { className: "button", onclick: () => send(null) }, label)],
  text: (field, send) => labelled(field, element("input", { type: "text", oninput: ({ target }) => send(target.value) })),
  line: (field, send) => labelled(field, element("input", { type: "text", onchange: ({ target }) => send(target.value) })),
  choice: (field, send) => {
    const options = field.options.map((option) => element("option", { value: option }, option));
    return labelled(field, element("select", { onchange: ({ target }) => send(target.value) }, ...options));
  },
  choices: ({ label, options }, send) => {
    const onchange = () => send(options.filter((_, k) => boxes[k].checked));
    const boxes = options.map(() => element("input", { type: "checkbox", onchange }));
    const list = element("div", {}, ...options.map((option, k) => element("label", {}, boxes[k], option)));
    const show = (picked) => boxes.forEach((box, k) => (box.checked = picked.includes(options[k])));
    return [element("fieldset", {}, element("legend", {}, label), list), show];
  },
};

function labelled({ label }, input) {
  // A phone would otherwise curl the quotes in decimal=",", and give it a capital.
  Object.assign(input, { spellcheck: false, autocapitalize: "off", autocomplete: "off" });
  return [element("label", { className: "form-box" }, element("span", {}, label), input), (value) => input.value !== value && (input.value = value)];
}

export const downloadLinks = (saved = {}) =>
  Object.entries(saved).map(([name, content]) => {
    const file = new Blob([Uint8Array.from(atob(content), (byte) => byte.charCodeAt(0))], { type: "application/octet-stream" });
    return element("a", { className: "button download", href: URL.createObjectURL(file), download: name }, `Download ${name}`);
  });

const inBase64 = (file) =>
  new Promise((resolve, reject) => {
    const onload = ({ target }) => resolve(target.result.split(",")[1] ?? "");
    const onerror = () => reject(new Error(`${file.name} cannot be opened. Is it a folder?`));
    Object.assign(new FileReader(), { onload, onerror }).readAsDataURL(new Blob([file]));
  });

// A place to drop, pick or paste a table. `take(file)` may give words to show below it.
function dropBox(label, pastedName, take) {
  const note = element("p", { role: "status" });
  async function give(file) {
    if (!file) return;
    note.textContent = `Reading ${file.name}…`;
    const tooLarge = `${file.name} is over this page's limit of ${MOST_MEGABYTES} MB. Save a part of it, or use Jupyter.`;
    note.textContent = file.size > MOST_MEGABYTES * 1e6 ? tooLarge : ((await take(file).catch(({ message }) => message)) ?? "");
  }
  const picker = element("input", { type: "file", hidden: true });
  picker.onchange = () => give(picker.files[0]).then(() => (picker.value = ""));
  const area = element("textarea", { rows: 1, placeholder: "or drop or paste a table", ariaLabel: `${label}: paste a table` });
  area.onkeydown = (event) => event.key === "Enter" && event.preventDefault();
  area.oninput = () => {
    if (!area.value.includes("\n")) return;
    give(new File([area.value], pastedName));
    area.value = "";
  };
  const button = element("button", { className: "button primary", onclick: () => picker.click() }, label);
  const box = element("div", { className: "drop-box" }, button, picker, area, note);
  box.ondragover = () => box.classList.add("over");
  box.ondragleave = () => box.classList.remove("over");
  box.ondrop = ({ dataTransfer }) => (box.ondragleave(), give(dataTransfer.files[0]));
  return box;
}

export class OwnFiles {
  dropped = {}; // by name
  history = []; // the form's changes so far
  parts = new Map(); // the form's fields on show, by key
  waiting = 0; // requests

  // `labNamed` gives a lab of the page.
  constructor(lesson, labNamed) {
    Object.assign(this, { lesson, labNamed, box: document.querySelector(".form") });
    const cells = document.querySelectorAll("[data-takes-files]");
    if (!this.box && !cells.length) return;
    // A file that misses its box must not take the place of the page.
    for (const name of ["dragover", "drop"]) addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
    // A new Python knows nothing of what the last one was given.
    lesson.python.addEventListener("loading", () => this.ask(this.dropped, this.history).catch(() => {}));
    for (const cell of cells) cell.before(dropBox("Open a file", "my_table.csv", (file) => this.giveToCell(file, cell.dataset.name)));
    if (!this.box) return;
    this.labBox = document.querySelector(`.lab[data-name=${LAB}]`);
    this.trouble = element("p", { className: "notice", role: "alert", hidden: true });
    this.show(JSON.parse(this.box.dataset.fields));
    if (this.box.dataset.path) this.change("file", this.box.dataset.path);
  }

  ask(dropped, changes) {
    return this.lesson.python.ask(() => ({ call: "files", dropped, changes }));
  }

  async store(file, name = file.name) {
    const content = await inBase64(file);
    await this.ask({ [name]: content }, []);
    this.dropped[name] = content;
    return name;
  }

  async giveToCell(file, cellName) {
    const [call, cell] = [`gdlib.read_table(${JSON.stringify(await this.store(file))})`, this.lesson.cells.get(cellName)];
    if (cell.text !== cell.starter) cell.run();
    return `Read it with ${call}. It stays on your device, until you leave this page.`;
  }

  async giveToForm(file, key) {
    const isTaken = this.history.findLast(([other]) => other !== key && other.endsWith("file"))?.[1] === file.name;
    await this.change(key, await this.store(file, isTaken ? `other ${file.name}` : file.name));
  }

  async change(key, value) {
    this.box.ariaBusy = ++this.waiting > 0;
    try {
      const { fields, refitted, saved } = await this.ask({}, [[key, value]]);
      if (key !== "save") this.history.push([key, value]);
      this.trouble.hidden = true;
      if (this.waiting === 1) this.show(Object.entries(fields)); // an older reply would undo what is being typed
      if (refitted && this.labBox) this.showNewLab(this.labNamed(LAB));
      for (const link of downloadLinks(saved)) link.click();
    } catch ({ message }) {
      Object.assign(this.trouble, { textContent: message, hidden: false });
    }
    this.box.ariaBusy = --this.waiting > 0;
  }

  // Its controls are named after the reader's columns, so they stay out of the page's address.
  showNewLab(lab) {
    Object.assign(lab, { settings: [], address: () => location.pathname });
    lab.part("[data-do=link]").hidden = true;
    lab.send([]);
  }

  make(key, field) {
    if (field.kind === "lab") return [this.labBox ?? element("div")];
    if (field.kind === "upload") return [dropBox(field.label, `pasted ${field.value}.txt`, (file) => this.giveToForm(file, field.value))];
    return KINDS[field.kind](field, (value) => this.change(key, value));
  }

  // A field that stays is not moved, so that it keeps the focus.
  show(fields) {
    const old = this.parts;
    this.parts = new Map();
    for (const [key, field] of fields) {
      const madeFor = JSON.stringify([field.kind, field.options]);
      const [node, set] = old.get(key)?.madeFor === madeFor ? old.get(key).made : this.make(key, field);
      this.parts.set(key, { madeFor, made: [node, set] });
      set?.(field.value);
    }
    const nodes = [this.trouble, ...[...this.parts.values()].map(({ made }) => made[0])];
    for (const child of [...this.box.children]) if (!nodes.includes(child)) child.remove();
    nodes.forEach((node, k) => this.box.children[k] !== node && this.box.insertBefore(node, this.box.children[k]));
  }
}
