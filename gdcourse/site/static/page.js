// What every page does: light and dark, the drawers, progress, and keys for whatever scrolls.
import { isRight, load, onChange } from "./store.js";
import { coloured } from "./typing.js";
import { manageWork } from "./work.js";

const root = document.documentElement;
const all = (selector) => document.querySelectorAll(selector);

const themeButton = document.querySelector("#theme");
const showTheme = () => themeButton.setAttribute("aria-pressed", root.dataset.theme === "dark");
showTheme();
matchMedia("(prefers-color-scheme: dark)").onchange = () => showTheme(applyTheme());
themeButton.onclick = () => {
  root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
  showTheme();
  localStorage.setItem("gdlib theme", root.dataset.theme);
};

for (const button of all("[data-opens]")) button.onclick = () => document.getElementById(button.dataset.opens).showModal();
for (const drawer of all(".drawer")) drawer.onclick = ({ target }) => (target === drawer || target.closest("a")) && drawer.close();
document.querySelector("#trouble").onclick = ({ currentTarget }) => currentTarget.replaceChildren();

for (const code of all(".language-python")) {
  code.replaceChildren(...coloured(code.textContent));
  code.normalize();
}

function showProgress() {
  for (const item of all("[data-exercises]")) {
    const names = JSON.parse(item.dataset.exercises);
    const right = names.filter((name) => isRight(load(item.dataset.lesson, name))).length;
    item.querySelector(".progress").textContent = right ? `${right} of ${names.length} right` : "";
  }
}
showProgress();
onChange(showProgress);
manageWork();

// A result of the search leads to its own paragraph.
if (/^#found-\d+$/.test(location.hash)) import("./search.js").then(({ showFound }) => showFound());

const scrollers = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (target.scrollWidth > target.clientWidth + 1) target.tabIndex = 0;
  }
});
document.fonts.ready.then(() => {
  for (const block of all("main :is(pre, table, .katex-display, .gdlib-picture .gdlib-panels)")) {
    if (!block.closest(".editor-text")) scrollers.observe(block);
  }
});
