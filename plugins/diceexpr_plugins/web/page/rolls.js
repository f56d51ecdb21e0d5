// The last few rolls, die by die. They outlast a reload, but are no part of a link.

import { failed } from "./answers.js";
import { byId, fill, html, speak } from "./dom.js";
import { worded } from "./messages.js";
import { tableOf } from "./tables.js";

const KEPT = 8;
const STORE = "rolls-3";
const MS_BEFORE_BUSY = 150;

/** The rolls of each press of the button, newest first. @type {Roll[][]} */
let presses = [];
/** Whether the newest is of what is in the box. If not, it is folded away with the rest. */
let isCurrent = false;
let rolling = new AbortController();

export function restoreRolls() {
  byId("earlier").addEventListener("toggle", drawEarlier);
  withStorage((storage) => {
    presses = JSON.parse(storage.getItem(STORE) ?? "[]");
  });
  draw();
}

/**
 * Show a new roll or its refusal, and give up any that is still awaited.
 * @param {(signal: AbortSignal) => Promise<Reply>} ask
 * @param {HTMLElement} [place] Where, if not under the box.
 */
export async function showRolls(ask, place = byId("last-roll")) {
  foldRolls();
  const { signal } = rolling;
  /** @param {import("./dom.js").Child[]} children */
  const show = (children) => {
    fill(place, children);
    byId("rolls").hidden = !presses.length && !byId("last-roll").hasChildNodes();
  };
  const timer = setTimeout(() => show([html("p", { class: "busy" }, "Rolling…")]), MS_BEFORE_BUSY);
  const stop = () => {
    clearTimeout(timer);
    show([]);
    place.ariaBusy = "false";
  };
  show([]);
  place.ariaBusy = "true";
  signal.addEventListener("abort", stop);
  const { rolls = [], problems } = await ask(signal).catch(failed);
  if (signal.aborted) return;
  signal.removeEventListener("abort", stop);
  stop();
  if (rolls.length) {
    presses = [rolls, ...presses].slice(0, KEPT);
    isCurrent = place === byId("last-roll");
    withStorage((storage) => storage.setItem(STORE, JSON.stringify(presses)));
    draw();
  }
  const faults = problems.map(({ message }) =>
    html("p", { class: "problem" }, "Not rolled. ", ...worded(message)),
  );
  show([...rolls.map(rollCard), ...faults]);
  const said = rolls.map((it) => `Rolled ${it.title || it.expression}: ${it.total}.`);
  speak([...said, ...faults.map((fault) => fault.textContent)].join(" "));
  place.scrollIntoView({ block: "nearest" });
}

/** Put the last roll away with the earlier ones, since it is no longer of what is in the box. */
export function foldRolls() {
  rolling.abort();
  rolling = new AbortController();
  isCurrent = false;
  draw();
}

/** @param {(storage: Storage) => void} use */
function withStorage(use) {
  try {
    use(sessionStorage);
  } catch {
    // Storage can be forbidden or full, and the rolls then last until a reload.
  }
}

function draw() {
  byId("rolls").hidden = !presses.length;
  fill(byId("last-roll"), (isCurrent ? (presses[0] ?? []) : []).map(rollCard));
  drawEarlier();
}

function drawEarlier() {
  const earlier = presses.slice(Number(isCurrent));
  byId("earlier").hidden = !earlier.length;
  const shown = byId("earlier").hasAttribute("open") ? earlier : [];
  const cards = shown.map((rolls) => html("div", { class: "press" }, ...rolls.map(rollCard)));
  fill(byId("earlier-rolls"), cards);
}

/** @param {Roll} roll */
function rollCard({ title, total, labels, luck, workings, omitted, tables }) {
  const sums = labels.map(([name, sum]) => html("span", {}, html("b", {}, sum), ` ${name}`));
  const about = html(
    "div",
    {},
    !!title && html("b", {}, title),
    sums.length > 0 && html("p", { class: "labels" }, ...sums),
    !!luck && html("small", {}, luck),
  );
  return html(
    "div",
    { class: "roll" },
    html(
      "div",
      { class: "result" },
      html("strong", { class: total.length > 5 && "long" }, total),
      about,
    ),
    html(
      "div",
      { class: "workings" },
      ...workings.flatMap(({ text, throws }) => [
        html("code", {}, text),
        ...throws.map(throwGroup),
      ]),
      !!omitted && html("small", {}, ` ${omitted}`),
    ),
    ...tables.map(tableOf),
  );
}

/** @param {Throw} thrown */
function throwGroup({ name, dice }) {
  const chips = dice.flatMap(({ value, unused, faces }) => {
    const each = faces.map(({ face, rerolled, exploded }) =>
      chip(face, exploded, rerolled ? "rerolled" : unused ? "dropped" : ""),
    );
    // A die that compounds or is clamped counts as something other than its last face.
    const isChanged = faces.at(-1)?.face !== value;
    return isChanged ? html("span", { class: "chain" }, ...each, `= ${value}`) : each;
  });
  return html("span", { class: "dice" }, !!name && html("small", {}, name), ...chips);
}

/** @param {string} face @param {boolean} exploded @param {string} fate Why it does not count. */
function chip(face, exploded, fate) {
  const marks = [exploded && "exploded", fate].filter(Boolean).join(" ");
  const said = html("span", { class: "unseen" }, marks ? ` ${marks}, ` : ", ");
  return html("span", { class: `die ${marks}`, title: marks || undefined }, face, said);
}
