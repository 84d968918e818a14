// Set the formulas in a JSON object of pages: node katex.mjs KATEX
import { createRequire } from "node:module";
import { json } from "node:stream/consumers";

const katex = createRequire(import.meta.url)(process.argv[2]);
const render = (tex, options) => katex.renderToString(tex, { strict: false, ...options });

// Formulas that stand side by side are set apart, so that a phone can break the line between them.
function display(tex) {
  try {
    const parts = tex.split("\\qquad").map((part) => render(part, { displayMode: true }));
    return `<div class="formulas">${parts.join("")}</div>`;
  } catch {
    return render(tex, { displayMode: true, throwOnError: false });
  }
}

// As markdown-it's plugins write one. It is a div if it stands on a line of its own.
const FORMULA = /<(span|div) class="math \w+"[^>]*>([^]*?)<\/\1>/g;
const ESCAPED = { "&lt;": "<", "&gt;": ">", "&quot;": '"', "&amp;": "&" };

function set(_, tag, escaped) {
  const tex = escaped.replace(/<a .*<\/a>/, "").replace(/&\w+;/g, (name) => ESCAPED[name] ?? name);
  return tag === "div" ? display(tex) : render(tex, { throwOnError: false });
}

const pages = await json(process.stdin);
for (const name in pages) pages[name] = pages[name].replace(FORMULA, set);
console.log(JSON.stringify(pages));
