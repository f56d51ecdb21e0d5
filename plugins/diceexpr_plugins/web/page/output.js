// Drawing an answer, and taking away just what is drawn.

import { button, byId, html, refill } from "./dom.js";
import { csv, markdown } from "./exports.js";
import { foundList } from "./finding.js";
import { notesList, panelSection } from "./panels.js";
import { copy, download } from "./saving.js";
import { sheetSection } from "./sheet.js";
import { change, state } from "./state.js";

const MORE = 5;
const ESTIMATE = "Exact odds for this are past the limits, so these come from many rolls.";

/** @param {Reply} reply */
export function pickedIn({ found = [] }) {
  return found[state.pick] ?? found[0];
}

/** @param {Reply | undefined} reply @param {Roller} roll */
export function drawAnswer(reply, roll) {
  const answer = byId("answer");
  byId("exports").hidden = !reply;
  byId("counts").hidden = !reply?.panels || !!reply.estimated;
  byId("target-row").hidden = !!state.find || !(reply?.swept || byId("target").matches(":focus"));
  if (!reply) {
    const hint = state.find
      ? "The dice that are found appear here."
      : "The odds appear here as you type. Try 3d6, or 1d20+5 >= 15.";
    return refill(answer, [html("p", { class: "empty" }, hint)]);
  }
  if (reply.sheet) return refill(answer, [sheetSection(reply.sheet, roll)]);
  const { found = [], more, notes = [], estimated } = reply;
  const picked = pickedIn(reply);
  const panels = picked?.panels ?? reply.panels ?? [];
  const width = answer.clientWidth;
  refill(answer, [
    picked && foundList(found, found.indexOf(picked), roll),
    more &&
      button("More answers", () => change({ top: found.length + MORE }), {
        id: "more",
        class: "plain",
      }),
    estimated && html("p", { class: "problem advice" }, html("b", {}, "An estimate. "), ESTIMATE),
    notesList(notes),
    ...panels.map((panel, at) => panelSection(panel, at, width, !!estimated)),
  ]);
}

/** @param {Reply} reply */
export function copyMarkdown(reply) {
  copy(markdown(reply, pickedIn(reply)), "Copied as Markdown.");
}

/** @param {Reply} reply */
export function downloadCsv(reply) {
  download(new Blob([csv(reply, pickedIn(reply))], { type: "text/csv" }), "odds.csv");
}
