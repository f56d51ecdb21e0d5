// The one owner of the page's state. The address, Back, undo, the draft and every view follow it.

import { notify } from "./dom.js";
import { latestDraft, saveDraft } from "./drafts.js";
import { checked, DEFAULTS, linkTo, stateIn } from "./link.js";

const MS_BETWEEN_ADDRESSES = 150; // Browsers ignore a page that changes its address too often.
const MS_BETWEEN_UNDOS = 700;
const MOST_UNDOS = 200;
const SHORT_TEXT = 20;
const NO_DRAFT =
  "The browser has no room for a draft of this. Save it as a file, or delete some under Open.";
const SESSION = "diceexpr state";

/** @type {State} */
export let state = DEFAULTS;
/** @type {((before: State, typed: boolean) => void)[]} */
const listeners = [];
/** @type {Record<"undo" | "redo", State[]>} */
const stacks = { undo: [], redo: [] };
/** The draft that this tab began, if the state is of one. No other is ever written to. */
let draft = "";
/** The name of this entry of the browser's history. */
let entry = newName();
/** When the last change was made, if it was typed. */
let typedAt = 0;
let addressTimer = 0;
/** The state that the address holds. @type {State | null} */
let addressed = null;

/** @param {(before: State, typed: boolean) => void} listener */
export function subscribe(listener) {
  listeners.push(listener);
}

/** Take what is typed. Back undoes a whole run of it. @param {Partial<State>} changes */
export function type(changes) {
  const next = edited({ top: 0, pick: 0, ...changes });
  const isFresh = !isMostlyKept(state.text, next.text);
  if (isFresh) [draft, next.target, next.search] = ["", "", ""]; // They were for the old text.
  if (isFresh || Date.now() - typedAt > MS_BETWEEN_UNDOS) remember();
  if (!typedAt) newEntry();
  commit(next, { typed: true, isWork: !("search" in changes) });
}

/** Make one change, which Back undoes. @param {Partial<State>} changes */
export function change(changes) {
  remember();
  newEntry();
  commit(edited(changes), { isWork: "text" in changes });
}

/** A dialect that a file's name chose goes with that file's text. @param {Partial<State>} changes */
function edited(changes) {
  const next = { ...state, ...changes };
  if (!state.fileLength || changes.dialect) return { ...next, fileLength: 0 };
  const [start, end] = sharedEnds(state.text, next.text);
  const isKept = start + end > Math.max(state.text.length, state.fileLength) / 2;
  return isKept ? next : { ...next, dialect: DEFAULTS.dialect, fileLength: 0 };
}

/**
 * Start on something else. The draft in hand is left as it is.
 * @param {Partial<State>} given
 * @param {boolean} isWork Whether it is the user's own, and so worth a draft before it is edited.
 */
export function open(given, isWork = false) {
  remember();
  newEntry();
  draft = "";
  commit({ ...DEFAULTS, ...given }, { isWork });
}

/** @param {"undo" | "redo"} way */
export function step(way) {
  const next = stacks[way].pop();
  if (!next) return;
  stacks[way === "undo" ? "redo" : "undo"].push(state);
  if (!isMostlyKept(state.text, next.text)) draft = "";
  commit(next, { isWork: next.text !== state.text });
}

/** Take the state from a reload, a link or the latest draft. @param {State} otherwise */
export async function begin(otherwise) {
  addEventListener("popstate", () => {
    remember();
    arrive(otherwise);
  });
  addEventListener("blur", writeAddress); // The address may be about to be copied.
  await arrive(latestDraft() ?? otherwise, restored());
}

/** @param {State} otherwise @param {State | null} known */
async function arrive(otherwise, known = null) {
  const [name, hash] = [history.state?.entry ?? newName(), location.hash];
  const stored = known ?? checked(history.state?.state);
  let [next, fault] = [stored ?? otherwise, ""];
  [entry, draft, addressed] = [name, "", state];
  try {
    if (hash && !stored) next = await stateIn(hash);
  } catch (error) {
    [next, fault] = [DEFAULTS, /** @type {Error} */ (error).message];
  }
  if (entry !== name) return;
  // An address that was given stays as it is, so that a bookmark of the bare page opens on a draft.
  addressed = stored ? null : next;
  commit(next, {});
  if (fault) notify("state", fault);
}

/** Return the state that this entry had before a reload. The address can be a moment behind it. */
function restored() {
  try {
    const kept = JSON.parse(sessionStorage.getItem(SESSION) ?? "{}");
    // A reload can overtake the newest entry of the history, and so land on the one before.
    const [load] = /** @type {PerformanceNavigationTiming[]} */ (
      performance.getEntriesByType("navigation")
    );
    const isOwn = load?.type === "reload" || kept.entry === history.state?.entry;
    return isOwn ? checked(kept.state) : null;
  } catch {
    return null;
  }
}

/** @param {State} next @param {{typed?: boolean, isWork?: boolean}} how */
function commit(next, { typed = false, isWork = false }) {
  const before = state;
  state = next.text.includes("\r") ? { ...next, text: next.text.replace(/\r\n?/g, "\n") } : next;
  typedAt = typed ? Date.now() : 0;
  if (isWork) draft ||= newName();
  const isSafe = !draft || saveDraft(draft, state);
  notify("state", isSafe ? "" : NO_DRAFT);
  try {
    sessionStorage.removeItem(SESSION);
    sessionStorage.setItem(SESSION, JSON.stringify({ entry, state }));
  } catch {
    // Storage can be forbidden or full. The history has the state a moment later.
  }
  if (!addressTimer) writeAddress();
  for (const listener of listeners) listener(before, typed);
}

function remember() {
  stacks.undo = [...stacks.undo.slice(-MOST_UNDOS), state];
  stacks.redo = [];
}

function newEntry() {
  history.replaceState({ entry, state }, "");
  entry = newName();
  history.pushState({ entry, state }, "");
}

/** Write the state of the moment, so that changes never queue up. */
async function writeAddress() {
  clearTimeout(addressTimer);
  addressTimer = 0;
  if (addressed === state) return;
  const [written, name] = [state, entry];
  addressTimer = setTimeout(writeAddress, MS_BETWEEN_ADDRESSES);
  const hash = await linkTo(written);
  // The browser may have gone to another entry meanwhile.
  if (name !== entry) return;
  history.replaceState({ entry, state }, "", location.pathname + location.search + hash);
  addressed = written;
}

/** Say whether an edit leaves a text recognisable. @param {string} before @param {string} after */
function isMostlyKept(before, after) {
  const [start, end] = sharedEnds(before, after);
  return before.length < SHORT_TEXT || start + end > before.length / 2;
}

/**
 * Return how many items two lists share at their start, and how many of the rest at their end.
 * @param {ArrayLike<string>} a @param {ArrayLike<string>} b
 * @returns {[number, number]}
 */
export function sharedEnds(a, b) {
  const most = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < most && a[start] === b[start]) start++;
  while (start + end < most && a[a.length - 1 - end] === b[b.length - 1 - end]) end++;
  return [start, end];
}

function newName() {
  return Math.random().toString(36).slice(2);
}
