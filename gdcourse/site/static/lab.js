// A lab on the page. It sends the reader's changes to Python, and shows the frames that come back.
import { withCode } from "./cell.js";
import { Controls, fromTemplate, unlessScrolling } from "./controls.js";
import { Follower } from "./follower.js";
import { Unavailable } from "./python.js";

const REST = 250; // milliseconds without a move, after which a drag has ended
const REVEAL = 2500; // milliseconds to play the outcome of a setting

let inHand; // the lab that was last dragged or played

const likesMotion = () => !matchMedia("(prefers-reduced-motion)").matches;
export const asChanges = (settings) => [{ reset: true }, ...settings.map(([name, text]) => ({ name, text }))];

// If a verdict's box shrank and grew, the slider below would slip from under the reader's finger.
function keepTallest(element) {
  let lastWidth;
  new ResizeObserver(([{ contentRect }]) => {
    const height = contentRect.width === lastWidth ? `${contentRect.height}px` : "";
    lastWidth = contentRect.width;
    requestAnimationFrame(() => (element.style.minHeight = height));
  }).observe(element);
}

export class Lab extends Follower {
  changes = []; // those not yet sent
  settings = []; // as Python last reported them
  behind = false;
  waiting = []; // for the frame that shows the latest changes

  constructor(box, lesson) {
    super(box, lesson);
    const first = JSON.parse(box.dataset.first);
    this.slides = first.slides;
    box.append(fromTemplate("lab-controls"));
    this.controls = new Controls(this.part(".lab-controls"), (...change) => this.byHand(...change));
    this.showControls(first);
    this.part("[data-do=play]").onclick = () => (this.playing ? this.pause() : this.play());
    this.part("[data-do=back]").onclick = () => this.controls.byName.get(this.step.name).nudge(-1);
    this.part("[data-do=on]").onclick = () => this.controls.byName.get(this.step.name).nudge(1);
    this.part("[data-do=reset]").onclick = () => this.byHand({ reset: true });
    this.part("[data-do=link]").onclick = () => this.copyLink();
    box.addEventListener("pointerdown", (event) => this.dragStart(event));
    keepTallest(this.part(".gdlib-verdict"));
    this.verdict = this.part(".gdlib-verdict").innerHTML;

    const atTop = (entries) => box.classList.toggle("at-top", entries.at(-1).isIntersecting);
    new IntersectionObserver(atTop, { rootMargin: "0px 0px -80%" }).observe(box);
    if (location.hash === `#${box.id}` && location.search) this.send(asChanges([...new URLSearchParams(location.search)]));
  }

  // The page came with the lab's first frame, so Python need not make it until it comes into view.
  follow() {
    super.follow();
    if (!this.asking && !this.isStale && (this.unfinished || (this.inView && !this.wasAsked))) this.send([]);
  }

  update() {
    const own = this.lesson.cells.get(this.name);
    if (own && own.text !== (this.ownText ?? own.starter)) this.settings = []; // those in its new code come first
    this.ownText = own?.text;
    this.send([]);
  }

  showWaiting(cell) {
    const verb = cell?.check ? "Check" : "Run";
    const words = cell ? `Your code above has changed. Press ${verb}, and this lab will follow.` : this.stopped;
    this.box.classList.toggle("stopped", Boolean(words));
    const [verdict, said] = [this.part(".gdlib-verdict"), words || this.verdict];
    if (said === this.said) return;
    this.said = said;
    if (words) verdict.replaceChildren(...withCode(words));
    else verdict.innerHTML = said;
  }

  byHand(change, dragging = false) {
    this.pause();
    this.touched = true;
    this.send([change], dragging);
  }

  // Show the outcome of these settings. The run is played if asked, or if the lab waits at its start.
  async tryOut(settings, isPlayed = false) {
    this.pause();
    const turn = this.turn;
    await this.send(asChanges(settings));
    if (turn !== this.turn || !this.step || settings.some(([name]) => name === this.step.name)) return;
    if (isPlayed || this.step.notch === 0) this.play(likesMotion() ? REVEAL : 0, 0);
  }

  scrollTo() {
    this.box.scrollIntoView({ block: "nearest", behavior: likesMotion() ? "smooth" : "instant" });
  }

  // The promise is kept by the first frame that shows these changes.
  send(changes, dragging = false) {
    // Of a run of moves of one thing, only the last matters.
    const kind = (change) => `${Object.keys(change ?? {})} ${change?.name}`;
    if (changes.length === 1 && kind(changes[0]) === kind(this.changes.at(-1))) this.changes.pop();
    this.changes.push(...changes);
    this.dragging = dragging;
    this.behind = this.wasAsked = true;
    this.box.setAttribute("aria-busy", true); // a screen reader waits for the last verdict
    clearTimeout(this.restTimer);
    if (dragging) {
      inHand = this;
      this.restTimer = setTimeout(() => this.send([]), REST);
    }
    const shown = new Promise((resolve) => this.waiting.push(resolve));
    if (!this.asking) this.catchUp();
    return shown;
  }

  // A long run would take every other turn in Python from the lab that the reader is moving.
  get givesWay() {
    return inHand !== this && inHand?.dragging && !this.changes.length;
  }

  async catchUp() {
    this.asking = true;
    while (this.behind) {
      while (this.givesWay) await new Promise(requestAnimationFrame);
      let answered = this.waiting;
      try {
        const frame = await this.ask((texts) => {
          [answered, this.behind] = [this.waiting.splice(0), false];
          return { call: "lab", texts, stale: this.isStale, settings: this.settings, changes: this.changes.splice(0), dragging: this.dragging };
        });
        this.unfinished = frame.unfinished;
        this.behind ||= frame.unfinished && !this.isStale;
        this.show(frame);
      } catch (error) {
        [this.behind, this.unfinished, this.changes] = [false, false, []];
        this.pause();
        if (!(error instanceof Unavailable)) this.show({ stopped: error.message });
      }
      for (const resolve of answered.splice(0)) resolve();
      await null; // so that whoever was waiting acts before the lab is called settled
    }
    this.asking = false;
    this.follow();
    if (this.dragging || this.asking) return;
    this.box.setAttribute("aria-busy", false);
    if (this.touched) history.replaceState(null, "", this.address());
  }

  // Python has escaped any text of the reader's in a frame. `stopped` and `refusals` are plain text.
  show(frame) {
    this.stopped = frame.stopped && `Stopped. ${frame.stopped}`;
    this.verdict = frame.verdict;
    this.box.classList.remove("stale");
    this.showWaiting();
    if (this.stopped) return this.pause();
    if (frame.backdrop !== this.backdrop) {
      this.backdrop = frame.backdrop;
      const picture = this.part(".gdlib-lab");
      while (!picture.firstElementChild.matches(".gdlib-numbers")) picture.firstElementChild.remove();
      picture.insertAdjacentHTML("afterbegin", frame.backdrop);
      this.marks = [];
    }
    this.box.querySelectorAll(".gdlib-marks").forEach((layer, i) => {
      if (frame.marks[i] !== this.marks[i]) layer.innerHTML = frame.marks[i];
    });
    this.marks = frame.marks;
    this.part(".gdlib-numbers").innerHTML = frame.numbers;
    if (frame.refusals.length) this.part(".lab-note").textContent = frame.refusals.join(" ").trim();
    this.settings = frame.settings;
    this.showControls(frame);
  }

  showControls({ controls, step, limit }) {
    this.step = controls.find((control) => control.name === step);
    this.controls.show(controls, !this.changes.length);
    this.part(".lab-limit").textContent = limit;
    for (const name of ["play", "back", "on"]) this.part(`[data-do=${name}]`).hidden = !this.step;
  }

  // From where the step is, or from the start if it is at the end. Python sets the pace.
  play(duration = 1000 * this.step.pace[0], from = (this.step.notch / this.step.last_notch) % 1 || 0) {
    const [began, power] = [performance.now(), this.step.pace[1]];
    const advance = () => {
      const played = duration ? Math.min(from ** (1 / power) + (performance.now() - began) / duration, 1) ** power : 1;
      this.send([{ name: this.step.name, notch: Math.round(played * this.step.last_notch) }], played < 1);
      if (played < 1) this.playing = requestAnimationFrame(advance);
      else this.pause();
    };
    this.labelPlay("Pause");
    advance();
  }

  pause() {
    this.turn = {}; // whatever was about to play is called off too
    cancelAnimationFrame(this.playing);
    this.playing = null;
    if (this.part("[data-do=play] span").textContent !== "Play") this.labelPlay("Play");
  }

  labelPlay(word) {
    this.box.classList.toggle("playing", word === "Pause");
    this.part("[data-do=play] span").textContent = word;
    this.part("[data-do=play] use").setAttribute("href", `#${word.toLowerCase()}`);
  }

  dragStart(down) {
    const plot = down.target.closest(".gdlib-drags .gdlib-plot");
    if (!plot || down.button) return;
    down.preventDefault();
    const panel = [...this.box.querySelectorAll(".gdlib-plot")].indexOf(plot);
    const { left, bottom, width, height } = plot.getBoundingClientRect();
    const move = ({ clientX, clientY }) =>
      this.byHand({ panel, across: (clientX - left) / width, up: (bottom - clientY) / height }, true);
    unlessScrolling(down, (event) => {
      move(event);
      if (event.type === "pointerup") return;
      this.box.setPointerCapture(event.pointerId);
      this.box.onpointermove = move;
      this.box.onpointerup = this.box.onpointercancel = () => (this.box.onpointermove = null);
    });
  }

  address() {
    const query = new URLSearchParams(this.settings).toString();
    return new URL(`${location.pathname}${query && "?"}${query}#${this.box.id}`, location.href).href;
  }

  async copyLink() {
    history.replaceState(null, "", this.address());
    const copied = await navigator.clipboard?.writeText(this.address()).then(() => true, () => false);
    this.part(".lab-note").textContent = copied ? "Copied, with these settings." : "Copy the page's address: it holds these settings.";
  }
}
