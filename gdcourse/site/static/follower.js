// Something that is worked out from the reader's code: a lab, or a cell's output.
// It never shows a result of code that is no longer on screen.

export class Follower {
  shownFor = "[]"; // the version that it shows; at first, the lesson as written
  borrowed = {}; // texts to use in place of the reader's

  // `lesson` has the page's `python`, and its `cells` by name.
  constructor(box, lesson) {
    Object.assign(this, { box, lesson, name: box.dataset.name, uses: JSON.parse(box.dataset.uses) });
    new IntersectionObserver((entries) => {
      this.inView = entries.at(-1).isIntersecting;
      this.follow();
    }).observe(box);
  }

  part(selector) {
    return this.box.querySelector(selector);
  }

  // Each cell that the reader has changed: its text, and how often it has been run.
  versions() {
    const edited = [...this.lesson.cells.values()].filter((cell) => cell.text !== cell.starter);
    const borrowed = Object.entries(this.borrowed).map(([name, text]) => [name, [text, 0]]);
    return new Map([...edited.map((cell) => [cell.name, [cell.text, cell.runs]]), ...borrowed]);
  }

  versionIn(versions) {
    return JSON.stringify([...versions].filter(([name]) => name === this.name || this.uses.includes(name)));
  }

  // Ask Python, with the texts that are on screen when the request's turn comes.
  async ask(request) {
    let versions;
    try {
      const reply = await this.lesson.python.ask(() => {
        versions = this.versions();
        return { name: this.name, ...request(Object.fromEntries([...versions].map(([name, [text]]) => [name, text]))) };
      });
      this.uses = reply.uses;
      return reply;
    } finally {
      if (!this.lesson.python.failure) this.shownFor = this.versionIn(versions ?? this.versions());
    }
  }

  get isStale() {
    return this.shownFor !== this.versionIn(this.versions());
  }

  // Half-typed code is not run unasked, and neither is code that had to be stopped.
  get awaitedCell() {
    const cells = [this.name, ...this.uses].filter((name) => !(name in this.borrowed)).map((name) => this.lesson.cells.get(name));
    return this.isStale ? cells.find((cell) => cell && !cell.isSettled) : undefined;
  }

  follow() {
    if (this.asking) return;
    this.box.classList.toggle("stale", this.isStale);
    this.showWaiting(this.awaitedCell);
    if (this.isStale && !this.awaitedCell && !this.lesson.python.failure) this.update();
  }
}
