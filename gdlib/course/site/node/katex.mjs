// Turn a JSON list of [TeX, is it on a line of its own?] into a list of HTML: node katex.mjs KATEX
import { createRequire } from "node:module";
import { json } from "node:stream/consumers";

const katex = createRequire(import.meta.url)(process.argv[2]);
const html = (await json(process.stdin)).map(([tex, displayMode]) =>
  katex.renderToString(tex, { displayMode, throwOnError: false, strict: false }),
);
console.log(JSON.stringify(html));
