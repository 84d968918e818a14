// Start Python, with NumPy and gdlib. For use in a worker.
// Every file is fetched as bytes, so it does not matter what type the server gives it.

export async function download(address, onBytes = () => {}) {
  const name = decodeURIComponent(address.split("/").slice(-2).join("/"));
  const lost = () => Promise.reject(new Error(`The connection failed while fetching ${name}. Check it, and reload.`));
  const response = await fetch(address, { cache: "no-cache" }).catch(lost); // a lesson may be corrected
  if (!response.ok) throw new Error(`The server answered ${response.status} for ${name}. Tell whoever put up this site.`);
  const [reader, chunks] = [response.body.getReader(), []];
  for (let read; !(read = await reader.read().catch(lost)).done; onBytes(read.value.length)) chunks.push(read.value);
  const file = new Blob(chunks);
  if (/^\s*<(!doctype|html)/i.test(await file.slice(0, 100).text())) {
    throw new Error(`The server sent a web page in place of ${name}. It may lack that file, or want you to sign in.`);
  }
  return new Uint8Array(await file.arrayBuffer());
}

// Python itself, from a zip of that one file: a header of 30 bytes, a name, and the packed data.
export function unzipWasm(zip) {
  const header = new DataView(zip.buffer);
  const start = 30 + header.getUint16(26, true) + header.getUint16(28, true);
  const packed = new Blob([zip.subarray(start, start + header.getUint32(18, true))]);
  const wasm = packed.stream().pipeThrough(new DecompressionStream("deflate-raw"));
  return new Response(wasm, { headers: { "Content-Type": "application/wasm" } });
}

const addressOf = (bytes, type) => URL.createObjectURL(new Blob([bytes], { type }));

// `get` fetches a file of the site's. Nothing more is fetched once this has returned.
export async function startPython(get) {
  if (!self.WebAssembly || !self.DecompressionStream) {
    throw new Error("This browser is too old, or has WebAssembly turned off.");
  }
  const names = ["pyodide.js", "pyodide.asm.js", "pyodide.wasm.zip", "pyodide-lock.json", "python_stdlib.zip", "numpy.zip", "gdlib.zip"];
  const [loader, runtime, wasm, lock, library, ...packages] = names.map((name) => get(`_python/${name}`));
  const missing = Promise.all([loader, runtime, wasm, lock, library, ...packages]).then(() => new Promise(() => {}));

  // Pyodide only logs a failure to load its WebAssembly, and then waits for ever.
  const refused = new Promise((_, reject) => {
    const { instantiateStreaming } = WebAssembly;
    WebAssembly.instantiateStreaming = (...inputs) => instantiateStreaming(...inputs).catch((error) => new Promise(() => reject(error)));
  });
  const load = async () => {
    const script = async (bytes) => import(addressOf(await bytes, "text/javascript"));
    const realFetch = fetch; // it has no other way to be handed that WebAssembly
    self.fetch = async (address, options) => (`${address}`.endsWith(".wasm") ? unzipWasm(await wasm) : realFetch(address, options));
    return (await script(loader)).loadPyodide({
      indexURL: new URL(".", location).href,
      createPyodideModule: (await script(runtime)).default,
      lockFileContents: new TextDecoder().decode(await lock),
      stdLibURL: addressOf(await library),
    });
  };
  const pyodide = await Promise.race([load(), missing, refused]);
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const archive of packages) pyodide.unpackArchive(await archive, "zip", { extractDir });
  return pyodide;
}
