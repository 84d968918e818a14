// The reader's work, in this browser. Each cell has an entry of its own, so that two tabs cannot
// undo each other. Every field may be absent:
//   text, time              as typed, if that is not the starter, and when
//   ran, check              the text that was last run, and the check that marked it
//   basis                   the text of each other cell that it ran on
//   state, message          what came of that. They are true only while `text` is `ran`.
//   saved                   the text when it was last put in a file
//   others                  other versions of the text, met when a file was brought back

const VERSION = 1; // part of each key: a later format leaves these entries for it to convert
const SITE = new URL("..", import.meta.url).pathname; // one host may serve several courses
export const refused = new Map(); // for a browser that will not store anything

const keyOf = (lesson, name) => JSON.stringify(["gdlib", VERSION, SITE, lesson, name]);

export function load(lesson, name) {
  const key = keyOf(lesson, name);
  try {
    return refused.get(key) ?? JSON.parse(localStorage.getItem(key)) ?? {};
  } catch {
    return {};
  }
}

export function save(lesson, name, changes) {
  const key = keyOf(lesson, name);
  const entry = { ...load(lesson, name), ...changes };
  try {
    localStorage.setItem(key, JSON.stringify(entry));
    refused.delete(key);
  } catch {
    refused.set(key, entry);
  }
  dispatchEvent(new Event("stored"));
}

// Every entry that holds something typed, each with its `lesson` and `name`.
export function entries() {
  let keys = [...refused.keys()];
  try {
    keys = [...new Set([...keys, ...Object.keys(localStorage)])];
  } catch {}
  const start = `${JSON.stringify(["gdlib", VERSION, SITE]).slice(0, -1)},`;
  return keys
    .filter((key) => key.startsWith(start))
    .sort()
    .map((key) => JSON.parse(key).slice(-2))
    .map(([lesson, name]) => ({ ...load(lesson, name), lesson, name }))
    .filter(({ text, others }) => text || others?.length);
}

export const isRight = ({ text, ran, state }) => state === "right" && (text ?? ran) === ran;

// After any change: here, in another tab, or while this page lay in the browser's history.
export function onChange(listener) {
  for (const event of ["stored", "storage", "pageshow"]) addEventListener(event, listener);
}
