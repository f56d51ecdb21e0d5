// The box, with its problems and the fields for its names.
// A copy of the text lies under the box, to size it, number its lines and mark them.

import { button, byId, fill, html } from "./dom.js";
import { worded } from "./messages.js";
import { change, sharedEnds, state, step, subscribe, type } from "./state.js";

export const box = /** @type {HTMLTextAreaElement} */ (byId("text"));
const copy = byId("marks");
/** The lines of the copy. @type {string[]} */
let lines = [];
/** The names that have fields, with their defaults, as JSON. */
let names = "{}";

subscribe((before) => {
  if (box.value !== state.text) {
    const [, end] = sharedEnds(box.value, state.text);
    const isNew = sharedEnds(box.value, state.text)[0] + end < state.text.length / 2;
    box.value = state.text;
    const caret = isNew && state.text.includes("\n") ? 0 : state.text.length - end;
    box.setSelectionRange(caret, caret);
    if (isNew) byId("editor").scrollTop = 0;
  }
  if (before.text !== state.text || !lines.length) copyText();
  for (const field of byId("values").querySelectorAll("input")) {
    if (!field.matches(":focus")) field.value = state.values[field.name] ?? field.defaultValue;
  }
});

box.addEventListener("input", () => type({ text: box.value }));

// The browser's own undo forgets all whenever the page sets the text.
addEventListener("keydown", (event) => {
  const key = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
  if ((key !== "z" && key !== "y") || document.querySelector("dialog[open], [type=search]:focus"))
    return;
  event.preventDefault();
  step(key === "y" || event.shiftKey ? "redo" : "undo");
});
box.addEventListener("beforeinput", (event) => {
  if (!event.inputType.startsWith("history")) return;
  event.preventDefault();
  step(event.inputType === "historyUndo" ? "undo" : "redo");
});

/** Redo only the lines that changed, since a book has thousands. */
function copyText() {
  markLines([]);
  const next = state.text.split("\n");
  const [start, end] = sharedEnds(lines, next);
  const range = new Range();
  range.setStart(copy, start);
  range.setEnd(copy, lines.length - end);
  range.deleteContents();
  const added = new DocumentFragment();
  for (const text of next.slice(start, next.length - end)) added.append(html("div", {}, text));
  range.insertNode(added);
  lines = next;
  byId("editor").style.setProperty(
    "--digits",
    `${lines.length > 1 ? `${lines.length}`.length : 0}`,
  );
  byId("editor").classList.toggle("numbered", lines.length > 1);
}

/** @param {{line?: number | null, column?: number | null}[]} places */
export function markLines(places) {
  for (const line of copy.querySelectorAll(".marked")) {
    line.className = "";
    fill(line, [line.textContent]);
  }
  for (const { line, column } of places) {
    const element = (line || column) && copy.children[(line ?? 1) - 1];
    if (!element) continue;
    element.className = "marked";
    if (!column) continue;
    const characters = [...element.textContent]; // Columns count whole characters, as Python does.
    const rest = characters.slice(column - 1).join("");
    const word = /^(\w+|.)/u.exec(rest)?.[0] ?? "";
    const before = characters.slice(0, column - 1).join("");
    fill(element, [before, html("mark", {}, word), rest.slice(word.length)]);
  }
}

/** Return a button that takes the caret to a place. @param {number} line @param {number} column */
export function lineButton(line, column = 1) {
  const go = () => {
    const before = [
      ...lines.slice(0, line - 1),
      [...(lines[line - 1] ?? "")].slice(0, column - 1).join(""),
    ];
    const offset = before.join("\n").length;
    box.focus({ preventScroll: true });
    box.setSelectionRange(offset, offset);
    scrollToLine(line);
    byId("editor").scrollIntoView({ block: "nearest" });
  };
  return button(`Line ${line}`, go, { class: "inline" });
}

/** @param {number} line */
function scrollToLine(line) {
  const [editor, element] = [byId("editor"), copy.children[line - 1]];
  if (element instanceof HTMLElement)
    editor.scrollTop = element.offsetTop - editor.clientHeight / 2;
}

/** Let no rewrite be taken once the text that it was for has changed. */
export function outdateProblems() {
  for (const each of byId("problems").querySelectorAll("button")) each.disabled = true;
}

/** @param {Problem[]} problems @param {boolean} typed */
export function showProblems(problems, typed) {
  const faults = problems.filter(({ advice }) => !advice);
  markLines(faults);
  box.setAttribute("aria-invalid", String(faults.length > 0));
  const hasLines = state.text.trim().includes("\n");
  /** @param {string} text */
  const rewrite = (text) => () => {
    change({ text });
    box.focus({ preventScroll: true });
  };
  const shown = problems.map(({ message, line, column, rewrites = [], advice }) =>
    html(
      "div",
      { class: advice ? "problem advice" : "problem" },
      html("p", {}, hasLines && !!line && lineButton(line, column ?? 1), " ", ...worded(message)),
      ...rewrites.map((text) => button(html("code", {}, changedLines(text)), rewrite(text))),
    ),
  );
  fill(byId("problems"), shown);
  if (!typed && faults[0]?.line) scrollToLine(faults[0].line);
}

/** Return only the lines of a rewrite that differ from the box. @param {string} text */
function changedLines(text) {
  const before = new Set(lines);
  const changed = text.split("\n").filter((line) => !before.has(line));
  return changed.join("\n").trim() || text;
}

/**
 * Show a field for each name that has no value in the text.
 * @param {Record<string, string>} defaults
 */
export function showNames(defaults) {
  if (JSON.stringify(defaults) === names) return; // What is being typed in must not be made anew.
  names = JSON.stringify(defaults);
  const fields = Object.entries(defaults).map(([name, value]) => {
    const placeholder = value || "3 or 1..5";
    const field = html("input", { name, value, placeholder, autocomplete: "off" });
    field.value = state.values[name] ?? value;
    field.addEventListener("input", () =>
      type({ values: { ...state.values, [name]: field.value.trim() } }),
    );
    return html("label", {}, html("code", {}, name), field);
  });
  fill(byId("values"), fields);
}
