// Drafts, kept in the browser. docs/page.md has the format, which is promised.

import { checked } from "./link.js";

const PREFIX = "diceexpr draft ";
const VERSION = 1;
const MOST_LINES = 50;

/** @typedef {{key: string, saved: number, state: State}} Draft */

/** Return every draft, the latest first. @returns {Draft[]} */
function stored() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.flatMap(read).sort((a, b) => b.saved - a.saved);
  } catch {
    return []; // Storage can be forbidden.
  }
}

/** @param {string} key @returns {Draft[]} */
function read(key) {
  try {
    const { version, saved, state } = JSON.parse(localStorage.getItem(key) ?? "");
    const valid = version === VERSION && checked(state);
    return valid ? [{ key, saved, state: valid }] : [];
  } catch {
    return [];
  }
}

/** Return the latest draft of each text. */
export function drafts() {
  const all = stored();
  return all.filter(
    (draft, at) => all.findIndex((it) => it.state.text === draft.state.text) === at,
  );
}

export function latestDraft() {
  return stored()[0]?.state;
}

/** Keep a draft, and say whether the browser took it. @param {string} name @param {State} state */
export function saveDraft(name, state) {
  const key = PREFIX + name;
  try {
    if (localStorage.getItem(key) === null) makeRoom();
    const draft = JSON.stringify({ version: VERSION, saved: Date.now(), state });
    if (state.text.trim()) localStorage.setItem(key, draft);
    else localStorage.removeItem(key);
    return true;
  } catch {
    return !state.text.trim();
  }
}

/** @param {string} text */
export function deleteDraft(text) {
  for (const { key, state } of stored()) if (state.text === text) localStorage.removeItem(key);
}

/** Drop older copies, and the oldest drafts of one line. A program goes only when it is deleted. */
function makeRoom() {
  const latest = drafts();
  const lines = latest.filter(({ state }) => !state.text.trim().includes("\n"));
  const kept = latest
    .filter((draft) => lines.indexOf(draft) < MOST_LINES - 1)
    .map(({ key }) => key);
  for (const { key } of stored()) if (!kept.includes(key)) localStorage.removeItem(key);
}
