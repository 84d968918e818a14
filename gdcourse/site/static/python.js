// The page's Python: one request at a time, in a worker that can be ended and started again.

const PATIENCE = 60; // seconds for one request
const STALL = 20; // seconds in which the start gets no further
const STOPPED = "You stopped it. Your code is as you left it.";
const ROOT = new URL("..", import.meta.url).href;

export class Unavailable extends Error {}

export class Python extends EventTarget {
  failure = ""; // why it has not started
  #worker;
  #started;
  #queue = Promise.resolve();
  #giveUp = () => {};
  #pending = new Set(); // how to refuse each request that has had no reply

  constructor(lesson) {
    super();
    this.lesson = lesson;
    this.#start();
  }

  #announce(state, reason = "") {
    this.failure = reason && `Python could not start. ${reason}`;
    document.body.dataset.python = state;
    this.dispatchEvent(new Event(state));
  }

  // A start that has stalled is reported, but goes on: the page recovers if it arrives after all.
  #start() {
    this.#announce("loading");
    this.#started = new Promise((resolve) => {
      let timer;
      const end = (reason) => {
        clearTimeout(timer);
        this.#announce(reason ? "failed" : "ready", reason);
        resolve();
      };
      const watch = ({ bytes, awaited: [file] }) => {
        if (this.#worker.hasFailed) return;
        if (bytes > 1e6) document.body.style.setProperty("--fetched", `" ${Math.round(bytes / 1e6)} MB"`);
        const stall = file
          ? `The server has sent nothing of ${decodeURIComponent(file)} for ${STALL} seconds. Check your connection.`
          : `Its files have come, but this browser has not run them in ${STALL} seconds. It may be short of memory.`;
        clearTimeout(timer);
        timer = setTimeout(end, STALL * 1000, stall);
      };
      this.#worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
      this.#worker.onerror = ({ message }) => end(message || "The browser could not load _static/worker.js or boot.js.");
      this.#worker.onmessage = ({ data: { progress, error } }) => {
        if (progress) return watch(progress);
        this.#worker.hasFailed = Boolean(error);
        end(error);
      };
      this.#worker.postMessage({ root: ROOT, lesson: this.lesson });
      watch({ bytes: 0, awaited: ["_static/worker.js"] });
    });
  }

  #send(message) {
    return new Promise((resolve, reject) => {
      this.#worker.onmessage = ({ data }) => (data.error ? reject(new Error(data.error)) : resolve(data.reply));
      this.#worker.onerror = () => reject(new Error("Python has stopped."));
      this.#giveUp = reject;
      this.#worker.postMessage(message);
    });
  }

  async #ask(request, refuse) {
    await this.#started;
    if (!this.#pending.has(refuse)) return;
    if (this.failure) throw new Unavailable(this.failure);
    const tooLong = `It was stopped after ${PATIENCE} seconds. Does it ask for a huge number, or too long a run?`;
    const timer = setTimeout(() => this.#giveUp(new Error(tooLong)), PATIENCE * 1000);
    try {
      return JSON.parse(await this.#send(JSON.stringify(request())));
    } catch (error) {
      this.#worker.terminate();
      this.#start();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  // `request` is a function, called when its turn comes, so that it sends only the latest.
  ask(request) {
    return new Promise((resolve, refuse) => {
      this.#pending.add(refuse);
      this.#queue = this.#queue
        .then(() => this.#ask(request, refuse))
        .then(resolve, refuse)
        .then(() => this.#pending.delete(refuse));
    });
  }

  // End the request that is running, and those that wait behind it.
  stop() {
    for (const refuse of [this.#giveUp, ...this.#pending]) refuse(new Error(STOPPED));
    this.#pending.clear();
  }
}
