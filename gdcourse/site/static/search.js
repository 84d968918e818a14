// Search the text and code of the site's own pages. What is folded away stays unseen.
import { element } from "./work.js";

const MOST = 4; // passages shown from each page

const passages = (page) =>
  [...page.querySelectorAll("main :is(h1, h2, h3, p, tr, section li, .cell_input pre, section > pre)")].filter(
    (passage) => !passage.closest("details, td, th, li > p, .lab, .editor, .cell_output, .live-output, .cell-note, .notice, .form, .drop-box"),
  );

function textOf(passage) {
  const copy = passage.cloneNode(true);
  for (const formula of copy.querySelectorAll(".katex")) {
    const isStacked = formula.querySelector(".vlist"); // a fraction or a power would read wrongly in a line
    formula.replaceWith(isStacked ? "[formula]" : formula.querySelector(".katex-html").textContent);
  }
  for (const cell of copy.querySelectorAll("td:not(:last-child)")) cell.append(" · ");
  return copy.textContent.replace(/\s+/g, " ").trim();
}

export async function showFound() {
  await document.fonts.ready;
  const passage = passages(document)[location.hash.split("-")[1]];
  const shown = passage?.closest(".code-cell") ?? passage;
  shown?.classList.add("found");
  shown?.scrollIntoView({ block: "center" });
}

function excerpt(text, word) {
  const at = text.toLowerCase().indexOf(word);
  const [from, end] = [Math.max(at - 70, 0), at + word.length];
  const before = from ? `…${text.slice(from, at).replace(/^\S*/, "")}` : text.slice(0, at);
  const after = text.length > end + 110 ? `${text.slice(end, end + 110).replace(/ \S*$/, "")} …` : text.slice(end);
  return [before, element("mark", {}, text.slice(at, end)), after];
}

async function resultsFrom(link, words) {
  const response = await fetch(link.href);
  if (!response.ok) throw new Error();
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const found = passages(page)
    .map((passage, number) => ({ number, text: textOf(passage) }))
    .filter(({ text }) => words.every((word) => text.toLowerCase().includes(word)));
  const links = found.map(({ number, text }) => element("a", { href: `${link.getAttribute("href")}#found-${number}` }, ...excerpt(text, words[0])));
  const rest = links.length > MOST ? [element("details", {}, element("summary", {}, `${links.length - MOST} more`), ...links.slice(MOST))] : [];
  return links.length ? [element("li", {}, element("h2", {}, link.textContent), ...links.slice(0, MOST), ...rest)] : [];
}

async function search(query) {
  const status = document.querySelector("#search-status");
  document.querySelector("[name=q]").value = query;
  status.textContent = "Searching…";
  const links = document.querySelectorAll("#contents :is([data-lesson] > a, [href='glossary.html'])");
  try {
    const results = (await Promise.all([...links].map((link) => resultsFrom(link, query.toLowerCase().split(/\s+/))))).flat();
    document.querySelector("ul.search").replaceChildren(...results);
    status.textContent = results.length ? `Found in ${results.length} of ${links.length} pages.` : "No paragraph has all of those words.";
  } catch {
    status.textContent = "The pages could not be fetched. Check your connection, and try again.";
  }
}

const query = new URLSearchParams(location.search).get("q")?.trim();
if (query && document.body.dataset.page === "search") search(query);
