// A plain text area made fit for Python: indentation, and colours on a copy that lies behind it.

const INDENT = "    ";
const KEYWORDS = "and|as|break|class|continue|def|elif|else|for|from|if|import|in|is|lambda|not|or|pass|raise|return|try|except|while|with|yield|True|False|None";
const TOKENS = new RegExp(
  String.raw`(?<comment>#.*)|(?<string>"""[^]*?"""|"[^"\n]*"|'[^'\n]*')|\b(?<keyword>${KEYWORDS})\b|\b(?<number>\d[\d_.e]*)|(?<=def |class )(?<defined>\w+)|\w+|[^]`,
  "g",
);

// Each group above is a class in code.css.
export function coloured(code) {
  return [...code.matchAll(TOKENS)].map(({ 0: text, groups }) => {
    const className = Object.keys(groups).find((name) => groups[name]);
    return className ? Object.assign(document.createElement("span"), { className, textContent: text }) : text;
  });
}

// execCommand is the only way to change the text that the reader can undo.
export function replace(area, from, to, text) {
  area.focus();
  area.setSelectionRange(from, to);
  if (text || from < to) document.execCommand(text ? "insertText" : "delete", false, text);
}

const startOfLine = (area) => area.value.slice(0, area.selectionStart).lastIndexOf("\n") + 1;

export function shiftLines(area, inward) {
  const { selectionStart, selectionEnd, value } = area;
  const from = startOfLine(area);
  const to = `${value}\n`.indexOf("\n", Math.max(selectionStart, selectionEnd - 1));
  const before = value.slice(from, to);
  const after = inward ? before.replace(/^/gm, INDENT) : before.replace(/^( {1,4}|\t)/gm, "");
  replace(area, from, to, after);
  const caret = Math.max(from, selectionStart + after.length - before.length);
  if (selectionStart === selectionEnd) area.setSelectionRange(caret, caret);
  else area.setSelectionRange(from, from + after.length);
}

export function helpWithIndentation(area) {
  let tabLeaves = true; // until the reader clicks or types here, Tab is passing through
  area.addEventListener("blur", () => (tabLeaves = true));
  area.addEventListener("pointerdown", () => (tabLeaves = false));
  area.addEventListener("keydown", (event) => {
    if (event.key === "Tab" && !tabLeaves) {
      event.preventDefault();
      shiftLines(area, !event.shiftKey);
    } else if (!["Tab", "Shift"].includes(event.key)) {
      tabLeaves = event.key === "Escape";
    }
  });
  // A phone's keyboard does not say which key was pressed, but it does say what will change.
  area.addEventListener("beforeinput", (event) => {
    const { selectionStart, selectionEnd } = area;
    const line = area.value.slice(startOfLine(area), selectionStart);
    const inIndent = selectionStart === selectionEnd && /^( {4})+$/.test(line);
    if (event.inputType === "insertLineBreak") {
      event.preventDefault();
      const deeper = /^[^#]*:\s*(#.*)?$/.test(line) ? INDENT : "";
      replace(area, selectionStart, selectionEnd, `\n${line.match(/^\s*/)[0]}${deeper}`);
    } else if (event.inputType === "deleteContentBackward" && inIndent) {
      area.setSelectionRange(selectionStart - INDENT.length, selectionEnd);
    } else if (event.inputType === "insertText" && /^[‘’“”]$/.test(event.data)) {
      event.preventDefault();
      replace(area, selectionStart, selectionEnd, "‘’".includes(event.data) ? "'" : '"');
    }
  });
}
