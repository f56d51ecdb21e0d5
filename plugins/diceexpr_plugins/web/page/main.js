// Joining the parts of the page. `state.js` owns the state, and each part follows it.

import { Answers, failed, requestFor } from "./answers.js";
import { pyodide, server } from "./backends.js";
import { byId, fill, html, toast } from "./dom.js";
import { box } from "./editor.js";
import { offerFiles } from "./files.js";
import { darkScheme } from "./ink.js";
import { showLibrary } from "./library.js";
import { DEFAULTS, linkTo } from "./link.js";
import { blocksShown, drawAnswer, pickedIn } from "./output.js";
import { showQuestions } from "./questions.js";
import { foldRolls, restoreRolls, showRolls } from "./rolls.js";
import { copy, download } from "./saving.js";
import { matching } from "./sheet.js";
import { begin, change, state, subscribe, type } from "./state.js";

const MOST_LINES = 50;
const MS_BEFORE_BUSY = 250;

/** @type {Start} */
const start = await (await fetch("start.json")).json();
const FIRST = { ...DEFAULTS, ...start.examples[0]?.state };
const dialects = /** @type {HTMLSelectElement} */ (byId("dialect"));
const target = /** @type {HTMLInputElement} */ (byId("target"));
const backend = start.backend === "server" ? server() : pyodide();
const answers = new Answers(backend, draw);

function draw() {
  drawAnswer(answers.shown?.reply, roll);
}

/** Roll expressions that Python wrote. @param {Rollable[]} rolls @param {AbortSignal} signal */
async function rolled(rolls, signal) {
  const text = rolls.map(({ expression }) => expression).join("\n");
  const reply = await backend.ask("roll", { text, dialect: "native" }, signal);
  const titled = reply.rolls?.map((each) => ({
    ...each,
    title: rolls[each.line - 1]?.title ?? "",
  }));
  return { ...reply, rolls: titled };
}

/** @type {Roller} */
function roll(what, place) {
  showRolls((signal) => rolled([what], signal), place);
}

/** Roll what is in the box now: or the answer that is picked for it, or its lines that are found. */
function rollBox() {
  const [{ text, find }, request] = [state, requestFor(state)];
  showRolls(async (signal) => {
    if (!text.trim()) return failed("Type a roll first.");
    const reply = find || answers.shown?.reply.sheet ? await answers.current : { problems: [] };
    const picked = pickedIn(reply);
    if (picked) return rolled([picked], signal);
    if (find) return failed("No dice were found for this.");
    if (!reply.sheet) return backend.ask("roll", request, signal);
    const lines = matching(reply.sheet).filter(({ summary }) => summary);
    if (lines.length && lines.length <= MOST_LINES) return rolled(lines, signal);
    return failed(`Search the sheet for up to ${MOST_LINES} lines, or use a line's own button.`);
  });
}

/** Return the part of a state that decides what Roll throws. @param {State} state */
function rolledIn(state) {
  return JSON.stringify([requestFor({ ...state, exact: false, top: 0 }), state.pick, state.search]);
}

/** Return a text that Python writes. @param {string} action @param {object} request */
async function written(action, request) {
  const timer = setInterval(() => toast("Getting it ready…"), MS_BEFORE_BUSY);
  const { text, problems } = await backend.ask(action, request).finally(() => {
    clearInterval(timer);
    toast("");
  });
  if (!text) throw new Error(problems[0]?.message ?? "There is no table here.");
  return text;
}

function screen() {
  return { text: "", blocks: answers.shown ? blocksShown(answers.shown.reply) : [] };
}

/** @param {Promise<string>} csv @param {string} name */
function downloadCsv(csv, name) {
  csv.then(
    (text) => download(new Blob([text], { type: "text/csv" }), name),
    ({ message }) => toast(message),
  );
}

async function link() {
  const hash = await linkTo(state);
  if (!hash) throw new Error("This text is too long for a link. Save it as a file, and send that.");
  return new URL(hash, location.href).href;
}

showQuestions(start);
subscribe((before, typed) => {
  dialects.value = state.dialect;
  dialects.title = start.dialects.find(({ name }) => name === state.dialect)?.help ?? "";
  if (target.value !== state.target) target.value = state.target;
  const isFirst = JSON.stringify(requestFor(state)) === JSON.stringify(requestFor(FIRST));
  const firstLine = state.text.trimStart().split("\n", 1)[0]?.slice(0, 60);
  document.title = firstLine && !isFirst ? `${firstLine} · diceexpr` : "diceexpr: exact dice odds";
  if (before !== DEFAULTS && rolledIn(before) !== rolledIn(state)) foldRolls();
  answers.update(typed, isFirst ? start.first : undefined);
  if (
    before.view !== state.view ||
    before.pick !== state.pick ||
    (!typed && before.search !== state.search)
  )
    draw();
});

let width = byId("answer").clientWidth;
new ResizeObserver(() => {
  if (width === byId("answer").clientWidth) return;
  width = byId("answer").clientWidth;
  if (!answers.shown?.reply.sheet) requestAnimationFrame(draw);
}).observe(byId("answer"));
darkScheme.addEventListener("change", draw);

addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  rollBox();
});
dialects.addEventListener("change", () => change({ dialect: dialects.value }));
target.addEventListener("input", () => type({ target: target.value }));
const actions = {
  roll: rollBox,
  markdown: () => copy(written("markdown", screen()), "Copied as Markdown."),
  csv: () => downloadCsv(written("csv", screen()), "odds.csv"),
  counts: () => downloadCsv(written("counts", requestFor(state)), "counts.csv"),
  share: () => copy(link(), "Link copied. It holds all that you see."),
};
for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);

fill(
  dialects,
  start.dialects.map(({ name, help }) => html("option", { title: help }, name)),
);
showLibrary(start);
// The last good answer can be that of another text, whose notation would misname the file.
offerFiles(start, () => answers.shown?.state.text === state.text && answers.shown.reply.dialect);
restoreRolls();
// On a slow line, typing can begin before this script does.
const early = box.value;
await begin(FIRST);
if (early && early !== state.text && box.matches(":focus")) type({ text: early });
// On a phone, the keyboard would hide the answer.
if (matchMedia("(pointer: fine)").matches) box.focus({ preventScroll: true });
