// A code cell: its editor, its output, and what Python says about it.
import { fromTemplate } from "./controls.js";
import { Follower } from "./follower.js";
import { downloadLinks } from "./form.js";
import { load, save } from "./store.js";
import { coloured, helpWithIndentation, replace, shiftLines } from "./typing.js";
import { element } from "./work.js";

// Python's messages hold the reader's own text, so they are never read as HTML.
export const withCode = (message) => message.split("`").map((text, index) => (index % 2 ? element("code", {}, text) : text));

export class Cell extends Follower {
  runs = 0; // so that what follows from it is made again, even from the same text

  constructor(box, lesson) {
    super(box, lesson);
    const { id, source, check } = box.dataset;
    Object.assign(this, { id, starter: JSON.parse(source), check: JSON.parse(check) });
    Object.assign(this, { handsOn: "handsOn" in box.dataset, canRun: "canRun" in box.dataset });
    this.output = box.appendChild(element("div", { className: "live-output" }));
    this.note = box.appendChild(element("p", { className: "cell-note" }));
    this.canEdit = this.canRun && Boolean(this.part(".cell_input"));
    if (this.canEdit && this.handsOn) this.open();
    else if (this.canEdit) {
      this.part(".cell_input").append(fromTemplate("edit"));
      this.part(".edit").onclick = () => this.open().focus();
    }
  }

  get text() {
    return this.area?.value ?? this.starter;
  }

  get stored() {
    return load(this.lesson.name, this.name);
  }

  get isSettled() {
    return this.text === this.starter || this.text === this.stored.ran;
  }

  button(name) {
    return this.part(`[data-do=${name}]`);
  }

  open() {
    this.box.prepend(fromTemplate("editor"));
    this.box.classList.add("editing");
    this.editor = this.part(".editor");
    this.editor.dataset.name = this.name;
    const area = (this.area = this.part("textarea"));
    area.value = this.starter;
    area.setAttribute("aria-label", this.check ? `Your answer to ${this.name}` : "Your code");
    if (this.check) {
      this.part(".editor-check").textContent = this.check;
      this.button("run").textContent = "Check";
    } else {
      this.part(".editor-check").remove();
    }
    if (this.handsOn) this.part(".editor-scope").remove();
    else this.button("restart").textContent = "Reset";

    helpWithIndentation(area);
    area.addEventListener("input", () =>
      save(this.lesson.name, this.name, { text: this.text === this.starter ? undefined : this.text, time: Date.now() }),
    );
    area.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey || event.shiftKey)) {
        event.preventDefault();
        this.run();
      }
    });
    this.button("run").onclick = () => this.run();
    this.button("stop").onclick = () => {
      this.again = false;
      this.lesson.python.stop();
    };
    this.button("indent").onclick = () => shiftLines(area, true);
    this.button("outdent").onclick = () => shiftLines(area, false);
    this.button("restart").onclick = () => this.restart();
    this.colour();
    return area;
  }

  restart() {
    if (this.text !== this.starter && !confirm("Replace your code with the starting code?")) return;
    replace(this.area, 0, this.text.length, this.starter);
    this.passing = null;
    this.showOutput(null);
    [this.shownFor, this.uses] = ["[]", JSON.parse(this.box.dataset.uses)];
    if (!this.handsOn) {
      this.editor.remove();
      this.editor = this.area = null;
      this.box.classList.remove("editing");
      this.part(".edit").focus();
    }
    save(this.lesson.name, this.name, { text: undefined, ran: undefined, state: "", message: "" });
  }

  colour() {
    if (this.colouredText === this.text && this.part(".editor-text pre").firstChild) return;
    this.colouredText = this.text;
    this.part(".editor-text pre").replaceChildren(...coloured(`${this.text}\n`));
  }

  // Show what is stored, which another tab or a file may have changed.
  restore() {
    const { text = this.starter } = this.stored;
    if (this.canEdit && text !== this.text) (this.area ?? this.open()).value = text;
    if (!this.editor) return;
    this.colour();
    this.showMark();
  }

  // The other answers that the last check ran on, and that have changed since.
  get changedSinceCheck() {
    const basis = Object.entries(this.stored.basis ?? {}).map(([name, text]) => [this.lesson.cells.get(name), text]);
    return basis.filter(([cell, text]) => cell && cell.text !== text).map(([cell]) => cell);
  }

  // Advice stays while the reader acts on it, but a mark is only true of the code that earned it.
  showMark() {
    let { ran, state = "", message = "" } = this.passing ?? (this.check ? this.stored : {});
    if (state !== "running" && (ran !== this.text || (!this.passing && this.changedSinceCheck.length))) {
      message = message && state !== "right" && this.text !== this.starter ? `Before your last change: ${message}` : "";
      state = "";
    }
    this.editor.dataset.state = state;
    const feedback = this.part(".editor-feedback");
    if (message !== feedback.said) feedback.replaceChildren(...withCode((feedback.said = message)));
  }

  // With no reply, the output that the page came with. Python has escaped the text in a picture.
  showOutput(reply) {
    const { printed = "", picture = "", message = "" } = reply ?? {};
    this.box.classList.toggle("rerun", Boolean(reply));
    this.output.innerHTML = picture;
    this.output.append(...downloadLinks(reply?.saved));
    if (this.check) Object.assign(this.part(".editor-printed"), { textContent: printed, hidden: !printed });
    else if (printed) this.output.prepend(element("pre", {}, printed));
    if (message && !this.editor) this.output.append(element("p", { className: "notice" }, ...withCode(message)));
  }

  showWaiting(cell) {
    const isStuck = !this.canRun && this.isStale;
    const waiting = cell && cell !== this ? "Your code above has changed. Run it, and this will follow." : "";
    this.note.textContent = isStuck ? "This is the result for the lesson's own code. To see it for yours, use Jupyter." : waiting;
  }

  // An answer is checked again if its mark came from another version of the lesson, or of an answer above.
  follow() {
    if (!this.check) return super.follow();
    if (!this.editor) return;
    this.showMark();
    const [{ ran, state, check }, changed] = [this.stored, this.changedSinceCheck];
    const isDue = state && ran === this.text && (check !== this.check || changed.length);
    if (isDue && changed.every((cell) => cell.isSettled) && !this.asking && !this.hasFailed) this.run(false);
  }

  update() {
    const onlyMakesLab = !this.part(".cell_output") && document.querySelector(`.lab[data-name="${CSS.escape(this.name)}"]`);
    if (this.versionIn(this.versions()) === "[]" || (onlyMakesLab && this.text === this.starter)) {
      this.shownFor = this.versionIn(this.versions());
      this.say(null);
      this.showOutput(null);
      this.follow();
    } else if (this.inView && this.canRun) {
      this.run(false);
    }
  }

  async run(byHand = true) {
    const isLoading = document.body.dataset.python === "loading";
    if (byHand) this.say({ state: "running", message: isLoading ? "Starting Python…" : "Running…" });
    if (this.asking) return void (this.again ||= byHand && this.asking.text !== this.text);
    this.asking = { text: this.text };
    const timer = setTimeout(() => this.editor && (this.button("stop").hidden = false), 1000);
    try {
      let onScreen;
      const reply = await this.ask((texts) => {
        onScreen = new Map([...this.lesson.cells.values()].map(({ name, text }) => [name, text]));
        this.asking.text = this.text;
        // An unchanged cell that hands on is the lesson's, so that the cells below can use this run.
        return { call: "run", texts: this.handsOn ? texts : { ...texts, [this.name]: this.text } };
      });
      const wasCurrent = !this.isStale;
      this.runs += 1;
      if (wasCurrent) this.shownFor = this.versionIn(this.versions());
      this.hasFailed = false;
      const mark = { ran: this.asking.text, state: reply.state ?? "", message: reply.message ?? "" };
      const basis = Object.fromEntries(reply.uses.filter((name) => name !== this.name).map((name) => [name, onScreen.get(name)]));
      this.passing = this.check ? null : mark;
      this.showOutput(reply);
      if (this.editor) save(this.lesson.name, this.name, this.check ? { ...mark, check: this.check, basis } : { ran: mark.ran });
    } catch ({ message }) {
      this.hasFailed = true;
      if (byHand || this.passing || !(this.check || this.lesson.python.failure)) {
        this.showOutput({ message });
        this.say({ ran: this.asking.text, state: "could not run", message });
      }
    }
    clearTimeout(timer);
    if (this.editor) this.button("stop").hidden = true;
    const { again } = this;
    this.asking = this.again = null;
    if (again) this.run();
    this.lesson.follow();
  }

  // Words that are not stored.
  say(passing) {
    this.passing = this.editor && passing;
    if (this.editor) this.showMark();
  }

  wholeCell() {
    return this.check ? `${this.text.trimEnd()}\n\n\n${this.check}` : this.text;
  }
}
