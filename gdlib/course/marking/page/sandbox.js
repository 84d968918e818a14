// A Python worker that can reach no server, and nothing that this site has stored.
//
// The frame is sandboxed, so its origin is nobody's: no storage, no channel to any other worker.
// A worker made from a data: address inherits the frame's policy, which allows no address at all.
// Only the worker's own script goes in the frame, so learners' code never has a window to navigate.

const POLICY =
  "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' blob: data:; worker-src data:";
const FRAME = `<!doctype html><meta http-equiv="Content-Security-Policy" content="${POLICY}">
<script>
  onmessage = ({ source, data, ports }) => {
    if (source !== parent) return;
    window.worker = new Worker("data:text/javascript," + encodeURIComponent(data), { type: "module" });
    worker.postMessage(null, ports);
  };
</script>`;
const SECONDS_TO_START = 120;

export class Sandbox {
  #frame = document.createElement("iframe");
  #port;
  #fail;

  // `kit` is the worker's script, and the files that it would otherwise fetch.
  async start(kit, role, snapshot) {
    const { port1, port2 } = new MessageChannel();
    this.#port = port1;
    this.#frame.sandbox = "allow-scripts";
    this.#frame.hidden = true;
    this.#frame.srcdoc = FRAME;
    this.#frame.onload = () => this.#frame.contentWindow.postMessage(kit.script, "*", [port2]);
    document.body.append(this.#frame);
    return this.ask({ files: kit.files, role, snapshot }, SECONDS_TO_START);
  }

  // Each question has a channel of its own, so a worker can answer it once, and say nothing else.
  ask(question, seconds) {
    const { port1, port2 } = new MessageChannel();
    let timer;
    return new Promise((resolve, reject) => {
      this.#fail = reject;
      port1.onmessage = ({ data }) => (data?.error ? reject(new Error(data.error)) : resolve(data?.result));
      if (seconds) timer = setTimeout(() => reject(new Error("Python did not answer")), 1000 * seconds);
      this.#port.postMessage(question, [port2]);
    }).finally(() => {
      clearTimeout(timer);
      port1.close();
    });
  }

  call(method, inputs = [], seconds = 0) {
    return this.ask({ method, inputs }, seconds);
  }

  // Removing the frame ends its worker, and any that the worker has made.
  close() {
    this.#frame.remove();
    this.#port?.close();
    this.#fail?.(new Error("It was stopped"));
  }
}
