// Pass each request to gdcourse/site/worker.py, and its reply back.
import { download, startPython } from "./boot.js";

async function start({ root, lesson }) {
  const awaited = new Set();
  let bytes = 0;
  const report = (more = 0) => postMessage({ progress: { bytes: (bytes += more), awaited: [...awaited] } });
  async function get(name) {
    awaited.add(name);
    report();
    const file = await download(root + name, report);
    awaited.delete(name);
    report();
    return file;
  }
  const [pyodide, script] = await Promise.all([startPython(get), get(`_lessons/${encodeURIComponent(lesson)}.zip`)]);
  report();
  pyodide.pyimport("gdcourse.stand_ins").install();
  pyodide.pyimport("gdcourse.site.integers").widen_integers();
  return pyodide.pyimport("gdcourse.site.worker").Worker(pyodide.toPy(script));
}

let worker;
onmessage = async ({ data }) => {
  try {
    if (worker) return postMessage({ reply: worker.answer(data) });
    worker = await start(data);
    postMessage({});
  } catch (error) {
    postMessage({ error: `${error.message ?? error}`.trim().split("\n").pop() });
  }
};
